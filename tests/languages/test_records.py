"""A language is one record: nothing outside `languages/` knows of one, and every record is light and sound."""

import ast
import re
import subprocess
import sys
from collections import Counter
from importlib import import_module

import msgspec
import pytest

from brownfield.languages.file_types import FAMILIES, LANGUAGES
from brownfield.languages.record import Hook
from tests.support.repo import CHECKOUT

PACKAGE = CHECKOUT / "brownfield"
# Pages, styles and schemas have no strings or coverage of their own, and their names are ordinary words.
PROGRAMMING = {family: records for family, records in FAMILIES.items() if family not in ("markup", "schemas")}
ANALYSED = [record for records in PROGRAMMING.values() for record in records]
# SQL is what the migrations of every language are about, and "r" is also a mode of `open`.
NAMES = {name for name, record in LANGUAGES.items() if record.extensions} - {"sql", "r", "css"} | set(FAMILIES)
EXTENSIONS = "|".join(re.escape(each) for record in ANALYSED for each in record.extensions.split())
ENDS_IN_AN_EXTENSION = re.compile(rf"\S*\.(?:\(\?:)?(?:{EXTENSIONS})(?:[|)$]\S*)?")
# A coverage format belongs to one language's tool, and the other two name Brownfield's own files.
MAY_NAME_FILES = ("coverage/", "render/page/", "mapping/identity.py")


def languages_named_in(source, *, files_count=True):
    """The imports of a family's package, and the strings that are a language's name or end in its extension."""
    found = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            modules = [f"{getattr(node, 'module', '')}.{alias.name}." for alias in node.names]
            found += [each for each in modules if any(f"brownfield.languages.{family}." in each for family in FAMILIES)]
        elif isinstance(node, ast.Constant) and isinstance(text := node.value, str):
            found += [text] if text in NAMES or (files_count and ENDS_IN_AN_EXTENSION.fullmatch(text)) else []
    return found


def fields_of(record):
    for name, value in msgspec.structs.asdict(record).items():
        yield name, value
        if isinstance(value, msgspec.Struct):
            yield from fields_of(value)


def test_no_module_outside_languages_names_a_language():
    modules = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
    named = {
        name: languages_named_in(path.read_bytes(), files_count=not name.startswith(MAY_NAME_FILES))
        for name, path in modules.items()
        if not name.startswith("languages/")
    }
    assert {name: found for name, found in named.items() if found} == {}


@pytest.mark.parametrize(
    "source",
    [
        'language == "rust"',
        'TABLE = {"elixir": 1}',
        'name.endswith("_test.go")',
        r're.compile(r"test.*\.(?:py|rb)")',
        "from brownfield.languages.rust.extractor import extract",
        "from brownfield.languages import go",
        "import brownfield.languages.jvm",
    ],
)
def test_the_ways_of_naming_a_language_are_noticed(source):
    assert languages_named_in(source)


def test_loading_the_records_loads_no_part_of_a_family():
    script = "import sys, brownfield.languages.registry; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=CHECKOUT, text=True).split()
    parts = tuple(f"brownfield.languages.{family}." for family in FAMILIES)
    assert [module for module in loaded if module.startswith(("tree_sitter", *parts))] == []


def test_no_two_languages_share_an_extension():
    claims = Counter(extension for record in LANGUAGES.values() for extension in record.extensions.split())
    assert [extension for extension, times in claims.items() if times > 1] == []


@pytest.mark.parametrize("record", LANGUAGES.values(), ids=LANGUAGES)
def test_a_records_hooks_exist_and_its_patterns_compile(record):
    for name, value in fields_of(record):
        if isinstance(value, Hook):
            assert callable(getattr(import_module(f"brownfield.languages.{value.module}"), value.function))
        elif name in ("comments", "strings", "initializer"):
            assert all(map(re.compile, value))
        elif isinstance(value, str) and not name.endswith(("extensions", "manifests", "command")):
            assert re.compile(value)


@pytest.mark.parametrize("record", ANALYSED, ids=lambda record: record.name)
def test_an_analysed_language_has_its_syntax_and_a_coverage_command(record):
    assert record.syntax.comments
    if record.form == "code":
        assert record.syntax.strings
        assert record.coverage.command
