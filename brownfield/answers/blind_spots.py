"""Why the graph may not show all of a file's users, or all that it uses."""

from brownfield.repository.paths import is_within, parent
from brownfield.store.database import Database
from brownfield.store.files import File, Gap, manifest_problems, marks_of, unresolved_imports
from brownfield.text import count, listing, quoted


def blind_spots(database: Database, file: File) -> list[str]:
    return unseen_edges(database, file) + unread_parts(file, manifest_problems(database))


def unseen_edges(database: Database, file: File) -> list[str]:
    warnings = []
    marks = marks_of(database, file.id)
    if "loaded" in marks:
        warnings.append(f"Fan-in understates the risk: it is {marks['loaded']}.")
    elif "published" in marks and not file.fan_in:
        warnings.append("Fan-in understates the risk: its users are outside this repository.")
    if unresolved := unresolved_imports(database, file.id):
        names = listing([quoted(gap.name) for gap in unresolved])
        warnings.append(f"{count(len(unresolved), 'import')} could not be resolved: {names}.")
    return warnings


def unread_parts(file: File, problems: list[Gap]) -> list[str]:
    if file.score is None:
        what = f"Brownfield does not analyse {file.language} code" if file.language else "This file is not code"
        return [f"{what}, so what depends on it is unknown and it has no score. That does not make it safe."]
    warnings = []
    if file.skipped:
        warnings.append(f"This file was not parsed, because {file.skipped}. What it depends on is unknown.")
    if file.error_line > 0:
        warnings.append(f"There is a syntax error at line {file.error_line}, so some of its imports may be missing.")
    return warnings + [
        f"Fan-in may be too low, because {quoted(problem.path)} could not be used in full: {problem.reason}"
        for problem in problems
        if is_within(file.path, parent(problem.path))
    ]
