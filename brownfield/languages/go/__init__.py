"""Go: packages, modules and workspaces."""

from brownfield.languages.notation import QUOTED, REST_OF_LINE, SLASHES, Notation, between
from brownfield.languages.record import Coverage, Language, Tests, Wiring

_ROUTER_SIGNS = ("HandleFunc(", ".Handle(", "chi.", "gin.", "echo.", "fiber.", "mux.")
_REQUEST_SIGNS = ("NewRequest", "http.Get(", "http.Post(", "lient.Get(", ").Get(", "http.Method", '"GET"', '"POST"')
_FILE_SIGNS = ("go:embed", ".ParseF", ".ParseGlob", "LoadHTML", "ExecuteTemplate", ".HTML(", ".Render(")
_WIRINGS = (
    Wiring("go.frameworks.routers.Routers", "go", _ROUTER_SIGNS, asks="RouteHandler", serves_routes=True),
    Wiring("go.frameworks.routers.Requests", "go", _REQUEST_SIGNS),
    Wiring("go.frameworks.set_up.TestMain", "go", asks="*"),
    Wiring("go.frameworks.files.Files", "go", _FILE_SIGNS, asks="EmbeddedFiles ParsedTemplates CalledTemplate"),
    Wiring(
        "go.frameworks.files.Files", "html gotemplate", ('template "', 'define "', 'block "'), asks="CalledTemplate"
    ),
)

_GO = Language(
    "go",
    "go",
    # A directive is read as a string, so that the `/*` in a pattern opens no comment.
    Notation(SLASHES, (*QUOTED, between("`", "`"), f"//go:{REST_OF_LINE}")),
    control_flow=r"switch|case|select(?= \{)|goto|go|defer|panic|recover",
    manifests="go.mod go.work",
    linked_manifests="go.mod go.work",
    lockfiles="go.sum go.work.sum",
    tests=Tests(r".*_test\.go", only_these_names=True),
    coverage=Coverage("`go test -coverprofile=coverage.out ./...`, in its module"),
    wirings=_WIRINGS,
    initializer=(r"func init\(", r"\}|func "),
)
LANGUAGES = (_GO,)
