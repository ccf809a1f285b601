"""The record that describes a language to the rest of Brownfield.

Every command loads every record, so a record is plain data. Its patterns are text, compiled by whoever needs them, and
its code is named by a `Hook`. A list of names is one string, with spaces between them.

A *path pattern* is searched for in a path that starts with a slash and has its folders in lower case: `/src/Cart.java`.
An empty pattern matches nothing.
"""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any, Literal

import msgspec

from brownfield.languages.notation import Notation

Span = tuple[int, int]


class Hook(msgspec.Struct, frozen=True):
    """A function in a module under `languages/`, which is imported on the first call."""

    module: str
    function: str

    def __call__(self, *arguments: Any) -> Any:
        return getattr(import_module(f"brownfield.languages.{self.module}"), self.function)(*arguments)


class Tests(msgspec.Struct, frozen=True):
    """How a language's tests are told from its source, beyond the names that all share, such as `cart_test.*`."""

    names: str = ""  # a pattern for the whole name of a file that is a test wherever it lies
    likely_names: str = ""  # the same, for names that count only away from shipped code
    runnable_names: str = ""  # the same, for files among the tests that a runner collects
    support_names: str = ""  # the same, for helpers that are named like such files
    only_these_names: bool = False  # the toolchain runs what `names` matches, and nothing else
    paths: str = ""  # a path pattern for more tests
    never: str = ""  # a path pattern for files that are only named like tests
    in_spec_folders: bool = False  # `spec/` holds tests at any depth, and not a specification
    inline: Callable[[bytes], Iterable[Span]] | None = None  # the first and last line of each test in a source file
    inline_signs: tuple[str, ...] = ()  # text of which a source file with tests holds one, as a quick first test


class Coverage(msgspec.Struct, frozen=True):
    """How to measure coverage. A command is a phrase that follows "Measure its coverage with"."""

    command: str = ""
    by_runner: dict[str, str] = {}  # a file that gives a test runner away, and its command; the surest first


class Migrations(msgspec.Struct, frozen=True):
    """How a language's database migrations are recognised and read."""

    paths: str = ""  # a path pattern for migrations outside the usual folders
    never: str = ""  # a path pattern for other files in those folders
    named_for_tables: bool = False  # so `0004_lab_test` is no test
    declaration: str = ""  # a pattern for the start of a line that makes any file a migration
    signs: tuple[str, ...] = ()  # words of which a file with that line holds one, as a quick first test
    destructive: str = ""  # a pattern for a call that drops, renames, alters or deletes
    rollback: str = ""  # a pattern for the opening of the indented block that undoes the migration
    prose: str = ""  # a pattern for text that is never run
    more_rollback: Callable[[str, str], Iterable[Span]] | None = None  # offsets, given the two texts of a `Masked`


class Wiring(msgspec.Struct, frozen=True):
    """A framework, runner or tool that joins files without imports, and the files that it must be shown."""

    framework: str  # its `Framework` class, by its dotted path under `languages/`
    languages: str = ""  # those whose files it reads and links; `*` for all that are analysed
    signs: tuple[str, ...] = ()  # text of which a file that is worth reading holds one; with none, it reads no file
    asks: str = ""  # it links the files that have a note of one of these classes; with `*`, all in its languages
    files: str = ""  # a pattern for the whole names of other files that it links, such as a tool's settings
    serves_routes: bool = False
    is_fallback: bool = False  # it links a file after all others, and only to what they have not found

    def covers(self, language: str | None) -> bool:
        """Whether it is shown the files of an analysed language."""
        return self.languages == "*" or language in self.languages.split()


class Language(msgspec.Struct, frozen=True):
    """All that Brownfield knows of a language, short of parsing and resolving it. Only the first two are required."""

    name: str
    extensions: str
    syntax: Notation = Notation()
    control_flow: str = "switch|case|do|goto|co_await|co_return|co_yield"  # beyond `if`, `for`, `return` and the like
    indentation_matters: bool = False
    # Only code is expected to have unit tests and line coverage.
    form: Literal["code", "template", "page", "style", "schema"] = "code"
    logic: str = ""  # a pattern for text that makes a page a template
    needs_no_import: bool = False  # its files use each other by name alone, so `reference` edges make cycles too
    folder_modules: str = ""  # the names of files that enclose their folder's modules, and share names with them
    has_global_names: bool = False  # a file names what any other loaded, so a plain `via` edge is written in its code

    manifests: str = ""  # names in lower case, or `*.extension`
    manifest_paths: str = ""  # a path pattern for more, all in lower case
    linked_manifests: str = ""  # those that the resolver links: exact names, `*.extension` or `prefix*.extension`
    lockfiles: str = ""  # names in lower case, beyond `*.lock`
    generated_endings: str = ""  # of the names of generated files, in lower case
    bundle_endings: str = ""  # of files that are build output when they lie in `dist/`
    minified_endings: str = ""
    statement_marks: str = ""  # characters that abound in minified code; empty if nobody minifies the language
    vendored: str = ""  # a path pattern for copied libraries outside the usual folders
    installed_packages: Hook | None = None  # gives the folders of those that a package manager put in a snapshot
    configuration: str = ""  # a path pattern for settings that are written as code
    is_shell: bool = False  # its scripts run other programs, so in `k8s/` or `config/` they are infrastructure

    tests: Tests = Tests()
    coverage: Coverage = Coverage()
    migrations: Migrations = Migrations()
    wirings: tuple[Wiring, ...] = ()

    grammar_package: str = ""  # a wheel to take the grammar from, in place of tree-sitter-language-pack
    check_syntax: Callable[[bytes, str], int] | None = None  # where the extractor leaves `error_line` UNCHECKED
    initializer: tuple[str, str] = ("", "")  # patterns for the lines that open and close a function run at start-up
    exports_its_imports: bool = False  # others can take from a file any name that it imports
    optional_type: str = ""  # a generic type that is only another way to write a union with the null type
    platform_namespaces: str = ""  # the top names of the standard library, in which a project may declare polyfills

    @property
    def cycle_kinds(self) -> tuple[str, ...]:
        """The kinds of edge from its files that can make a cycle."""
        return ("import", "reference") if self.needs_no_import else ("import",)

    @property
    def is_markup(self) -> bool:
        """Whether its files make up what a user sees: templates, pages and style sheets."""
        return self.form in ("template", "page", "style")
