"""Where a JavaScript package states its own version."""

from brownfield.languages.checks.own_version import VersionFiles

OWN_VERSION = VersionFiles(
    json_keys={
        **dict.fromkeys(("package.json", "deno.json", "jsr.json", "lerna.json"), "version"),
        **dict.fromkeys(("package-lock.json", "npm-shrinkwrap.json"), "version packages//version"),
    }
)
