"""Reduces an HTML template to its logic, so that an edit to its wording or looks can be told from any other.

Only what is known to be presentation is dropped: prose, comments, and the tags and attributes listed here. All else is
logic, such as template tags, scripts, event handlers, forms, links, ids and components.
"""

import html
import re
from collections.abc import Iterator

from brownfield.languages.file_types import record_of
from brownfield.languages.lexing import pieces
from brownfield.languages.notation import between
from brownfield.patterns import regex
from brownfield.repository.paths import basename

_PLAIN_ELEMENTS = frozenset(
    """abbr address article aside b blockquote br caption center cite code col colgroup dd del div dl dt em figcaption
    figure font footer h1 h2 h3 h4 h5 h6 header hr i ins kbd label legend li main mark nav ol p pre q s samp section
    small span strong style sub sup table tbody td tfoot th thead time title tr tt u ul var wbr
    svg g path circle ellipse line polygon polyline rect""".split()  # noqa: SIM905
)
_PLAIN_ATTRIBUTES = frozenset(
    """align alt bgcolor border cellpadding cellspacing class color cols colspan dir height lang loading placeholder
    role rows rowspan scope size style tabindex title valign width
    cx cy d fill fill-rule clip-rule points r rx ry stroke stroke-linecap stroke-linejoin stroke-width viewbox x x1 x2
    xmlns y y1 y2""".split()  # noqa: SIM905
)
_VOID_ELEMENTS = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}
)
_QUOTING_ELEMENTS = ("pre", "code", "kbd", "samp", "style")  # their text only looks like a program's

_DELIMITERS = ((r"\{\{", r"\}\}"), (r"\{%", r"%\}"), (r"\{!!", r"!!\}"), ("<%", "%>"), (r"<\?", r"\?>"))
_TEMPLATE_TAG = regex("|".join(between(*pair) for pair in _DELIMITERS))
_PLAIN_TEXT = r"""(?:"[^"#${}%<\\]*+"|'[^'#${}%<\\]*+')"""
# In a tag: the value of an option that only styles or labels, the text of a link or button, and words to translate.
_WORDING = regex(
    r"""(?P<before>(?<![\w:-])(?:class|title|alt|placeholder|label)(?:: *+|['"]? *+=> *+|=)"""
    r"|\b(?:link_to|button_to|button_tag|submit_tag|\.submit)[ (]|\{%-? *+(?:trans|translate) "
    r"|(?<![\w.])(?:__?|gettext)\()" + _PLAIN_TEXT
)
# Within a `class` attribute: each text that a condition chooses, but not one that it compares with.
_IN_A_CLASS = regex(r"""\sclass="[^"<]*(?:<%(?:[^%]|%(?!>))*+%>[^"<]*)*\Z""")
_CHOSEN_TEXT = regex(rf"(?P<before> [?:] |\belse |^(?:\{{\{{|<%=) *+(?={_PLAIN_TEXT} (?:if|unless) )){_PLAIN_TEXT}")
_LONGEST_CLASS = 400
# Each template tag is set aside behind a number, as it may hold quotes and angle brackets.
_SET_ASIDE = regex(r"\0(\d+)\0")
_MARKUP = regex(
    rf"(?P<raw>{between('<(?P<holder>script|textarea)', '</(?P=holder)')})|(?P<comment>{between('<!--', '-->')})"
    r"""|<(?P<closes>/?)(?P<name>[a-z][^\s/>]*+)(?P<attributes>(?:[^>"']++|"[^"]*+"?|'[^']*+'?)*+)>?""",
    re.IGNORECASE,
)
_ATTRIBUTE = regex(r"""([^\s=]++)(?:\s*+=\s*+("[^"]*+"?|'[^']*+'?|\S*+))?""")
# The directives of Razor, Blade, Angular and Thymeleaf, which no delimiter closes, and the rest of a broken tag.
_DIRECTIVE = regex(r"(?<!\w)@[\w({]|[$#*]\{|%[>}]|\[[\[(]")
_PROGRAM_TEXT = regex(r"[{}=<]|\$[a-z_]|\w\((?!s\))|;[ \t\r]*+(?:\n|\Z)", re.IGNORECASE)
_LIVE_COMMENT = regex(r"<!--(?:[#\[/]|\s*+/?ko\b)")
# Within prose or a list of classes: a template tag, an address or a path, and a class by which scripts find an element.
_LIVE_WORD = regex(r"""\0\d+\0(?:[/?#]\w[^\s\0]*+)?|(?<!\w)(?:\w++://|js-)[^\s"'\0]*+""")
_HTML_ELEMENT = regex(r"</(?:div|p|span|a|td|li|h[1-6]|form|body)>")


