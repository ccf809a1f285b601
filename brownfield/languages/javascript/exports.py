"""What a file exports, as an ES module or through CommonJS."""

from collections import Counter, defaultdict
from functools import cached_property

from tree_sitter import Node

from brownfield.languages.facts import WILDCARD, Declaration, EdgeKind, Import
from brownfield.languages.javascript.definitions import defined_by, described
from brownfield.languages.javascript.details import AMBIENT, DEFAULT, UNMARKED
from brownfield.languages.javascript.imports import Imports
from brownfield.languages.javascript.syntax import Script, field
from brownfield.languages.parsing import line_of, parts
from brownfield.patterns import regex

_EXPORTS_WORD = regex(rb"exports\b")
_ASSIGNED = regex(rb"(?:module\.)?exports(?:\.([\w$]+))?")
# One export by its name, and the sign that it is assigned or only read.
_NAMED_USE = regex(rb"exports\.(?!__define)([\w$]+)(?:\s*(?:(=)(?!=)|[(.[;)]))")
_REQUIRED = regex(rb"""require\(\s*['"]([^'"\n]+)['"]\s*\)(?:\.([\w$]+))?""")
_MEMBER = regex(rb"([\w$]+)\.([\w$]+)")
_DEFAULT_EXPORT = regex(rb"export default\b")
_AUGMENTATION = regex(rb"""declare\s+(?:global\b|module\s*['"])""")
_AMBIENT = ("ambient_declaration", "interface_declaration", "type_alias_declaration")
# A class exported under ever more names would repeat all its members each time.
_MOST_NAMES_DESCRIBED = 4
_NAMES = ("identifier", "shorthand_property_identifier")


