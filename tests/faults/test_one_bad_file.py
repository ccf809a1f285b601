"""A file that defeats a parser or a resolver costs only itself, and is never taken for safe."""

import pytest

from brownfield.languages.go import extractor, resolver
from tests.support.changes import rules

FILES = {
    "go.mod": "module shop\n",
    "bad.go": "package shop\nvar Bad = Core\n",
    "core.go": "package shop\nvar Core = 1\n",
    "user.go": "package shop\nvar User = Core\n",
}


@pytest.fixture(params=["parse", "resolve"])
def faulty(request, repo, monkeypatch):
    extract, link = extractor.extract, resolver.Resolver.link
    if request.param == "parse":
        monkeypatch.setattr(extractor, "extract", lambda code, kind: 1 / 0 if b"Bad" in code else extract(code, kind))
    else:
        monkeypatch.setattr(resolver.Resolver, "link", lambda *given: 1 / 0 if "bad.go" in given else link(*given))
    monkeypatch.delenv("BROWNFIELD_DEBUG")
    repo.commit(FILES)
    return f"Brownfield failed to {request.param} it"


def test_the_rest_is_mapped_and_the_file_is_named(repo, faulty):
    assert set(repo.edges()) == {("user.go", "core.go")}
    assert [(each["path"], faulty in each["reason"]) for each in repo.json("doctor")["skipped"]] == [("bad.go", True)]
    card = repo.json("score", "bad.go")
    assert card["fan_out"] is None
    assert any(faulty in warning for warning in card["warnings"])


def test_a_change_to_it_is_not_calm(repo, faulty):
    repo.commit({"bad.go": "package shop\nvar Bad = Core + 1\n"})
    assert rules(repo.json("pr", "HEAD~"), "architecture")["not_parsed"] == "medium"


def test_debugging_stops_at_the_fault(repo, faulty):
    repo.run("map")
    with pytest.raises(ZeroDivisionError):
        repo.run("map", "--full", env={"BROWNFIELD_DEBUG": "1"})


def test_a_fault_that_a_manifest_causes_comes_and_goes_with_it(repo, monkeypatch):
    link = resolver.Resolver.link
    monkeypatch.delenv("BROWNFIELD_DEBUG")
    monkeypatch.setattr(
        resolver.Resolver,
        "link",
        lambda self, *rest: 1 / 0 if "odd" in self.project.text("go.mod") else link(self, *rest),
    )
    repo.commit(FILES)
    sound = repo.everything()
    repo.commit({"go.mod": "module odd\n"})
    diagnosis = repo.json("doctor")
    assert [each["path"] for each in diagnosis["manifest_problems"] + diagnosis["skipped"]] == list(FILES)
    assert "not_parsed" in rules(repo.json("pr", "HEAD~"), "architecture")
    repo.git("reset", "--hard", "HEAD~")
    assert repo.everything() == sound


@pytest.fixture
def forking(monkeypatch):
    """So that workers see what a test has patched."""
    monkeypatch.setenv("BROWNFIELD_START_METHOD", "fork")


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize(
    ("name", "piece", "others"), [("a.js", "/*a\n", 2), ("A.java", "%w(\n", 2), ("a.js", "/*\n", 120)]
)
def test_a_parse_that_would_take_hours_is_cut_off(repo, monkeypatch, forking, name, piece, others):
    monkeypatch.setattr("brownfield.mapping.isolation._SECONDS_PER_FILE", 0.5)
    monkeypatch.setattr("brownfield.mapping.isolation._SECONDS_PER_BYTE", 0)
    repo.write({name: piece * 500_000, "hub.py": ""} | {f"m{n}.py": f"import hub # {n}" for n in range(others)})
    skipped = [(each["path"], each["reason"]) for each in repo.json("doctor")["skipped"]]
    assert skipped == [(name, "the parser crashed on it, or took too long")]
    assert len(repo.edges()) == others


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fault_in_a_forked_parse_reaches_the_debugger(repo, monkeypatch, forking):
    monkeypatch.setattr(extractor, "extract", lambda code, kind: code and 1 / 0)
    with pytest.raises(ZeroDivisionError):
        repo.write({"a.go": "// a\n" * 10_000}).run("map")


def test_a_large_file_is_parsed_where_workers_are_spawned(repo):
    repo.commit(FILES | {"user.go": FILES["user.go"] + "// a\n" * 10_000})
    assert len(repo.spawn("export", env={"BROWNFIELD_START_METHOD": "spawn"}).json["edges"]) == 2
