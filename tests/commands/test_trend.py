"""`trend`: each point must be what a map of that commit would say."""

import pytest

from tests.support.repo import Repo

LAYERS = '[[boundaries]]\nlayers = ["web/", "core/"]\n'


@pytest.fixture
def grown(repo):
    """A year in three steps: a cycle and a violation come in the second, and the cycle goes in the third."""
    repo.commit({"core/a.py": "x = 1\n", "core/b.py": "import core.a\n", "web/view.py": "import core.b\n"})
    tangle = {"core/a.py": "import core.b\nx = 1\n", "core/c.py": "import web.form\n", "web/form.py": "x = 1\n"}
    repo.commit(tangle, days_later=180)
    repo.commit({"core/a.py": "x = 1\n", "brownfield.toml": LAYERS}, days_later=185)
    return repo


def figures(trend, name):
    return [point[name] for point in trend["points"]]


def test_each_point_measures_its_commit(grown):
    trend = grown.json("trend", "--points", 3)
    assert figures(trend, "commit") == grown.git("rev-list", "--reverse", "HEAD").split()
    assert figures(trend, "source_files") == [3, 5, 5]
    assert figures(trend, "lines") == [3, 6, 5]
    assert figures(trend, "dependencies") == [2, 4, 3]
    assert figures(trend, "cycles") == [0, 1, 0]
    assert figures(trend, "files_in_cycles") == [0, 2, 0]
    assert figures(trend, "violations") == [0, 1, 1]
    assert figures(trend, "hotspots") == [None, None, None]
    assert trend["points"][-1]["bands"] == grown.json("leaderboard")["bands"]


def test_a_folder_and_a_shorter_span(grown):
    assert figures(grown.json("trend", "web", "--points", 3), "source_files") == [1, 2, 2]
    assert figures(grown.json("trend", "--months", 1, "--points", 3), "cycles") == [1, 1, 0]


def test_uncommitted_work_is_left_out_and_the_map_is_left_alone(grown):
    before = grown.json("trend")
    grown.write({"core/d.py": "import core.a\n"})
    mapped = grown.everything()
    assert grown.json("trend") == before
    assert grown.everything() == mapped


def test_the_terminal_draws_a_line_for_each_known_figure(grown):
    rows = {line.split("  ")[0]: line.split()[-4:] for line in grown.run("trend", "--points", 3).out.splitlines()}
    assert rows["Source files"] == ["3", "▁██", "5", "+2"]
    assert rows["Cycles"] == ["0", "▁█▁", "0", "0"]
    assert "Hotspots" not in rows


def test_hotspots_rise_with_the_files_that_keep_being_fixed(repo):
    repo.commit({f"{name}.py": "x = 1\n" for name in "abcdefghijklmnop"})
    for month in range(24):
        fixed = {"a.py": f"x = {month + 2}\n" * 300} | ({"b.py": f"x = {month + 2}\n" * 300} if month > 14 else {})
        repo.commit(fixed, "Fix a crash", days_later=30)
    assert figures(repo.json("trend", "--points", 2), "hotspots") == [1, 2]


def test_a_shallow_clone_is_told_how_to_get_its_history(grown, tmp_path):
    grown.git("clone", "--depth=2", grown.root.as_uri(), str(tmp_path / "shallow"))
    clone = Repo(tmp_path / "shallow", git=False)
    result = clone.run("trend")
    assert result.code == 2
    assert "shallow clone" in result.err and "--unshallow" in result.err
    assert "truncated" in clone.json("trend", "--months", 3)["warnings"][0]


def test_missing_contents_are_unknown_and_not_an_improvement(grown):
    blob = grown.git("rev-parse", "HEAD~1:core/a.py")
    grown.run("map")
    (grown.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    trend = grown.json("trend", "--points", 3)
    assert figures(trend, "cycles") == [0, None, 0]
    assert "lacks the contents" in trend["warnings"][0]


def test_a_repository_without_a_past_has_no_trend(repo):
    assert repo.write({"a.py": ""}).run("trend").code == 2
    repo.commit()
    assert "no trend" in repo.run("trend").err


def test_it_is_remembered_until_head_or_the_settings_change_unless_contents_were_missing(grown, monkeypatch):
    blob = grown.git("rev-parse", "HEAD~1:core/a.py")
    grown.run("map")
    loose = grown.root / ".git/objects" / blob[:2] / blob[2:]
    aside = loose.rename(grown.root / ".git/aside")
    assert figures(grown.json("trend", "--points", 3), "cycles") == [0, None, 0]
    aside.rename(loose)
    whole = grown.json("trend", "--points", 3)
    assert figures(whole, "cycles") == [0, 1, 0]
    with monkeypatch.context() as without_mapping:
        without_mapping.delattr("brownfield.answers.trend.mapped_in_turn")
        assert grown.write({"core/b.py": ""}).json("trend", "--points", 3) == whole
    grown.git("checkout", "core/b.py")
    assert figures(grown.write({"brownfield.toml": ""}).json("trend", "--points", 3), "violations") == [None] * 3
    grown.commit({"core/a.py": "import core.b\n"})
    assert figures(grown.json("trend", "--points", 3), "cycles")[-1] == 1
