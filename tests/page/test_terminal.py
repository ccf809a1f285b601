import io
import os
import subprocess
import sys

import pytest

from brownfield.render.document import Bullets, Code, Column, Paragraph, Table
from brownfield.render.terminal import to_terminal
from tests.support.repo import CHECKOUT

LONG = "src/" + "deep/" * 12 + "file.py"


def drawn(monkeypatch, block, **environment):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    return to_terminal([block], io.StringIO())


def test_repository_text_is_never_markup(monkeypatch):
    text = "[bold]a[/bold] :smile: [link=x]b\\[ " * 4
    assert drawn(monkeypatch, Paragraph((Code(text), text))).split() == 2 * text.split()


def test_prose_wraps_but_a_long_path_stays_whole(monkeypatch):
    item = ("Look at ", Code(LONG), ", which 日本語 users and several other people need.")
    assert drawn(monkeypatch, Bullets([item]), COLUMNS="40").splitlines() == [
        "• Look at",
        f"  {LONG},",
        "  which 日本語 users and several other",
        "  people need.",
    ]


def test_columns_line_up_and_a_pipe_keeps_rows_whole(monkeypatch):
    table = Table([Column("Name"), Column("N", "right"), Column("File")], [["日本", "1", "a"], ["b", "22", Code(LONG)]])
    assert drawn(monkeypatch, table, COLUMNS="").splitlines() == ["Name   N  File", "日本   1  a", f"b     22  {LONG}"]
    assert drawn(monkeypatch, table, COLUMNS="72").splitlines()[2:] == ["b     22", f" {LONG}"]


@pytest.mark.parametrize(
    ("environment", "is_styled"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)]
)
def test_colour(monkeypatch, environment, is_styled):
    text = drawn(monkeypatch, Paragraph(Code("a")), **{"FORCE_COLOR": "1", "TERM": "xterm", **environment})
    assert text == ("\x1b[36ma\x1b[0m\n" if is_styled else "a\n")


def test_json_and_the_mcp_tools_do_not_import_rich(repo):
    repo.commit({"a.py": "import b\n", "b.py": ""})
    repo.commit({"b.py": "x = 1\n"})
    program = """if True:
        import sys
        import brownfield.editor.tools
        from brownfield.cli.main import run
        for command in "map", "score a.py", "leaderboard", "blast b.py", "doctor", "export", "pr --base HEAD~":
            assert run([*command.split(), "--format", "json"]) == 0
        assert "rich" not in sys.modules
        assert run(["cycles"]) == 0 and "rich" in sys.modules"""
    result = subprocess.run([sys.executable, "-c", program], cwd=repo.root, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


def test_a_picture_gives_way_before_any_path_leaves_its_row(monkeypatch):
    columns = [Column("N"), Column("", optional=True), Column("File")]
    table = Table(columns, [["1", "#" * 10, "a.py"]] * 9 + [["2", "#" * 10, LONG]])
    assert drawn(monkeypatch, table, COLUMNS="80").splitlines()[-1] == f"2  {LONG}"


def test_a_long_step_that_counts_nothing_shows_a_sign_of_life():
    script = "import signal\nfrom brownfield.cli.progress import shown_progress\nwith shown_progress(): signal.pause()"
    ours, theirs = os.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        subprocess.run([sys.executable, "-c", script], stderr=terminal, cwd=CHECKOUT, check=True, timeout=60)
        assert screen.read(100) == b"Working...\r          \r"
