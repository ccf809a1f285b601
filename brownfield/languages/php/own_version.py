"""Where a Composer package states its own version."""

from brownfield.languages.checks.own_version import VersionFiles

OWN_VERSION = VersionFiles(json_keys={"composer.json": "version"})
