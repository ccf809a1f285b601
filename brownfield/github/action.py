"""The GitHub Action's main step: finds the pull request that an event is about, and runs `brownfield pr` on it.

action.yml passes its inputs as `INPUT_*` variables. The rest of the environment is the runner's own.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import msgspec

from brownfield.change.reading.gh import GitHub, PullRequest
from brownfield.change.request import LEVELS
from brownfield.errors import BrownfieldError
from brownfield.github.annotations import workflow_command
from brownfield.patterns import regex
from brownfield.repository.git import GitError, finish
from brownfield.repository.location import find_repository
from brownfield.review.log import LogEntry

_BROWNFIELD = (sys.executable, "-P", "-m", "brownfield")  # -P keeps the checkout off Python's path
_QUEUE_BRANCH = regex(r"(?:refs/heads/)?gh-readonly-queue/.+/pr-([0-9]+)-[0-9a-f]+")
_GATE_TRIPPED, _COULD_NOT_ANSWER = 1, 2


class Subject(msgspec.Struct, frozen=True):
    """A pull request that this run is to rate."""

    number: int
    head_sha: str | None = None  # None for its current head
    queue_commit: str | None = None  # its trial merge, when it is in the merge queue
    is_read_only: bool = False  # whether GitHub withholds write access from this run


def main() -> int:
    """Runs the step, and returns its exit code."""
    try:
        server, repository = urlsplit(os.environ["GITHUB_SERVER_URL"]), os.environ["GITHUB_REPOSITORY"]
        github = GitHub(".", repository, server.netloc)
        subjects = _subjects_of_event(github)
        if subjects is None:
            # A pull request can restore the cache of its base branch, but not that of another pull request.
            return subprocess.call([*_BROWNFIELD, "map"])
        if not subjects:
            print("::notice::No open pull request has this commit as its head any more.")
        runs = [_rate(github, subject) for subject in subjects]
    except BrownfieldError as error:
        _annotate_error(f"{error.message} {error.hint}")
        return _COULD_NOT_ANSWER
    entries = [entry for _, entry in runs if entry]
    if entries and len(entries) == len(runs):
        _write_outputs(max(entries, key=lambda entry: LEVELS.index(entry.result.verdict)))
    return max((code for code, _ in runs), default=0)


def _subjects_of_event(github: GitHub) -> list[Subject] | None:
    """None for an event that is not about a pull request, such as a push to a branch."""
    event = msgspec.json.decode(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    if pull := event.get("pull_request"):
        is_fork = (pull["head"].get("repo") or {}).get("full_name") != github.repository
        is_read_only = is_fork and os.environ["GITHUB_EVENT_NAME"] != "pull_request_target"
        return [Subject(pull["number"], pull["head"]["sha"], is_read_only=is_read_only)]
    if group := event.get("merge_group"):
        return [_queued(group["head_ref"], group["head_sha"])]
    if run := event.get("workflow_run"):
        if run["event"] == "merge_group":
            return [_queued(run["head_branch"], run["head_sha"])]
        # The event's own list of pull requests leaves out those from forks.
        return [Subject(number, run["head_sha"]) for number in github.pull_requests_at(run["head_sha"])]
    return None


def _queued(branch: str, commit: str) -> Subject:
    """The queue makes a branch for each pull request, and only the branch's name says which."""
    if match := _QUEUE_BRANCH.fullmatch(branch):
        return Subject(int(match[1]), queue_commit=commit)
    raise BrownfieldError(f"The merge queue's branch {branch} names no pull request.", "Please report this.")


