"""The part of outlining C# that reads what declares locals: statements, patterns, lambdas and queries."""

from tree_sitter import Node

from brownfield.languages.csharp import outline_marks as marks
from brownfield.languages.csharp.outline_expressions import ExpressionReader, parts
from brownfield.languages.outlines.expressions import NONE, InstanceOf, Item, Operation, ResultOf, Variable
from brownfield.languages.parsing import child_of_type


class StatementReader(ExpressionReader):
    """Reads the bodies of C#'s functions."""

    BRANCHES = frozenset(
        {"if_statement", "for_statement", "foreach_statement", "while_statement", "do_statement", "catch_clause"}
        | {"conditional_expression"}
    )
    BLOCKS = frozenset(
        {"block", "for_statement", "while_statement", "do_statement", "using_statement", "fixed_statement"}
        | {"catch_clause"}
    )

    # Statements

    def on_variable_declaration(self, node: Node) -> None:
        written = self.written(node.child_by_field_name("type"))
        for declarator in node.named_children:
            if declarator.type == "variable_declarator":
                value = self.initial_value(declarator)
                if written != NONE:
                    self.expect(value, InstanceOf(written))
                self.designate(declarator.children[0], written, value)

    def initial_value(self, node: Node) -> int:
        """Reads what follows the `=` of a variable or parameter, if it has one."""
        return self.visit(node.children[-1]) if child_of_type(node, "=") else NONE

    def on_foreach_statement(self, node: Node) -> None:
        element = self.add(Operation(marks.ITERATE, self.field(node, "right")))
        left = node.child_by_field_name("left")
        self.scopes.open()
        if left and left.type == "identifier":
            self.designate(left, self.written(node.child_by_field_name("type")), element)
        elif left:
            self.deconstruct(left, element)
        self.field(node, "body")
        self.scopes.close()

    def on_catch_declaration(self, node: Node) -> None:
        self.designate(node.child_by_field_name("name"), self.written(node.child_by_field_name("type")), NONE)

    def on_return_statement(self, node: Node) -> None:
        if inner := parts(node):
            self.returns(self.visit(inner[0]))

    def on_yield_statement(self, node: Node) -> None:
        value = self.last(node)
        if self.awaits_context(value) and self.inside != NONE:
            self.expect(value, Operation(marks.ITERATE, self.add(ResultOf(self.inside))))

    def on_labeled_statement(self, node: Node) -> None:
        self.last(node)

    def on_goto_statement(self, node: Node) -> None:
        if child_of_type(node, "case"):
            self.last(node)

    # Functions

    def parameters(self, node: Node | None) -> None:
        """Reads the open function's parameters, and defines them as locals."""
        if node and node.type == "implicit_parameter":
            self.local(self.spelled(node), value=self.parameter(self.spelled(node)))
            return
        if self.has_conditional(node):
            self.symbols[self.inside].traits += ("wrapped",)
        for each in node.named_children if node else ():
            if each.type == "parameter":
                self._parameter(each)
            elif each.type == "attribute_list":
                self.visit(each)
        if node and child_of_type(node, "params"):  # the grammar gives this one no node of its own
            name = self.spelled(node.child_by_field_name("name"))
            written = self.written(node.child_by_field_name("type"))
            self.parameter(name, self.add(Operation(marks.ITERATE, written)), "rest")
            self.local(name, written)

    def _parameter(self, node: Node) -> None:
        name = self.spelled(node.child_by_field_name("name"))
        written = self.written(node.child_by_field_name("type"))
        has_default, is_receiver = child_of_type(node, "=") is not None, False
        for each in node.named_children:
            if each.type == "attribute_list":
                self.visit(each)
                has_default = has_default or "Optional" in self.text(each)
            elif each.type == "modifier" and self.text(each) == "this":
                is_receiver = True
        self.initial_value(node)
        if is_receiver:
            symbol = self.symbols[self.inside]
            symbol.bases, symbol.modifiers = (written,), (*symbol.modifiers, marks.EXTENSION)
            self.local(name, written)
        elif name == "_" or all(each.name != name for each in self.symbols[self.inside].parameters[-1:]):
            # The same name twice in a row is one parameter, in two branches of an `#if`.
            self.local(name, written, self.parameter(name, written, "either", has_default=has_default))

    def function_body(self, body: Node | None) -> None:
        """Reads a block, or the expression that a function returns."""
        value = self.body(body)
        if body and body.type != "block":
            self.returns(value)

    def on_lambda_expression(self, node: Node) -> int:
        is_async = any(each.type == "modifier" and self.text(each) == "async" for each in node.named_children)
        with self.declaring(node, None, "function", ["async"] if is_async else []) as symbol:
            function = self.anonymous()
            symbol.type = self.written(node.child_by_field_name("type"))
            self.visit(child_of_type(node, "attribute_list"))
            self.parameters(node.child_by_field_name("parameters"))
            self.function_body(node.children[-1])
        return function

    on_anonymous_method_expression = on_lambda_expression

    # Patterns

    def on_is_pattern_expression(self, node: Node) -> int:
        self._pattern(node.children[-1], self.visit(node.children[0]))
        return self.truth()

    def on_is_expression(self, node: Node) -> int:
        self.visit(node.children[0])
        self.type_or_value(node.children[-1])
        return self.truth()

    def on_switch_statement(self, node: Node) -> None:
        subject = self.field(node, "value")
        self.scopes.open()
        for section in parts(node.child_by_field_name("body")):
            if child_of_type(section, "case"):
                self.count_branch()
            for each in parts(section):
                self._pattern(each, subject)
        self.scopes.close()

    def on_switch_expression(self, node: Node) -> int:
        first, *arms = parts(node)
        subject, values = self.visit(first), []
        for arm in arms:
            self.scopes.open()
            for each in parts(arm)[:-1]:
                self._pattern(each, subject)
            if arm.child_count and arm.children[0].type != "discard":
                self.count_branch()
            values.append(self.last(arm))
            self.scopes.close()
        return self.common(values)

    def _pattern(self, node: Node, subject: int) -> int:
        """Reads a pattern, and gives the subject with the type that matching it proves."""
        inner = parts(node)
        match node.type:
            case "constant_pattern" if inner:
                self.type_or_value(inner[0])
            case "type_pattern" | "declaration_pattern" | "recursive_pattern" | "var_pattern":
                return self._typed_pattern(node, subject)
            case "and_pattern":
                for each in inner:
                    subject = self._pattern(each, subject)
            case "or_pattern" | "negated_pattern" | "parenthesized_pattern" | "slice_pattern":
                for each in inner:
                    self._pattern(each, subject)
            case "list_pattern":
                element = self.add(Operation(marks.ITERATE, subject))
                for each in inner:
                    if each.type == "identifier":
                        self.designate(each, NONE, subject)
                    else:
                        self._pattern(each, subject if each.type == "slice_pattern" else element)
            case _:
                self.visit(node)
        return subject

    def _typed_pattern(self, node: Node, subject: int) -> int:
        type_node = node.child_by_field_name("type")
        written = self.written(type_node)
        subject = self.add(InstanceOf(written) if written != NONE else Operation(marks.NOT_NULL, subject))
        for each in parts(node):
            if each.type in ("property_pattern_clause", "positional_pattern_clause"):
                for position, part in enumerate(parts(each)):
                    inner = parts(part) or [part]
                    is_named = each.type == "property_pattern_clause" and len(inner) > 1
                    self._pattern(
                        inner[-1], self._path(inner[0], subject) if is_named else self.add(Item(subject, position))
                    )
            elif each != type_node:
                self.designate(each, NONE, subject)
        return subject

    def _path(self, node: Node, subject: int) -> int:
        """Reads the `A.B` of `{ A.B: pattern }`."""
        if node.child_count:
            subject, node = self._path(node.children[0], subject), node.children[-1]
        return self.member(subject, node, text=self.spelled(node))

    # Queries

    def on_query_expression(self, node: Node) -> int:
        element = NONE
        self.scopes.open()
        for clause in parts(node):
            inner = parts(clause)
            match clause.type:
                case "from_clause" | "join_clause":
                    self._range_variable(clause)
                case "let_clause":
                    self.designate(inner[0], NONE, self.last(clause))
                case "select_clause":
                    element = self.last(clause)
                case "group_clause":
                    element = self.collection("IGrouping", *reversed([self.visit(each) for each in inner]))
                case "identifier":  # after `into`
                    self.designate(clause, NONE, element)
                case _:
                    self.visit(clause)
        self.scopes.close()
        return self.collection("IQueryable", element)

    def _range_variable(self, clause: Node) -> None:
        inner, type_node = parts(clause), clause.child_by_field_name("type")
        name, *others = inner[1:] if type_node else inner
        written = self.written(type_node)
        element = self.add(Variable(written, self.add(Operation(marks.ITERATE, self.visit(next(iter(others), None))))))
        self.designate(name, NONE, element)
        for each in others[1:]:
            if each.type == "join_into_clause":
                self.designate(each.children[-1], NONE, self.collection("IEnumerable", element))
            else:
                self.visit(each)
