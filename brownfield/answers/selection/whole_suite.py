"""The changes for which nothing less than the whole suite is safe, and the tests that read a file of data."""

import re
from collections.abc import Callable

from brownfield.answers.selection.suite import MOST_FILES_SEARCHED, Suite
from brownfield.languages.file_types import FAMILIES, language_of, record_of
from brownfield.languages.registry import family_of
from brownfield.languages.testing import family_testing
from brownfield.patterns import compiled, regex
from brownfield.repository.ci_files import CI_PATH
from brownfield.repository.paths import basename, is_within, parent
from brownfield.roles.classifier import Role
from brownfield.roles.conventions import folder_traits, is_example
from brownfield.roles.harmless import is_among_docs, is_harmless, is_shipped, is_snapshot
from brownfield.roles.test_names import owner_of_snapshot
from brownfield.settings import OWN_FILE
from brownfield.store.users import paths_in_role
from brownfield.text import quoted

# What sets up CI, deployment, a code host or a linter. No test that is run from a checkout reads it.
_BESIDE_THE_TESTS = regex(
    rf"{CI_PATH}|/\.(?:github|gitlab|ci|devcontainer|husky|claude|changeset)/|/(?:terraform|k8s|kubernetes|helm)/"
    r"|/(?:[^/]*(?:docker|container|jenkins)file[^/]*|\.dockerignore|codeowners|procfile|\.gitattributes|\.mcp\.json"
    r"|[^/]*\.(?:tf|tfvars|bicep)|\.(?:pre-commit-\w+|readthedocs|golangci|rubocop)\.ya?ml"
    r"|\.?(?:codecov|renovate|dependabot|mkdocs|ruff|mypy|flake8|eslint\w*|biome)(?:\.[\w.]+)?)$"
)


def reason_to_run_all(suite: Suite, path: str, role: Role, is_listed: Callable[[str], bool]) -> str | None:
    """Why a change to a file may affect any test. `is_listed` says whether the settings say so of a path."""
    if is_listed(path):
        return f"{quoted(path)} matches `run-all-tests` in the settings."
    effect = effect_on_all_tests(path, role)
    if not effect or _BESIDE_THE_TESTS.search(f"/{path.lower()}"):
        return None
    is_apart = is_example(folder_traits(parent(path))) or is_among_docs(path) or role == "test"
    return None if is_apart and not _has_tests_below(suite, parent(path)) else f"{quoted(path)} {effect}."


def effect_on_all_tests(path: str, role: Role) -> str:
    """What a file of its kind does to every test, as the end of a sentence about it. Empty for most files."""
    if role in ("lockfile", "manifest"):
        return "decides which versions of dependencies the tests run with"
    if role == "migration":
        return "changes the database that the tests start from"
    families = [family] if (family := family_of(language_of(path))) else list(FAMILIES)
    if any(compiled(family_testing(each).SETTINGS).fullmatch(basename(path)) for each in families):
        return "sets up how the tests are built or run"
    return "configures the application, so any test may depend on it" if role == "infrastructure" else ""


def reason_for_unknown_use(suite: Suite, path: str, role: Role, is_reached: Callable[[str], bool]) -> str | None:
    """Why a change may affect tests that were not found. `is_reached` says whether any was, for a path."""
    language = language_of(path)
    is_inert = role == "docs" or (is_harmless(path) and not is_snapshot(path)) or path == OWN_FILE
    if is_inert or _BESIDE_THE_TESTS.search(f"/{path.lower()}") or suite.is_test_file(path):
        return None
    if role != "test" and (is_example(folder_traits(parent(path))) or is_among_docs(path)):
        return None
    if family_of(language):
        is_unknown = (role == "test" or ("loaded" in suite.marks(path) and is_shipped(path))) and not is_reached(path)
        return (
            f"{quoted(path)} may be loaded without an import, and no test is known to reach it." if is_unknown else None
        )
    if language and record_of(language).form == "code":
        return f"{quoted(path)} is in a language whose dependencies are not read, so any test may use it."
    return None if is_reached(path) else f"What uses {quoted(path)} is unknown, so any test may."


def readers_of_data(suite: Suite, path: str) -> list[str]:
    """The code among the tests that may read a file of their data: by its name, its folder's, or as its snapshot."""
    if is_snapshot(path) and suite.is_test(owner := owner_of_snapshot(path)):
        return [owner]
    paths = paths_in_role(suite.database, "test")
    if len(paths) > MOST_FILES_SEARCHED:
        return []
    name, folder = (re.escape(each.encode(errors="replace")) for each in (basename(path), basename(parent(path))))
    naming = re.compile(rb"[\"'`/](?:%b\b|%b[\"'`/])" % (name, folder or name))
    return [each for each in paths if naming.search(suite.read(each))]


def _has_tests_below(suite: Suite, folder: str) -> bool:
    return any(is_within(path, folder) and suite.is_test_file(path) for path in suite.among_tests)
