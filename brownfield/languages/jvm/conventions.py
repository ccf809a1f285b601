"""Classes that a launcher or a framework loads, with no reference to them in the code."""

import re

from brownfield.languages.facts import Facts
from brownfield.languages.jvm.details import Supertype
from brownfield.languages.links import Loading

_BY_ANNOTATION = {
    Loading("a web controller, which runs on a request", "request"): (
        "Controller RestController ControllerAdvice RestControllerAdvice"
    ),
    Loading("a web resource, which runs on a request", "request"): "Path Provider WebServlet WebFilter ServerEndpoint",
    Loading("configuration that is loaded at start-up", "start_up"): (
        "SpringBootApplication Configuration AutoConfiguration WebListener"
    ),
    Loading("a bean that a container finds by scanning"): (
        "Component Service Repository Aspect ApplicationScoped Stateless"
    ),
    Loading("a service provider, loaded by name"): "AutoService",
}
_REASONS = {name: loading for loading, names in _BY_ANNOTATION.items() for name in names.split()}
# The same simple names are common elsewhere, as Retrofit's `@Path` is.
_FRAMEWORKS = re.compile(
    r"(?:org\.(?:springframework|aspectj)|jakarta|javax\.(?:ws|servlet|websocket|enterprise|ejb)|io\.micronaut)\."
    r"|com\.google\.auto\.service"
)
_ANDROID_COMPONENTS = ("Activity", "Application", "Service", "BroadcastReceiver", "ContentProvider")


def why_loaded(facts: Facts) -> Loading | None:
    """Why a launcher or framework loads this file, if one does."""
    extends_app = any("App" in one.detail_as(Supertype).candidates for one in facts.declarations if one.detail)
    if (
        facts.is_program
        or extends_app
        or any(one.name == "main" and one.kind == "function" for one in facts.declarations)
    ):
        return Loading("a program's `main`, which runs at start-up", "start_up")
    imports = [entry for entry in facts.imports if _FRAMEWORKS.match(entry.module)]
    imported = {"*" if entry.form == "wildcard" else entry.module.rpartition(".")[2] for entry in imports}
    for reference in facts.references if imported else ():
        if reference.form == "annotation" and reference.name in _REASONS and imported & {reference.name, "*"}:
            return _REASONS[reference.name]
    for supertype in (each.detail for each in facts.declarations if isinstance(each.detail, Supertype)):
        likeliest = "".join(supertype.candidates[:1])
        if likeliest.startswith(("android.", "androidx.")) and likeliest.endswith(_ANDROID_COMPONENTS):
            return Loading("an Android component, which the system starts")
    return None
