"""Tells which `x.name` means a member that an extension adds.

The type of `x` is not inferred. A member is linked if the file names the extended type, or if its name is
distinctive and nothing else in sight has it.
"""

from collections.abc import Collection, Mapping

from brownfield.languages.names.lookup import NameIndex
from brownfield.languages.project import Located, tracked
from brownfield.languages.swift.sight import Sight
from brownfield.languages.swift.syntax import ADDED, SYNTAX
from brownfield.repository.paths import words

# Members of the standard library's most used types. A use of one is far likelier to mean that.
_COMMON = frozenset(
    """add addOperation allCases allSatisfy append appending appendingPathComponent apply array async background body
    bool bounds cancel center clear code color compactMap components contains count current data date debugDescription
    decode default description domain dropFirst dropLast empty encode endIndex enumerated error errorDescription
    failure filter first firstIndex flatMap font forEach frame get hasPrefix hasSuffix hash hashValue height id
    identifier image index init insert int isEmpty isEnabled isHidden joined key keys label last lastIndex length load
    localizedDescription lowercased main map max merge merging message min name next none object padding path prefix
    range rawValue read reduce remove removeAll removeFirst removeLast removeValue replacingOccurrences reset resume
    reversed run self set shared size some sort sorted split start startIndex state stop string success suffix sync
    text title trimmingCharacters type update uppercased url userInfo utf8 value values view width write zero
    """.split()  # noqa: SIM905
)
# A name that more types than this declare is looked for only in those that the file names.
_MOST_OWNERS = 16
# A property with a shorter name, such as `alpha` or `maxY`, may well be a system framework's.
_DISTINCTIVE_WORDS = 3


def added_members(
    lookup: NameIndex, sight: Sight, name: str, label: str, named_types: Collection[str]
) -> list[Located]:
    """`named_types` are those that the file names, with their supertypes."""
    if name in _COMMON and label in ("", "_", "()"):
        return []
    full_names = _if_any_is_added(lookup, name)
    if not full_names:
        return []
    if len(full_names) <= _MOST_OWNERS:
        owners = [full_name.rpartition(".")[0] for full_name in full_names]
    else:
        owners = [owner for owner in named_types if f"{owner}.{name}" in full_names]
    by_owner = {owner: found for owner in owners if owner and (found := sight.declared(owner, name, label))}
    likely = [found for owner, found in by_owner.items() if owner in named_types]
    if not likely and name not in _COMMON and (label or len(words(name)) >= _DISTINCTIVE_WORDS):
        likely = list(by_owner.values())
    return [located for located in likely[0] if located[1].kind.startswith(ADDED)] if len(likely) == 1 else []


@tracked
def _if_any_is_added(lookup: NameIndex, name: str) -> Mapping[str, list[Located]]:
    """The members of this name by their full names. None, as for most names, unless an extension adds one."""
    members = lookup.project.members(SYNTAX.prefix + name)
    return members if any(each.kind.startswith(ADDED) for found in members.values() for _, each in found) else {}
