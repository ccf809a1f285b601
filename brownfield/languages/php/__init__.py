"""PHP: namespaces, Composer and includes with a fixed path."""

from brownfield.languages.markup import PAGE_SIGNS
from brownfield.languages.notation import MARKUP, REST_OF_LINE, SLASHES, Notation, between, here_document, quoted
from brownfield.languages.record import Coverage, Language, Migrations, Tests, Wiring

_STRINGS = (here_document("<<<"), quoted('"', across_lines=True), quoted("'", across_lines=True))
_PEST = {"tests/Pest.php": "`vendor/bin/pest --coverage-clover clover.xml`"}

_VIEW_SIGNS = ("view", "View", "markdown", "ayout", "nertia", "Livewire", "Volt::", "Blade", "Mail::", "asset(")
_PLAIN_VIEW_SIGNS = ("render", "view(", "->layout", "->template", "->insert('", "->fetch('")
_NAME_SIGNS = (
    "config(",
    "Config::",
    "::factory(",
    "rtisan",
    "$signature",
    "AsCommand",
    "command(",
    "->call",
    "iddleware",
    *("authorize(", ">can(", ">cannot(", "Gate::"),
)
_REQUEST_SIGNS = (
    "'/",
    '"/',
    "'http",
    '"http',
    "Json(",
    "equest(",
    "'api/",
    '"api/',
    "$this->get(",
    "$this->post(",
    "actingAs",
)
_COMPUTING_SIGNS = ("\\' .", "\\'.", '\\" .', '\\".', "\\{$", "\\\\$", "\\%s")
_WIRINGS = (
    Wiring("php.frameworks.held_types.PhpHeldTypes", "php", ("public ", "protected ")),
    Wiring(
        "php.frameworks.messages.PhpMessages", "php", ("handle(", "__invoke(", "dispatch(", "event("), "SentMessage"
    ),
    Wiring(
        "php.frameworks.laravel_routes.LaravelRoutes",
        "php",
        ("Route::", "$router->", "withRouting", "loadRoutesFrom", "Volt::route"),
        asks="LaravelHandler",
        serves_routes=True,
    ),
    Wiring("php.frameworks.laravel_views.LaravelViews", "php", _VIEW_SIGNS, asks="ViewUse"),
    Wiring("php.frameworks.laravel_views.LaravelViews", "blade", ("@", "<x", "<livewire", "("), asks="ViewUse"),
    Wiring("php.frameworks.plain_views.PlainViews", "php", _PLAIN_VIEW_SIGNS, asks="PlainView"),
    Wiring("php.frameworks.laravel_names.LaravelNames", "php blade", _NAME_SIGNS, asks="LaravelName"),
    Wiring("markup.pages.Pages", "blade", PAGE_SIGNS, asks="Asset"),
    Wiring(
        "php.frameworks.symfony_routes.SymfonyRoutes",
        "php",
        ("Route(", "RestBundle", "$routes"),
        asks="Route",
        files=r".*\.ya?ml",
        serves_routes=True,
    ),
    Wiring("php.frameworks.twig.Twig", "php", (".twig", "Twig", "Template", "LiveComponent"), asks="TwigUse"),
    Wiring("php.frameworks.twig.Twig", "twig", ("{", "<twig:"), asks="*"),
    Wiring("php.frameworks.requests.TestRequests", "php", _REQUEST_SIGNS, asks="ClientCall"),
    Wiring("php.frameworks.requests.RouteNames", "php", ("oute(", "generateUrl(", "->generate(")),
    Wiring("php.frameworks.requests.RouteNames", "blade", ("oute(", "url(")),
    Wiring("php.frameworks.requests.RouteNames", "javascript typescript vue svelte", ("route('", 'route("')),
    Wiring("php.frameworks.started.StartedClasses", "php", asks="*"),
    Wiring("php.frameworks.started.ComputedClasses", "php", _COMPUTING_SIGNS, asks="ClassStart"),
    Wiring("php.frameworks.phpunit.PhpUnit", "php", asks="*"),
    Wiring("php.frameworks.configuration.Configuration", files=r".*\.(?:ya?ml|xml|neon)(?:\.dist)?|composer\.json"),
)

_PHP = Language(
    "php",
    "php",
    Notation((*SLASHES, rf"#(?![\[!]){REST_OF_LINE}"), _STRINGS),
    needs_no_import=True,
    control_flow="elseif|foreach|switch|case|match|do|goto|die",
    manifests="composer.json",
    linked_manifests="composer.json",
    configuration="^/config/",
    tests=Tests(likely_names=r".*[a-z0-9]Tests?\.php", in_spec_folders=True),
    coverage=Coverage("`vendor/bin/phpunit --coverage-clover clover.xml`", _PEST),
    migrations=Migrations(
        named_for_tables=True,
        declaration=r"(?:return new class|class \w+) extends Migration\b",
        signs=("extends Migration",),
        destructive=r"(?:->|::)\s*+(?:drop\w*+|rename\w*+|removeColumn|change|truncate|delete|forceDelete|destroy)\s*+\(",
        rollback=r"\bfunction down\s*+\(",
    ),
    wirings=_WIRINGS,
)
_BLADE = Language("blade", "blade.php", Notation((between(r"\{\{--", r"--\}\}"), MARKUP)), form="template")
LANGUAGES = (_PHP, _BLADE)
