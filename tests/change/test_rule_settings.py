import pytest


def lines(count):
    return "".join(f"value_{number} = {number}\n" for number in range(count))


def found(result, rule):
    return [each for rater in result["raters"].values() for each in rater["findings"] if each["rule"] == rule]


PASSWORDS = {"app/passwords.py": lines(2)}
MANIFEST = {"requirements.txt": "flask\n", "README.md": lines(60)}
NO_TESTS = 'no_tests = "off"\n'
# settings, the change, its verdict, the rules that are said to be adjusted
CASES = {
    "lowered, with its points": ('dependencies = "low"', MANIFEST, "low", ["dependencies"]),
    "off": ('dependencies = "off"', MANIFEST, "low", ["dependencies"]),
    "raised": ('dependencies = "high"', MANIFEST, "high", ["dependencies"]),
    "its own level": ('dependencies = "medium"', MANIFEST, "medium", []),
    "a rule that does not apply": ('migration = "off"', MANIFEST, "medium", []),
    "exempt, with its points": (
        NO_TESTS + 'sensitive_code = { exempt = ["passwords.py"] }',
        PASSWORDS,
        "low",
        ["no_tests", "sensitive_code"],
    ),
    "another path is exempt": ('sensitive_code = { exempt = ["lexer/"] }', PASSWORDS, "high", []),
    "medium keeps points from high": (
        'sensitive_code = "medium"',
        {"app/passwords.py": lines(60)},
        "medium",
        ["sensitive_code"],
    ),
    "exempt data is still of no known kind": (
        'sensitive_code = "off"',
        {"secrets.dat": "x\n"},
        "medium",
        ["sensitive_code"],
    ),
    "size counts without exempt files": (
        NO_TESTS + 'size = { exempt = ["tables.py"] }',
        {"app/tables.py": lines(600), "app/cart.py": lines(2)},
        "low",
        ["no_tests", "size"],
    ),
    "size still counts the others": (
        'size = { exempt = ["tables.py"] }',
        {"app/tables.py": lines(600), "app/cart.py": lines(250)},
        "medium",
        ["size"],
    ),
    "points alone": ('size = "off"', {"tests/test_cart.py": lines(600)}, "low", ["size"]),
}


@pytest.mark.parametrize(("settings", "head", "verdict", "adjusted"), CASES.values(), ids=CASES)
def test_the_verdict_follows_the_settings(change, settings, head, verdict, adjusted):
    result = change({"brownfield.toml": f"[rules]\n{settings}\n"}, head)
    assert (result["verdict"], sorted(each["rule"] for each in result["adjustments"])) == (verdict, adjusted)


def test_points_keep_their_fixed_rules(change, repo):
    change({"brownfield.toml": '[rules]\ndependencies = "off"\n'}, MANIFEST)
    assert '"level": "medium"' in repo.run("pr", "main", "--format", "points").out


def test_a_finding_no_longer_cites_an_exempt_path(change):
    settings = '[rules.sensitive_code]\nexempt = ["passwords.py"]\n'
    (finding,) = found(change({"brownfield.toml": settings}, PASSWORDS | {"app/login.py": lines(1)}), "sensitive_code")
    assert finding["files"] == ["app/login.py"] and "passwords" not in finding["reason"]


def test_dependents_count_without_exempt_files(change):
    users = {f"app/user_{number}.py": "from app.hub import rate\nrate()\n" for number in range(12)}
    base = {"app/hub.py": "def rate():\n    return 1 + 1\n", "app/leaf.py": lines(1), **users}
    head = {"app/hub.py": "def rate():\n    return 1 + 2\n", "app/leaf.py": lines(9)}
    result = change(base | {"brownfield.toml": '[rules]\ndependents.exempt = ["hub.py"]\n'}, head)
    assert not found(result, "dependents") and result["adjustments"][0]["files"] == ["app/hub.py"]


def test_a_move_into_an_exempt_folder_is_not_exempt(change):
    base = {"brownfield.toml": '[rules]\nsensitive_code.exempt = ["old/"]\n', "app/login.py": lines(9)}
    assert change(base, {"app/login.py": None, "old/login.py": lines(9)})["verdict"] == "high"


def test_a_change_cannot_set_its_own_rules(change):
    result = change({"README.md": "x\n"}, PASSWORDS | {"brownfield.toml": '[rules]\nsensitive_code = "off"\n'})
    assert found(result, "sensitive_code") and found(result, "gate") and not result["adjustments"]


def test_a_mistake_in_the_new_settings_is_named_before_it_is_merged(change):
    result = change({"README.md": "x\n"}, {"brownfield.toml": '[rules]\nno_test = "off"\n'})
    assert any("Did you mean `no_tests`?" in warning for warning in result["warnings"])


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ('sensitive-code = "off"', "Did you mean `sensitive_code`?"),
        ('gate = "low"', "cannot be changed"),
        ('size = "Low"', "Did you mean `low`?"),
        ("size = false", "The levels are: off, low, medium, high."),
        ('size = { exempts = ["a"] }', "Did you mean `exempt`?"),
    ],
)
def test_a_setting_that_would_not_apply_is_an_error(repo, settings, said):
    repo.commit({"brownfield.toml": f"[rules]\n{settings}\n"})
    done = repo.run("pr", "main")
    assert done.code == 2 and said in done.err
