"""Runs the shell steps of action.yml as a runner would, and lints the workflows in the docs."""

import json
import os
import re
import subprocess
import sys

import pytest
import yaml

from tests.github.stand_in import NUMBER, REPOSITORY, require_program
from tests.support.repo import CHECKOUT, Repo

ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text())
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}
EXAMPLES = re.findall(r"```yaml\n(.*?)```", (CHECKOUT / "docs/ci.md").read_text(), re.DOTALL)
LOW, MEDIUM, HIGH = {"README.md": "b\n"}, {"cart.py": "x = 3\n"}, {"auth.py": "x = 1\n"}


class Runner:
    """A job with the Action in it. Its checkout holds what was on main when the runner was made."""

    def __init__(self, repo, github, folder):
        self.github, self.folder = github, folder
        self.checkout = Repo(folder.parent / "checkout", git=False)
        self.checkout.git("clone", "-q", "--single-branch", "--branch=main", repo.root.as_uri(), ".")
        traps = ("brownfield.py", "json.py", "venv.py", "pip.py")
        self.checkout.write(dict.fromkeys(traps, "raise SystemExit('ran the checkout')\n"))
        self.python = folder / "brownfield/bin/python"
        self.python.parent.mkdir(parents=True)
        self.use_as_python(f'PYTHONPATH="{CHECKOUT}" exec "{sys.executable}" "$@"')
        self.on("pull_request")

    def use_as_python(self, script):
        self.python.write_text(f"#!/bin/sh\n{script}\n")
        self.python.chmod(0o755)

    def on(self, name, *, source=REPOSITORY, queue_commit=None):
        """Sets the event, for the pull request's head as it is now."""
        self.event_name, self.head = name, queue_commit or self.github.head
        branch = f"gh-readonly-queue/main/pr-{NUMBER}-{self.github.base}" if queue_commit else "feature"
        if name.startswith("pull_request"):
            head, base = {"sha": self.head, "repo": {"full_name": source}}, {"sha": "0" * 40}
            self.event = {"pull_request": {"number": NUMBER, "head": head, "base": base}}
        elif name == "merge_group":
            self.event = {name: {"head_ref": f"refs/heads/{branch}", "head_sha": self.head}}
        elif name == "workflow_run":
            cause = "merge_group" if queue_commit else "pull_request"
            self.event = {name: {"event": cause, "head_branch": branch, "head_sha": self.head, "pull_requests": []}}
        else:
            self.event = {}
        return self

    def run(self, **inputs):
        """Runs the main step, and the one that follows it when there is no verdict."""
        code = self.step("review", **inputs)
        said, summary, outputs = self.said, self.summary, self.outputs
        if code and "verdict" not in outputs:
            assert self.step("withdraw", **inputs) == 0, self.said
        self.said, self.summary, self.outputs = said, summary, outputs
        return code

    def step(self, step, **inputs):
        defaults = {name: each["default"] for name, each in ACTION["inputs"].items()}
        context = {f"inputs.{key}": value for key, value in (defaults | {"token": "not-a-token"} | inputs).items()}
        context |= {"runner.temp": str(self.folder), "steps.python.outputs.python-path": sys.executable}
        context["github.event.pull_request.head.sha"] = self.head
        files = {name: self.folder / name for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY", "GITHUB_EVENT_PATH")}
        for name, file in files.items():
            file.write_text(json.dumps(self.event) if name == "GITHUB_EVENT_PATH" else "")
        environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "GH_REPO")}
        environment |= {"RUNNER_TEMP": self.folder, "GITHUB_ACTION_PATH": CHECKOUT, "GITHUB_REPOSITORY": REPOSITORY}
        environment |= {"GITHUB_SERVER_URL": "https://github.com", "GITHUB_EVENT_NAME": self.event_name}
        for name, value in STEPS[step]["env"].items():
            environment[name] = re.sub(r"\$\{\{ (\S+) .*?\}\}", lambda match: context[match[1]], value)
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[step]["run"]]
        done = subprocess.run(command, cwd=self.checkout.root, env=environment | files, capture_output=True, text=True)
        self.said, self.summary = done.stdout + done.stderr, files["GITHUB_STEP_SUMMARY"].read_text()
        self.outputs = dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines())
        return done.returncode


