"""The third part of binding Swift: which of several declarations of a name a use means."""

from abc import ABC
from functools import cached_property
from typing import NamedTuple

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.errors import is_required
from brownfield.languages.binding.values import SELF, UNKNOWN, Function, Instance, Meaning
from brownfield.languages.outlines.expressions import Member, Use
from brownfield.languages.outlines.records import CALLABLE_KINDS
from brownfield.languages.swift.binding_calls import SwiftCallBinder
from brownfield.languages.swift.binding_types import name_of


class _Rank(NamedTuple):
    """How well a declaration suits a use. Earlier fields count for more."""

    has_labels: bool
    is_placed: bool  # it is static just where the use is, and a property unless it is called
    is_sound: bool  # no type or constraint rules it out
    closeness: int
    constraints_met: int
    is_witness: bool  # on a concrete type, a protocol's default comes before its requirement
    is_plain: bool  # it has no generic parameters


class SwiftOverloadBinder(SwiftCallBinder, ABC):
    """Ranks overloads, which may stand in different extensions and so be different symbols."""

    def best_of(self, file: OutlinedFile, use: Use, candidates: list[Meaning]) -> Meaning:
        """The declaration that fits best. Where several of one type fit equally, each is only possible."""
        candidates = [each for each in candidates if self.fit_of(file, use, each)[0]] or candidates
        if len(candidates) == 1:
            return candidates[0]
        ranks = [self._rank(file, use, each) for each in candidates]
        top = max(ranks)
        best = [each for each, rank in zip(candidates, ranks, strict=True) if rank == top]
        first = best[0].definitions[0]
        for nearer, rank in zip(candidates[: ranks.index(top)], ranks, strict=False):
            if rank[:3] == top[:3] and self._replaces(nearer.definitions[0], first):
                return nearer
        rivals = [each for each in best if self.holder(each.definitions[0]) == self.holder(first)]
        rivals = [each for each in rivals if is_required(each.definitions[0])] or rivals
        definitions = tuple(each.definitions[0] for each in rivals)
        bindings = {key: value for each in rivals for key, value in each.bindings.items()}
        merged = Meaning("bound", definitions, None, bindings, best[0].on_class)
        is_one_symbol = len({each.first_overload for each in definitions}) == 1
        is_variant = len({each.symbol.signature for each in definitions}) == 1 and not self._is_constrained(first)
        if is_one_symbol or is_variant or not top.has_labels:
            return merged
        return Meaning("unknown", value=self.value_of_meaning(merged))

    def _replaces(self, member: Definition, further: Definition) -> bool:
        """Whether a subtype's member stands for a supertype's, though their written types may be spelled apart."""
        is_alike = self.has_same_labels(member, further) and self.has_same_types(member, further)
        return is_alike and self.holder(member) != self.holder(further) and not is_required(member)

    def _rank(self, file: OutlinedFile, use: Use, candidate: Meaning) -> _Rank:
        member = candidate.definitions[0]
        symbol = member.symbol
        has_labels, is_typed, closeness = self.fit_of(file, use, candidate)
        if not has_labels:
            return _Rank(False, False, False, 0, 0, False, False)
        is_static, is_anywhere = "static" in symbol.traits, symbol.kind not in ("method", "field")
        is_placed = is_anywhere or is_static == self._is_static_use(file, use, candidate)
        is_read = file.call_of(use) is not None or symbol.kind not in CALLABLE_KINDS or "property" in symbol.traits
        receiver = self.concrete(candidate.bindings.get(SELF, UNKNOWN))
        is_concrete = isinstance(receiver, Instance) and "interface" not in receiver.type.symbol.traits
        met = self._constraints(candidate)
        return _Rank(
            has_labels,
            is_placed and is_read,
            is_typed and met >= 0,
            closeness,
            max(met, 0) if is_concrete else 0,
            not (is_concrete and is_required(member)),
            not symbol.type_parameters,
        )

    def _is_static_use(self, file: OutlinedFile, use: Use, candidate: Meaning) -> bool:
        if type(use) is Member:
            return candidate.on_class
        members = (each for each in file.enclosing(use.inside) if each.is_member)
        return next(("static" in each.symbol.traits for each in members), True)

    def fit_of(self, file: OutlinedFile, use: Use, candidate: Meaning) -> tuple[bool, bool, int]:
        """`fit`, for the best of a meaning's declarations. Any of them fits a use that is no call."""
        call = file.call_of(use)
        if call is None:
            return True, True, 0
        key = (file, use.call, candidate.definitions)
        if key not in self._fits:
            function = Function(candidate.definitions, candidate.bindings)
            callees = (each for each in candidate.definitions if each.symbol.kind != "type")
            self._fits[key] = max((self.fit(file, call, each, function) for each in callees), default=(True, True, 0))
        return self._fits[key]

    @cached_property
    def _fits(self) -> dict[tuple[OutlinedFile, int, tuple[Definition, ...]], tuple[bool, bool, int]]:
        return {}

    def _constraints(self, candidate: Meaning) -> int:
        """How well the receiver meets the `where` of a member's extension: -1 if it does not, and 0 if unknown."""
        owner = candidate.definitions[0].owner
        if not owner or owner.symbol.kind != "extension":
            return 0
        scores = []
        for name, variable in self.named_parameters(owner).items():
            given = candidate.bindings.get(SELF if name == "Self" else variable, UNKNOWN)
            scores.append(self.closeness(self.bound_of(variable), given))
        return -1 if min(scores, default=0) < 0 else sum(scores)

    def _is_constrained(self, member: Definition) -> bool:
        return bool(member.owner and member.owner.symbol.kind == "extension" and member.owner.symbol.type_parameters)

    def holder(self, member: Definition) -> object:
        """The type that has a member, whether through its own declaration or an extension."""
        owner = member.owner
        return self.extended_by(owner) if owner and owner.symbol.kind == "extension" else owner

    def has_same_labels(self, one: Definition, other: Definition) -> bool:
        """Whether two members have the same argument labels, and are both static or both not."""
        labels = [[each.name for each in member.symbol.parameters] for member in (one, other)]
        return labels[0] == labels[1] and ("static" in one.symbol.traits) == ("static" in other.symbol.traits)

    def has_same_types(self, one: Definition, other: Definition) -> bool:
        """Whether no parameter's type is known to differ."""
        for own, theirs in zip(one.symbol.parameters, other.symbol.parameters, strict=False):
            types = self.written_type(one.file, own.type), self.written_type(other.file, theirs.type)
            is_concrete = all(
                isinstance(each, Instance) and "interface" not in each.type.symbol.traits for each in types
            )
            if is_concrete and name_of(self.unwrapped(types[0])) != name_of(self.unwrapped(types[1])):
                return False
        return True
