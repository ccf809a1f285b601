"""C# files that the runtime or a framework loads, with no other file naming them."""

from brownfield.languages.csharp.details import BASE, BaseType
from brownfield.languages.facts import Declaration, Facts
from brownfield.languages.links import Loading

_ENTRY_POINT = Loading("a program's entry point, which runs at start-up", "start_up")
_CONTROLLER = Loading("an ASP.NET controller, which runs for each request", "request")
_BY_BASE = {
    "Controller": _CONTROLLER,
    "ControllerBase": _CONTROLLER,
    "ApiController": _CONTROLLER,
    "PageModel": Loading("a Razor page, which runs for each request", "request"),
    "IMiddleware": Loading("ASP.NET middleware, which runs for each request", "request"),
    "Hub": Loading("a SignalR hub, which runs for each request", "request"),
    "BackgroundService": Loading("a hosted service, which runs at start-up", "start_up"),
    "IHostedService": Loading("a hosted service, which runs at start-up", "start_up"),
    "Migration": Loading("an Entity Framework migration"),
    "MonoBehaviour": Loading("a Unity component"),
    "ScriptableObject": Loading("a Unity asset type"),
}
_BY_ATTRIBUTE = {
    "ApiController": _CONTROLLER,
    "HttpGet": _CONTROLLER,
    "HttpPost": _CONTROLLER,
    "ModuleInitializer": Loading("a module initializer, which runs at start-up", "start_up"),
    "Generator": Loading("a source generator, which the compiler runs"),
    "DiagnosticAnalyzer": Loading("an analyzer, which the compiler runs"),
    "Function": Loading("an Azure function, which runs for each request", "request"),
    "FunctionName": Loading("an Azure function, which runs for each request", "request"),
}
_CODE_BEHIND = (".xaml.cs", ".axaml.cs", ".razor.cs", ".cshtml.cs", ".aspx.cs")


def why_loaded(path: str, facts: Facts) -> Loading | None:
    """Why the runtime or a framework loads this file, if one does."""
    if facts.is_program:
        return _ENTRY_POINT
    reasons = [
        *map(_by_declaration, facts.declarations),
        *(_BY_ATTRIBUTE.get(reference.name) for reference in facts.references if reference.form == "attribute"),
        Loading("the code behind a view") if path.endswith(_CODE_BEHIND) else None,
    ]
    return next(filter(None, reasons), None)


def _by_declaration(declaration: Declaration) -> Loading | None:
    if declaration.name == BASE:
        return _BY_BASE.get(declaration.detail_as(BaseType).name.rpartition(".")[2].partition("`")[0])
    if declaration.kind != "method":
        return None
    if declaration.name == "Main":
        return _ENTRY_POINT
    if declaration.name == "Configure" and declaration.owner.endswith("Startup"):
        return Loading("ASP.NET's configuration, which runs at start-up", "start_up")
    is_middleware = declaration.name in ("Invoke", "InvokeAsync") and declaration.owner.endswith("Middleware")
    return _BY_BASE["IMiddleware"] if is_middleware else None
