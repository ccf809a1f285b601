#!/usr/bin/env bash
# The main step of action.yml, which sets the variables: one analysis gives the summary, the outputs and the exit code.
set -euo pipefail

python="$RUNNER_TEMP/brownfield/bin/python"
log=$(mktemp "$RUNNER_TEMP/brownfield-log.XXXXXX")
options=(--base="$BASE_SHA" --head="$HEAD_SHA" --format=markdown --log="$log")

[[ $FAIL_ON == never ]] || options+=(--fail-on="$FAIL_ON")
[[ -z $EXPERTISE ]] || options+=(--expertise="$EXPERTISE")
[[ -z $WORKLOAD ]] || options+=(--workload="$WORKLOAD")
while read -r report; do
  [[ -z $report ]] || options+=(--coverage="$report")
done <<<"$COVERAGE"

acts=()
for switch in "post=$POST" "assign=$ASSIGN"; do
  case $switch in
    post=true | assign=true) acts+=("--${switch%%=*}") ;;
    post=false | assign=false) ;;
    *) echo "::error::The input '${switch%%=*}' must be true or false." && exit 2 ;;
  esac
done
if [[ $GITHUB_ACTOR == "dependabot[bot]" ]] ||
  [[ $HEAD_REPOSITORY != "$GITHUB_REPOSITORY" && $GITHUB_EVENT_NAME != pull_request_target ]]; then
  echo "::notice::The token is read-only here, so Brownfield's result is in the job summary alone."
elif ((${#acts[@]})); then
  options+=("${acts[@]}")
fi

status=0
"$python" -P -m brownfield pr "$PULL_REQUEST" "${options[@]}" >>"$GITHUB_STEP_SUMMARY" || status=$?

"$python" -I - "$log" >>"$GITHUB_OUTPUT" <<'PYTHON'
import json, sys

with open(sys.argv[1], "rb") as log:
    for entry in map(json.loads, log):
        result = entry["result"]
        print(f"verdict={result['verdict']}\nhead-sha={entry['commits']['head']}")
        for key in ("needs_human", "risk_score", "required_approvals", "reviewers"):
            print(f"{key.replace('_', '-')}={json.dumps(result[key])}")
PYTHON

((status != 1)) || echo "::error::The merge risk is $FAIL_ON or above. The job summary says why."
exit "$status"
