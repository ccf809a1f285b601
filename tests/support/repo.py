"""A real git repository in a temporary folder, and the real command line run inside it."""

import contextlib
import io
import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

CHECKOUT = Path(__file__).parents[2]
DAY = 86_400
START = 1_700_000_000


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Repo:
    def __init__(self, root, *, git=True):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self.clock = START
        if git:
            self.git("init", "--initial-branch=main")

    def git(self, *arguments, env=None, check=True):
        identity = ["-c", "user.name=Author A", "-c", "user.email=a@example.com"]
        done = subprocess.run(
            ["git", *identity, *arguments], cwd=self.root, env={**os.environ, **(env or {})}, capture_output=True
        )
        assert not (check and done.returncode), done.stderr
        return done.stdout.decode("utf-8", "surrogateescape").strip()

    def write(self, files):
        """Writes text (dedented) or bytes; None deletes the file."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        return self

    def commit(self, files=None, message="Change files", *, author="Author A <a@example.com>", days_later=1):
        self.write(files or {})
        self.clock += int(days_later * DAY)
        dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{self.clock} +0000")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", message, "--author", author, env=dates)
        return self.git("rev-parse", "HEAD")

    def run(self, *arguments, cwd="", env=None):
        """Runs the command line's entry point in this process, which is much quicker than `spawn`."""
        from brownfield.cli.main import run

        out, err = io.StringIO(), io.StringIO()
        with (
            contextlib.chdir(self.root / cwd),
            mock.patch.dict(os.environ, env or {}),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            code = run([str(argument) for argument in arguments])
        return Result(code, out.getvalue(), err.getvalue())

    def spawn(self, *arguments, cwd="", env=None, stdin=b""):
        """Runs the command line as its own process."""
        done = subprocess.run(
            [sys.executable, "-P", "-m", "brownfield", *map(str, arguments)],
            cwd=self.root / cwd,
            env={**os.environ, "PYTHONPATH": str(CHECKOUT), **(env or {})},
            input=stdin,
            capture_output=True,
        )
        return Result(done.returncode, done.stdout.decode(), done.stderr.decode())

    def json(self, *arguments, **options):
        result = self.run(*arguments, "--format", "json", **options)
        assert result.code == 0, result
        return result.json

    def edges(self):
        """{(source, target): kind}"""
        return {(edge["source"], edge["target"]): edge["kind"] for edge in self.json("export")["edges"]}

    def everything(self):
        """All that the map says, for comparing one map with another."""
        return [self.json(*command) for command in (["export"], ["leaderboard", "--all"], ["cycles"], ["doctor"])]
