"""A file or symbol that uncommitted work has removed can still be asked about."""

import pytest

TAX = "def rate():\n    return 1\n\n\ndef other():\n    return 2\n"


@pytest.fixture
def shop(repo):
    repo.commit({"tax.py": TAX, "cart.py": "from tax import rate\n\n\ndef total():\n    return rate()\n"})
    return repo


def is_for_head(answer):
    return any("the last commit" in warning for warning in answer["warnings"])


def test_a_deleted_file(shop):
    shop.write({"tax.py": None, "new.py": ""})
    blast = shop.json("blast", "tax.py")
    assert [each["path"] for each in blast["dependents"]] == ["cart.py"] and is_for_head(blast)
    assert is_for_head(shop.json("why", "cart.py", "tax.py"))
    gone, new = shop.json("score", "tax.py", "new.py")
    assert (gone["fan_in"], is_for_head(gone), is_for_head(new)) == (1, True, False)
    assert "tax.py" not in [file["path"] for file in shop.json("leaderboard", "--all")["files"]]


@pytest.mark.parametrize("typed", ["tax.py::rate", "rate"])
def test_a_removed_function(shop, typed):
    shop.write({"tax.py": TAX.replace("rate", "percent")})
    for _ in range(2):  # the second answer is a remembered one
        blast = shop.json("blast", typed)
        assert [user["line"] for user in blast["users"]] == [5] and len(blast["warnings"]) == is_for_head(blast) == 1


def test_what_head_lacks_too_is_an_error_about_the_working_tree(shop):
    shop.write({"tax.py": None, "taxes.py": TAX})
    result = shop.run("blast", "taxs.py")
    assert result.code == 2 and "taxes.py" in result.err
    shop.commit()
    assert shop.run("blast", "tax.py").code == 2
