"""C#'s tests, and the commands of `dotnet test`."""

import re

from brownfield.languages.testing import Runner, Testing, as_argument
from brownfield.memoising import memoised
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename

_CLASS = regex(r"^[ \t]*(?:\w+ )*(?:class|record) +(\w+)", re.MULTILINE)


class LanguageTesting(Testing):
    """The rules for C#."""

    CALLED_UNSEEN = (
        r"ToString|Equals|GetHashCode|Compare(?:To)?|Dispose(?:Async)?|Get(?:Async)?Enumerator|MoveNext(?:Async)?"
        r"|Current|Deconstruct|GetAwaiter|Add|Invoke(?:Async)?|Configure\w*|this"
    )
    REFLECTION = r"\.Get(?:Methods?|Propert(?:y|ies))\("
    SETTINGS = r".*\.(?:runsettings|props|targets|slnx?)|xunit\.runner\.json|global\.json"
    HAS_TESTS = r"(?m)^[ \t]*(?:(?!abstract )\w+ )*(?:class|record) |[;{] *(?:public )?class "
    MARKS_OVERRIDES = True
    STARTS_PROCESS = (b"ProcessStartInfo", b"Process.Start")

    def runner_of(self, test: str) -> Runner | None:
        """`dotnet test` on the project around the test."""
        project = next(filter(None, map(self._project_in, ancestors(test))), None)
        return Runner("dotnet", "", ("dotnet", "test", as_argument(project))) if project else None

    def arguments(self, runner: Runner, tests: list[str]) -> list[str]:
        """A filter on the names of classes, which xUnit, NUnit and MSTest all take."""
        names: dict[str, None] = {}
        for test in tests:
            declared, stem = _CLASS.findall(self.text(test)), basename(test).partition(".")[0]
            telling = [name for name in declared if name == stem or re.search("Test|Fact|Spec|Should|Fixture", name)]
            if not declared:
                return list(runner.command)
            names.update(dict.fromkeys(telling or declared))
        return [*runner.command, "--filter", "|".join(f"FullyQualifiedName~{name}" for name in names)]

    @memoised
    def _project_in(self, folder: str) -> str | None:
        return next((path for path in self.project.children(folder) if path.endswith(".csproj")), None)
