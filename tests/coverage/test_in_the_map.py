import os
import random
import subprocess
import sys

import pytest

SOURCE = "a = 1\nb = 2\nc = 3\nd = 4\ne = 5\n"


def lcov(path, *hits):
    return f"SF:{path}\n" + "".join(f"DA:{line},{n}\n" for line, n in enumerate(hits, 1)) + "end_of_record\n"


@pytest.fixture
def project(repo):
    ignored = "lcov.info\ncoverage/\nout/\n.coverage\n"
    repo.commit({".gitignore": ignored, "src/a.py": SOURCE, "src/b.py": SOURCE, "src/c.py": SOURCE})
    return repo


def coverage(repo, *options):
    return {row["path"]: row["coverage"] for row in repo.json("leaderboard", *options)["files"] if row["coverage"]}


def is_stale(repo, path):
    return any("stale" in warning for warning in repo.json("score", path)["warnings"])


def test_a_report_feeds_the_score_and_the_advice(project):
    project.write({"lcov.info": lcov("src/a.py", 1, 0, 0, 1, 0) + lcov("src/b.py", 1, 1, 1, 1, 1)})
    card, unmeasured = project.json("score", "src/a.py", "src/c.py")
    assert (card["coverage"], card["score"]) == (40, 9)
    assert "lines 2-3 and 5, which no test runs. Its coverage is 40%, against the project's 70%" in str(card)
    assert (unmeasured["coverage"], unmeasured["score"]) == (None, 15)


def test_the_next_query_sees_a_report_change_and_go(project):
    assert coverage(project) == {}
    assert coverage(project.write({"coverage/lcov.info": lcov("src/a.py", 1, 0)})) == {"src/a.py": 50}
    assert coverage(project.write({"coverage/lcov.info": lcov("src/a.py", 1, 1)})) == {"src/a.py": 100}
    assert coverage(project.write({"coverage/lcov.info": None})) == {}


def test_reports_are_found_beside_each_manifest(repo):
    for name in "ab":
        repo.write({f"{name}/package.json": "{}", f"{name}/src/index.js": "1"})
    repo.write({"b/coverage/lcov.info": lcov("src/index.js", 1, 0)})
    assert coverage(repo) == {"b/src/index.js": 50}


def test_named_reports_are_remembered_until_forgotten(project):
    project.write(
        {"lcov.info": lcov("src/b.py", 1), "out/1": lcov("src/a.py", 1, 0, 0, 0), "out/2": lcov("a.py", 0, 1)}
    )
    project.json("map", "--coverage", "1", "--coverage", "2", cwd="out")
    project.json("map", "--full")
    assert coverage(project) == {"src/a.py": 50}
    assert "`out/2` does not exist" in project.write({"out/2": None}).json("map")["warnings"][0]
    project.json("map", "--forget-coverage")
    assert coverage(project) == {"src/b.py": 100}


def test_the_setting_takes_patterns_inside_the_repository_only(project, tmp_path):
    (tmp_path / "outside.info").write_text(lcov("src/b.py", 1))
    project.write({"brownfield.toml": 'coverage = ["out/**/*.info"]', "out/x/y/a.info": lcov("src/a.py", 1)})
    (project.root / "out/link.info").symlink_to(tmp_path / "outside.info")
    assert coverage(project) == {"src/a.py": 100}
    refusal = project.write({"brownfield.toml": 'coverage = ["../outside.info"]'}).run("map")
    assert refusal.code == 2
    assert "inside the repository" in refusal.err


@pytest.mark.parametrize("text", ["", "SF:src/a.py\nDA:1,1\n", "<html/>"])
def test_a_bad_report_leaves_the_map_as_it_was(project, text):
    assert coverage(project.write({"lcov.info": lcov("src/a.py", 1, 0)})) == {"src/a.py": 50}
    refusal = project.write({"out/bad": text}).run("map", "--full", "--coverage", "out/bad")
    assert refusal.code == 2
    assert "out/bad" in refusal.err
    assert coverage(project) == {"src/a.py": 50}


@pytest.mark.parametrize("settings", ["", 'coverage = ["**/lcov.info"]'])
@pytest.mark.parametrize("text", ["", "{}", "SF:src/b.py\nDA:1,1\nend_of_record\nSF:src/c.py\n", "<html/>"])
def test_a_bad_report_that_nobody_named_is_a_warning(project, text, settings):
    project.write({"brownfield.toml": settings, "lcov.info": lcov("src/a.py", 1, 0), "coverage/lcov.info": text})
    assert coverage(project) == {"src/a.py": 50}
    assert "`coverage/lcov.info`" in str(project.json("leaderboard")["warnings"])
    assert list(project.json("doctor")["map"]["coverage"]["unread"]) == ["coverage/lcov.info"]
    assert "`coverage/lcov.info`" in str(project.json("score", "src/b.py")["warnings"])


def test_a_report_is_found_beside_a_test_projects_manifest_but_a_fixture_is_not(project):
    project.commit({"test/A.Tests/A.Tests.csproj": "<Project/>", "test/e2e/package.json": "{}"})
    project.write({"test/A.Tests/TestResults/0a/coverage.info": lcov("src/a.py", 1, 0)})
    project.write({"test/e2e/coverage/lcov.info": lcov("src/b.py", 1), "test/e2e/coverage.info": lcov("src/c.py", 1)})
    assert coverage(project) == {"src/a.py": 50, "src/b.py": 100}


