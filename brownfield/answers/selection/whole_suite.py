"""The changes for which nothing less than the whole suite is safe, and the tests that read a file of data."""

import re
from collections.abc import Callable

from brownfield.answers.selection.suite import Suite
from brownfield.languages.file_types import FAMILIES, language_of, record_of
from brownfield.languages.record import compiled
from brownfield.languages.registry import family_of
from brownfield.languages.testing import family_testing
from brownfield.repository.globs import glob_matcher
from brownfield.repository.paths import basename, is_within, parent
from brownfield.roles.classifier import Role
from brownfield.roles.conventions import folder_traits, is_example
from brownfield.roles.harmless import is_among_docs, is_harmless, is_shipped, is_snapshot
from brownfield.settings import OWN_FILE, Settings
from brownfield.store.users import paths_in_role
from brownfield.text import quoted

# What sets up CI, deployment, a code host or a linter. No test that is run from a checkout reads it.
_BESIDE_THE_TESTS = re.compile(
    r"/\.(?:github|gitlab|circleci|buildkite|ci|devcontainer|husky|claude|changeset)/|/(?:terraform|k8s|kubernetes|helm)/"
    r"|/(?:[^/]*(?:docker|container|jenkins)file[^/]*|\.dockerignore|codeowners|procfile|\.gitattributes|\.mcp\.json"
    r"|[^/]*\.(?:tf|tfvars|bicep)|\.(?:gitlab-ci|travis|drone|pre-commit-\w+|readthedocs|golangci|rubocop)\.ya?ml"
    r"|\.?(?:codecov|renovate|dependabot|mkdocs|ruff|mypy|flake8|eslint\w*|biome)(?:\.[\w.]+)?)$"
)
_MOST_FILES_SEARCHED = 3000


def reason_to_run_all(suite: Suite, path: str, role: Role, settings: Settings) -> str | None:
    """Why a change to a file may affect any test, by what kind of file it is."""
    name, shown = basename(path), quoted(path)
    if glob_matcher(settings.run_all_tests)(path):
        return f"{shown} matches `run-all-tests` in the settings."
    is_apart = is_example(folder_traits(parent(path))) or is_among_docs(path) or role == "test"
    if _BESIDE_THE_TESTS.search(f"/{path.lower()}") or (is_apart and not _has_tests_below(suite, parent(path))):
        return None
    if role in ("lockfile", "manifest"):
        return f"{shown} decides which versions of dependencies the tests run with."
    if role == "migration":
        return f"{shown} changes the database that the tests start from."
    families = [family_of(language_of(path))] if family_of(language_of(path)) else FAMILIES
    if any(compiled(family_testing(family).SETTINGS).fullmatch(name) for family in families):
        return f"{shown} sets up how the tests are built or run."
    if role == "infrastructure":
        return f"{shown} configures the application, so any test may depend on it."
    return None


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
    if is_snapshot(path) and suite.is_test(
        owner := f"{parent(parent(path))}/{basename(path).removesuffix('.snap')}".lstrip("/")
    ):
        return [owner]
    paths = paths_in_role(suite.database, "test")
    if len(paths) > _MOST_FILES_SEARCHED:
        return []
    name, folder = (re.escape(each.encode(errors="replace")) for each in (basename(path), basename(parent(path))))
    naming = re.compile(rb"[\"'`/](?:%b\b|%b[\"'`/])" % (name, folder or name))
    return [each for each in paths if naming.search(suite.read(each))]


def _has_tests_below(suite: Suite, folder: str) -> bool:
    return any(is_within(path, folder) and suite.is_test_file(path) for path in suite.among_tests)
