"""Views of the graph: blast radius and chains."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from brownfield.answers.blast import Blast, Reached
from brownfield.answers.chains import Step, Why
from brownfield.render.document import (
    Block,
    Bullets,
    Code,
    Heading,
    Paragraph,
    Styled,
    Text,
    Title,
    shortened,
    warning_blocks,
)
from brownfield.text import count

if TYPE_CHECKING:
    from brownfield.answers.symbol_records import SymbolWhy


def blast_view(blast: Blast, *, limit: int | None) -> list[Block]:
    """What depends on a path, by distance, and the tests that reach it."""
    direct = sum(each.distance == 1 for each in blast.dependents)
    files = f"{count(len(blast.dependents), 'file depends', 'files depend')} on it, {direct:,} directly"
    summary = f"{files if blast.dependents else 'No file outside the tests is known to depend on it'}. "
    tests = count(len(blast.tests), "test file reaches", "test files reach")
    summary += f"{tests if blast.tests else 'No test is known to reach'} it."
    if others := len(set(blast.tests_to_run) - {blast.path, *(test.path for test in blast.tests)}):
        summary += f" `brownfield tests` adds {count(others, 'test file')} that may run it."
    blocks: list[Block] = [Title(("Blast radius — ", Code(blast.path or "."))), Paragraph(summary)]
    blocks += warning_blocks(blast.warnings)
    for distance, group in groupby(blast.dependents, key=lambda each: each.distance):
        ring = list(group)
        blocks += [
            Heading(f"Distance {distance} ({len(ring):,})"),
            shortened([Code(each.path) for each in ring], limit),
        ]
    if blast.tests:
        blocks += [
            Heading(f"Tests, nearest first ({len(blast.tests):,})"),
            shortened(list(map(_test, blast.tests)), limit),
        ]
    return blocks


def why_view(why: Why) -> list[Block]:
    """The chain of edges from one file to another."""
    return chain_blocks(why, "edges", _chain(why.chain or why.reverse_chain))


def chain_blocks(why: "Why | SymbolWhy", links: str, steps: Bullets) -> list[Block]:
    """The `steps` of a chain, or else those of one that leads the other way. `links` is the word for what they are."""
    source, target = Code(why.source), Code(why.target)
    if why.chain:
        return [Paragraph((source, " depends on ", target, f" in {count(len(why.chain), 'step')}:")), steps]
    blocks: list[Block] = [Paragraph((f"No chain of {links} leads from ", source, " to ", target, "."))]
    if why.reverse_chain:
        blocks += [Paragraph("One leads the other way:"), steps]
    return blocks + warning_blocks(why.warnings)


def _chain(steps: Sequence[Step]) -> Bullets:
    return Bullets([(Code(f"{step.source}:{step.line}"), f" {step.how} ", Code(step.target)) for step in steps])


def _test(test: Reached) -> Text:
    return (Code(test.path), Styled(f" (distance {test.distance})", "faint"))
