import os

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.repo import Repo  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--spawn", action="store_true", help="parse every file in a spawned worker, however small")


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path, pytestconfig):
    """Keeps the developer's git settings, terminal and CI variables out of every test."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "GITHUB_", "GH_", "BROWNFIELD_")) or name in {"NO_COLOR", "FORCE_COLOR"}:
            monkeypatch.delenv(name)
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("BROWNFIELD_DEBUG", "1")
    if pytestconfig.getoption("--spawn"):
        monkeypatch.setenv("BROWNFIELD_START_METHOD", "spawn")
        monkeypatch.setattr("brownfield.mapping.workers._MOST_BYTES_WITHOUT_SPAWNING", -1)


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")
