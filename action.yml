name: Brownfield
description: Rates a pull request's merge risk, names its reviewers, and gates on the verdict.
branding:
  icon: map
  color: orange

inputs:
  fail-on:
    description: Fail at this verdict or above. One of medium, high and never.
    default: high
  post:
    description: Keep a comment and labels on the pull request.
    default: "true"
  assign:
    description: Request the reviewers. At a high verdict, tag the owners instead.
    default: "false"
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
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      name: Install Brownfield
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/brownfield"
        "$RUNNER_TEMP/brownfield/bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - id: restore
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/brownfield-store
        key: brownfield-${{ runner.os }}-${{ github.event.pull_request.head.sha || github.sha }}
        restore-keys: brownfield-${{ runner.os }}-

    # A pull request can restore the cache of its base branch, but not that of another pull request.
    - id: map
      name: Map the branch
      if: ${{ !github.event.pull_request.number }}
      shell: bash
      env:
        BROWNFIELD_STORE: ${{ runner.temp }}/brownfield-store
      run: |
        "$RUNNER_TEMP/brownfield/bin/python" -P -m brownfield map

    - id: review
      name: Review the pull request
      if: ${{ github.event.pull_request.number }}
      shell: bash
      env:
        BROWNFIELD_STORE: ${{ runner.temp }}/brownfield-store
        GH_TOKEN: ${{ inputs.token || github.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token || github.token }}
        PULL_REQUEST: ${{ github.event.pull_request.html_url }}
        # The checkout is a merge commit that nobody pushed, so both ends are named.
        BASE_SHA: ${{ github.event.pull_request.base.sha }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
        FAIL_ON: ${{ inputs.fail-on }}
        POST: ${{ inputs.post }}
        ASSIGN: ${{ inputs.assign }}
        COVERAGE: ${{ inputs.coverage }}
        EXPERTISE: ${{ inputs.expertise }}
        WORKLOAD: ${{ inputs.workload }}
      run: |
        bash "$GITHUB_ACTION_PATH/.github/review.sh"

    # Also after a tripped gate, which the ordinary cache action takes as a reason not to save.
    - id: save
      if: ${{ !cancelled() && steps.restore.outputs.cache-hit != 'true' && (steps.review.outputs.verdict || steps.map.outcome == 'success') }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/brownfield-store
        key: ${{ steps.restore.outputs.cache-primary-key }}
