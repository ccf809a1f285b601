"""Classes that a launcher or a framework loads, with no reference to them in the code."""

from brownfield.languages.facts import Facts
from brownfield.languages.jvm.syntax import SUPERTYPE

_BY_ANNOTATION = {
    "Controller RestController ControllerAdvice RestControllerAdvice": "a web controller, which runs on a request",
    "Path Provider WebServlet WebFilter ServerEndpoint": "a web resource, which runs on a request",
    "SpringBootApplication Configuration AutoConfiguration WebListener": "configuration that is loaded at start-up",
    "Component Service Repository Aspect ApplicationScoped Stateless": "a bean that a container finds by scanning",
    "AutoService": "a service provider, loaded by name",
}
_REASONS = {name: reason for names, reason in _BY_ANNOTATION.items() for name in names.split()}
# The same simple names are common elsewhere, as Retrofit's `@Path` is.
_FRAMEWORKS = (
    "org.springframework.",
    "org.aspectj.",
    "jakarta.",
    "javax.ws.",
    "javax.servlet.",
    "javax.websocket.",
    "javax.enterprise.",
    "javax.ejb.",
    "io.micronaut.",
    "com.google.auto.service",
)
_ANDROID_COMPONENTS = ("Activity", "Application", "Service", "BroadcastReceiver", "ContentProvider")


def reason_loaded(facts: Facts) -> str | None:
    if any(one.name == "main" and one.kind == "function" for one in facts.declarations):
        return "a program's `main`, which runs at start-up"
    imports = [entry for entry in facts.imports if entry.module.startswith(_FRAMEWORKS)]
    imported = {"*" if entry.form == "wildcard" else entry.module.rpartition(".")[2] for entry in imports}
    for reference in facts.references if imported else ():
        if reference.form == "annotation" and reference.name in _REASONS and imported & {reference.name, "*"}:
            return _REASONS[reference.name]
    for declaration in facts.declarations:
        is_android = declaration.name == SUPERTYPE and declaration.origin.startswith(("android.", "androidx."))
        if is_android and declaration.origin.endswith(_ANDROID_COMPONENTS):
            return "an Android component, which the system starts"
    return None
