"""C# files that the runtime or a framework loads, with no other file naming them."""

from brownfield.languages.csharp.syntax import BASE
from brownfield.languages.facts import Declaration, Facts

_ENTRY_POINT = "a program's entry point, which runs at start-up"
_CONTROLLER = "an ASP.NET controller, which runs for each request"
_BY_BASE = {
    "Controller": _CONTROLLER,
    "ControllerBase": _CONTROLLER,
    "ApiController": _CONTROLLER,
    "PageModel": "a Razor page, which runs for each request",
    "IMiddleware": "ASP.NET middleware, which runs for each request",
    "Hub": "a SignalR hub, which runs for each request",
    "BackgroundService": "a hosted service, which runs at start-up",
    "IHostedService": "a hosted service, which runs at start-up",
    "Migration": "an Entity Framework migration",
    "MonoBehaviour": "a Unity component",
    "ScriptableObject": "a Unity asset type",
}
_BY_ATTRIBUTE = {
    "ApiController": _CONTROLLER,
    "HttpGet": _CONTROLLER,
    "HttpPost": _CONTROLLER,
    "ModuleInitializer": "a module initializer, which runs at start-up",
    "Generator": "a source generator, which the compiler runs",
    "DiagnosticAnalyzer": "an analyzer, which the compiler runs",
    "Function": "an Azure function, which runs for each request",
    "FunctionName": "an Azure function, which runs for each request",
}
_CODE_BEHIND = (".xaml.cs", ".axaml.cs", ".razor.cs", ".cshtml.cs", ".aspx.cs")


def why_loaded(path: str, facts: Facts) -> str | None:
    if "statements" in facts.traits:
        return _ENTRY_POINT
    reasons = [
        *map(_by_declaration, facts.declarations),
        *(_BY_ATTRIBUTE.get(reference.name) for reference in facts.references if reference.form == "attribute"),
        "the code behind a view" if path.endswith(_CODE_BEHIND) else None,
    ]
    return next(filter(None, reasons), None)


def _by_declaration(declaration: Declaration) -> str | None:
    if declaration.name == BASE:
        return _BY_BASE.get(declaration.origin.rpartition(".")[2].partition("`")[0])
    if declaration.kind != "method":
        return None
    if declaration.name == "Main":
        return _ENTRY_POINT
    holder = declaration.scope or ""
    if declaration.name == "Configure" and holder.endswith("Startup"):
        return "ASP.NET's configuration, which runs at start-up"
    is_middleware = declaration.name in ("Invoke", "InvokeAsync") and holder.endswith("Middleware")
    return _BY_BASE["IMiddleware"] if is_middleware else None
