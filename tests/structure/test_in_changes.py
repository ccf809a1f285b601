"""What `pr` and `check` say of new cycles and boundaries."""

import pytest

LAYERED = {
    "brownfield.toml": '[[boundaries]]\nlayers = ["/web/", "/db/"]\nreason = "Data is dumb."\n',
    "web/views.py": "",
    "web/forms.py": "",
    "db/rows.py": "x = 1\n",
    "db/old.py": "from web import views\n" + "".join(f"x{number} = 1\n" for number in range(9)),
    "util/log.py": "",
}


def java(path, *uses):
    package, name = path.split("/")
    imports = "".join(f"import {each.replace('/', '.')};\n" for each in uses if not each.startswith(f"{package}/"))
    fields = "".join(f"{each.split('/')[1]} f{number};" for number, each in enumerate(uses))
    return {f"{path}.java": f"package {package};\n{imports}public class {name} {{ {fields} }}\n"}


def findings(analysis, rule):
    return [each for each in analysis["raters"]["architecture"]["findings"] if each["rule"] == rule]


def places(repo, before, after, rule):
    repo.commit(before)
    repo.commit(after)
    found = findings(repo.json("pr", "HEAD~1"), rule)
    assert all(each["level"] == "medium" for each in found)
    return [f"{place['path']}:{place['line']}" for each in found for place in each["places"]]


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({"db/rows.py": "\nfrom web import forms\n"}, ["db/rows.py:2"]),
        ({"db/rows.py": "from web import forms\n", "brownfield.toml": ""}, ["db/rows.py:1"]),
        ({"db/old.py": "\n" + LAYERED["db/old.py"]}, []),
        ({"db/old.py": None, "db/new.py": LAYERED["db/old.py"]}, []),
        ({"db/old.py": LAYERED["db/old.py"] + "from web import forms\n"}, ["db/old.py:11"]),
        ({"web/views.py": "from db import rows\n"}, []),
    ],
)
def test_only_new_violations_of_the_bases_rules_count(repo, edits, expected):
    assert places(repo, LAYERED, edits, "boundary_violation") == expected


def test_a_chain_is_placed_at_the_step_that_the_change_adds(repo):
    before = LAYERED | {"db/rows.py": "from util import log\n", "db/more.py": "from util import log\n"}
    after = {"util/log.py": "\nfrom web import forms\n", "db/more.py": "from util import log\nx = 1\n"}
    assert places(repo, before, after, "boundary_violation") == ["util/log.py:2"]
    assert "Data is dumb" in repo.run("pr", "HEAD~1").out


def test_a_file_that_moves_into_a_layer_brings_its_imports(repo):
    before = LAYERED | {"util/stray.py": "from web import forms\n" + "y = 2\n" * 9}
    after = {"util/stray.py": None, "db/stray.py": before["util/stray.py"]}
    assert places(repo, before, after, "boundary_violation") == ["db/stray.py:1"]


def test_a_rule_that_the_base_already_outgrew_is_a_warning(repo):
    repo.commit(LAYERED)
    repo.commit({"db/rows.py": None, "db/old.py": None})
    repo.commit({"web/new.py": ""})
    assert "no mapped file matches `/db/`" in str(repo.json("pr", "HEAD~1")["warnings"])


def test_check_shows_a_violation_before_the_commit(repo):
    repo.commit(LAYERED)
    assert "db/rows.py:1" in repo.write({"db/rows.py": "from web import forms\n"}).run("check").out


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (java("m/A", "m/B") | java("m/B"), java("m/B", "m/A"), []),
        (java("m/A", "m/B") | java("m/B", "w/C") | java("w/C"), java("w/C", "m/A"), ["w/C.java:2"]),
        (java("m/A", "w/C") | java("w/C", "m/A"), java("m/B", "m/A") | java("m/A", "w/C", "m/B"), []),
    ],
)
def test_where_files_need_no_import_a_cycle_must_join_new_folders(repo, before, after, expected):
    assert places(repo, before, after, "new_cycle") == expected


def test_a_nested_class_lies_where_its_outer_class_does(repo):
    before = {
        "config/application.rb": "module Shop\n  class Application < Rails::Application; end\nend",
        "app/models/account.rb": "class Account\n  def sync = Syncer.new\nend",
        "app/models/account/syncer.rb": "class Account::Syncer\nend",
    }
    after = {"app/models/account/syncer.rb": "class Account::Syncer\n  def all = Account.all\nend"}
    assert places(repo, before, after, "new_cycle") == []
    assert repo.json("cycles")["cycles"]


def test_a_group_that_grows_sharply_counts_within_its_old_folders(repo):
    before = java("m/A", "w/C") | java("w/C", "m/A") | java("m/B0", "m/A")
    for number in range(1, 10):
        before |= java(f"m/B{number}", f"m/B{number - 1}")
    assert places(repo, before, java("w/C", "m/A", "m/B9"), "new_cycle") == ["w/C.java:3"]
    repo.commit(java("m/B9", "m/B8", "m/A"))
    assert "in a group of 12 files" in findings(repo.json("pr", "HEAD~2"), "new_cycle")[0]["reason"]


FOLDERS = {"src/a/one.js": "import '../b/one.js'\n"} | {
    f"src/{name}.js": "" for name in ("a/two", "b/one", "b/two", "top")
}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({}, {"src/b/two.js": "\nimport '../a/two.js'\n"}, ["src/b/two.js:2"]),
        (
            {"src/b/one.js": "import '../c/c.js'\n", "src/c/c.js": ""},
            {"src/c/d.js": "import '../a/two.js'\n"},
            ["src/c/d.js:1"],
        ),
        ({"src/b/one.js": "import '../a/two.js'\n"}, {"src/b/two.js": "import '../a/two.js'\n"}, []),
        (
            {"src/b/one.js": "import '../a/two.js'\n"},
            {"src/b/one.js": "", "src/b/two.js": "import '../a/two.js'\n"},
            [],
        ),
        ({"src/top.js": "import './a/one.js'\n"}, {"src/a/two.js": "import '../top.js'\n"}, []),
        (
            {"src/b/one.js": "import '../a/two.js'\n"},
            {"src/c/c.js": "import '../a/two.js'\n", "src/b/two.js": "import '../c/c.js'\n"},
            [],
        ),
        ({}, {"src/b/two.test.js": "import '../a/two.js'\n"}, []),
        ({}, {"src/b/two.js": "export const f = () => import('../a/two.js')\n"}, []),
        ({}, {"src/b/one.js": "import '../a/one.js'\n"}, ["src/b/one.js:1"]),
    ],
)
def test_the_first_import_back_from_a_folder_is_a_new_cycle(repo, before, after, expected):
    assert places(repo, FOLDERS | before, after, "new_cycle") == expected