def logic_of(path: str, text: str, language: str | None) -> list[str] | None:
    """The parts of a template that do something, in order. None if it is not written as HTML, or does not make HTML."""
    if record_of(language).indentation_matters or "\0" in text or not _makes_html(path, text):
        return None
    tags: list[str] = []

    def set_aside(tag: re.Match[str]) -> str:
        is_a_class = _IN_A_CLASS.search(tag.string, max(0, tag.start() - _LONGEST_CLASS), tag.start())
        wording = _CHOSEN_TEXT if is_a_class else _WORDING
        tags.append(wording.sub(lambda found: found[0] if _LIVE_WORD.search(found[0]) else found["before"], tag[0]))
        return f"\0{len(tags) - 1}\0"

    # Only the template language's own comments are sure to be dropped before anything runs.
    kept = (part for kind, part in pieces(text, language) if kind != "comment" or part.startswith(("<!--", "//")))
    parts = _live_parts(_TEMPLATE_TAG.sub(set_aside, "".join(kept)))
    restored = (_SET_ASIDE.sub(lambda number: tags[int(number[1])], part) for part in parts)
    return ["\n".join(filter(None, map(str.strip, part.split("\n")))) for part in restored]


def _makes_html(path: str, text: str) -> bool:
    """In `nginx.conf.j2` or `create.js.erb`, plain text is the program."""
    suffixes = basename(path).lower().split(".")[1:]
    if {"html", "htm", "xhtml", "cshtml", "gohtml", "razor", "blade"}.intersection(suffixes):
        return True
    return len(suffixes) == 1 and bool(_HTML_ELEMENT.search(text))


def _live_parts(text: str) -> Iterator[str]:
    """An element that has logic is closed too, as that decides what lies within it."""
    around: dict[str, list[bool]] = {}  # by name, whether each open element has logic
    position, is_value = 0, False
    for markup in _MARKUP.finditer(text):
        is_quoted = any(map(around.get, _QUOTING_ELEMENTS))
        prose = text[position : markup.start()]
        yield from [prose] if is_value else _live_text(prose, is_quoted=is_quoted)
        position, name = markup.end(), (markup["name"] or "").lower()
        # Without a `value`, an option's text is what the form sends.
        is_value = name == "option" and not markup["closes"] and "value=" not in markup["attributes"]
        if markup["raw"]:
            yield markup["raw"]
        elif comment := markup["comment"]:
            if _LIVE_COMMENT.match(comment) or "\0" in comment or _DIRECTIVE.search(comment):
                yield comment
        elif markup["closes"]:
            if around[name].pop() if around.get(name) else name not in _PLAIN_ELEMENTS:
                yield f"</{markup['name']}>"
        else:
            # The `title` or `size` of a component is its input.
            is_component = "-" in name or ":" in name or not markup["name"].islower()
            attributes = list(_live_attributes(markup["attributes"].rstrip("/"), all_of_them=is_component))
            has_logic = bool(attributes) or is_component or name not in _PLAIN_ELEMENTS
            if name not in _VOID_ELEMENTS and not markup["attributes"].endswith("/"):
                around.setdefault(name, []).append(has_logic)
            if has_logic:
                yield f"<{markup['name']} {' '.join(attributes)}>"
    yield from _live_text(text[position:], is_quoted=False)


def _live_text(text: str, *, is_quoted: bool) -> list[str]:
    """All of a run of text that may be code, or else its live words."""
    if _DIRECTIVE.search(text) or (not is_quoted and _PROGRAM_TEXT.search(html.unescape(text.replace("&lt;", "")))):
        return [text]
    return _LIVE_WORD.findall(text)


def _live_attributes(text: str, *, all_of_them: bool) -> Iterator[str]:
    for name, value in _ATTRIBUTE.findall(text):
        is_plain = name.lower() in _PLAIN_ATTRIBUTES or name.startswith("aria-")
        is_closed = value[:1] not in ("'", '"') or (value.endswith(value[0]) and "<" not in value)
        if not is_plain or not is_closed or (all_of_them and name != "class") or _DIRECTIVE.search(value):
            yield f"{name}={value}"
        elif name != "xmlns" and (words := _LIVE_WORD.findall(value)):
            yield f"{name}={' '.join(words)}"
