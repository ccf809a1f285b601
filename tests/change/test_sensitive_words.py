import pytest

from tests.support.changes import rules

TEST = "import {0}\n\n\ndef test_it():\n    assert {0}.run(1)\n"


@pytest.mark.parametrize(
    ("name", "old", "new", "verdict"),
    [
        ("charge", "level - 1", "max(0, level - 1)", "low"),
        ("charge", "level - 1", "level - 1 + amount", "high"),
        ("charge", "amount - 1", "level - 1", "high"),
        ("tokens", "split(level)", "split(level, 1)", "low"),
        ("tokens", "level.expires_at", "level.expires_at + 1", "high"),
        ("policy", "level * 2", "level * 3", "low"),
        ("policy", "level.is_admin", "not level.is_admin", "high"),
        ("session", "level.cookie", "level.cookie or 1", "high"),
        ("encryption", "level + 1", "level + 2", "high"),
        ("otp", "level + 1", "level + 2", "high"),
    ],
)
def test_an_ambiguous_word_needs_evidence_in_the_verdict_and_none_in_the_points(change, name, old, new, verdict):
    base, head = ({f"{name}.py": f"def run(level):\n    return {body}\n"} for body in (old, new))
    analysis = change(base, head | {"test_it.py": TEST.format(name)})
    assert analysis["verdict"] == verdict
    assert [signal["rule"] for signal in analysis["points"]["signals"]] == ["sensitive_path"]


@pytest.mark.parametrize(
    ("path", "is_sensitive"),
    [("rss/session.py", False), ("net/URLSession+Feeds.swift", False), ("web/url/user_session.py", True)],
)
def test_a_session_may_be_a_transfer(change, path, is_sensitive):
    analysis = change({}, {path: "run(user.cookie)\n"})
    assert ("sensitive_code" in rules(analysis, "architecture")) == is_sensitive


@pytest.mark.parametrize(("body", "is_sensitive"), [("price(ticker)", False), ("verify(ticker)", True)])
def test_a_security_may_be_a_share(change, body, is_sensitive):
    analysis = change({}, {"app/models/security/provided.rb": f"def run(ticker)\n  {body}\nend\n"})
    assert ("sensitive_code" in rules(analysis, "architecture")) == is_sensitive


@pytest.mark.parametrize(("folder", "is_sensitive"), [("docs/examples", False), ("website", True), ("shop", True)])
def test_a_sample_in_the_docs_guards_nothing(change, folder, is_sensitive):
    analysis = change({}, {f"{folder}/login.py": "def run(user):\n    return check(user.password)\n"})
    assert ("sensitive_code" in rules(analysis, "architecture")) == is_sensitive
