"""Tells which `x.name` means a member that an extension adds.

The type of `x` is not inferred. A member is linked if the file names the extended type, or if its name is
distinctive and nothing else in scope has it.
"""

from collections.abc import Collection

from brownfield.languages.facts import Reference
from brownfield.languages.project import Located, tracked
from brownfield.languages.swift.details import SwiftMember
from brownfield.languages.swift.scopes import SwiftScope, TypeIndex, call_of, has_label
from brownfield.repository.paths import words

# Members of the standard library's most used types. A use of one is far likelier to mean that.
COMMON_MEMBERS = frozenset(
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


def added_members(scope: SwiftScope, reference: Reference, named_types: Collection[str]) -> list[Located]:
    """The extension members that `x.name` means. `named_types` are those that the file names, with their supertypes."""
    name, call = reference.name, call_of(reference)
    if (name in COMMON_MEMBERS and not has_label(call)) or not _is_ever_added(scope.types, name):
        return []
    known = scope.types.by_owner(name)
    owners = known if len(known) <= _MOST_OWNERS else [owner for owner in named_types if owner in known]
    by_owner = {owner: found for owner in owners if owner and (found := scope.declared(owner, name, call))}
    likely = [found for owner, found in by_owner.items() if owner in named_types]
    if not likely and name not in COMMON_MEMBERS and (call or len(words(name)) >= _DISTINCTIVE_WORDS):
        likely = list(by_owner.values())
    return list(filter(_is_added, likely[0])) if len(likely) == 1 else []


@tracked
def _is_ever_added(types: TypeIndex, name: str) -> bool:
    return any(_is_added(located) for found in types.by_owner(name).values() for located in found)


def _is_added(located: Located) -> bool:
    return located[1].detail_as(SwiftMember).in_extension
