#!/usr/bin/env bash
# The Action's last resort, after a run that gave no verdict: no `low` label, comment or status may be left standing.
# `brownfield pr` does this itself when it fails. This needs only gh, for when Brownfield was not installed or was killed.
set -uo pipefail

api() { gh api --hostname "${GITHUB_SERVER_URL#*://}" "$@" </dev/null; }
root="repos/$GITHUB_REPOSITORY"

# The filters read values from the environment, so that none becomes part of a query.
# shellcheck disable=SC2016
api "$root/pulls?per_page=100" --paginate --jq '.[] | select(.head.sha == $ENV.HEAD_SHA) | "\(.number) \(.base.ref)"' |
  while read -r number base; do
    if [[ $INPUT_STATUS == [Tt][Rr][Uu][Ee] || (-z $INPUT_STATUS && $GITHUB_EVENT_NAME == workflow_run) ]]; then
      api "$root/statuses/$HEAD_SHA" --silent -f state=error -f context="brownfield/$base" \
        -f description="This commit could not be rated."
    fi
    [[ $INPUT_POST == [Tt][Rr][Uu][Ee] ]] || continue
    api "$root/issues/$number/labels/merge-risk%3Alow" --silent --method DELETE 2>/dev/null
    LOGIN=$(api graphql -f query='{viewer{login}}' --jq .data.viewer.login)
    export LOGIN
    api "$root/issues/$number/comments?per_page=100" --paginate --jq '
      .[] | select(.user.login == $ENV.LOGIN and (.body | startswith("<!-- brownfield:review ")))
      | select(.body | contains("<!-- sous-gate: merge-risk-low ")) | "\(.id) \(.body | split("\n")[0])"' |
      while read -r id first_line; do
        api "$root/issues/comments/$id" --silent --method PATCH \
          -f body="$first_line"$'\n'"The latest commit has no rating, so a human must merge this. The run's log says why."
      done
  done

# The step that failed has already failed the job, and says why.
exit 0
