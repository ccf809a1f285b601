"""C# files that the runtime or a framework loads, with no other file naming them."""

from brownfield.languages.csharp.details import ASSEMBLY, BASE, GLOBAL_USINGS, BaseType
from brownfield.languages.facts import Declaration, Facts
from brownfield.languages.links import Loading
from brownfield.patterns import regex

_ENTRY_POINT = Loading("a program's entry point, which runs at start-up", "start_up")
_CONTROLLER = Loading("an ASP.NET controller, which runs for each request", "request", is_endpoint=True)
_FUNCTION = Loading("an Azure function, which runs for each request", "request", is_endpoint=True)
_FILTER = Loading("an ASP.NET filter, which may run on every request", "request")
_HANDLER = Loading("a message handler, which a library finds by its name")
_HANDLING = ("Handle", "HandleAsync", "Consume", "ConsumeAsync")
_OF_ASSEMBLY = Loading("a file of its assembly's attributes")
_MAUI = Loading("part of a MAUI application that its platform starts")
_BY_BASE = {
    "Controller": _CONTROLLER,
    "ControllerBase": _CONTROLLER,
    "ApiController": _CONTROLLER,
    "PageModel": Loading("a Razor page, which runs for each request", "request", is_endpoint=True),
    "IMiddleware": Loading("ASP.NET middleware, which runs for each request", "request"),
    "Hub": Loading("a SignalR hub, which runs for each request", "request", is_endpoint=True),
    **dict.fromkeys(("IActionFilter", "IAsyncActionFilter", "IExceptionFilter", "IAsyncExceptionFilter"), _FILTER),
    **dict.fromkeys(("IAuthorizationFilter", "IAsyncAuthorizationFilter", "IEndpointFilter"), _FILTER),
    "BackgroundService": Loading("a hosted service, which runs at start-up", "start_up"),
    "IHostedService": Loading("a hosted service, which runs at start-up", "start_up"),
    "Migration": Loading("an Entity Framework migration"),
    "IHostedLifecycleService": Loading("a hosted service, which runs at start-up", "start_up"),
    "IHostingStartup": Loading("ASP.NET's configuration, which runs at start-up", "start_up"),
    "ViewComponent": Loading("a view component, which ASP.NET finds by its name"),
    "TagHelper": Loading("a tag helper, which Razor finds by its tag"),
    "IEntityTypeConfiguration": Loading("an Entity Framework configuration, which is found by scanning"),
    "IDesignTimeDbContextFactory": Loading("a factory that Entity Framework's tools run"),
    "ModelSnapshot": Loading("Entity Framework's snapshot of the model"),
    "IValueConverter": Loading("a converter, which XAML names"),
    "IMultiValueConverter": Loading("a converter, which XAML names"),
    "MarkupExtension": Loading("a markup extension, which XAML names"),
    **dict.fromkeys(("MauiAppCompatActivity", "MauiApplication", "MauiUIApplicationDelegate"), _MAUI),
    "MonoBehaviour": Loading("a Unity component"),
    "ScriptableObject": Loading("a Unity asset type"),
}
# Libraries find the subtypes of these by scanning an assembly: MediatR, FluentValidation, AutoMapper, MassTransit,
# NServiceBus, Quartz, Carter, FastEndpoints, Autofac and others.
_SCANNED_BASES = frozenset(
    """IRequestHandler IStreamRequestHandler INotificationHandler IRequestPreProcessor IRequestPostProcessor
    IRequestExceptionHandler ICommandHandler IQueryHandler AbstractValidator Profile IConsumer ConsumerDefinition
    IEventHandler IHandleMessages IJob ICarterModule CarterModule Endpoint EndpointWithoutRequest Validator
    IEndpoint Module IRegister Cmdlet PSCmdlet""".split()  # noqa: SIM905
)
_BY_ATTRIBUTE = {
    "ApiController": _CONTROLLER,
    "HttpGet": _CONTROLLER,
    "HttpPost": _CONTROLLER,
    "HttpPut": _CONTROLLER,
    "HttpPatch": _CONTROLLER,
    "HttpDelete": _CONTROLLER,
    "Benchmark": Loading("a benchmark, which BenchmarkDotNet runs"),
    "Export": Loading("a part that MEF finds by scanning"),
    "ModuleInitializer": Loading("a module initializer, which runs at start-up", "start_up"),
    "Generator": Loading("a source generator, which the compiler runs"),
    "DiagnosticAnalyzer": Loading("an analyzer, which the compiler runs"),
    "Function": _FUNCTION,
    "FunctionName": _FUNCTION,
}
_INTERFACE = regex("I[A-Z]")
_ASSEMBLY_FILES = ("AssemblyInfo.cs", "GlobalSuppressions.cs")
_CODE_BEHIND = (".xaml.cs", ".axaml.cs", ".razor.cs", ".cshtml.cs", ".aspx.cs")


def why_loaded(path: str, facts: Facts) -> Loading | None:
    """Why the runtime or a framework loads this file, if one does."""
    if facts.is_program:
        return _ENTRY_POINT
    reasons = [
        *map(_by_declaration, facts.declarations),
        *(_BY_ATTRIBUTE.get(reference.name) for reference in facts.references if reference.form == "attribute"),
        _OF_ASSEMBLY if path.endswith(_ASSEMBLY_FILES) else None,
        Loading("the code behind a view") if path.endswith(_CODE_BEHIND) else None,
    ]
    return next(filter(None, reasons), None)


def scanned_for(base: str) -> Loading | None:
    """Why the subtypes of a library's type are loaded, if a library scans for them."""
    return Loading(f"a subtype of `{base}`, which a library finds by scanning") if base in _SCANNED_BASES else None


def _by_declaration(declaration: Declaration) -> Loading | None:
    if declaration.scope == GLOBAL_USINGS:
        return Loading("a file of global usings, which hold for its whole project")
    if declaration.name == ASSEMBLY:
        return _OF_ASSEMBLY
    if declaration.name == BASE:
        base = declaration.detail_as(BaseType).name.rpartition(".")[2].partition("`")[0]
        if loading := scanned_for(base):
            return loading
        is_controller = (
            "Controller" in base and not _INTERFACE.match(base) and str(declaration.scope).endswith("Controller")
        )
        kind = next((each for each in ("ViewComponent", "TagHelper") if base.endswith(each)), base)
        return _CONTROLLER if is_controller else _BY_BASE.get(kind)
    if declaration.kind != "method":
        return None
    if declaration.name == "Main":
        return _ENTRY_POINT
    if declaration.name == "Configure" and declaration.owner.endswith("Startup"):
        return Loading("ASP.NET's configuration, which runs at start-up", "start_up")
    if declaration.name in _HANDLING and declaration.owner.endswith(("Handler", "Consumer")):
        return _HANDLER
    is_middleware = declaration.name in ("Invoke", "InvokeAsync") and declaration.owner.endswith("Middleware")
    return _BY_BASE["IMiddleware"] if is_middleware else None