class Exports:
    """Collects a script's exports as declarations."""

    def __init__(self, script: Script, imports: Imports, definitions: list[Node]) -> None:
        self._script = script
        self._imports = imports
        self._definitions = definitions
        self._found: list[Declaration] = []
        self._times_exported: Counter[str] = Counter()

    def read_statement(self, statement: Node) -> None:
        """Reads one `export` statement."""
        script = self._script
        keywords = {child.type: child for child in statement.children}
        specifiers = parts(keywords["export_clause"]) if "export_clause" in keywords else []
        if source := field(statement, "source"):
            self._read_reexport(statement, script.name(source), specifiers, keywords.get("namespace_export"))
        elif _DEFAULT_EXPORT.match(script.source, statement.start_byte) or "default" in keywords:
            self._add_value(DEFAULT, field(statement, "declaration") or field(statement, "value") or statement)
        elif declaration := field(statement, "declaration"):
            for name, node in defined_by(script, declaration):
                value = field(node, "value") if node.type == "variable_declarator" else None
                if not (value and self._add_imported(name, value)):
                    self._found += described(script, name, node)
        elif "=" in keywords:
            self._add_whole_module(parts(statement)[-1] if parts(statement) else statement)
        else:
            for local, name in self._imports.renamings(specifiers):
                self._add_local(name, local)

    def read_commonjs(self, assignments: list[Node]) -> None:
        """Reads plain assignments to `exports`. A use without a name may add names that cannot be known."""
        script = self._script
        uses = {
            match.start() for match in _EXPORTS_WORD.finditer(script.source) if self._is_exports_object(match.start())
        }
        if not uses:
            return
        for statement in assignments:
            names = []
            value = statement.named_children[0]
            while value.type == "assignment_expression":
                left = value.children[0]
                if target := _ASSIGNED.fullmatch(script.source, left.start_byte, left.end_byte):
                    names.append((target[1] or b"").decode())
                    uses.discard(left.start_byte + target[0].index(b"exports"))
                value = value.children[-1]
            for name in dict.fromkeys(names):
                self._add_value(name, value) if name else self._add_whole_module(value)
        if not any(declaration.qualified_name == DEFAULT for declaration in self._found):
            self._found.append(Declaration(DEFAULT, "variable"))
        declared = {each.qualified_name for each in self._found}
        for offset in sorted(uses):
            if not (named := _NAMED_USE.match(script.source, offset)):
                self.add_unknown()
            elif named[2] and named[1].decode() not in declared:
                self._found.append(Declaration(named[1].decode(), "variable"))

    def add_component(self) -> None:
        """Adds the default export that every Vue, Svelte or Astro component has."""
        self._found.append(Declaration(DEFAULT, "component"))

    def add_unknown(self) -> None:
        """Records that the file may export names that cannot be read from its text."""
        self._found.append(Declaration(WILDCARD, public=False))

    def finish(self) -> tuple[Declaration, ...]:
        """The declarations found, without repeats."""
        unmarked = [Declaration(UNMARKED, public=False)] if self._is_ambient() else []
        is_global_types = unmarked and not self._found and not self._imports.bindings
        is_ambient = is_global_types or _AUGMENTATION.search(self._script.source)
        ambient = [Declaration(AMBIENT, scope=AMBIENT, public=False)] if is_ambient else []
        return tuple(dict.fromkeys(self._found + unmarked + ambient))

    def _is_ambient(self) -> bool:
        """Whether it has definitions that a declaration file would export unasked."""
        return bool(self._definitions) and all(each.type in _AMBIENT for each in self._definitions)

    def _is_exports_object(self, offset: int) -> bool:
        token = self._script.token_at(offset)
        if token.type == "property_identifier":
            return self._script.source.endswith(b"module.", 0, offset)
        return token.type == "identifier" and token.start_byte == offset

    def _read_reexport(self, statement: Node, module: str, specifiers: list[Node], namespace: Node | None) -> None:
        renamings = self._imports.renamings(specifiers)
        kind: EdgeKind = "type" if self._imports.is_for_types(statement, specifiers) else "import"
        self._imports.add(Import(module, line_of(statement), kind, tuple(original for original, _ in renamings)))
        if namespace:
            renamings = [("", self._script.name(namespace.children[-1]))]
        elif any(child.type == "*" for child in statement.children):
            renamings = [("", WILDCARD)]
        self._found += [Declaration(name, origin=module, original=original) for original, name in renamings]

    def _add_whole_module(self, value: Node) -> None:
        """`module.exports = value`, or TypeScript's `export = value`."""
        origin = self._origin_of(value)
        if origin and not origin[1]:
            self._found += [Declaration(name, origin=origin[0]) for name in (DEFAULT, WILDCARD)]
        elif value.type == "object":
            self._found.append(Declaration(DEFAULT, "variable"))
            for member in parts(value):
                self._add_property(member)
        else:
            self._add_value(DEFAULT, value)
            self.add_unknown()

    def _add_property(self, member: Node) -> None:
        key = field(member, "key") or field(member, "name") or member
        if key.type in ("property_identifier", "shorthand_property_identifier", "string"):
            self._add_value(self._script.name(key), field(member, "value") or member)
        elif member.type == "spread_element" and (origin := self._origin_of(member.children[-1])) and not origin[1]:
            self._found.append(Declaration(WILDCARD, origin=origin[0]))
        else:
            self.add_unknown()

    def _add_value(self, name: str, value: Node) -> None:
        if value.type in _NAMES:
            self._add_local(name, self._script.text(value))
        elif not self._add_imported(name, value):
            self._found += described(self._script, name, value)

    def _add_local(self, name: str, local: str) -> None:
        if binding := self._imports.bindings.get(local):
            self._found.append(Declaration(name, origin=binding.module, original=binding.original))
        else:
            self._times_exported[local] += 1
            nodes = self._locals.get(local, []) if self._times_exported[local] <= _MOST_NAMES_DESCRIBED else []
            shapes = [each for node in nodes for each in described(self._script, name, node)]
            self._found += shapes or [Declaration(name, "variable")]

    def _add_imported(self, name: str, value: Node) -> bool:
        if origin := self._origin_of(value):
            self._found.append(Declaration(name, origin=origin[0], original=origin[1]))
        return origin is not None

    def _origin_of(self, value: Node) -> tuple[str, str] | None:
        """The module and the name there, if `value` is nothing but something imported."""
        source, bindings = self._script.source, self._imports.bindings
        if value.type in _NAMES:
            binding = bindings.get(self._script.text(value))
            return (binding.module, binding.original) if binding else None
        if required := _REQUIRED.fullmatch(source, value.start_byte, value.end_byte):
            return required[1].decode("utf-8", "replace"), (required[2] or b"").decode()
        if member := _MEMBER.fullmatch(source, value.start_byte, value.end_byte):
            binding = bindings.get(member[1].decode())
            return (binding.module, member[2].decode()) if binding and not binding.original else None
        return None

    @cached_property
    def _locals(self) -> dict[str, list[Node]]:
        found = defaultdict(list)
        for statement in self._definitions:
            for name, node in defined_by(self._script, statement):
                found[name].append(node)
        return found
