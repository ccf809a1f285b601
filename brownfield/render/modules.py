"""The view of `modules`."""

from brownfield.answers.folded import Link
from brownfield.answers.modules import Module, Modules
from brownfield.languages.project import grouped
from brownfield.render.document import (
    Block,
    Bullets,
    Code,
    Column,
    Heading,
    Paragraph,
    Table,
    Text,
    Title,
    shortened,
    warning_blocks,
)
from brownfield.render.module_names import ModuleNames
from brownfield.text import count, listing, quoted

_DESCRIBED = 6  # how many modules get a section of their own, without --all
_NAMES_IN_A_LINE = 4
_COLUMNS = [
    Column("Files", "right"),
    Column("Lines", "right", optional=True),
    Column("Used by", "right"),
    Column("Uses", "right"),
    Column("People", "right", optional=True, legend="People: those who know it and are still active."),
]
_IN_CYCLES = Column("In cycles", "right", optional=True, legend="In cycles: how many of its files.")


def modules_view(found: Modules, *, limit: int | None) -> list[Block]:
    """A table of the modules, what shows only between them, and then the largest in full."""
    if not found.modules:
        return [Paragraph("There is no code here."), *warning_blocks(found.warnings)]
    names = ModuleNames([*found.modules, *found.outside])
    size = f"{count(len(found.modules), 'module')}, holding {count(sum(each.files for each in found.modules), 'file')}"
    blocks: list[Block] = [Title(size + (f", in {quoted(found.path)}" if found.path else ""))]
    legend = [f"`…` is {quoted(names.folder)}."] if names.folder else []
    legend += ["`/*` is the rest of a folder."] * any(each.is_partial for each in found.modules)
    has_cycles = any(each.files_in_cycles for each in found.modules)
    columns = [*_COLUMNS, *([_IN_CYCLES] if has_cycles else []), Column("Module", legend=" ".join(legend))]
    rows = [_row(each, names, with_cycles=has_cycles) for each in found.modules]
    blocks += [*warning_blocks(found.warnings), Table(columns, rows)]
    for title, items in (
        ("Modules that depend on each other", _cycles(found, names, limit)),
        ("Changed together, with no edge between them", _changed_together(found, names)),
        ("Known by one active person, or none", _thinly_known(found.modules, names, limit)),
    ):
        blocks += [Heading(title), shortened(items, limit)] if items else []
    largest = sorted(found.modules, key=lambda each: -each.lines)
    for module in largest[: limit and _DESCRIBED]:
        blocks += [Heading(names(module.path)), Bullets(_details(module, names, limit))]
    if limit and len(largest) > _DESCRIBED:
        blocks.append(Title(f"Those are the {_DESCRIBED} largest. `--all` describes each; `modules PATH` opens one."))
    return blocks


def _row(module: Module, names: ModuleNames, *, with_cycles: bool) -> list[Text]:
    people = "?" if module.people is None else str(len(module.people))
    figures = (module.files, module.lines, len(module.dependents), len(module.dependencies))
    return [
        *(f"{each:,}" for each in figures),
        people,
        *([f"{module.files_in_cycles or ''}"] if with_cycles else []),
        Code(names.plain[module.path]),
    ]


def _cycles(found: Modules, names: ModuleNames, limit: int | None) -> list[Text]:
    """Each group, and then its mutual pairs in which one direction is so light that it may be a slip."""
    counts = {(link.source, link.target): link.count for link in found.edges_in_cycles}
    items: list[Text] = []
    for group in found.cycles:
        shown = listing(list(map(names, group)), 2 * _NAMES_IN_A_LINE if limit else len(group))
        items.append(f"A group of {len(group)}: {shown}.")
        members = set(group)
        against = [(a, b) for (a, b), edges in counts.items() if a in members and edges < counts.get((b, a), 0)]
        for a, b in sorted(against, key=lambda pair: counts[pair] / counts[pair[::-1]])[:3]:
            imports = count(counts[a, b], "dependency leads", "dependencies lead")
            items.append(f"In it, {imports} from {names(a)} to {names(b)}, and {counts[b, a]:,} back.")
    return items


def _changed_together(found: Modules, names: ModuleNames) -> list[Text]:
    return [
        f"{names(each.module)} changed with {names(each.changes_with)} in {each.together:,} of {each.out_of:,} commits."
        for each in found.changed_together
    ]


def _thinly_known(modules: list[Module], names: ModuleNames, limit: int | None) -> list[Text]:
    thin = [
        each
        for each in sorted(modules, key=lambda each: -each.lines)
        if each.people is not None and len(each.people) < 2
    ]
    by_person = grouped(thin, lambda each: f"Only {quoted(each.people[0].name)}" if each.people else "Nobody")
    return [
        f"{who}: {listing([names(each.path) for each in known], 2 * _NAMES_IN_A_LINE if limit else len(known))}."
        for who, known in by_person.items()
    ]


def _details(module: Module, names: ModuleNames, limit: int | None) -> list[Text]:
    def ends(links: list[Link]) -> list[str]:
        return [
            f"{names(each.source if each.target == module.path else each.target)} ({each.count:,})" for each in links
        ]

    inner = len(module.path) + bool(module.path)
    priority = [
        f"{quoted(each.path[inner:] or each.path)} ({each.score} × {each.probability:.0%})"
        for each in module.priority_files
    ]
    people = [f"{quoted(each.name)} ({each.share:.0%})" for each in module.people or ()]
    facts = {"Used by": ends(module.dependents), "Uses": ends(module.dependencies), "Priority": priority, "Ask": people}
    lines = [
        f"{label}: {listing(items, _NAMES_IN_A_LINE if limit else len(items))}"
        for label, items in facts.items()
        if items
    ]
    return [*lines] or ["No other module uses it, and it uses none."]
