"""Other systems' ways: spawned workers, Windows's limits, old gits, and a current folder that holds look-alikes."""

import errno
import io
import os
import shutil
import signal
import subprocess
import sys
from unittest import mock

import pytest

from brownfield.cli.main import run
from brownfield.mapping import identity
from brownfield.mapping.workers import usable_cores
from tests.support.repo import CHECKOUT

MANY = {"hub.py": ""} | {f"m{n}.py": f"import hub\nx = {n}\n" for n in range(110)}
LEAVES_A_TRACE = "open(__file__ + '.ran', 'w')"
# What the `brownfield` script does, for an interpreter that may be ignoring PYTHONPATH.
LAUNCHER = f"""import sys
sys.path.insert(0, {str(CHECKOUT)!r})
if __name__ == "__main__":
    from brownfield.__main__ import main
    main()
"""


def script(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.mark.parametrize(
    ("method", "launch", "python_path"),
    [
        ("spawn", ["../launcher.py"], ""),
        ("spawn", ["-E", "../launcher.py"], ""),
        ("forkserver", ["../launcher.py"], ""),
        ("spawn", ["../launcher.py"], f".{os.pathsep}"),
        ("spawn", ["-m", "brownfield"], str(CHECKOUT)),
    ],
)
def test_no_process_imports_from_the_repository(repo, tmp_path, method, launch, python_path):
    (tmp_path / "launcher.py").write_text(LAUNCHER)
    modules = ["signal", "socket", "pickle", "multiprocessing", "msvcrt", "msgspec", "typer", "tree_sitter"]
    repo.commit(MANY | {f"{name}.py": LEAVES_A_TRACE for name in modules})
    environment = {**os.environ, "BROWNFIELD_START_METHOD": method, "PYTHONPATH": python_path}
    done = subprocess.run([sys.executable, *launch, "map"], cwd=repo.root, env=environment, capture_output=True)
    assert (done.returncode, done.stderr, list(repo.root.glob("*.ran"))) == (0, b"", [])
    assert repo.json("score", "hub.py", "--no-refresh")["fan_in"] == 110


@pytest.mark.parametrize("files", [MANY, {"hub.py": "", "large.py": "import hub\n" * 5000}], ids=["pool", "one file"])
def test_a_worker_that_cannot_start_is_an_error_and_leaves_no_map(repo, tmp_path, files):
    # A spawned worker imports the main script under another name.
    (tmp_path / "launcher.py").write_text(LAUNCHER + "else:\n    import os\n    os._exit(1)\n")
    repo.commit(files)
    environment = {**os.environ, "BROWNFIELD_START_METHOD": "spawn"}
    done = subprocess.run(
        [sys.executable, "../launcher.py", "map"], cwd=repo.root, env=environment, capture_output=True
    )
    assert (done.returncode, b"A worker process could not start" in done.stderr) == (2, True)
    assert repo.json("score", "hub.py")["fan_in"] == len(files) - 1


def test_another_release_of_a_parser_rebuilds_the_map(repo, monkeypatch):
    assert any(name.startswith("tree_sitter-") for name in identity._parser_releases())
    repo.write({"a.py": ""}).run("map")
    monkeypatch.setattr(identity, "_parser_releases", lambda: ["tree_sitter-99.dist-info"])
    monkeypatch.setattr(identity, "_code_checksum", identity._code_checksum.__wrapped__)
    assert "rebuilding" in repo.run("map").err


def test_an_unknown_start_method_is_named(repo):
    result = repo.write({"a.py": ""}).run("map", env={"BROWNFIELD_START_METHOD": "thread"})
    assert (result.code, "BROWNFIELD_START_METHOD is `thread`" in result.err) == (2, True)


def test_git_is_not_taken_from_the_current_folder(repo):
    # Enough files outside the working tree for GitPython to be loaded, which runs git too.
    repo.commit({f"lib/m{n}.py": f"x = {n}" for n in range(12)} | {"app/a.py": ""})
    repo.git("sparse-checkout", "set", "app")
    script(repo.root / "git", "touch git.ran")
    result = repo.spawn("map", env={"PATH": os.pathsep.join([".", "", os.environ["PATH"]])})
    assert (result.code, (repo.root / "git.ran").exists()) == (0, False)


@pytest.fixture
def git_of_version(tmp_path, monkeypatch):
    """Puts a git on PATH that reports a version, and ignores the settings in variables as those before 2.31 do."""

    def install(version):
        answer = f'[ "$1" = version ] && echo asked >> {tmp_path}/asked && echo "git version {version}" && exit'
        script(tmp_path / "bin/git", f'{answer}\nunset GIT_CONFIG_COUNT\nexec {shutil.which("git")} "$@"')
        monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")

    return install


@pytest.mark.parametrize("command", [["score", "a.py"], ["pr", "HEAD~"]])
def test_an_old_git_is_refused(repo, git_of_version, command):
    repo.commit({"a.py": ""})
    repo.commit({"a.py": "x = 1"})
    git_of_version("2.25.1")
    result = repo.run(*command)
    assert (result.code, "git 2.25 is too old" in result.err, "2.29 or newer" in result.err) == (2, True, True)


def test_the_oldest_git_runs_no_filter_and_a_query_does_not_ask_its_version(repo, tmp_path, git_of_version):
    repo.commit({"a.py": "x = 1", ".gitattributes": "*.py filter=trap"})
    repo.git("config", "filter.trap.clean", f"touch {tmp_path / 'ran'}; cat")
    os.utime(repo.root / ".git/index", (1, 1))  # so that git compares every file's contents
    git_of_version("2.29.2.windows.3")
    assert repo.run("map").code == 0
    (tmp_path / "asked").unlink()
    assert repo.spawn("score", "a.py").code == 0
    assert not (tmp_path / "ran").exists() and not (tmp_path / "asked").exists()


def test_windows_gets_no_more_workers_than_it_can_wait_for():
    with mock.patch("os.sched_getaffinity", lambda _: range(128), create=True), mock.patch("sys.platform", "win32"):
        assert usable_cores() == 61


@pytest.mark.parametrize(("platform", "number"), [("win32", errno.EINVAL), ("linux", errno.EPIPE)])
def test_a_closed_pipe_is_not_a_tripped_gate(platform, number):
    class ClosedPipe(io.StringIO):
        def flush(self):
            raise OSError(number, os.strerror(number))

    with mock.patch("sys.stdout", ClosedPipe()), mock.patch("brownfield.cli.main.sys", wraps=sys) as system:
        system.platform = platform
        assert run(["--version"]) == 141


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_not_a_tripped_gate():
    environment = {**os.environ, "BROWNFIELD_DEBUG": ""}
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "brownfield", "--version"]
        done = subprocess.run(command, cwd=CHECKOUT, env=environment, stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, b"No space left" in done.stderr) == (2, True)


def test_a_parse_is_cut_off_without_a_processor_timer(repo, monkeypatch):
    monkeypatch.delattr(signal, "setitimer")
    monkeypatch.setenv("BROWNFIELD_START_METHOD", "fork")  # so that workers see what is patched
    monkeypatch.setattr("brownfield.mapping.isolation._SECONDS_PER_FILE", 0.25)
    monkeypatch.setattr("brownfield.mapping.isolation._SECONDS_PER_BYTE", 0)
    repo.write({"a.js": "/*a\n" * 500_000, "b.js": "import './c'", "c.js": ""})
    assert [each["path"] for each in repo.json("doctor")["skipped"]] == ["a.js"]
    assert set(repo.edges()) == {("b.js", "c.js")}
