"""The copy of a fresh clone's index spares git reading every file, and hides no edit."""

import os

import pytest

LONG_AGO = 1_600_000_000


@pytest.fixture
def fresh(repo):
    """As after a clone: the files and the index are from one second, which has passed."""
    repo.git("config", "core.trustctime", "false")
    repo.write({"a.py": "import b\n", "b.py": "", "c.py": ""})
    for name in ("a.py", "b.py", "c.py"):
        os.utime(repo.root / name, (LONG_AGO, LONG_AGO))
    repo.commit()
    os.utime(repo.root / ".git/index", (LONG_AGO, LONG_AGO))
    return repo


def targets(repo):
    return [edge["target"] for edge in repo.json("export")["edges"]]


def copies(repo):
    return list(repo.root.glob(".brownfield/index-*"))


def test_edits_are_seen_through_the_copy_and_the_index_is_left_alone(fresh):
    assert targets(fresh) == ["b.py"]
    assert len(copies(fresh)) == 1
    fresh.write({"a.py": "import c\n"})
    assert targets(fresh) == ["c.py"]
    assert (fresh.root / ".git/index").stat().st_mtime == LONG_AGO


def test_an_edit_that_keeps_the_size_and_the_time_is_not_hidden(fresh):
    (fresh.root / "a.py").write_text("import c\n")
    os.utime(fresh.root / "a.py", (LONG_AGO, LONG_AGO))
    assert targets(fresh) == targets(fresh) == ["c.py"]


def test_a_damaged_or_outdated_copy_is_not_believed(fresh):
    targets(fresh)
    copies(fresh)[0].write_bytes(b"rubbish" * 20)
    fresh.write({"a.py": "import c\n"})
    assert targets(fresh) == ["c.py"]
    fresh.commit({"d.py": ""})
    fresh.write({"a.py": "import d\n"})
    assert targets(fresh) == ["d.py"]


def test_check_uses_the_copy_too(fresh):
    assert fresh.json("check")["files"] == []
    assert len(copies(fresh)) == 1
    fresh.write({"a.py": "import c\n"})
    assert [file["path"] for file in fresh.json("check")["files"]] == ["a.py"]
    copies(fresh)[0].write_bytes(b"rubbish" * 20)
    assert [file["path"] for file in fresh.json("check")["files"]] == ["a.py"]
    assert (fresh.root / ".git/index").stat().st_mtime == LONG_AGO
