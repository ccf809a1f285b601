"""Writes a document as GitHub-flavoured Markdown, in which repository text can be nothing but text."""

from brownfield.patterns import regex
from brownfield.render.document import (
    Bar,
    Block,
    Bullets,
    Code,
    Fold,
    Heading,
    Paragraph,
    Styled,
    Table,
    Text,
    Title,
    filled_cells,
    spans_of,
)
from brownfield.text import printable

_MARKUP = regex(r"[\\*_\[\]<>~&$]")
# A word joiner keeps GitHub from making a mention, an issue link or a web link.
_WOULD_LINK = regex(r"(@|#|:/|\bwww)(?=[\w/.])")
_BACKTICKS = regex("`+")
_EMPHATIC_TONES = ("strong", "Safe", "Moderate", "Risky", "Critical")


def to_markdown(blocks: list[Block]) -> str:
    """A whole document as Markdown."""
    return "\n\n".join(filter(None, map(_block, blocks))) + "\n"


def inline(text: Text) -> str:
    """One line of text as Markdown."""
    parts = []
    for span in spans_of(text):
        if isinstance(span, Bar):
            parts.append(f"`{'█' * filled_cells(span):░<{span.width}}`")
        elif isinstance(span, Code):
            parts.append(f"[{_code(span.text)}]({span.url})" if span.url else _code(span.text))
        elif isinstance(span, Styled):
            parts.append(f"**{_prose(span.prose)}**" if span.tone in _EMPHATIC_TONES else _prose(span.prose))
        else:
            parts.append(_prose(span))
    return "".join(parts)


def _block(block: Block) -> str:
    if isinstance(block, Title | Heading):
        return f"{'##' if isinstance(block, Title) else '###'} {inline(block.text)}"
    if isinstance(block, Paragraph):
        return inline(block.text)
    if isinstance(block, Bullets):
        return "\n".join(f"- {'**Warning:** ' * block.are_warnings}{inline(item)}" for item in block.items)
    if isinstance(block, Fold):
        body = "\n\n".join(map(_block, block.blocks))
        return f"<details><summary>{inline(block.summary)}</summary>\n\n{body}\n\n</details>"
    if isinstance(block, Table):
        rows = [[column.title for column in block.columns]]
        rows.append(["---:" if column.align == "right" else "---" for column in block.columns])
        rows += [[inline(cell).replace("|", "\\|") for cell in row] for row in block.rows]
        legends = [f"\n{inline(column.legend)}" for column in block.columns if column.legend]
        return "\n".join([*(f"| {' | '.join(row)} |" for row in rows), *legends])
    return ""


def _prose(text: str) -> str:
    parts = text.split("`")
    return "".join(_code(part) if at % 2 else _escaped(part) for at, part in enumerate(parts))


def _escaped(text: str) -> str:
    return _WOULD_LINK.sub("\\1\u2060", _MARKUP.sub(r"\\\g<0>", printable(text)))


def _code(text: str) -> str:
    # Programs search the raw comment for markers, so the opening of one is broken even inside code.
    text = printable(text).replace("<!--", "<!\u2060--")
    if not text:
        return ""
    fence = "`" * (1 + max(map(len, _BACKTICKS.findall(text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"
