"""Looks for anything else that may supply a name at the head, before a use of it is called broken."""

import re
from collections.abc import Iterator

from brownfield.change.impact.doubts import Doubts
from brownfield.change.impact.versions import PlacedUse, Versions
from brownfield.languages.binding.binder import Binder
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import Class, Instance, Super, Value, options_of
from brownfield.languages.file_types import language_of
from brownfield.languages.outlines.expressions import NONE, Call, Member, Name, Use, Variable
from brownfield.languages.registry import family_of
from brownfield.memoising import memoised

# Members that libraries have in every language, in lower case and without underscores.
_EVERYDAY_MEMBERS = frozenset(
    """
    add all any append apply args bind body build call cancel clear clone close code commit connect contains copy count
    create data debug decode delete each emit empty encode end endswith equals error execute exists extend filter find
    first flush foreach format get has head headers id index info init insert isempty items join key keys last length
    len load lock log lower map match merge message method name new next on open options parse path pop post push put
    read remove render replace request reset resolve response result run save send set setdefault size sort split start
    startswith status stop strip text then tostring trim type update upper url user value values wait warn write
    blank include none present reject search select sum toa toh tos valid
    where from limit offset order orderby groupby query
    """.split()  # noqa: SIM905
)


class Suppliers:
    """The causes for doubt that the binder, which looks at one use at a time, does not see."""

    def __init__(self, versions: Versions, doubts: Doubts) -> None:
        self._versions, self._doubts, self._index = versions, doubts, versions.head.index
        self._subtypes_supplying: dict[tuple[Definition, str, bool, bool], bool] = {}

    def may_excuse(self, placed: PlacedUse, symbol: Definition) -> bool:
        """Whether a use that seems to fail may work after all, or is meant to fail. `symbol` is what it meant."""
        file, _, use = placed
        if file.outline.error_line or is_guarded(file, use) or self._may_have_moved_out_of_sight(symbol):
            return True
        if not isinstance(use, Member) or not self._index.binder(file.path).is_dynamic(file):
            return False
        # A test's stand-in does nothing for other files.
        assigning = self._files_assigning(symbol, use.name)
        is_patched = any(path == file.path or not self._index.project.is_test(path) for path in assigning)
        return is_patched or self._subtype_may_supply(file, use, self._versions.is_renamed(symbol))

    def has_namesake(self, symbol: Definition, *, kept_as: list[Definition]) -> bool:
        """Whether the head, or most likely a library, has something else with the name of a symbol of the base.

        Where it is `kept_as` a method, the question is about calls, which a field is unlikely to take.
        """
        name, binder = symbol.symbol.name, self._index.binder(symbol.file.path)
        if name.lower().replace("_", "").rstrip("?!") in _EVERYDAY_MEMBERS:
            return True
        if not all(map(self._index.project.is_test, self._files_assigning(symbol, name))):
            return True
        # A macro may now declare it, as `delegate :total` does.
        as_argument = re.compile(rf"""(?:(?<![\w:]):|["']){re.escape(name)}(?![\w?!])""")
        lines = (
            text for each in self._versions.files if each.file.is_source for _, text in each.file.diff.added_lines()
        )
        if any(map(as_argument.search, lines)):
            return True
        files = [binder.standard_library, *self._files_mentioning(symbol)]
        namesakes = (each for file in files for each in self._versions.named_in(file, name))
        if any(each not in kept_as and not (kept_as and each.symbol.kind == "field") for each in namesakes):
            return True
        # Another language of the family may now declare it under its own spelling, as Kotlin does a getter.
        added = (each.latest for each in self._versions.revisions if not each.old)
        others = (each for each in added if language_of(each.file.path) != language_of(symbol.file.path))
        return any(name in self._index.binder(each.file.path).other_spellings(each) for each in others)

    def _may_have_moved_out_of_sight(self, symbol: Definition) -> bool:
        """Into a file that cannot be read, a library, or the output of a build."""
        name, path = symbol.symbol.name, symbol.file.path
        word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
        family = family_of(language_of(path))
        unread = (
            e.file.diff for e in self._versions.files if e.symbols is None and family_of(e.file.language) == family
        )
        if any(word.search(excerpt.text) for diff in unread for excerpt in diff.after):
            return True
        return self._doubts.may_still_work(name, path)

    @memoised
    def _files_mentioning(self, symbol: Definition) -> list[OutlinedFile]:
        changed = (each.new for each in self._versions.files if each.new)
        files = self._versions.head_files(self._versions.base.files_naming([symbol]))
        binder = self._index.binder(symbol.file.path)
        return [*files, *(each for each in changed if self._index.binder(each.path) is binder)]

    @memoised
    def _files_assigning(self, symbol: Definition, name: str) -> list[str]:
        """The files that assign to a member of this name, other than to a declared field."""
        return [
            file.path
            for file in self._files_mentioning(symbol)
            for position, each in enumerate(file.expressions)
            if type(each) is Member and each.name == name and each.role == "write"
            if not any(found.symbol.kind == "field" for found in self._index.meaning(file, position).definitions)
        ]

    def _subtype_may_supply(self, file: OutlinedFile, use: Member, is_renamed: bool) -> bool:
        """Where a method is renamed, the overrides that keep its old name were overlooked, and are no substitute."""
        binder = self._index.binder(file.path)
        if _names_type(binder, file, use.receiver) or _is_constructed(binder, file, use.receiver):
            return False
        receiver = binder.value_of(file, use.receiver)
        for declared in receiver_types(binder, receiver):
            key = (declared, use.name, isinstance(receiver, Super), is_renamed)
            if key not in self._subtypes_supplying:
                self._subtypes_supplying[key] = any(self._supplying(binder, *key))
            if self._subtypes_supplying[key]:
                return True
        return False

    def _supplying(
        self, binder: Binder, declared: Definition, name: str, through_super: bool, is_renamed: bool
    ) -> Iterator[bool]:
        """For each supertype that a subtype brings along, and the subtype itself, whether it may have the member."""
        inherited = binder.ancestors(Instance(declared))
        known = {each.type if isinstance(each, Instance) else repr(each) for each in inherited}
        for subtype in self._versions.head.subtypes(declared):
            ancestors = binder.ancestors(Instance(subtype))
            order = [each.type if isinstance(each, Instance) else repr(each) for each in ancestors]
            start = order.index(declared) if through_super and declared in order else 0
            for key, ancestor in list(zip(order, ancestors, strict=True))[start:]:
                members = [] if key in known else list(binder.members_of(ancestor, name))
                if is_renamed:
                    yield not all(map(self._versions.is_untouched, members))
                else:
                    yield key not in known and (bool(members) or binder.is_unseen(ancestor))


