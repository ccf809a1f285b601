import pytest


@pytest.fixture
def change(repo):
    """Commits `base` on main and `head` on a branch, and gives the analysis as JSON."""

    def make(base, head, *options, message="Change files"):
        repo.commit(base)
        repo.git("checkout", "-q", "-b", "feature")
        repo.commit(head, message)
        return repo.json("pr", "main", *options)

    return make
