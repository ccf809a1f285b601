import pytest

FILES = {"a.py": "import b", "b.py": "", "old/c.py": "import b"}


@pytest.mark.parametrize(
    "settings",
    [
        {"brownfield.toml": 'exclude = ["old/"]'},
        {"brownfield.toml": '# Ours\r\nexclude = ["./old"]\r\n'.encode("utf-8-sig")},
        {"brownfield.toml": '[tool.brownfield]\nexclude = ["old/"]'},
        {"pyproject.toml": '[tool.brownfield]\nexclude = ["old/**"]'},
        {"brownfield.toml": 'exclude = ["old/"]', ".gitignore": "brownfield.toml"},
    ],
)
def test_exclude(repo, settings):
    assert repo.write(FILES).json("score", "b.py")["fan_in"] == 2
    assert repo.write(settings).json("score", "b.py")["fan_in"] == 1
    assert "excluded by the settings" in repo.run("score", "old/c.py").err


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('public_contracts = ["a"]', "Did you mean `public-contracts`?"),
        ('exclude = "old"', "`exclude`"),
        ("exclude = [", "not valid TOML"),
        ('bug-fix-pattern = "("', "not a regular expression"),
    ],
)
def test_bad_settings_are_named(repo, text, said):
    result = repo.write({**FILES, "brownfield.toml": text}).run("leaderboard")
    assert result.code == 2
    assert "brownfield.toml" in result.err
    assert said in result.err


def test_declared_contracts(repo):
    repo.write(FILES).run("map")
    card = repo.write({"brownfield.toml": 'public-contracts = ["b.py"]'}).json("score", "b.py")
    assert (card["public_contract"], card["score"]) == (True, 42)