def _rate(github: GitHub, subject: Subject) -> tuple[int, LogEntry | None]:
    """Runs `brownfield pr` into the job summary. Gives its exit code, and its result if it reached one."""
    options = _options(subject)
    pull_request = github.pull_request(subject.number)
    head = subject.head_sha or pull_request.head_sha
    _fetch_missing(pull_request.base_sha, head)
    with TemporaryDirectory(prefix="brownfield-") as folder, open(os.environ["GITHUB_STEP_SUMMARY"], "ab") as summary:
        log = Path(folder, "log")
        log.touch()
        # The checkout is a trial merge or the default branch, so both ends are named.
        options += [f"--base={pull_request.base_sha}", f"--head={head}", "--format=markdown", f"--log={log}"]
        code = subprocess.call([*_BROWNFIELD, "pr", _url(pull_request), *options], stdout=summary)
        if not (line := log.read_bytes()):
            return _COULD_NOT_ANSWER, None
    entry = msgspec.json.decode(line, type=LogEntry)
    if code == _GATE_TRIPPED:
        check = entry.action.merge_check
        is_unapproved = check and "--fail-on=unapproved" in options
        _annotate_error(check.description if check and is_unapproved else f"The risk is {entry.result.verdict}.")
    return code if code in (0, _GATE_TRIPPED) else _COULD_NOT_ANSWER, entry


def _options(subject: Subject) -> list[str]:
    """The Action's inputs as options of `brownfield pr`."""
    # Such a job is not attached to the pull request, so only a status can be its check.
    is_detached = os.environ["GITHUB_EVENT_NAME"] == "workflow_run"
    options = [f"--{name}={_input(name)}" for name in ("expertise", "workload") if _input(name)]
    options += [f"--coverage={line.strip()}" for line in _input("coverage").splitlines() if line.strip()]
    fail_on = _input("fail-on") or ("never" if is_detached else "unapproved")
    if fail_on != "never":
        options.append(f"--fail-on={fail_on}")
    # A review's run would repeat them, and other runs belong to another commit than the head.
    if _switch("annotate", default=os.environ["GITHUB_EVENT_NAME"] in ("pull_request", "pull_request_target")):
        options.append("--annotate")
    writes = [f"--{name}" for name in ("post", "assign") if _switch(name) and not subject.queue_commit]
    if _switch("status", default=is_detached):
        writes += ["--status", *([f"--queue-commit={subject.queue_commit}"] if subject.queue_commit else [])]
    if subject.is_read_only and writes:
        print("::notice::The token is read-only here, so Brownfield's result is in the job summary alone.")
        return options
    return options + writes


def _input(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()


def _switch(name: str, *, default: bool = False) -> bool:
    value = _input(name).lower()
    if value not in ("true", "false", ""):
        raise BrownfieldError(f"The input `{name}` is `{_input(name)}`.", "Make it true or false.")
    return value == "true" if value else default


def _fetch_missing(*commits: str) -> None:
    """Gets commits without checking them out: a fork's head, or a base that has moved since the checkout."""
    repository = find_repository(".")
    if not repository.git:
        raise BrownfieldError("There is no checkout.", "Run `actions/checkout` first, with `fetch-depth: 0`.")
    if missing := [commit for commit in commits if not repository.commit_id(commit)]:
        arguments = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--end-of-options", "origin", *missing)
        try:
            finish(repository.git.start(*arguments, environment={"GIT_ALLOW_PROTOCOL": "https:http:ssh:file"}))
        except GitError as error:
            hint = "In a private repository, leave `persist-credentials` on for `actions/checkout`."
            raise BrownfieldError(error.message, hint) from error


def _url(pull_request: PullRequest) -> str:
    return f"{os.environ['GITHUB_SERVER_URL']}/{pull_request.repository}/pull/{pull_request.number}"


def _write_outputs(entry: LogEntry) -> None:
    result, check = entry.result, entry.action.merge_check
    outputs = {
        "verdict": result.verdict,
        "needs-human": result.needs_human,
        "may-merge": check.state == "success" if check else not result.needs_human,
        "risk-score": result.risk_score,
        "required-approvals": result.required_approvals,
        "reviewers": result.reviewers,
        "head-sha": entry.commits.head,
    }
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as file:
        for name, value in outputs.items():
            print(f"{name}={value if isinstance(value, str) else msgspec.json.encode(value).decode()}", file=file)


def _annotate_error(message: str) -> None:
    print(workflow_command("error", message))


if __name__ == "__main__":
    sys.exit(main())
