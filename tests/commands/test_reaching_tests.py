"""`blast`, the scorecard and `pr` agree on which tests reach a file."""

_CRATE = {
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": "mod base;\nmod middle;\nmod checked;\nmod beyond;\n",
    "src/base.rs": "pub fn base() {}\n",
    "src/middle.rs": "use crate::base::base;\npub fn middle() { base() }\n",
    "src/checked.rs": "pub fn checked() {}\n#[cfg(test)]\nmod tests {\n    use crate::middle::middle;\n}\n",
    "src/beyond.rs": "use crate::checked::checked;\npub fn beyond() { checked() }\n",
    "src/far.rs": "#[cfg(test)]\nmod tests {\n    use crate::beyond::beyond;\n}\n",
}


def test_inline_tests_reach_a_file_and_end_the_walk(repo):
    base = repo.commit(_CRATE)
    repo.commit({"src/base.rs": "pub fn base() { loop {} }\n"})
    blast = repo.json("blast", "src/base.rs")
    assert [(test["path"], test["distance"], test["through"]) for test in blast["tests"]] == [
        ("src/checked.rs", 2, "src/middle.rs")
    ]
    assert repo.json("score", "src/base.rs")["evidence"]["indirect_tests"] == ["src/checked.rs"]
    assert repo.json("pr", "--base", base)["tests_to_run"] == ["src/checked.rs"]


def test_the_card_gives_the_nearest_tests_and_a_change_gives_all(repo):
    files = {"a.py": "", "b.py": "import a", "c.py": "import b", "test_near.py": "import b", "test_far.py": "import c"}
    base = repo.commit(files)
    repo.commit({"a.py": "x = 1\n"})
    assert repo.json("score", "a.py")["evidence"]["indirect_tests"] == ["test_near.py"]
    assert [test["path"] for test in repo.json("blast", "a.py")["tests"]] == ["test_near.py", "test_far.py"]
    assert repo.json("pr", "--base", base)["tests_to_run"] == ["test_near.py", "test_far.py"]


def test_the_card_and_blast_name_only_what_a_runner_can_run(repo):
    repo.commit(
        {
            "cart.py": "def total(): ...\n",
            "tests/test_base.py": "import cart\n\ndef make(): ...\n",
            "tests/test_sum.py": "import cart\n\ndef test_it(): ...\n",
            "tests/test_cart.py": "def test_it(): ...\n",
            "web/menu.js": "export const menu = 1;\n",
            "web/test/util-test.js": "import { menu } from '../menu.js';\nexport const open = () => menu;\n",
            "web/test/open.spec.js": "import { open } from './util-test.js';\ntest('opens', open);\n",
        }
    )
    listed = repo.run("tests", "cart.py").out.split()
    assert sorted(listed) == ["tests/test_cart.py", "tests/test_sum.py"]
    assert repo.json("score", "cart.py")["evidence"]["tests"] == listed
    assert repo.json("blast", "cart.py")["tests_to_run"] == listed
    card = repo.json("score", "web/menu.js")
    assert (card["evidence"]["tests"], card["evidence"]["indirect_tests"]) == ([], ["web/test/open.spec.js"])
    assert "only helpers use it" in " ".join(card["meaning"])
