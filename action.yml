name: Brownfield
description: Rates a pull request's merge risk, names its reviewers, and checks that it is low risk or approved.
branding:
  icon: map
  color: orange

inputs:
  fail-on:
    description: >-
      When the job fails: unapproved (neither low nor approved), medium or high (at that verdict or above), or never.
      By default unapproved, or never in a workflow_run job, whose check is the status.
    default: ""
  status:
    description: Set the merge check as the commit status brownfield/BASE-BRANCH. By default, only in a workflow_run job.
    default: ""
  post:
    description: Keep a comment and labels on the pull request.
    default: "true"
  assign:
    description: Request the reviewers. At a high verdict, tag the owners instead.
    default: "false"
  annotate:
    description: Mark the places to read in the diff. By default, only on pull_request and pull_request_target.
    default: ""
  coverage:
    description: Coverage reports of the head commit, one a line.
    default: ""
  expertise:
    description: A JSON file of reviewers by path pattern.
    default: ""
  workload:
    description: A JSON file of open reviews by reviewer.
    default: ""
  token:
    description: The token for GitHub's API.
    default: ${{ github.token }}

outputs:
  verdict:
    description: One of low, medium and high.
    value: ${{ steps.review.outputs.verdict }}
  needs-human:
    description: "`true` unless the verdict is low."
    value: ${{ steps.review.outputs.needs-human }}
  may-merge:
    description: "`true` if the verdict is low, or the merge check was made and has its approvals."
    value: ${{ steps.review.outputs.may-merge }}
  risk-score:
    description: From 0 to 100, within the verdict's range.
    value: ${{ steps.review.outputs.risk-score }}
  required-approvals:
    description: 1, 2 or 3.
    value: ${{ steps.review.outputs.required-approvals }}
  reviewers:
    description: The primary reviewers, as a JSON array.
    value: ${{ steps.review.outputs.reviewers }}
  head-sha:
    description: The commit that was rated.
    value: ${{ steps.review.outputs.head-sha }}

# Values reach the scripts through `env` alone, and Python never has the checkout on its path (-I, -P).
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      with:
        python-version: "3.13"
        update-environment: false

    # Later steps of the job keep their own Python. So each step here sets the library path, as setup-python would
    # have: on a self-hosted runner, this Python cannot find its shared library without it.
    - id: install
      name: Install Brownfield
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -I -m venv "$RUNNER_TEMP/brownfield"
        "$RUNNER_TEMP/brownfield/bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - id: restore
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/brownfield-store
        key: brownfield-${{ runner.os }}-${{ github.event.pull_request.head.sha || github.sha }}
        restore-keys: brownfield-${{ runner.os }}-

    - id: review
      name: Rate the pull request, or map the branch
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        BROWNFIELD_STORE: ${{ runner.temp }}/brownfield-store
        GH_TOKEN: ${{ inputs.token || github.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token || github.token }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_STATUS: ${{ inputs.status }}
        INPUT_POST: ${{ inputs.post }}
        INPUT_ASSIGN: ${{ inputs.assign }}
        INPUT_ANNOTATE: ${{ inputs.annotate }}
        INPUT_COVERAGE: ${{ inputs.coverage }}
        INPUT_EXPERTISE: ${{ inputs.expertise }}
        INPUT_WORKLOAD: ${{ inputs.workload }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$RUNNER_TEMP/brownfield/bin/python" -P -m brownfield.github.action

    - id: withdraw
      name: Withdraw the last rating
      if: ${{ always() && steps.review.outcome != 'success' && !steps.review.outputs.verdict }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token || github.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token || github.token }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha || github.event.workflow_run.head_sha }}
        INPUT_STATUS: ${{ inputs.status }}
        INPUT_POST: ${{ inputs.post }}
      run: |
        [[ -z $HEAD_SHA ]] || bash "$GITHUB_ACTION_PATH/.github/withdraw.sh"

    # Also after a tripped gate, which the ordinary cache action takes as a reason not to save. Never where a fork's
    # files would enter the default branch's cache.
    - id: save
      if: >-
        ${{ !cancelled() && steps.restore.outputs.cache-hit != 'true'
        && (steps.review.outputs.verdict || steps.review.outcome == 'success')
        && (github.event_name == 'pull_request' || !(github.event.pull_request || github.event.workflow_run || github.event.merge_group)) }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/brownfield-store
        key: ${{ steps.restore.outputs.cache-primary-key }}
