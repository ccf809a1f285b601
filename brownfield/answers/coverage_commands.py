"""The command that would measure a file's coverage, for the test runner that its project uses."""

from collections.abc import Callable
from functools import cache

from brownfield.repository.paths import ancestors, join
from brownfield.store.database import LIST, Database, as_list
from brownfield.store.files import File

_NATIVE = "`gcovr --cobertura coverage.xml`, after testing a build made with `--coverage`"
_NODE = "`npx c8 --reporter=lcov npm test`"
_VITEST = "`npx vitest run --coverage`"
_PYTEST = "`coverage run -m pytest`"
_MAVEN = "`mvn org.jacoco:jacoco-maven-plugin:prepare-agent test org.jacoco:jacoco-maven-plugin:report`"
_USUAL = {
    "python": _PYTEST,
    "javascript": _NODE,
    "typescript": _NODE,
    "vue": _VITEST,
    "svelte": _VITEST,
    "astro": _VITEST,
    "go": "`go test -coverprofile=coverage.out ./...`, in its module",
    "java": _MAVEN,
    "kotlin": "`./gradlew koverXmlReport`, with the Kover plugin applied",
    "csharp": '`dotnet test --collect:"XPlat Code Coverage"`',
    "rust": "`cargo llvm-cov --lcov --output-path lcov.info`",
    "ruby": "`bundle exec rake`, with SimpleCov started in the test helper",
    "php": "`vendor/bin/phpunit --coverage-clover clover.xml`",
    "c": _NATIVE,
    "cpp": _NATIVE,
    "swift": "`swift test --enable-code-coverage`, then `llvm-cov export -format=lcov` into `lcov.info`",
}
_NODE_RUNNERS = {
    f"{stem}.{extension}": command
    for stem, command in (("vitest.config", _VITEST), ("jest.config", "`npx jest --coverage`"))
    for extension in ("ts", "mts", "js", "mjs", "cjs", "json")
}
_GRADLE = "`./gradlew test jacocoTestReport`, with the JaCoCo plugin applied and its XML report on"
# By language, the files that give a runner away, the surest first.
_RUNNERS = {
    **dict.fromkeys(("javascript", "typescript", "vue", "svelte", "astro"), _NODE_RUNNERS),
    "python": {
        **dict.fromkeys(("pytest.ini", "conftest.py", "tests/conftest.py"), _PYTEST),
        "manage.py": "`coverage run manage.py test`",
    },
    "java": {"pom.xml": _MAVEN, "build.gradle": _GRADLE, "build.gradle.kts": _GRADLE},
    "kotlin": {"pom.xml": _MAVEN},
    "ruby": {".rspec": "`bundle exec rspec`, with SimpleCov started in the spec helper"},
    "php": {"tests/Pest.php": "`vendor/bin/pest --coverage-clover clover.xml`"},
}


def coverage_command_finder(database: Database) -> Callable[[File], str]:
    """Gives a phrase that follows "Measure its coverage with"; empty for a language that is not analysed."""

    @cache
    def runner_in(folder: str, language: str) -> str | None:
        commands = {join(folder, name): command for name, command in _RUNNERS.get(language, {}).items()}
        present = database.column(f"SELECT path FROM files WHERE path IN {LIST}", as_list(commands))
        return next((command for path, command in commands.items() if path in present), None)

    def command_for(file: File) -> str:
        language = file.language or ""
        nearest_first = (runner_in(folder, language) for folder in ancestors(file.path))
        return next(filter(None, nearest_first), _USUAL.get(language, ""))

    return command_for