def test_jacoco_means_the_file_that_declares_the_package(repo):
    package = '<package name="org/{}"><sourcefile name="A.kt"><line nr="2" ci="1"/>{}</sourcefile></package>'
    report = package.format("one", "") + package.format("two", '<line nr="3" ci="0"/>')
    repo.write({"build.gradle.kts": "", "build/reports/kover/report.xml": f"<report>{report}</report>"})
    repo.write({"src/org/one/A.kt": "/*\npackage org.one\n*/\npackage org.`two`\n", "src/A.kt": "package org.one\n"})
    assert coverage(repo) == {"src/org/one/A.kt": 50, "src/A.kt": 100}
    assert coverage(repo.write({"src/A.kt": "package org.three\n"})) == {"src/org/one/A.kt": 50}
    assert coverage(repo.write({"other/A.kt": "package org.two\n"})) == {}


def test_another_programs_file_under_a_shared_name_is_passed_over(project):
    project.write({"coverage.json": '{"policy": "fire"}'})
    assert list(project.json("doctor")["map"]["coverage"]["unread"]) == ["coverage.json"]
    assert "coverage.json" not in str(project.json("score", "src/a.py")["warnings"])


def test_a_new_namesake_makes_a_path_ambiguous(project):
    assert coverage(project.write({"lcov.info": lcov("a.py", 1) + lcov("gone.py", 1)})) == {"src/a.py": 100}
    assert coverage(project.write({"lib/a.py": ""})) == {}
    strays = project.json("doctor")["stray_coverage"]
    assert [(stray["path"], stray["reason"]) for stray in strays] == [("a.py", "ambiguous"), ("gone.py", "unmatched")]
    assert "ambiguous" in project.json("score", "src/a.py")["warnings"][0]


def test_a_report_older_than_the_file_is_stale(project):
    project.write({"lcov.info": lcov("src/a.py", 1) + lcov("src/b.py", 1)})
    later = (project.root / "lcov.info").stat().st_mtime + 5
    os.utime(project.root / "src/a.py", (later, later))
    assert (is_stale(project, "src/a.py"), is_stale(project, "src/b.py")) == (True, False)


def test_a_committed_report_is_dated_by_its_commit(project):
    project.commit({"coverage.info": lcov("src/a.py", 1) + lcov("src/b.py", 1)})
    project.commit({"src/a.py": "changed = 1\n"})
    os.utime(project.root / "coverage.info")
    assert (is_stale(project, "src/a.py"), is_stale(project, "src/b.py")) == (True, False)
    assert not is_stale(project.write({"coverage.info": lcov("src/a.py", 0)}), "src/a.py")


def test_the_data_of_a_real_run_follows_the_source(project):
    project.write({"src/a.py": "def f():\n    return 1\n"})
    subprocess.run([sys.executable, "-m", "coverage", "run", "src/a.py"], cwd=project.root, check=True)
    assert coverage(project) == {"src/a.py": 50}
    assert coverage(project.write({".coveragerc": "[report]\nexclude_also = return"})) == {"src/a.py": 100}
    assert coverage(project.write({"src/a.py": "def f():\n    a = 1\n    b = 1\n    c = 1\n"})) == {"src/a.py": 25}
    assert coverage(project.write({"src/a.py": "def ("})) == {}
    assert "cannot parse" in str(project.json("score", "src/a.py")["warnings"])


def test_an_updated_map_equals_a_full_one(project):
    generator = random.Random(1)
    paths = [f"{folder}/{name}.py" for folder in ("src", "lib") for name in "abc"]
    for step in range(12):
        path = generator.choice(paths)
        project.write({path: None if (project.root / path).exists() and step % 2 else f"x = {step}\n"})
        if step % 4 == 0:
            written = generator.sample([*paths, "a.py", "b.py"], 5)
            project.write({"lcov.info": "".join(lcov(each, 1, generator.randrange(2)) for each in written)})
        updated = project.everything()
        project.json("map", "--full")
        assert project.everything() == updated


def test_a_pull_request_neither_sees_nor_disturbs_the_working_trees_coverage(project):
    project.git("switch", "-c", "topic")
    project.commit({"src/a.py": SOURCE + "f = 6\n"})
    without = project.json("pr", "main")
    assert "brownfield map" in project.run("leaderboard", "--no-refresh").err
    assert coverage(project.write({"lcov.info": lcov("src/a.py", 1)})) == {"src/a.py": 100}
    assert project.json("pr", "main") == without
    assert coverage(project, "--no-refresh") == {"src/a.py": 100}


def test_an_edit_inside_a_statement_that_never_ran_is_uncovered(project):
    source = "def fee(kilos):\n    return max(\n        kilos * {},\n        10,\n    )\n"
    project.commit({"src/a.py": source.format(2)})
    project.commit({"src/a.py": source.format(3)})
    project.write({"lcov.info": lcov("src/a.py", 1, 0), "out/change.diff": project.git("diff", "HEAD~") + "\n"})
    for change in (["--base", "HEAD~"], ["--diff", "out/change.diff"]):
        answer = project.json("pr", *change, "--coverage", "lcov.info")
        assert answer["uncovered_lines"] == [{"path": "src/a.py", "lines": [3]}]
