"""Files that Python, a server or a framework loads by their name or place."""

from brownfield.languages.facts import Facts
from brownfield.languages.python.extractor import SCRIPT
from brownfield.repository.paths import basename, parent

SETTINGS = "a settings module, loaded at start-up"
URLS = "a Django URL configuration, consulted on every request"
MIDDLEWARE = "middleware, which runs on every request"

_ANYWHERE = {
    "__main__": "the program that `python -m` runs at start-up",
    "wsgi": "the application that a server loads at start-up",
    "asgi": "the application that a server loads at start-up",
    "gunicorn.conf": "Gunicorn's configuration, loaded at start-up",
    "sitecustomize": "loaded by Python at start-up",
    "conftest": "loaded by pytest",
    "noxfile": "loaded by Nox",
}
_IN_DJANGO = {
    "manage": "Django's command line",
    "middleware": MIDDLEWARE,
    "apps": "a Django application's configuration, loaded at start-up",
    "admin": "registered with Django's admin site by its name",
    "models": "a module of models, which Django finds by its name",
    "context_processors": "a module of context processors, which run on every rendered request",
}
_DJANGO_FOLDERS = {
    "migrations": "a Django migration",
    "templatetags": "a template tag library, which Django loads by its name",
}
_DJANGO_SETTINGS = frozenset(("INSTALLED_APPS", "ROOT_URLCONF", "MIDDLEWARE", "DATABASES"))


def is_settings(path: str, facts: Facts) -> bool:
    names = [declaration.name for declaration in facts.declarations if declaration.name.isupper()]
    if "settings" in path.rpartition(".")[0].replace("_", "/").split("/")[-3:]:
        return bool(names) or any(found.kind == "convention" for found in facts.imports)
    return not _DJANGO_SETTINGS.isdisjoint(names)


def loaded_reason(path: str, facts: Facts) -> str:
    stem, folder = basename(path).rpartition(".")[0], parent(path)
    libraries = {found.module.partition(".")[0] for found in facts.imports}
    if stem in _ANYWHERE:
        return _ANYWHERE[stem]
    if folder.endswith("management/commands") and not stem.startswith("_"):
        return "a Django management command"
    if reason := _reason_by_declarations(stem, libraries, {declaration.name for declaration in facts.declarations}):
        return reason
    if "django" in libraries:
        name = basename(folder) if stem == "__init__" else stem
        if reason := _DJANGO_FOLDERS.get(basename(folder)) or _IN_DJANGO.get(name, ""):
            return reason
    return "a script, run directly" if SCRIPT in facts.traits else ""


def _reason_by_declarations(stem: str, libraries: set[str], names: set[str]) -> str:
    if not _DJANGO_SETTINGS.isdisjoint(names) or (stem == "settings" and "BOT_NAME" in names):
        return SETTINGS
    if "urlpatterns" in names:
        return URLS
    if "alembic" in libraries and (stem == "env" or "down_revision" in names):
        return "loaded by Alembic"
    if stem == "tasks" and libraries & {"celery", "invoke"}:
        return "a module of tasks, found by its name"
    if stem == "conf" and names & {"extensions", "html_theme"}:
        return "loaded by Sphinx"
    if stem == "setup" and libraries & {"setuptools", "distutils"}:
        return "the script that builds the package"
    return "a serverless handler, which runs on every request" if "lambda_handler" in names else ""
