"""Runs the shell steps of action.yml as a runner would, and lints the workflows in the docs."""

import os
import re
import subprocess
import sys

import pytest
import yaml

from tests.github.stand_in import NUMBER, REPOSITORY, require_program
from tests.support.repo import CHECKOUT

ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text())
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}
EXAMPLES = re.findall(r"```yaml\n(.*?)```", (CHECKOUT / "docs/ci.md").read_text(), re.DOTALL)


class Runner:
    def __init__(self, repo, github, folder):
        self.repo, self.github, self.folder = repo, github, folder
        self.context = {"runner.temp": str(folder), "steps.python.outputs.python-path": sys.executable}
        self.variables = {"GITHUB_ACTOR": "author-a", "GITHUB_EVENT_NAME": "pull_request"}
        self.head_repository = REPOSITORY
        folder.mkdir()

    def use_this_python(self):
        python = self.folder / "brownfield/bin/python"
        python.parent.mkdir(parents=True)
        python.write_text(f'#!/bin/sh\nPYTHONPATH="{CHECKOUT}" exec "{sys.executable}" "$@"\n')
        python.chmod(0o755)
        return self

    def run(self, step, **inputs):
        defaults = {name: each["default"] for name, each in ACTION["inputs"].items()}
        event = {
            "html_url": f"https://github.com/{REPOSITORY}/pull/{NUMBER}",
            "base.sha": self.github.base,
            "head.sha": self.github.head,
            "head.repo.full_name": self.head_repository,
        }
        context = self.context | {f"github.event.pull_request.{key}": value for key, value in event.items()}
        context |= {f"inputs.{key}": value for key, value in (defaults | {"token": "not-a-token"} | inputs).items()}
        files = {name: self.folder / name for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
        for file in files.values():
            file.write_text("")
        environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "GH_REPO")}
        environment |= {"RUNNER_TEMP": self.folder, "GITHUB_ACTION_PATH": CHECKOUT, "GITHUB_REPOSITORY": REPOSITORY}
        for name, value in STEPS[step]["env"].items():
            environment[name] = re.sub(r"\$\{\{ (\S+) .*?\}\}", lambda match: context[match[1]], value)
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[step]["run"]]
        done = subprocess.run(
            command, cwd=self.repo.root, env=environment | files | self.variables, capture_output=True, text=True
        )
        self.said, self.summary = done.stdout + done.stderr, files["GITHUB_STEP_SUMMARY"].read_text()
        self.outputs = dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines())
        return done.returncode


@pytest.fixture
def runner(repo, github, push, tmp_path):
    """With the merge commit checked out, as a `pull_request` workflow has it."""
    traps = dict.fromkeys(("brownfield.py", "json.py", "venv.py", "pip.py"), "raise SystemExit('ran the checkout')\n")
    push({"auth.py": "x = 1\n", **traps})
    repo.git("checkout", "-q", "--detach", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "feature")
    return Runner(repo, github, tmp_path / "runner temp")


def test_it_posts_sets_outputs_and_gates(runner, github):
    assert runner.use_this_python().run("review") == 1, runner.said
    assert runner.outputs.keys() == ACTION["outputs"].keys()
    assert [runner.outputs[key] for key in ("verdict", "needs-human", "head-sha")] == ["high", "true", github.head]
    assert runner.summary.endswith(f"merge-risk-high sha={github.head} -->\n")
    assert github.comments[0]["body"].endswith(runner.summary.rstrip())
    assert list(runner.folder.glob("brownfield-store/*/graph.db"))
    assert runner.repo.git("status", "--porcelain", "--ignored") == ""
    assert runner.run("review", **{"fail-on": "never"}) == 0


@pytest.mark.parametrize(("source", "actor"), [("outsider/shop", "outsider"), (REPOSITORY, "dependabot[bot]")])
def test_it_gates_on_a_read_only_token(runner, github, source, actor):
    github.is_read_only, runner.head_repository, runner.variables["GITHUB_ACTOR"] = True, source, actor
    assert runner.use_this_python().run("review", assign="true") == 1, runner.said
    assert (runner.outputs["verdict"], github.writes) == ("high", [])
    assert "Merge risk" in runner.summary


def test_a_missing_permission_fails_but_leaves_the_summary(runner, github):
    github.is_read_only = True
    assert runner.use_this_python().run("review", **{"fail-on": "never"}) == 2
    assert "pull-requests: write" in runner.said and "Merge risk" in runner.summary


@pytest.mark.parametrize("name", ["fail-on", "post", "coverage", "workload"])
def test_a_bad_input_is_an_error_and_never_a_command(runner, name):
    assert runner.use_this_python().run("review", **{name: "$(touch ran); a=true"}) == 2, runner.said
    assert runner.outputs == {} and not (runner.repo.root / "ran").exists()


def test_a_shallow_checkout_is_an_error(runner):
    (runner.repo.root / ".git/shallow").write_text(f"{runner.github.head}\n")
    assert runner.use_this_python().run("review") == 2
    assert "fetch-depth: 0" in runner.said


def test_a_push_fills_the_cache(runner):
    assert runner.use_this_python().run("map") == 0, runner.said
    assert list(runner.folder.glob("brownfield-store/*/graph.db"))


@pytest.mark.skipif(not os.environ.get("CI"), reason="downloads the dependencies, so it runs only in CI")
def test_it_installs_from_its_own_folder(runner):
    assert runner.run("install") == 0, runner.said
    assert runner.run("review") == 1, runner.said
    assert runner.outputs["verdict"] == "high"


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
