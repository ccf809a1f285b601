"""Whatever happens to the database or to the process writing it, the next answer is right."""

import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.repo import CHECKOUT

STORED = ("graph.db", "blobs.db", ".gitignore")
KILLS = int(os.environ.get("KILLS", 6))


def project(hub, files=300):
    return {"old.py": "", "new.py": ""} | {f"m{n}.py": f"import {hub}\nx = {n}\n" for n in range(files)}


def fan_ins(repo, *options):
    return [card["fan_in"] for card in repo.json("score", "old.py", "new.py", *options)]


def start(repo, *arguments, **options):
    command = [sys.executable, "-P", "-m", "brownfield", *arguments]
    environment = {**os.environ, "PYTHONPATH": str(CHECKOUT)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=repo.root, env=environment, start_new_session=True, **pipes, **options)


def test_a_killed_map_leaves_the_old_map_or_the_new(repo):
    repo.commit(project("old"))
    began = time.monotonic()
    repo.spawn("map")
    duration, chance = time.monotonic() - began, random.Random(1)
    for turn in range(KILLS):
        hub, expected = (("new", [0, 300]), ("old", [300, 0]))[turn % 2]
        repo.write(project(hub))
        process = start(repo, "map", *chance.choice([[], ["--full"]]))
        time.sleep(chance.uniform(0.2, 1) * duration)
        process.kill()
        process.communicate(timeout=60)  # returns only once the workers, which share its pipes, are gone too
        assert fan_ins(repo, "--no-refresh") in ([300, 0], [0, 300])
        assert fan_ins(repo) == expected


def test_ctrl_c_ends_quietly_and_leaves_no_workers(repo):
    repo.write(
        {f"m{n}.js": f"export const a = [{n}, 'require(', {'[1],' * 20_000}]\n" + "\n1" * 400 for n in range(200)}
    )
    process = start(repo, "map")
    while not (repo.root / ".brownfield/graph.db-journal").exists() and process.poll() is None:
        time.sleep(0.005)
    time.sleep(0.2)
    os.killpg(process.pid, signal.SIGINT)
    _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (130, b"")


def test_eight_at_once(repo):
    repo.commit(project("old"))
    commands = [("map", "--full"), ("map",), *[("score", "old.py", "--format", "json")] * 2] * 2
    with ThreadPoolExecutor(8) as threads:
        results = list(threads.map(lambda command: repo.spawn(*command), commands))
    assert [result.code for result in results] == [0] * 8
    assert all(line.startswith("Waiting for") for result in results for line in result.err.splitlines())
    assert {result.json["fan_in"] for result in results if result.out.startswith("{")} == {300}


@pytest.mark.parametrize(
    ("name", "lock", "doing"),
    [
        ("graph.db", "BEGIN IMMEDIATE", "updating"),
        ("graph.db", "BEGIN EXCLUSIVE", "updating"),
        ("graph.db", "BEGIN", "reading"),
        ("blobs.db", "BEGIN IMMEDIATE", "updating"),
    ],
)
def test_a_wait_for_a_lock_says_what_it_is_for(repo, name, lock, doing):
    repo.write(project("old", 5)).run("map")
    repo.write(project("new", 5))
    with closing(sqlite3.connect(repo.root / ".brownfield" / name, isolation_level=None)) as other:
        other.execute(lock)
        other.execute("SELECT * FROM meta").fetchall()
        process = start(repo, "score", "new.py", "--format", "json")
        notice = process.stderr.readline().decode()
    output, errors = process.communicate(timeout=60)
    assert notice == f"Waiting for another process to finish {doing} {repo.root / '.brownfield' / name}.\n"
    assert (json.loads(output)["fan_in"], errors) == (5, b"")


@pytest.mark.parametrize("harm", [os.remove, lambda path: path.write_bytes(b"nonsense" * 1000)])
def test_a_lost_blob_cache_costs_no_edge_and_no_named_report(repo, harm):
    package = {"pkg/__init__.py": "from pkg.cart import total\n", "pkg/cart.py": "def total(): ...\n"}
    repo.write(package | {"odd.txt": "SF:pkg/cart.py\nDA:1,1\nend_of_record\n"}).run("map", "--coverage", "odd.txt")
    harm(repo.root / ".brownfield/blobs.db")
    assert repo.write({"app.py": "from pkg import total\n"}).json("score", "pkg/cart.py")["fan_in"] == 2
    assert "odd.txt" in repo.run("doctor", "--format", "json").out


