"""Why a symbol may have users that were not found."""

import re
from collections.abc import Iterator

from brownfield.answers.symbol_records import Place
from brownfield.languages.binding.definitions import Definition
from brownfield.languages.binding.values import Instance, Library
from brownfield.languages.file_types import LANGUAGES, extension_of
from brownfield.languages.registry import has_symbols
from brownfield.mapping.session import Map
from brownfield.patterns import regex
from brownfield.repository.paths import words
from brownfield.roles.conventions import MEDIA_EXTENSIONS
from brownfield.store.files import file_at, marks_of, paths_in_other_languages
from brownfield.symbols.index import SymbolIndex
from brownfield.symbols.reach import Step
from brownfield.symbols.search import MOST_FILES_READ, SymbolSearch
from brownfield.text import count, named, quoted

# Media, styles, translations and recorded data, none of which calls code.
_DATA_EXTENSIONS = "pdf zip gz jar wasm bin so dll css scss sass less po pot mo map snap csv tsv log patch diff"
_INERT_EXTENSIONS = frozenset(f"{MEDIA_EXTENSIONS} {_DATA_EXTENSIONS}".split())
# A name of several words is unlikely to be prose, or to mean something else.
_DISTINCTIVE = regex(r"[A-Za-z0-9]_[A-Za-z0-9]|[a-z][A-Z]")


def hidden_users(
    project: Map, search: SymbolSearch, symbol: Definition, *, has_users: bool, has_possible_users: bool
) -> list[str]:
    """Warns of callers that no search of the repository can find. With users in sight, only of the sure ones."""
    reasons = []
    traits = {trait for each in symbol.overloads for trait in each.symbol.traits}
    overridden = search.overridden(symbol)
    if any(each.file.is_standard for each in overridden) or ("override" in traits and not overridden):
        reasons.append("it overrides a library's member, which the library calls")
    if has_users:
        return [f"Users may be missing: {reason}." for reason in reasons]
    if not reasons and not has_possible_users and (base := _library_base(search.index, symbol)):
        reasons.append(f"its type extends {base}, which may use it")
    if "wrapped" in traits:
        reasons.append("it is decorated, so a framework may call it")
    file = file_at(project.database, symbol.file.path)
    marks = marks_of(project.database, file.id) if file else {}
    if "published" in marks and "private" not in traits:
        reasons.append(f"its file is {marks['published']}, so it may have users outside this repository")
    if "loaded" in marks:
        reasons.append(f"its file is {marks['loaded']}")
    if has_possible_users:
        return [f"Users may be missing: {'; '.join(reasons)}."] if reasons else []
    reasons = reasons or ["a framework, reflection or the language itself can call code without naming it"]
    return [f"That no user was found does not make it unused: {'; '.join(reasons)}."]


def unparsed_holders(search: SymbolSearch, symbols: list[Definition]) -> list[str]:
    """Warns of the files that hold one of these names and could not be read in full."""
    paths = [path for path in search.files_naming(symbols) if path not in search.left_out]
    sound = {file.path for file in search.index.files(paths) if not file.outline.error_line}
    if not (unread := [path for path in paths if path not in sound]):
        return []
    files = count(len(unread), "file that names it", "files that name it") if len(symbols) == 1 else "Some files"
    return [f"{files} could not be parsed in full, so uses there are only possible, or missing: {named(unread)}."]


def search_limits(search: SymbolSearch) -> list[str]:
    """Says which files a search left out, by its bounds or because they could not be read."""
    warnings = []
    if search.reads_only_dependents:
        warnings.append("In a repository of this size, only the files that depend on it most closely were searched.")
    if search.left_out:
        warnings.append(f"{count(len(search.left_out), 'file')} that may use it were left out, the furthest from it.")
    warnings = [f"{' '.join(warnings)} `brownfield blast --thorough` reads every file."] if warnings else []
    if unreadable := sorted(filter(has_symbols, search.index.unreadable)):
        warnings.append(f"Uses in {named(unreadable)} are missing: the mapped text is no longer on disk or in git.")
    return warnings


def mentions_of(
    project: Map, search: SymbolSearch, symbol: Definition, uses: list[Step], *, has_users: bool
) -> list[Place]:
    """The lines that hold a symbol's name where nothing is bound: in strings, templates and configuration.

    A plain word, such as `send`, counts only where it looks like code.
    """
    index, name = search.index, symbol.symbol.name
    if "private" in symbol.symbol.traits or symbol.symbol.kind == "constructor" or name.startswith("__"):
        return []
    word, is_distinctive = re.escape(name.encode()), bool(_DISTINCTIVE.search(name))
    # As in "shop.cart.total" or "carts#show".
    qualifiers = [rb"(?<=(?i:%s)[.:#@\\]%s)" % (re.escape(each.encode()), word) for each in set(words(symbol.id))]
    anywhere = [rb"(?<=[\"'.:#@\\]%s)" % word] if is_distinctive or not has_users else []
    in_a_string = re.compile(rb"%s(?:%s)[\"']" % (word, b"|".join(anywhere or qualifiers)))
    as_code = rb"%s\b(?<!\w%s)" if is_distinctive else rb"%s\b(?<=\w[.:#|]%s)"
    found = [
        *_lines_matching(index, in_a_string, search.files_naming([symbol])),
        *_lines_matching(index, re.compile(as_code % (word, word)), _unbound_paths(project)),
    ]
    bound = {(step.found.file.path, step.found.use.line) for step in uses}
    return [Place(*place) for place in sorted(set(found) - bound)]


def _unbound_paths(project: Map) -> list[str]:
    """The files that may name a symbol, but have none that can be read."""
    bound = (name for name, each in LANGUAGES.items() if has_symbols(f"file.{each.extensions.partition(' ')[0]}"))
    paths = paths_in_other_languages(project.database, bound)
    return [path for path in paths if extension_of(path) not in _INERT_EXTENSIONS][:MOST_FILES_READ]


def _lines_matching(index: SymbolIndex, pattern: re.Pattern[bytes], paths: list[str]) -> Iterator[tuple[str, int]]:
    for path in paths:
        text, line, counted = index.text(path), 1, 0
        for match in pattern.finditer(text):
            line, counted = line + text.count(b"\n", counted, match.start()), match.start()
            yield path, line


def _library_base(index: SymbolIndex, member: Definition) -> str:
    """Words for a supertype of a member's type that is not in the repository, if it has one."""
    owner, binder = member.owner, index.binder(member.file.path)
    own = index.guarded(binder.own_instance, owner) if owner and member.is_member else None
    for ancestor in index.guarded(binder.ancestors, own) or () if isinstance(own, Instance) else ():
        if not isinstance(ancestor, Instance):
            return quoted(ancestor.name) if isinstance(ancestor, Library) and ancestor.name else "an unseen type"
    return ""
