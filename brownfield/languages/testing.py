"""What selecting and running tests needs to know of a family of languages. Each says so in its `testing` module."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import ClassVar, NamedTuple

from brownfield.languages.file_types import language_of
from brownfield.languages.project import Project
from brownfield.languages.registry import family_of
from brownfield.patterns import compiled
from brownfield.repository.paths import join

_DECLARATION = r"(?m)^(?:\w+ )*(?:def|class|func|interface|trait) "


class Runner(NamedTuple):
    """A test runner in one folder. The tests that have the same one are run by one command."""

    name: str
    folder: str  # where it is started, from the repository's root
    command: tuple[str, ...]  # runs all of its tests


class Testing:
    """A family's rules for tests. The class variables are patterns, of which an empty one matches nothing."""

    # The whole name of a function or method that the runtime or the standard library calls, with no call in sight.
    CALLED_UNSEEN: ClassVar[str] = ""
    # Text in a file that may call a method whose name it puts together.
    REFLECTION: ClassVar[str] = ""
    # Text in a helper of the tests that makes it run for tests which do not name it.
    AUTOMATIC: ClassVar[str] = ""
    # The whole of a block at the top of a file that runs only when the file is started as a program.
    PROGRAM_BLOCK: ClassVar[str] = ""
    # The whole name of a file that holds the settings of a test runner, or of the compiler that it starts.
    SETTINGS: ClassVar[str] = ""
    # Text that a file with a test's name must hold, if it declares anything, for a runner to find a test in it.
    HAS_TESTS: ClassVar[str] = ""
    # Text that makes a function, named in its last group, listen for a library's events, which any test may cause.
    LISTENER: ClassVar[str] = ""
    # A call of a project's own macro for declaring a test.
    TEST_MACRO: ClassVar[str] = ""
    # Texts of which a test that starts another process holds one. These are not patterns.
    STARTS_PROCESS: ClassVar[tuple[bytes, ...]] = ()
    # A method that overrides one of a base class says so. One that only implements an interface need not.
    MARKS_OVERRIDES: ClassVar[bool] = False
    # Each file is a module: it imports what it uses, can hand on a whole module, and names members only after a dot.
    FILES_ARE_MODULES: ClassVar[bool] = False
    # Written types are only notes: naming one makes no value, unless a decorator or a base class reads it.
    TYPES_ARE_NOTES: ClassVar[bool] = False

    def __init__(self, project: Project) -> None:
        self.project = project

    @classmethod
    def is_helper(cls, text: str) -> bool:
        """Whether a file with a test's name only serves other tests, as their base class or with its functions."""
        return bool(cls.HAS_TESTS and not compiled(cls.HAS_TESTS).search(text) and compiled(_DECLARATION).search(text))

    def unseen_users(self, path: str) -> list[str]:
        """The files into which the compiler puts calls of this one."""
        return []

    def runner_of(self, test: str) -> Runner | None:
        """What runs a file of tests, if that is known."""
        return None

    def arguments(self, runner: Runner, tests: list[str]) -> list[str]:
        """The whole command by which a runner runs some tests, whose paths are from its folder."""
        return [*runner.command, *map(as_argument, tests)]

    def text(self, *path: str) -> str:
        """The text of a file, given by the parts of its path. Empty where there is none."""
        return self.project.text(join(*path)) or ""


def as_argument(path: str) -> str:
    """A relative path, spelled so that no program takes it for an option or for a file of options."""
    return f"./{path}" if path.startswith(("-", "@", "+")) else path


def testing_of(path: str) -> type[Testing]:
    """The rules for a file's language. A language without any gets the defaults."""
    return family_testing(family_of(language_of(path)))


@cache
def family_testing(family: str | None) -> type[Testing]:
    """The rules of a family."""
    module = f"brownfield.languages.{family}.testing"
    rules: type[Testing] = import_module(module).LanguageTesting if family and find_spec(module) else Testing
    return rules
