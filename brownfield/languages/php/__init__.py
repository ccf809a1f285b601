"""PHP: namespaces, Composer and includes with a fixed path."""

from brownfield.languages.notation import MARKUP, REST_OF_LINE, SLASHES, Notation, between, here_document, quoted
from brownfield.languages.record import Coverage, Language, Migrations, Tests

_STRINGS = (here_document("<<<"), quoted('"', across_lines=True), quoted("'", across_lines=True))
_PEST = {"tests/Pest.php": "`vendor/bin/pest --coverage-clover clover.xml`"}

_PHP = Language(
    "php",
    "php",
    Notation((*SLASHES, rf"#(?![\[!]){REST_OF_LINE}"), _STRINGS),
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
)
_BLADE = Language("blade", "blade.php", Notation((between(r"\{\{--", r"--\}\}"), MARKUP)), form="template")
LANGUAGES = (_PHP, _BLADE)
