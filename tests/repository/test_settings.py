import pytest

from tests.support.changes import rules

FILES = {"a.py": "import b", "b.py": "", "old/c.py": "import b"}


@pytest.mark.parametrize(
    "settings",
    [
        {"brownfield.toml": 'exclude = ["old/"]'},
        {"brownfield.toml": '# Ours\r\nexclude = ["./old"]\r\n'.encode("utf-8-sig")},
        {"brownfield.toml": '[tool.brownfield]\nexclude = ["old/"]'},
        {"pyproject.toml": '[tool.brownfield]\nexclude = ["old/**"]'},
        {"brownfield.toml": 'exclude = ["old/"]', ".gitignore": "brownfield.toml"},
        {"brownfield.toml": 'exclude = ["old/"]\n[tool.brownfield.review]\ntriage-lines = 500'},
        {"brownfield.toml": "# Nothing yet", "pyproject.toml": '[tool.brownfield]\nexclude = ["old/"]'},
        {"brownfield.toml": 'tests = ["x/"]', "pyproject.toml": '[tool]\nbrownfield = { exclude = ["old/"] }'},
        {"brownfield.toml": 'exclude = ["old/"]', "pyproject.toml": '[tool.brownfield]\nexclude = ["old/"]'},
        {"brownfield.toml": 'exclude = ["old/"]', "pyproject.toml": '[project\ndependencies = ["brownfield>=1"]'},
        {"pyproject.toml": '[tool."brownfield"]\nexclude = ["old/"]'.encode("utf-16")},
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


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"pyproject.toml": "[tool.Brownfield]\ntests = []"}, "under `tool.Brownfield`"),
        ({"pyproject.toml": "[tools.brownfield]\ntests = []"}, "under `tools.brownfield`"),
        ({"pyproject.toml": "[brownfield.review]\ntriage-lines = 5"}, "under `brownfield`"),
        ({"brownfield.toml": "[tool.brownfield]\n[tool.ruff]"}, "unknown setting, `tool`"),
        (
            {"brownfield.toml": "review.triage-lines = 5", "pyproject.toml": "tool.brownfield.review.triage-lines = 6"},
            "`triage-lines` has different values in brownfield.toml and in pyproject.toml",
        ),
    ],
)
def test_settings_that_would_not_apply_are_an_error(repo, files, said):
    result = repo.write(FILES | files).run("leaderboard")
    assert (result.code, said in result.err) == (2, True), result


@pytest.mark.parametrize("name", ["brownfield.toml", "pyproject.toml"])
def test_a_linked_settings_file_is_read_and_is_part_of_the_gate(repo, name):
    repo.write(FILES | {"docs/one/ours.txt": '[tool.brownfield]\nsensitive-paths = ["old/"]', "two/ours.txt": ""})
    (repo.root / "team").symlink_to("docs/one")
    (repo.root / name).symlink_to("./team/../one/ours.txt")
    repo.commit()
    repo.commit({"old/c.py": "import a"})
    assert rules(repo.json("pr", "HEAD~"), "architecture")["sensitive_code"] == "high"
    repo.write({"docs/one/ours.txt": '[tool.brownfield]\nexclude = ["old/"]'})
    assert repo.run("score", "old/c.py").code == 2
    repo.commit()
    change = repo.json("pr", "HEAD~")
    assert (rules(change, "architecture")["gate"], change["verdict"]) == ("high", "high")


@pytest.mark.parametrize("target", ["../outside.toml", "{outside}", "missing.toml", "brownfield.toml"])
def test_a_link_to_nowhere_in_the_repository_is_an_error(repo, tmp_path, target):
    (tmp_path / "outside.toml").write_text("")
    (repo.root / "brownfield.toml").symlink_to(target.format(outside=tmp_path / "outside.toml"))
    repo.commit(FILES)
    repo.commit({"a.py": ""})
    for command in (["leaderboard"], ["pr", "HEAD~"]):
        assert "brownfield.toml is a link to no file of this repository" in repo.run(*command).err


def test_settings_that_the_clone_lacks_are_an_error(repo):
    repo.commit(FILES | {"brownfield.toml": 'sensitive-paths = ["old/"]'})
    repo.commit({"a.py": ""})
    blob = repo.git("rev-parse", "HEAD:brownfield.toml")
    repo.write({"brownfield.toml": None, f".git/objects/{blob[:2]}/{blob[2:]}": None})
    assert "brownfield.toml could not be read" in repo.run("pr", "HEAD~").err
