"""Where continuous integration services look for their pipelines. Paths are compared in lower case."""

import re

CI_FOLDERS = [
    ".github/workflows",
    ".github/actions",
    ".gitea/workflows",
    ".forgejo/workflows",
    ".circleci",
    ".buildkite",
    ".gitlab-ci",
    ".gitlab/ci",
    ".woodpecker",
    ".semaphore",
    ".tekton",
    ".azure-pipelines",
]
# A pattern for a whole name.
CI_FILE = (
    r"(?:[^/]*\.gitlab-ci|\.travis|\.drone|\.woodpecker|\.cirrus|\.?appveyor|azure-pipelines|bitbucket-pipelines"
    r"|bitrise|codemagic)\.ya?ml"
)
# A pattern to search a path for.
CI_PATH = rf"(?:^|/)(?:(?:{'|'.join(map(re.escape, CI_FOLDERS))})/|{CI_FILE}$)"
