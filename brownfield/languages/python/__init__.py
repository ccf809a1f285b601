"""Python: imports, re-exports, and the layouts that packaging tools declare."""

from brownfield.languages.notation import HASH, TRIPLE_OR_QUOTED, Notation
from brownfield.languages.record import Coverage, Hook, Language, Migrations, Tests, Wiring

_PYTEST = "`coverage run -m pytest`"
_RUNNERS = dict.fromkeys(("pytest.ini", "conftest.py", "tests/conftest.py"), _PYTEST)
_ROUTER_SIGNS = (
    "flask",
    "fastapi",
    "quart",
    ".route(",
    "router.",
    "@app.",
    "@bp.",
    "@api.",
    "_blueprint",
    "_router",
    "url_for(",
    "url_path_for(",
    ".add_url_rule(",
    ".add_resource(",
    ".add_namespace(",
)
_URL_SIGNS = ("urlpatterns", "urls import", "ROOT_URLCONF", "reverse", "redirect(")
_MODEL_SIGNS = ("Key(", "ToOneField(", "ToManyField(", "GenericRelation(", "_model(", "AUTH_USER_MODEL", "sender=")
_DJANGO_SIGNS = (*_MODEL_SIGNS, "call_command(", "AppConfig", "View")
_JINJA_SIGNS = ("template_filter(", "template_test(", "template_global(", ".filters[", ".globals[", "env.tests[")
_IMPORTING_SIGNS = ("import_module(", "__import__(", "import_string(")
_WIRINGS = (
    Wiring("python.frameworks.named.DottedPaths", "python", asks="DottedPath"),
    Wiring("python.frameworks.named.ConfiguredPaths", files=r"[^.].*\.(?:ya?ml|ini|conf)"),
    Wiring("python.frameworks.named.NamedFiles", "python", asks="FileName"),
    Wiring("python.frameworks.named.ComputedModules", "python", _IMPORTING_SIGNS, asks="ModulePattern"),
    Wiring("python.frameworks.packages.Packages", "python", asks="*"),
    Wiring("python.frameworks.packages.Applications", "python", asks="*"),
    Wiring("python.frameworks.pytest.Pytest", "python", asks="*"),
    Wiring("python.frameworks.values.PathConstants", "python", ('= "/', "= '/", "PREFIX", "_url = f")),
    Wiring(
        "python.frameworks.clients.Clients",
        "python",
        ("client", "Client", "requests.", "httpx", '.get("/', ".get('/"),
        "ClientCall",
    ),
    Wiring("python.frameworks.routers.Routers", "python", _ROUTER_SIGNS, "Router SiblingRoute", serves_routes=True),
    Wiring("python.frameworks.routers.Routers", "html jinja", asks="SiblingRoute"),
    Wiring("python.frameworks.django_urls.DjangoUrls", "python", _URL_SIGNS, serves_routes=True),
    Wiring("python.frameworks.rest_framework.RestFramework", "python", ("ViewSet", "outer.register(")),
    Wiring("python.frameworks.django.Django", "python", _DJANGO_SIGNS, "ModelName ManagementCommand GenericView"),
    Wiring("python.frameworks.jinja_functions.JinjaFunctions", "python", _JINJA_SIGNS),
    Wiring("python.frameworks.jinja_functions.JinjaFunctions", "html jinja", asks="*"),
    Wiring("python.frameworks.tags.Tags", "html jinja", ("{%", "url_for(", "static("), "*"),
    Wiring(
        "python.frameworks.registries.Celery",
        "python",
        ("celery", "CELERY", ".task(", "_task"),
        "Task TaskName TaskModules",
    ),
    Wiring(
        "python.frameworks.registries.SqlAlchemy",
        "python",
        ("__tablename__", "Column(", "mapped_column(", "relationship("),
        "Relationship",
    ),
)

PYTHON = Language(
    "python",
    "py pyi pyw",
    Notation((HASH,), TRIPLE_OR_QUOTED, has_docstrings=True),
    control_flow=r"elif|except|raise|match(?=.{0,200}:\s*$)(?!\s*[=.,:)])|case(?=.{0,200}:)(?!\s*[=.,:)])",
    indentation_matters=True,
    exports_its_imports=True,
    optional_type="Optional",
    manifests="pyproject.toml setup.cfg pipfile environment.yml environment.yaml",
    # Deeper down, or in `src`, a `setup.py` is usually an ordinary module.
    manifest_paths=r"^(?:/(?!src/)[^/]+){0,2}/setup\.py$|/requirements/.*\.(?:txt|in)$"
    r"|[-_./](?:requirements|constraints)(?:[-_.][^/]*)?\.(?:txt|in)$",
    linked_manifests="pyproject.toml setup.cfg pytest.ini tox.ini",
    lockfiles="pylock.toml",
    generated_endings="_pb2.py _pb2.pyi _pb2_grpc.py _pb2_grpc.pyi",
    # In a layer of the application, `settings.py` serves the user's settings.
    configuration=r"^(?!.*/(?:controllers|models|views|pages|components|routes|services|features|domain|api|commands"
    r"|routers|schemas|forms)/settings\.py$)(?:/config/|.*/settings\.py$|.*/settings/(?:base|common|defaults?|local"
    r"|dev|development|prod|production|staging|stage|testing|test|ci|docker)\.py$)",
    # No runner looks for `test.py`, and inside a package it is a command or a helper.
    tests=Tests(r"(?:tests|.*_tests|tests?_.*|conftest)\.py", runnable_names=r"test.*\.py", never=r"./test\.py$"),
    coverage=Coverage(_PYTEST, {**_RUNNERS, "manage.py": "`coverage run manage.py test`"}),
    migrations=Migrations(
        never=r"/__init__\.py$",
        named_for_tables=True,
        declaration=r"class Migration\(migrations\.Migration\)|down_revision\b[^\n]{0,80}=",
        signs=("igration", "down_revision"),
        destructive=r"\b(?:DeleteModel|Remove(?:Field|Index|Constraint)\w*+|Rename(?:Field|Model|Index)|AlterField"
        r"|AlterModelTable)\s*+\(|\.(?:drop(?:_\w++)?|alter_column|rename_table|delete|delete_model|remove_field"
        r"|alter_field)\s*+\(",
        rollback=r"\bdef downgrade\w*+\(",
        more_rollback=Hook("python.rollback", "django_reversals"),
    ),
    wirings=_WIRINGS,
    installed_packages=Hook("python.installed", "installed_packages"),
    check_syntax=Hook("python.extractor", "check_syntax"),
)
LANGUAGES = (PYTHON,)
