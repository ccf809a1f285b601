"""Classes that a launcher or a framework loads, with no reference to them in the code."""

from brownfield.languages.facts import Facts
from brownfield.languages.jvm.details import Supertype
from brownfield.languages.links import Loading
from brownfield.patterns import regex

_FILTER = Loading("a filter or interceptor, which may run on every request", "request")
_BY_ANNOTATION = {
    Loading("a web controller, which runs on a request", "request", is_endpoint=True): "Controller RestController",
    Loading("a web resource, which runs on a request", "request", is_endpoint=True): "Path WebServlet ServerEndpoint",
    _FILTER: "ControllerAdvice RestControllerAdvice Provider WebFilter",
    Loading("configuration that is loaded at start-up", "start_up"): (
        "SpringBootApplication Configuration AutoConfiguration WebListener"
    ),
    Loading("a bean that a container finds by scanning"): (
        "Component Service Repository Aspect ApplicationScoped RequestScoped SessionScoped Stateless Stateful "
        "MessageDriven Interceptor Decorator Factory ConfigurationProperties JsonComponent Endpoint WebEndpoint"
    ),
    Loading("part of the persistence model, which is found by scanning"): "Entity Converter",
    Loading(
        "a module that Hilt or Anvil installs"
    ): "InstallIn TestInstallIn ContributesTo ContributesBinding ContributesMultibinding",
    Loading("a benchmark that JMH runs"): "Benchmark",
    Loading("a goal that Maven runs"): "Mojo",
    Loading("a plug-in that is found by its annotation"): "Extension Plugin",
    Loading("a service provider, loaded by name"): "AutoService",
}
_REASONS = {name: loading for loading, names in _BY_ANNOTATION.items() for name in names.split()}
# The same simple names are common elsewhere, as Retrofit's `@Path` is.
_FRAMEWORKS = regex(
    r"(?:org\.(?:springframework|aspectj)|jakarta|javax\.(?:ws|servlet|websocket|enterprise|ejb|persistence|interceptor))\b"
    r"|io\.micronaut|com\.google\.auto\.service|dagger\.hilt|com\.squareup\.anvil|hudson\.Extension"
    r"|org\.(?:openjdk\.jmh|pf4j|apache\.maven\.plugins|apache\.logging\.log4j\.core)"
)
_RUN_BY_TOOLS = ("org.flywaydb.core.api.migration.", "liquibase.change.custom.", "org.gradle.api.Plugin")
_FILTERS = tuple(
    f".{name}"
    for name in ("Filter", "HttpFilter", "OncePerRequestFilter", "GenericFilterBean", "WebFilter", "HandlerInterceptor")
)
_WEB_INITIALIZERS = ("ServletInitializer", "WebApplicationInitializer")
_JUNIT_TESTS = ("org.junit.Test", "org.junit.jupiter.api.Test")
_ANDROID_COMPONENTS = ("Activity", "Application", "Service", "BroadcastReceiver", "ContentProvider")


def why_loaded(path: str, facts: Facts) -> Loading | None:
    """Why a launcher or framework loads this file, if one does."""
    if path.endswith(("package-info.java", "module-info.java")):
        return Loading("the description of a package or module, which the compiler reads")
    extends_app = any("App" in one.detail_as(Supertype).candidates for one in facts.declarations if one.detail)
    if (
        facts.is_program
        or extends_app
        or any(one.name == "main" and one.kind == "function" for one in facts.declarations)
    ):
        return Loading("a program's `main`, which runs at start-up", "start_up")
    supertypes = [each.detail for each in facts.declarations if isinstance(each.detail, Supertype)]
    likeliest_supertypes = ["".join(each.candidates[:1]) for each in supertypes]
    if any(_FRAMEWORKS.match(name) and name.endswith(_FILTERS) for name in likeliest_supertypes):
        return _FILTER
    if "/src/main/" in f"/{path}" and any(entry.module in _JUNIT_TESTS for entry in facts.imports):
        return Loading("a benchmark or a test that JUnit runs")
    imports = [entry for entry in facts.imports if _FRAMEWORKS.match(entry.module)]
    imported = {"*" if entry.form == "wildcard" else entry.module.rpartition(".")[2] for entry in imports}
    for reference in facts.references if imported else ():
        name = reference.name.rpartition(".")[2]
        is_known = name in _REASONS and (imported & {reference.name, "*"} or _FRAMEWORKS.match(reference.name))
        if is_known and reference.form in ("annotation", "type" if path.endswith(".scala") else ""):
            return _REASONS[name]
    for likeliest in likeliest_supertypes:
        if likeliest.startswith(("android.", "androidx.")) and likeliest.endswith(_ANDROID_COMPONENTS):
            return Loading("an Android component, which the system starts")
        if likeliest.startswith("org.springframework.") and likeliest.endswith(_WEB_INITIALIZERS):
            return Loading("an initializer that a servlet container finds by scanning")
        if likeliest.startswith(_RUN_BY_TOOLS):
            return Loading("a migration or plug-in, which its tool finds and runs")
    return None


def imported_stereotype(annotation: Facts) -> Loading | None:
    """What the framework's annotation means with which a file marks an annotation of its own."""
    names = (entry.module.rpartition(".")[2] for entry in annotation.imports if _FRAMEWORKS.match(entry.module))
    return next((_REASONS[name] for name in names if name in _REASONS), None)
