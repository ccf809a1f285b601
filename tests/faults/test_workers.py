import os
import signal

import pytest

from brownfield.mapping.workers import Work

FILES = {"hub.py": ""} | {f"m{n}.py": f"import hub\nx = {n}\n" for n in range(150)}


def die_on_one(reader, path, blob):
    if path == "77":
        os.kill(os.getpid(), signal.SIGKILL)
    return path


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_dead_worker_names_its_file_and_the_rest_is_done(monkeypatch):
    monkeypatch.setenv("BROWNFIELD_START_METHOD", "fork")
    paths = [str(number) for number in range(150)]
    with Work(die_on_one, lambda path, blob: f"crashed on {path}", None).started([(p, "") for p in paths]) as batches:
        assert [result for batch in batches for result in batch] == [*paths[:77], "crashed on 77", *paths[78:]]


def test_spawned_workers_give_the_same_map(repo):
    repo.commit(FILES)
    forked = repo.spawn("export").json
    assert repo.spawn("map", "--full", env={"BROWNFIELD_START_METHOD": "spawn"}).code == 0
    assert repo.spawn("export", "--no-refresh").json == forked
    assert len(forked["edges"]) == 150


def test_a_small_job_starts_no_pool(repo):
    repo.commit({"a.py": "import b", "b.py": ""})
    assert "multiprocessing" not in repo.spawn("map", env={"PYTHONPROFILEIMPORTTIME": "1"}).err


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_a_history_read_beside_the_parsing_is_whole_and_can_be_extended(repo, start_method):
    repo.commit(FILES | {"brownfield.toml": 'tests = ["m1.py"]'})
    repo.commit({"hub.py": "x = 1"}, "Fix a crash")
    assert repo.spawn("map", env={"BROWNFIELD_START_METHOD": start_method}).err == ""
    assert sorted(path.name for path in repo.root.glob(".brownfield/*.db*")) == ["blobs.db", "graph.db"]
    repo.commit({"hub.py": "x = 2"}, "Fix a leak")
    card = repo.json("score", "hub.py")
    assert (card["commits"], card["bug_fixes"], card["evidence"]["authors"][0]["commits"]) == (3, 2, 2)


def test_history_is_read_here_where_its_own_process_dies(repo, monkeypatch):
    monkeypatch.setenv("BROWNFIELD_START_METHOD", "fork")
    monkeypatch.setattr("brownfield.mapping.history_update._read_to_file", lambda *_: os._exit(1))
    repo.commit(FILES)
    assert repo.json("score", "hub.py")["commits"] == 1