def receiver_types(binder: Binder, receiver: Value) -> Iterator[Definition]:
    """The declared types of which a receiver is an instance, or which it is."""
    for option in options_of(receiver):
        value = binder.concrete(option.instance if isinstance(option, Class | Super) else option)
        if isinstance(value, Instance):
            yield value.type


def is_guarded(file: OutlinedFile, use: Use) -> bool:
    """Whether the code is ready for a use to fail, or for the import behind it to."""
    guards = file.outline.guards
    if any(guard.covers(use.line, use.name) for guard in guards):
        return True
    if not guards or not isinstance(use, Name) or use.definition == NONE:
        return False
    imports = (each for _, each in file.uses() if isinstance(each, Name) and each.role == "import")
    lines = [each.line for each in imports if each.definition == use.definition]
    return any(guard.covers(line, use.name) for line in lines for guard in guards)


def _is_constructed(binder: Binder, file: OutlinedFile, position: int) -> bool:
    """Whether an expression evidently makes an instance of a named type, which then is of no subtype."""
    for _ in range(8):  # a variable may be given itself
        match file.expressions[position] if position != NONE else None:
            case Name(definition=position) | Variable(value=position):
                continue
            case Call(callee):
                return _names_type(binder, file, callee)
        break
    return False


def _names_type(binder: Binder, file: OutlinedFile, position: int) -> bool:
    return position != NONE and any(each.symbol.kind == "type" for each in binder.bind(file, position).definitions)