@pytest.fixture
def runner(repo, github, push, tmp_path):
    push(HIGH)
    return Runner(repo, github, tmp_path / "runner temp")


def test_the_life_of_a_pull_request(runner, repo, github, push):
    """With the manual's recipe. The head is never checked out, as for a fork."""

    def check(code=0, queue_commit=None):
        assert runner.on("workflow_run", queue_commit=queue_commit).run() == code, runner.said
        return github.check(queue_commit)

    def approve(*logins):
        for login in logins:
            github.review(login)

    push({**LOW, "auth.py": None})
    assert (check(), github.labels) == ("success", ["merge-risk:low"])

    push(MEDIUM)
    assert github.check() is None
    assert (check(), github.labels) == ("pending", ["merge-risk:medium", "needs-human-merge:medium"])

    approve(github.author, "helper[bot]", "owner-b")
    assert (check(), runner.outputs["may-merge"]) == ("pending", "false")

    approve("author-c")
    assert (check(), runner.outputs["may-merge"], runner.outputs["verdict"]) == ("success", "true", "medium")

    push({"cart.py": "x = 4\n"})
    assert check() == "pending"

    github.review("author-d", "CHANGES_REQUESTED")
    push({"cart.py": "x = 5\n"})
    approve("owner-b", "author-c")
    assert check() == "failure"
    assert check(queue_commit="a" * 40) == "failure"

    push({"cart.py": "x = 2\n"})
    assert (check(), github.labels) == ("success", ["merge-risk:low"])

    push(MEDIUM)
    repo.git("checkout", "-q", "main")
    github.base = repo.commit({"brownfield.toml": "not TOML"})
    assert (check(code=2), github.labels, runner.outputs) == ("error", [], {})
    assert "merge-risk-low" not in github.comments[0]["body"]

    github.base = repo.commit({"brownfield.toml": None})
    approve("author-d")
    assert check(queue_commit="b" * 40) == "failure"
    approve("owner-b")
    assert check() == "success"
    writes = len(github.writes)
    assert check(queue_commit="c" * 40) == "success"
    assert (len(github.writes), len(github.comments)) == (writes + 1, 1)
    assert runner.checkout.git("diff", "--stat", "HEAD") == "" and not (runner.checkout.root / ".brownfield").exists()


def test_by_default_a_job_on_the_pull_request_is_itself_the_check(runner, github):
    assert runner.run() == 1, runner.said
    assert "::error::High risk: this commit has 0 of 3 approvals" in runner.said
    assert runner.outputs.keys() == ACTION["outputs"].keys()
    assert [runner.outputs[key] for key in ("verdict", "needs-human", "head-sha")] == ["high", "true", github.head]
    assert runner.summary.endswith(f"merge-risk-high sha={github.head} -->\n")
    assert github.comments[0]["body"].endswith(runner.summary.rstrip())
    assert runner.on("merge_group", queue_commit="a" * 40).run() == 1

    for login in "abc":
        github.review(login)
    assert runner.on("pull_request_review").run() == 0, runner.said
    assert runner.on("merge_group", queue_commit="a" * 40).run() == 0
    assert runner.on("pull_request").run(**{"fail-on": "high"}) == 1
    assert github.statuses == {}


def test_one_workflow_can_set_the_status(runner, github):
    assert runner.run(status="true", **{"fail-on": "never"}) == 0, runner.said
    assert github.check() == "pending"


@pytest.mark.parametrize(
    ("event", "annotate", "is_marked"),
    [("pull_request", "", True), ("pull_request", "false", False), ("workflow_run", "", False)],
)
def test_places_are_marked_in_a_run_that_belongs_to_the_head(runner, event, annotate, is_marked):
    runner.on(event).run(annotate=annotate)
    assert ("\n::error file=auth.py,line=1," in f"\n{runner.said}") == is_marked
    assert "::error" not in runner.summary


def test_a_fork_is_gated_on_a_read_only_token(runner, github):
    github.is_read_only = True
    assert runner.on("pull_request", source="outsider/shop").run(assign="true", status="true") == 1, runner.said
    assert (runner.outputs["verdict"], github.writes) == ("high", [])
    assert "Merge risk" in runner.summary


