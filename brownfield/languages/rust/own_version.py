"""Where a crate states its own version."""

from brownfield.languages.checks.own_version import VersionFiles

OWN_VERSION = VersionFiles(
    toml_keys={"cargo.toml": "package/version workspace/package/version"}, toml_lockfiles="cargo.lock"
)