@pytest.mark.parametrize("harm", [os.remove, lambda path: path.write_bytes(b"nonsense" * 1000)])
def test_a_lost_blob_cache_costs_no_symbol_where_nothing_else_changed(repo, harm):
    repo.commit({"cart.py": "def total(): ...\n", "app.py": "from cart import total\ntotal()\n"})
    repo.run("map")
    harm(repo.root / ".brownfield/blobs.db")
    assert [user["path"] for user in repo.json("blast", "cart.py::total")["users"]] == ["app.py"]


def test_a_full_disk_keeps_the_old_map(repo):
    repo.write(project("old", 5)).run("map")
    size = (repo.root / ".brownfield/graph.db").stat().st_size
    repo.write(project("new", 600))
    process = start(repo, "map", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))
    _, errors = process.communicate()
    assert process.returncode == 2
    assert b"disk space" in errors
    assert fan_ins(repo, "--no-refresh") == [5, 0]
    assert fan_ins(repo) == [0, 600]


def run_sql(database, sql):
    with sqlite3.connect(database) as connection:
        connection.execute(sql)
    connection.close()


DAMAGE = {
    "not a database": lambda path: path.write_bytes(b"nonsense" * 1000),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:10_000]),
    "overwritten": lambda path: path.write_bytes(path.read_bytes()[:8192].ljust(path.stat().st_size, b"\xff")),
    "a table gone": lambda path: run_sql(path, "DROP TABLE edges"),
    "another version": lambda path: run_sql(path, "UPDATE meta SET value = '\"0\"' WHERE key = 'identity'"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_rebuilt_with_one_notice(repo, damage):
    repo.write(project("old", 5)).run("map")
    DAMAGE[damage](repo.root / ".brownfield/graph.db")
    result = repo.run("score", "old.py", "--format", "json")
    assert (result.json["fan_in"], len(result.err.splitlines())) == (5, 1)
    assert "rebuilding" in result.err


def test_a_committed_database_is_not_believed_or_altered(repo):
    repo.commit(project("old", 5))
    repo.run("map")
    run_sql(repo.root / ".brownfield/blobs.db", "UPDATE facts SET body = (SELECT min(body) FROM facts)")
    repo.git("add", "--force", ".brownfield")
    repo.commit({"m0.py": "import old\n"})
    assert fan_ins(repo) == [5, 0]
    assert repo.git("status", "--porcelain") == ""


def test_a_database_copied_from_elsewhere_is_not_believed(repo):
    repo.write(project("old", 5)).run("map")
    run_sql(repo.root / ".brownfield/graph.db", "UPDATE files SET fan_in = 0")
    repo.root = shutil.copytree(repo.root, repo.root.with_name("copy"))
    assert fan_ins(repo) == [5, 0]


@pytest.mark.parametrize("link", [".brownfield", *(f".brownfield/{name}" for name in STORED)])
def test_nothing_is_written_through_a_link(repo, tmp_path, link):
    (outside := tmp_path / "outside").mkdir()
    (repo.root / link).parent.mkdir(exist_ok=True)
    (repo.root / link).symlink_to(outside if link == ".brownfield" else outside / "file")
    assert fan_ins(repo.write(project("old", 5))) == [5, 0]
    assert list(outside.iterdir()) == []


def test_answers_come_where_nothing_can_be_written(repo, tmp_path):
    repo.write(project("old", 5) | {".brownfield": "a file in the way"})
    assert fan_ins(repo) == [5, 0]
    assert list(tmp_path.glob("cache/brownfield/*/graph.db"))
    assert repo.json("score", "old.py", env={"XDG_CACHE_HOME": str(repo.root / ".brownfield")})["fan_in"] == 5


def test_the_store_can_be_put_elsewhere(repo, tmp_path):
    repo.write(project("old", 5)).run("map", env={"BROWNFIELD_STORE": str(tmp_path / "store")})
    assert list(tmp_path.glob("store/*/graph.db"))
    assert not (repo.root / ".brownfield").exists()


def test_a_closed_pipe_is_quiet(repo):
    repo.write(project("old", 2000))
    process = start(repo, "export")
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)
