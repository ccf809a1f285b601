"""PHP's tests, and the commands of PHPUnit and Pest."""

import re

from brownfield.languages.testing import Runner, Testing
from brownfield.patterns import regex
from brownfield.repository.paths import parent

_CLASS = regex(r"^(?:final |readonly )*class +(\w+)", re.MULTILINE)


class LanguageTesting(Testing):
    """The rules for PHP."""

    CALLED_UNSEEN = (
        r"__\w+|offset(?:Get|Set|Exists|Unset)|getIterator|jsonSerialize|count|current|key|next|rewind|valid"
    )
    REFLECTION = r"(?:->|::)(?:\$\w+\(|\{)|\bcall_user_func"
    SETTINGS = r"phpunit(?:\.dist)?\.xml(?:\.dist)?|Pest\.php"
    HAS_TESTS = r"(?m)^(?:final |readonly )*class |; *(?:final )?class |^[ \t]*(?:it|test|describe|arch)\("
    STARTS_PROCESS = (b"proc_open(", b"exec(", b"new Process(")

    def runner_of(self, test: str) -> Runner | None:
        """Pest where Composer installs it, and otherwise PHPUnit."""
        folder = self.project.nearest_with(parent(test), "composer.json") or ""
        name = "pest" if '"pestphp/pest"' in self.text(folder, "composer.json") else "phpunit"
        return Runner(name, folder, (f"vendor/bin/{name}",))

    def arguments(self, runner: Runner, tests: list[str]) -> list[str]:
        """Older versions of PHPUnit run only the first of several paths, so several are named by their classes."""
        if runner.name == "pest" or len(tests) == 1:
            return super().arguments(runner, tests)
        classes = dict.fromkeys(name for test in tests for name in _CLASS.findall(self.text(runner.folder, test)))
        return [*runner.command, "--filter", rf"/\b(?:{'|'.join(classes)})::/"]