def test_a_missing_permission_fails_but_leaves_the_summary(runner, github):
    github.is_read_only = True
    assert runner.run(**{"fail-on": "never"}) == 2
    assert "pull-requests: write" in runner.said and "Merge risk" in runner.summary


def test_a_run_for_a_head_that_was_replaced_does_nothing(runner, github, push):
    runner.on("workflow_run")
    push(LOW)
    assert (runner.run(), runner.outputs, github.writes) == (0, {}, [])


def test_no_low_is_left_when_brownfield_cannot_start(runner, repo, github, push):
    push({**LOW, "auth.py": None})
    repo.json("pr", NUMBER, "--post", "--raise", "precision=low:Fine")
    first_line = github.comments[0]["body"].split("\n")[0]
    quoting = dict(github.add_comment("somebody", github.comments[0]["body"]))
    push(HIGH)
    runner.use_as_python("exit 137")
    assert runner.on("workflow_run").run() == 137
    assert (github.check(), github.labels, github.comments[1]) == ("error", [], quoting)
    assert github.comments[0]["body"].startswith(f"{first_line}\nThe latest commit has no rating")


@pytest.mark.parametrize("name", ["fail-on", "post", "status", "coverage", "workload"])
def test_a_bad_input_is_an_error_and_never_a_command(runner, name):
    assert runner.run(**{name: "$(touch ran); a=true"}) == 2, runner.said
    assert runner.outputs == {} and not (runner.checkout.root / "ran").exists()


def test_a_shallow_checkout_is_an_error(runner):
    runner.checkout.git("fetch", "-q", "--depth=1", "origin", "feature")
    assert runner.run() == 2
    assert "fetch-depth: 0" in runner.said


def test_a_push_fills_the_cache(runner):
    assert runner.on("push").run() == 0, runner.said
    assert list(runner.folder.glob("brownfield-store/*/graph.db"))


def test_python_is_given_its_library_path(runner, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", "/given")
    runner.use_as_python('echo "$LD_LIBRARY_PATH"')
    runner.step("review")
    assert runner.said == f"{sys.executable.rpartition('/bin/')[0]}/lib:/given\n"


@pytest.mark.skipif(not os.environ.get("CI"), reason="downloads the dependencies, so it runs only in CI")
def test_it_installs_from_its_own_folder(runner):
    runner.python.unlink()
    assert runner.step("install") == 0, runner.said
    assert runner.run() == 1, runner.said
    assert runner.outputs["verdict"] == "high"


def test_nested_actions_are_pinned_by_commit():
    used = [step["uses"] for step in STEPS.values() if "uses" in step]
    assert used and all(re.fullmatch(r"[\w/-]+@[0-9a-f]{40}", each) for each in used)


def test_no_script_holds_an_expression():
    assert [name for name, step in STEPS.items() if "${{" in step.get("run", "")] == []


def test_the_workflows_in_the_docs_and_the_steps_pass_actionlint(repo):
    require_program("actionlint")
    # As a local action, the examples' inputs and outputs are checked against action.yml.
    workflows = [re.sub(r"OWNER/brownfield@\S+", "./", example) for example in EXAMPLES if "jobs:" in example]
    assert len(workflows) >= 2
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    workflows.append(yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}))
    repo.write({f".github/workflows/{number}.yml": text for number, text in enumerate(workflows)})
    repo.write({"action.yml": (CHECKOUT / "action.yml").read_bytes()})
    done = subprocess.run(["actionlint"], cwd=repo.root, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_gitlab_recipe_gates(repo):
    (job,) = (yaml.safe_load(example)["brownfield"] for example in EXAMPLES if "CI_MERGE_REQUEST" in example)
    repo.commit({"a.py": ""})
    repo.git("remote", "add", "origin", ".")
    repo.git("checkout", "-q", "-b", "feature")
    variables = {
        "PYTHONPATH": str(CHECKOUT),
        "CI_COMMIT_SHA": repo.commit({"auth.py": "x = 1\n"}),
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
    }
    script = "\n".join([f'brownfield() {{ "{sys.executable}" -P -m brownfield "$@"; }}', *job["script"]])
    done = subprocess.run(["bash", "-ec", script], cwd=repo.root, env=os.environ | variables, capture_output=True)
    assert done.returncode == 1, done.stderr
    assert "merge-risk-high" in (repo.root / job["artifacts"]["paths"][0]).read_text()
