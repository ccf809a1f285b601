"""Go: packages, modules and workspaces."""

from brownfield.languages.notation import QUOTED, SLASHES, Notation, between
from brownfield.languages.record import Coverage, Language, Tests

_GO = Language(
    "go",
    "go",
    Notation(SLASHES, (*QUOTED, between("`", "`"))),
    control_flow=r"switch|case|select(?= \{)|goto|go|defer|panic|recover",
    manifests="go.mod go.work",
    linked_manifests="go.mod go.work",
    lockfiles="go.sum go.work.sum",
    tests=Tests(r".*_test\.go", only_these_names=True),
    coverage=Coverage("`go test -coverprofile=coverage.out ./...`, in its module"),
    initializer=(r"func init\(", r"\}|func "),
)
LANGUAGES = (_GO,)
