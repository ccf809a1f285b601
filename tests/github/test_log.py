"""`--log` appends to its own logs, and to nothing else."""

import json

import pytest

# As it was written before the log recorded the merge check.
OLDER_ENTRY = (
    '{"time":"2024-01-01T00:00:00Z","repository":"example/shop","pull_request":7,'
    '"commits":{"base":null,"merge_base":null,"head":null},"result":{"verdict":"low","needs_human":false,'
    '"risk_score":1,"points":0,"required_approvals":1,"reviewers":[],"opinions":[]},"action":{"comment":null,'
    '"labels_added":[],"labels_removed":[],"requested":[],"not_requested":[],"tagged":[],"error":null}}'
)


@pytest.mark.parametrize("old", ["", "\n", f"{OLDER_ENTRY}\n", OLDER_ENTRY, f"\ufeff{OLDER_ENTRY}\r\n"])
def test_a_log_is_appended_to(repo, old):
    head = repo.commit({"log": old.encode()})
    assert repo.run("pr", "--log", "log").code == 0
    content = (repo.root / "log").read_bytes()
    assert content.startswith(old.encode())
    assert json.loads(content.splitlines()[-1])["commits"]["head"] == head


@pytest.mark.parametrize(
    "content", [b"x = 1\n", b'{"name": "shop"}\n', b"[]", b"\x89PNG\r\n", f"{OLDER_ENTRY}\n".encode("utf-16")]
)
def test_another_file_is_left_alone(repo, content):
    repo.commit({"file": content})
    result = repo.run("pr", "--log", "file")
    assert (result.code, (repo.root / "file").read_bytes()) == (2, content)
    assert "nothing was appended" in result.err
