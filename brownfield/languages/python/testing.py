"""Python's tests, and the commands of pytest and of Django's runner."""

import re

from brownfield.languages.python.manifests import PYTEST_FILES, configures_pytest
from brownfield.languages.testing import Runner, Testing, as_argument
from brownfield.memoising import memoised
from brownfield.repository.paths import ancestors, basename, join, parent

_PYTEST = ("python", "-m", "pytest")
_TEST_SETTINGS = ("settings/test.py", "settings/tests.py", "settings/testing.py", "settings_test.py")


class LanguageTesting(Testing):
    """The rules for Python."""

    # Besides special methods, those of files and mappings, which the standard library calls on any object.
    CALLED_UNSEEN = r"__\w+__|read|readline|readinto|write|flush|close|seek|tell|fileno|isatty|keys|items"
    REFLECTION = r"\bgetattr\([^,()]+,(?! *[\"']\w+[\"'] *[,)])|\b(?:globals|dir|getmembers)\("
    AUTOMATIC = r"\bautouse\b|\bdef pytest_"
    PROGRAM_BLOCK = r"(?m)^if __name__ == [\"']__main__[\"'].*(?:\n(?!def |class |@).*)*"
    SETTINGS = r"\.?pytest\.(?:ini|toml)|tox\.(?:ini|toml)|noxfile\.py|\.python-version"
    HAS_TESTS = r"(?m)\bdef test|^class (?:Test|\w+\()|\bimport \*|^test\w* = |\bload_tests\b"
    LISTENER = (
        r"\.connect\(\s*+(?:receiver=)?(\w++)"
        r"|@[\w.]*(?:receiver|listens_for|\.connect\w*+)\b(?s:(?!\bdef\b).){0,999}+def (\w++)"
    )
    FILES_ARE_MODULES = True
    TYPES_ARE_NOTES = True
    STARTS_PROCESS = (b"subprocess", b"os.system(", b"pexpect", b"runpy")

    def runner_of(self, test: str) -> Runner:
        """pytest, unless the test is in a Django project that has no settings or fixtures for pytest."""
        project = self.project
        configured = next((folder for folder in ancestors(test) if self._configures_pytest(folder)), None)
        django = project.nearest_with(parent(test), "manage.py")
        if configured is None and django is not None and project.nearest_with(parent(test), "conftest.py") is None:
            return Runner("django", django, ("python", "manage.py", "test", *self._settings_for_tests(django)))
        # Settings in the folder of the tests do not make that the place to start from.
        start = parent(test) if configured is None else configured
        is_project = configured is not None and basename(start) not in ("test", "tests")
        folder = (
            start if is_project else project.nearest_with(start, "pyproject.toml", "setup.py", "setup.cfg", "manage.py")
        )
        return Runner("pytest", folder or "", _PYTEST)

    def arguments(self, runner: Runner, tests: list[str]) -> list[str]:
        """Django takes modules. pytest reads `[` and `::` as parts of a test's name, so it gets the folder above."""
        if runner.name == "django":
            modules = [test.removesuffix(".py").replace("/", ".") for test in tests]
            return [*runner.command, *([] if any(each.startswith("-") for each in modules) else modules)]
        paths = (parent(found[0]) or "." if (found := re.match(r".*?(?:\[|::)", test)) else test for test in tests)
        return [*runner.command, *map(as_argument, dict.fromkeys(paths))]

    @memoised
    def _settings_for_tests(self, folder: str) -> tuple[str, ...]:
        """The option that names a Django project's one module of settings for tests, unless `manage.py` picks it."""
        packages = [folder, *(each[:-1] for each in self.project.children(folder) if each.endswith("/"))]
        paths = [path for each in packages for name in _TEST_SETTINGS if self.project.exists(path := join(each, name))]
        modules = [path.removeprefix(folder).lstrip("/").removesuffix(".py").replace("/", ".") for path in paths]
        is_picked = re.search(r"""["'.]test(?:s|ing)?["']""", self.text(folder, "manage.py"))
        return (f"--settings={modules[0]}",) if len(modules) == 1 and not is_picked else ()

    @memoised
    def _configures_pytest(self, folder: str) -> bool:
        present = [name for name in PYTEST_FILES if self.project.exists(join(folder, name))]
        return any(configures_pytest(name, self.text(folder, name)) for name in present)
