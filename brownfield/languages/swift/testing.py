"""Swift's tests, and the commands of `swift test`."""

from brownfield.languages.testing import Runner, Testing
from brownfield.repository.paths import parent


class LanguageTesting(Testing):
    """The rules for Swift."""

    CALLED_UNSEEN = (
        r"(?:debugD|errorD|d)escription|hash|encode|body|next|makeIterator|callAsFunction|wrappedValue|deinit"
    )
    SETTINGS = r".*\.xctestplan"

    def runner_of(self, test: str) -> Runner | None:
        """`swift test`, in the test's package."""
        package = self.project.nearest_with(parent(test), "Package.swift")
        return None if package is None else Runner("swift", package, ("swift", "test"))

    def arguments(self, runner: Runner, tests: list[str]) -> list[str]:
        """The whole package, as building it takes most of the time."""
        return list(runner.command)
