import os

import pytest


@pytest.fixture
def small(repo):
    repo.commit({"src/a.py": "import b\n", "src/b.py": ""})
    return repo


def test_the_default_output_leaves_the_repository_clean(small):
    result = small.run("report", cwd="src")
    assert result.out == f"{small.root / '.brownfield' / 'report.html'}\n"
    assert small.git("status", "--porcelain") == ""


def test_the_same_repository_gives_the_same_page_without_local_details(small):
    first = small.run("report", "--output", "-").out
    small.run("map", "--full")
    assert small.run("report", "--output", "-").out == first
    assert "default-src 'none'" in first
    assert str(small.root.parent) not in first and "a@example.com" not in first


def test_a_report_or_an_empty_file_is_replaced_and_keeps_its_permissions(small):
    page = small.write({"src/out.html": ""}).root / "src/out.html"
    page.chmod(0o600)
    assert small.run("report", "-C", "src", "-o", "out.html").code == 0
    assert small.write({"src/c.py": ""}).run("report", "-o", page).code == 0
    assert "src/c.py" in page.read_text()
    assert page.stat().st_mode & 0o777 == 0o600
    assert sorted(os.listdir(page.parent)) == ["a.py", "b.py", "c.py", "out.html"]


def test_another_file_is_replaced_only_by_force(small):
    refused = small.run("report", "-o", "src/a.py")
    assert (refused.code, small.git("status", "--porcelain")) == (2, "")
    assert "not a Brownfield report" in refused.err
    assert small.run("report", "-o", "src/a.py", "--force").code == 0
    assert (small.root / "src/a.py").read_text().startswith("<!doctype html>")


@pytest.mark.parametrize(
    ("output", "cause"), [("src", "plain file"), ("link", "plain file"), ("no/a.html", "no folder")]
)
def test_a_destination_that_is_not_a_file_is_refused(small, output, cause):
    (small.root / "link").symlink_to(small.root.parent / "elsewhere")
    result = small.run("report", "-o", output, "--force")
    assert result.code == 2 and cause in result.err


def test_a_trend_that_cannot_be_measured_is_an_error_and_writes_nothing(small):
    result = small.run("report", "--trend")
    assert result.code == 2 and "no trend" in result.err
    assert not (small.root / ".brownfield/report.html").exists()


def test_a_large_repositorys_page_says_whose_syntax_it_did_not_check(repo, monkeypatch):
    subtly_broken = "import b\n" + "x = 1\n" * 200 + "x = = 2\n"
    repo.commit({"a.py": subtly_broken, "b.py": "y = 1\n" * 200})
    page = repo.run("report", "--output", "-").out
    assert "was not checked for this page" not in page and "a.py:202" in page
    monkeypatch.setattr("brownfield.answers.report._MOST_LINES_OUTLINED", 100)
    monkeypatch.setattr("brownfield.answers.report._FILES_OUTLINED_OTHERWISE", 0)
    assert "The syntax of 2 files was not checked for this page" in repo.run("report", "--output", "-").out
