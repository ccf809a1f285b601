"""The view of `boundaries`."""

from collections.abc import Iterator

from brownfield.answers.boundaries import Boundaries, Violation
from brownfield.languages.project import grouped
from brownfield.render.document import (
    Block,
    Code,
    Heading,
    Paragraph,
    Span,
    Styled,
    Text,
    Title,
    shortened,
    warning_blocks,
)
from brownfield.render.module_names import LONG_FOLDER
from brownfield.repository.paths import shared_folder
from brownfield.store.files import Edge
from brownfield.text import count, named, quoted

_KINDS = {"type": "types only", "dynamic": "loaded later", "convention": "by convention", "via": "through another file"}


def boundaries_view(found: Boundaries, *, limit: int | None) -> list[Block]:
    """Each rule that is broken, with its reason and its violations."""
    rules = count(len(found.rules), "boundary", "boundaries")
    if not found.violations:
        return [Paragraph(f"No violations of {rules}."), *warning_blocks(found.warnings)]
    by_rule = grouped(found.violations, lambda each: each.rule)
    broken = rules if len(by_rule) == len(found.rules) else f"{len(by_rule):,} of {rules}"
    blocks: list[Block] = [Title(f"{count(len(found.violations), 'violation')} of {broken}")]
    for rule in (rule for rule in found.rules if rule.rule in by_rule):
        blocks.append(Heading(f"{rule.rule}. {rule.summary} ({len(by_rule[rule.rule]):,})"))
        folder = shared_folder(
            [path for each in by_rule[rule.rule] for e in each.chain for path in (e.source, e.target)]
        )
        skip = len(folder) + 1 if len(folder) >= LONG_FOLDER else 0
        if words := " ".join(filter(None, [rule.reason, f"In {quoted(folder)}:" if skip else ""])):
            blocks.append(Paragraph(words))
        blocks.append(shortened(list(_items(by_rule[rule.rule], skip, joins=limit is not None)), limit))
    return blocks + warning_blocks(found.warnings)


def _items(violations: list[Violation], skip: int, *, joins: bool) -> Iterator[Text]:
    """The direct violations, then the chains. With `joins`, those that end in the same edge share an item."""
    yield from (_chain(each.chain, skip) for each in violations if len(each.chain) == 1)
    indirect = sorted((each for each in violations if len(each.chain) > 1), key=lambda each: len(each.chain))
    for first, *others in grouped(
        indirect, lambda each: (each.source_part, each.chain[-1]) if joins else id(each)
    ).values():
        also = f"; also from {named([f'{each.source[skip:]}:{each.line}' for each in others])}" if others else ""
        yield (*_chain(first.chain, skip), also)


def _chain(edges: list[Edge], skip: int) -> tuple[Span, ...]:
    steps = [span for edge in edges for span in (Code(f"{edge.source[skip:]}:{edge.line}"), " → ")]
    kinds = ", ".join(dict.fromkeys(_KINDS[edge.kind] for edge in edges if edge.kind in _KINDS))
    return (*steps, Code(edges[-1].target[skip:]), Styled(f" ({kinds})" if kinds else "", "faint"))
