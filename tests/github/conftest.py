import tempfile
import threading

import pytest

from tests.github.stand_in import REPOSITORY, StandIn, require_program


@pytest.fixture
def github(tmp_path, monkeypatch):
    """The stand-in, with the real `gh` set to send every request to its socket."""
    require_program("gh")
    # The path of a socket is limited to about a hundred bytes.
    with tempfile.TemporaryDirectory() as folder, StandIn(f"{folder}/api") as server:
        settings = tmp_path / "gh"
        settings.mkdir()
        (settings / "config.yml").write_text(f'version: "1"\nhttp_unix_socket: {folder}/api\n')
        for name, value in {
            "GH_CONFIG_DIR": str(settings),
            "XDG_STATE_HOME": str(settings),
            "GH_TOKEN": "not-a-token",
            "GH_REPO": REPOSITORY,
            "GH_NO_UPDATE_NOTIFIER": "1",
            "GH_TELEMETRY": "false",
            "DO_NOT_TRACK": "1",
        }.items():
            monkeypatch.setenv(name, value)
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def push(repo, github):
    """Adds a commit to the pull request."""
    base = {"README.md": "a\n", "cart.py": "x = 1\n", "CODEOWNERS": "* @owner-b\n/auth.py @example/guards\n"}
    repo.commit(base, author="Author C <3+author-c@users.noreply.github.com>")
    github.base = repo.commit({"cart.py": "x = 2\n"}, author="Author D <4+author-d@users.noreply.github.com>")
    repo.git("checkout", "-q", "-b", "feature")

    def commit(files, message="Change files"):
        github.head = repo.commit(files, message)
        return github.head

    return commit
