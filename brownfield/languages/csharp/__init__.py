"""C#: namespaces, usings, partial types, extension methods and MSBuild projects."""

from brownfield.languages.markup import PAGE_SIGNS
from brownfield.languages.notation import (
    CHARACTER,
    DOUBLE_QUOTED,
    MARKUP,
    REST_OF_LINE,
    SLASHES,
    TEXT_BLOCK,
    Notation,
    between,
)
from brownfield.languages.record import Coverage, Language, Migrations, Tests, Wiring

_FRAMEWORKS = "csharp.frameworks"
_VERBS = ("Get", "Post", "Put", "Patch", "Delete")
_MAPPED = (
    *(f".Map{each}(" for each in (*_VERBS, "Group", "Methods")),
    ".MapHub<",
    "RouteBuilder ",
    "RouteGroupBuilder ",
)
_REQUESTS = ("HttpClient", "lient.Get", "lient.P", "lient.Del", 'Async("/', 'Async($"/', "Json", "HttpMethod.", "Refit")
_NAVIGATION = ("RedirectTo", "AtAction(", "AtRoute(", "Url.", "Html.", "ByName(", "asp-", "ref=", "@Assets")
_WIRINGS = (
    Wiring(f"{_FRAMEWORKS}.controllers.Controllers", "csharp", ("Controller", "Route", "[Http"), serves_routes=True),
    Wiring(f"{_FRAMEWORKS}.minimal_apis.MinimalApis", "csharp", _MAPPED, serves_routes=True),
    Wiring(f"{_FRAMEWORKS}.minimal_apis.FastEndpoints", "csharp", ("override void Configure()",)),
    Wiring(f"{_FRAMEWORKS}.clients.HttpClients", "csharp razor", (*_REQUESTS, "NavigateTo(", "Redirect(")),
    Wiring(f"{_FRAMEWORKS}.views.RenderedViews", "csharp", ("View(", "Partial", "RenderView"), asks="RazorView"),
    Wiring(f"{_FRAMEWORKS}.views.RazorViews", "razor", ("@", "<partial"), asks="*", serves_routes=True),
    Wiring(f"{_FRAMEWORKS}.navigation.Navigation", "csharp razor", _NAVIGATION, asks="ActionLink PageLink"),
    Wiring(f"{_FRAMEWORKS}.view_helpers.ViewHelpers", "csharp", ("ViewComponent", "TagHelper"), asks="MarkupTag"),
    Wiring(f"{_FRAMEWORKS}.view_helpers.ViewHelpers", "razor", ("<", "Component."), asks="MarkupTag"),
    Wiring(f"{_FRAMEWORKS}.scanned.ScannedSubtypes", "csharp", asks="TypeHeading"),
    Wiring(f"{_FRAMEWORKS}.xaml.Xaml", files=r".*\.a?xaml"),
    Wiring("markup.pages.Pages", "razor", PAGE_SIGNS, asks="Asset"),
)

_CSHARP = Language(
    "csharp",
    "cs",
    Notation(SLASHES, (TEXT_BLOCK, r'@\$?"(?:[^"]++|"")*+"?', DOUBLE_QUOTED, CHARACTER)),
    needs_no_import=True,
    control_flow="foreach|switch|case|do|goto",
    manifests="*.csproj packages.config directory.packages.props",
    linked_manifests="*.csproj",
    lockfiles="packages.lock.json",
    generated_endings=".g.cs .designer.cs",
    tests=Tests(r".*[a-z0-9]Tests?\.cs"),
    coverage=Coverage('`dotnet test --collect:"XPlat Code Coverage"`'),
    migrations=Migrations(
        declaration=r"[ \t]{0,12}protected override void Up\(MigrationBuilder ",
        signs=("MigrationBuilder",),
        destructive=r"\b(?:Drop\w++|Rename\w++|AlterColumn|DeleteData)\s*+[(<]",
        rollback=r"\bvoid Down\s*+\(",
    ),
    platform_namespaces="System",
    wirings=_WIRINGS,
)
# Quotes mean nothing in markup, and `//` opens a comment only where it cannot be part of an address.
_RAZOR_NOTATION = Notation((between(r"@\*", r"\*@"), MARKUP, rf"//(?<!\S//){REST_OF_LINE}"))
LANGUAGES = (_CSHARP, Language("razor", "cshtml razor", _RAZOR_NOTATION, "foreach|switch|case|do", form="template"))
