"""Turns commits into the rows that the map keeps of them."""

from collections.abc import Iterable

import msgspec

from brownfield.history.lineage import Lineages
from brownfield.history.log import Commit
from brownfield.roles.classifier import Classifier

# A commit that touches more source files than this is a sweep, and says little about any one of them.
BULK_COMMIT_FILES = 20
_LONGEST_SUBJECT = 200


class MiningRules(msgspec.Struct, frozen=True):
    """What decides whether a commit counts, and whether it is a bug fix."""

    classifier: Classifier
    fix_pattern: str | None
    ignored_commits: frozenset[str]
    shallow_commits: frozenset[str]


class CommitRow(msgspec.Struct, frozen=True, gc=False):
    """A stored commit. A `boundary` commit is one whose parents a shallow clone left out."""

    position: int
    sha: str
    mainline: bool
    boundary: bool
    authored: int
    committed: int
    subject: str
    author: tuple[str, str]


class MinedHistory(msgspec.Struct):
    """The rows for a run of commits: the commits themselves, and each one's touch of each file."""

    commits: list[CommitRow] = []
    # lineage, position, gives credit, is a bug fix; as numbers, which SQLite binds far faster than booleans
    touches: list[tuple[int, int, int, int]] = []


def mine(
    commits: Iterable[Commit], *, first_position: int, mainline: frozenset[str], lineages: Lineages, rules: MiningRules
) -> MinedHistory:
    """Follows each commit's files through renames, and marks the changes that count as work and as bug fixes."""
    from brownfield.history.fixes import fix_detector

    mined = MinedHistory()
    reads_as_fix, role = fix_detector(rules.fix_pattern), rules.classifier.role
    for position, commit in enumerate(commits, first_position):
        source_files = [role(change.path) for change in commit.changes].count("source")
        boundary = commit.sha in rules.shallow_commits
        credited = source_files <= BULK_COMMIT_FILES and not boundary and commit.sha not in rules.ignored_commits
        is_fix = credited and source_files > 0 and reads_as_fix(commit.message)
        credit, fix = int(credited), int(is_fix)
        for change in commit.changes:
            edited = change.blob != change.old_blob
            mined.touches.append((lineages.follow(change, position), position, credit * edited, fix * edited))
        mined.commits.append(
            CommitRow(
                position=position,
                sha=commit.sha,
                mainline=commit.sha in mainline,
                boundary=boundary,
                authored=commit.authored,
                committed=commit.committed,
                author=(commit.author_name, commit.author_email),
                subject=commit.message.partition("\n")[0].strip()[:_LONGEST_SUBJECT],
            )
        )
    return mined


def ignored_commits(text: str) -> frozenset[str]:
    """The commits that a `.git-blame-ignore-revs` file lists."""
    return frozenset(line.partition("#")[0].strip().lower() for line in text.split("\n")) - {""}
