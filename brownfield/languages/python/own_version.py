"""Where a Python project states its own version."""

from brownfield.languages.checks.own_version import NUMBER, QUOTED, VersionFiles

OWN_VERSION = VersionFiles(
    toml_keys={
        "pyproject.toml": "project/version tool/poetry/version tool/bumpversion/current_version tool/commitizen/version"
    },
    toml_lockfiles="uv.lock",
    statements=(
        (r"setup\.cfg|\.bumpversion\.cfg", rf"(?m)^((?:current_)?version *= *){NUMBER}"),
        (r"setup\.py", rf"(?m)((?:^[ \t]*+|setup\(|, )(?:version|VERSION|__version__) *= *){QUOTED}"),
        (r".*\.py", rf"(?m)^(__version__(?: *: *\w+)? *= *){QUOTED}"),
    ),
)
