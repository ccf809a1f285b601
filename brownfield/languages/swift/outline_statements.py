"""The part of outlining Swift that reads what declares locals: conditions, patterns, loops and closures."""

from tree_sitter import Node

from brownfield.languages.outlines.expressions import NONE, InstanceOf, Item, Operation, TypeOf, Variable
from brownfield.languages.parsing import child_of_type
from brownfield.languages.swift import outline_marks as marks
from brownfield.languages.swift.outline_expressions import ExpressionReader
from brownfield.languages.swift.outline_types import after, before, split, tokens


class StatementReader(ExpressionReader):
    """Reads the bodies of Swift's functions."""

    BRANCHES = frozenset(
        {"if_statement", "guard_statement", "for_statement", "while_statement", "repeat_while_statement", "catch_block"}
    )

    def on_statements(self, node: Node) -> int:
        """Gives the value of a lone expression, which a function or a branch then has."""
        self.scopes.open()
        values = [self.visit(each) for each in node.named_children if not each.is_extra]
        self.scopes.close()
        return values[0] if len(values) == 1 else NONE

    def function_body(self, holder: Node | None) -> None:
        """Reads the statements in a function, accessor or closure."""
        value = self.body(child_of_type(holder, "statements")) if holder else NONE
        if value != NONE:
            self.returns(value)

    def on_control_transfer_statement(self, node: Node) -> None:
        inner = tokens(node)
        if inner[0].type == "return" and len(inner) > 1:
            self.returns(self.visit(inner[-1]))
        elif inner[0].type not in ("break", "continue"):
            self.children(node)

    # Conditions

    def on_if_statement(self, node: Node) -> int:
        inner = tokens(node)
        self.scopes.open()
        self._conditions(before(inner[1:], "{"))
        values = [self.visit(each) for each in before(after(inner, "{"), "else") if each.is_named]
        self.scopes.close()
        values += [self.visit(each) for each in after(inner, "else") if each.is_named]
        return self.common(values) if values and NONE not in values else NONE

    on_while_statement = on_if_statement

    def on_guard_statement(self, node: Node) -> None:
        inner = tokens(node)
        self.visit(child_of_type(node, "statements"))  # first, as it cannot see what the conditions bind
        self._conditions(before(inner[1:], "else"))

    def _conditions(self, nodes: list[Node]) -> None:
        for condition in split(nodes):
            left, right = before(condition, "=", "type_annotation"), after(condition, "=")
            if left and left[0].type == "case":
                self.pattern(left[1:], self.visit(right[0]) if right else NONE)
            elif len(left) > 1 and left[0].type == "value_binding_pattern":
                written = self.visit(next((each for each in condition if each.type == "type_annotation"), None))
                if self.text(left[-1]) != "self":
                    value = self.visit(right[0] if right else left[-1])
                    self.pattern(left, self.add(Variable(written, self.add(Operation(marks.UNWRAP, value)))))
            else:
                for each in condition:
                    self.visit(each if each.is_named else None)

    def on_switch_statement(self, node: Node) -> int:
        subject, values = self.field(node, "expr"), []
        for entry in node.named_children:
            if entry.type == "switch_entry":
                self.scopes.open()
                if not child_of_type(entry, "default_keyword"):
                    self.count_branch()
                for each in entry.named_children:
                    if each.type == "switch_pattern":
                        self.pattern(tokens(each), subject)
                    elif each.type == "statements":
                        values.append(self.visit(each))
                    elif each.type != "modifiers":
                        self.visit(each)
                self.scopes.close()
        values = [each for each in values if each != NONE]
        return self.common(values) if values else NONE

    def on_for_statement(self, node: Node) -> None:
        element = self.add(Operation(marks.ITERATE, self.field(node, "collection")))
        item = tokens(node.child_by_field_name("item"))
        self.scopes.open()
        subject = self.add(Variable(self.visit(child_of_type(node, "type_annotation")), element))
        is_matching = bool(item) and item[0].type == "case"
        self.pattern(item[is_matching:], subject, binds=not is_matching)
        self.visit(child_of_type(node, "where_clause"))
        self.visit(child_of_type(node, "statements"))
        self.scopes.close()

    def on_catch_block(self, node: Node) -> None:
        self.scopes.open()
        if caught := node.child_by_field_name("error"):
            self.pattern([caught], NONE)
        else:
            self.local("error", self.standard("Error"))
        self.visit(child_of_type(node, "where_clause"))
        self.visit(child_of_type(node, "statements"))
        self.scopes.close()

    # Patterns

    def pattern(self, nodes: list[Node], subject: int, *, binds: bool = False) -> None:
        """Reads a pattern from its tokens. With `binds`, a name in it is a new local."""
        if nodes and nodes[0].type == "value_binding_pattern":
            nodes, binds = nodes[1:], True
        if not nodes:
            return
        first = nodes[0]
        if len(nodes) == 1 and first.type == "pattern":
            self.pattern(tokens(first), subject, binds=binds)
        elif nodes[-1].type == "?":
            self.pattern(nodes[:-1], self.add(Operation(marks.UNWRAP, subject)), binds=binds)
        elif len(nodes) > 1 and nodes[-2].type in ("as", "is"):
            self.pattern(nodes[:-2], self.add(InstanceOf(self.visit(nodes[-1]))), binds=binds)
        elif first.type == "(":
            self._items(nodes, subject, binds)
        elif name := after(before(nodes, "("), "."):
            owner = self.visit(first) if first.type != "." else self.add(TypeOf(subject))
            case = self.member(owner, name[0], text=self.spelled(name[0]))
            self._items(nodes[len(before(nodes, "(")) :], case, binds)
        elif binds and first.type == "simple_identifier":
            self.local(self.spelled(first), value=subject)
        else:
            self.expect(self.visit(first), Variable(value=subject))
            self._items(nodes[1:], NONE, binds)

    def _items(self, bracketed: list[Node], subject: int, binds: bool) -> None:
        for position, item in enumerate(split(bracketed[1:-1])):
            self.pattern(after(item, ":") or item, self.add(Item(subject, position)), binds=binds)

    # Closures

    def on_lambda_literal(self, node: Node) -> int:
        with self.declaring(node, None, "function") as symbol:
            function = self.anonymous()
            for each in tokens(child_of_type(node, "capture_list")):
                if value := each.child_by_field_name("value"):
                    self.local(self.spelled(each.child_by_field_name("name")), value=self.visit(value))
                elif each.is_named and not self.text(each).endswith("self"):
                    self.field(each, "name")
            if heading := child_of_type(node, "lambda_function_type"):
                symbol.type = self.written(after(tokens(heading), "->"))
                for each in tokens(child_of_type(heading, "lambda_function_type_parameters")):
                    if each.type == "lambda_parameter":
                        name, written = self.spelled(before(tokens(each), ":")[-1]), self.inner_type(each)
                        self.local(name.lstrip("$"), value=self.parameter(name, written))
            self.closures.append(self.inside)
            self.function_body(node)
            self.closures.pop()
        return function
