"""The command that would measure a file's coverage, for the test runner that its project uses."""

from collections.abc import Callable
from functools import cache

from brownfield.languages.file_types import record_of
from brownfield.repository.paths import ancestors, join, parent
from brownfield.store.database import Database
from brownfield.store.files import File, files_at


def coverage_command_finder(database: Database) -> Callable[[File], str]:
    """Gives a phrase that follows "Measure its coverage with"; empty for a language that is not analysed."""

    @cache
    def runner_in(folder: str, language: str) -> str | None:
        commands = {join(folder, name): command for name, command in record_of(language).coverage.by_runner.items()}
        present = {file.path for file in files_at(database, commands)}
        return next((command for path, command in commands.items() if path in present), None)

    @cache
    def command_in(folder: str, language: str) -> str:
        if record_of(language).form != "code":
            return ""
        nearest_first = (runner_in(each, language) for each in (folder, *ancestors(folder)))
        return next(filter(None, nearest_first), record_of(language).coverage.command)

    return lambda file: command_in(parent(file.path), file.language or "")
