"""The calls that load files or name constants: `require`, `autoload`, `include`, Rails associations and the like."""

from bisect import bisect_right
from collections.abc import Iterator

from tree_sitter import Node

from brownfield.languages.facts import WILDCARD, Declaration, Detail, EdgeKind, Import
from brownfield.languages.names.references import bounds_of
from brownfield.languages.names.structure import FileStructure
from brownfield.languages.parsing import line_of, text_of
from brownfield.languages.ruby.details import ANCESTOR, LOAD_PATH, SYNTAX, Ancestor, ClassName, LoadPathEntry, nesting
from brownfield.languages.ruby.values import arguments_of, field_text, value_of
from brownfield.patterns import regex

# Each starts with a literal, which makes it far quicker to find than one pattern with all the alternatives.
_WORDS = [
    regex(word + rb"""[ \t("']""")
    for word in (
        rb"require\w{0,30}+",
        rb"load",
        rb"include",
        rb"prepend",
        rb"extend",
        rb"const_set",
        rb"private\w{0,30}+",
        rb"has_\w{1,30}+",
    )
] + [regex(word) for word in (rb"belongs_to[ (]", rb"Dir(?:\[|\.glob.)", rb"\$(?::|LOAD_PATH)\s*+[.<]")]
_DEFINED = regex(rb"defined\?[\s(:'\"]*+(\w++)")
_REQUIRES_EACH = regex(rb"(?s:.){0,80}?\b(?:require|load)\b")
_ABSENCE = regex(r"\b(?:Load|Name)Error\b")
_CONSTANT = regex(rb"\b[A-Z]\w*+")
_LOADERS = frozenset({"require", "require_relative", "require_dependency", "load"})
_ASSOCIATIONS = frozenset({"has_many", "has_one", "belongs_to", "has_and_belongs_to_many"})


class Calls:
    """Reads a file's calls into imports, class names and declarations."""

    def __init__(self, structure: FileStructure) -> None:
        self.imports: list[Import] = []
        self.class_names: list[ClassName] = []
        self.declarations: list[Declaration] = []
        self.mixins: list[tuple[str, str]] = []  # scope and name
        self.private_names: set[tuple[str, str]] = set()  # scope and name
        self.probed = sorted({name.decode() for name in (*_DEFINED.findall(structure.source), *_optional(structure))})
        self._outline = structure
        methods = (extent for extent in structure.extents if extent.kind in ("method", "singleton"))
        self._methods = bounds_of((extent.start, extent.end) for extent in methods)
        self._guards = bounds_of(node.byte_range for node in structure.nodes("guard"))
        for node in _calls(structure):
            self._read(node, structure.scope_at(node.start_byte))

    def _read(self, node: Node, scope: str) -> None:
        method, receiver = field_text(node, "method"), node.children[0]
        on = text_of(receiver) if receiver.type in ("constant", "global_variable", "self") else ""
        arguments = arguments_of(node) if node.type == "call" else node.named_children[1:]
        if on in ("$:", "$LOAD_PATH"):
            folders = filter(None, map(value_of, arguments)) if method != "delete" else ()
            self.declarations += [note(LOAD_PATH, LOAD_PATH, LoadPathEntry(folder)) for folder in folders]
        elif on == "Dir" and arguments and _REQUIRES_EACH.match(self._outline.source, arguments[0].end_byte):
            self._load(node, "glob", arguments[0])
        elif method == "autoload" and len(arguments) == 2:
            self._load(node, method, arguments[1])
        elif method == "const_set":
            self.declarations.append(note(WILDCARD, innermost(scope)))
        elif not arguments or (node.child_by_field_name("receiver") and on not in ("Kernel", "self")):
            return
        elif method in _LOADERS and len(arguments) == 1:
            self._load(node, method, arguments[0])
        elif method in _ASSOCIATIONS:
            self._associate(method, arguments, line_of(node), scope)
        elif method.startswith("private"):
            self.private_names.update((scope, value_of(each) or field_text(each, "name")) for each in arguments)
        elif method in ("include", "prepend", "extend") and scope:
            constants = (each for each in arguments if each.type in ("constant", "scope_resolution"))
            names = [SYNTAX.name_of(each.text or b"") for each in constants]
            self.mixins += [(scope, name) for name in names]
            self.declarations += [ancestor(scope, name, scope) for name in names if method != "extend"]

    def _load(self, call: Node, form: str, argument: Node) -> None:
        if path := value_of(argument):
            in_method = bisect_right(self._methods, call.start_byte) & 1
            guarded = bisect_right(self._guards, call.start_byte) & 1
            kind: EdgeKind = "dynamic" if in_method or form == "autoload" else "import"
            self.imports.append(Import(path, line_of(call), kind, form=form, optional=bool(guarded)))

    def _associate(self, method: str, arguments: list[Node], line: int, scope: str) -> None:
        pairs = (node for node in arguments if node.type == "pair")
        options = {field_text(pair, "key").strip(":"): value_of(pair.child_by_field_name("value")) for pair in pairs}
        if options.keys() & {"class_name", "source_type"}:
            name, is_plural = options.get("class_name") or options.get("source_type"), False
        else:
            name, is_plural = options.get("source") or value_of(arguments[0]), "many" in method
        if name and "polymorphic" not in options:
            self.class_names.append(ClassName(line, name, scope, is_plural))


def ancestor(scope: str, name: str, seen_from: str) -> Declaration:
    """The declaration that the class or module open at `scope` inherits or mixes in `name`."""
    return note(ANCESTOR, innermost(scope), Ancestor(name, seen_from))


def _optional(structure: FileStructure) -> Iterator[bytes]:
    """The constants in code that rescues their absence."""
    if b"LoadError" not in structure.source and b"NameError" not in structure.source:
        return
    bounds = bounds_of(
        (guard.start_byte, clause.start_byte)
        for guard in structure.nodes("guard")
        for clause in guard.named_children
        if clause.type == "rescue" and _ABSENCE.search(field_text(clause, "exceptions"))
    )
    for start, end in zip(bounds[::2], bounds[1::2], strict=True):
        yield from _CONSTANT.findall(structure.source, start, end)


def _calls(structure: FileStructure) -> Iterator[Node]:
    """The calls of the methods that matter, found by searching the text and confirming each hit in the tree."""
    for start, end in sorted(word.span() for pattern in _WORDS for word in pattern.finditer(structure.source)):
        node = structure.root.named_descendant_for_byte_range(start, end)
        if node is not None and node.type in ("call", "element_reference", "binary"):
            method = node.child_by_field_name("method")
            if node.start_byte == start or (method and method.start_byte <= start < method.end_byte):
                yield node


def note(name: str, scope: str, detail: Detail | None = None) -> Declaration:
    """A private declaration that tells the resolver something about `scope`."""
    return Declaration(name, "", SYNTAX.prefix + scope, public=False, detail=detail)


def innermost(scope: str) -> str:
    """The full name of the innermost class or module that is open in `scope`; empty at the top level."""
    return next(iter(nesting(scope)), "")
