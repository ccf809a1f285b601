"""Reads Rust's expressions and statements."""

from tree_sitter import Node

from brownfield.languages.outlines.expressions import (
    NONE,
    Expected,
    InstanceOf,
    Member,
    Operation,
    Role,
    Tuple,
    Variable,
)
from brownfield.languages.parsing import parts
from brownfield.languages.rust.outline_terms import (
    ARITHMETIC,
    ARRAY,
    AWAIT,
    DEREFERENCE,
    FUTURE,
    INDEX,
    ITERATE,
    TRY,
    UNPACK,
)
from brownfield.languages.rust.outline_types import TypeReader

_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "&&", "||"})
# What is expected of a call of these is expected of the closure that it is given.
_BOXING = frozenset({"Box::new", "Rc::new", "Arc::new"})


class ExpressionReader(TypeReader):
    """Reads the code in function bodies."""

    BRANCHES = frozenset({"if_expression", "while_expression", "for_expression", "loop_expression", "try_expression"})
    IGNORED = frozenset(
        {"line_comment", "block_comment", "lifetime", "label", "attribute_item", "inner_attribute_item"}
        | {"visibility_modifier", "for_lifetimes", "type_parameters", "extern_crate_declaration"}
    )
    WRAPPERS = frozenset(
        {"reference_expression", "else_clause", "unsafe_block", "const_block", "reference_type", "pointer_type"}
        | {"abstract_type", "dynamic_type", "higher_ranked_trait_bound"}
    )
    LITERALS = {  # noqa: RUF012
        **dict.fromkeys(("string_literal", "raw_string_literal"), "str"),
        **dict.fromkeys(("integer_literal", "float_literal"), "number"),
        "boolean_literal": "bool",
        "char_literal": "char",
        "unit_expression": "unit",
        "range_expression": "Range",
    }

    def statements(self, holder: Node | None) -> int:
        """Reads the statements or items in a node, and gives the value of the last."""
        raise NotImplementedError

    # Names and calls

    def on_identifier(self, node: Node) -> int:
        return NONE if self.source[node.start_byte : node.end_byte] == b"_" else self.first_segment(node, "value")

    on_self = on_identifier

    def on_scoped_identifier(self, node: Node) -> int:
        return self.path(node, "value")

    on_generic_function = on_scoped_identifier

    def on_field_expression(self, node: Node, role: Role = "value") -> int:
        return self.member(self.field(node, "value"), node.child_by_field_name("field"), role)

    def on_parenthesized_expression(self, node: Node) -> int:
        """`(self.handler)(x)` calls a field's value, so the brackets keep the call apart from the name."""
        value = self._on_wrapper(node)
        return self.add(Variable(NONE, value)) if value != NONE and type(self.expressions[value]) is Member else value

    def on_call_expression(self, node: Node) -> int:
        function, written = node.child_by_field_name("function"), parts(node.child_by_field_name("arguments"))
        types = None
        if function and function.type == "generic_function":
            types = function.child_by_field_name("type_arguments")
            function = function.child_by_field_name("function")
        callee = self.visit(function)
        arguments = [self.visit(each) for each in written if each.type != "attribute_item"]
        expected = NONE
        if len(arguments) == 1 and self.awaits_context(arguments[0]) and self.text(function) in _BOXING:
            expected = self.add(Expected())
            self.expect(arguments[0], Expected(expected))
        call = self.call(callee, arguments, has_spread=len(arguments) < len(written), type_arguments=self.types(types))
        return call if expected == NONE else self.await_context(call, expected)

    def on_struct_expression(self, node: Node) -> int:
        """A struct literal is a call that labels its arguments, so that a field left out makes it fail to fit."""
        path = self.path(node.child_by_field_name("name"), "type")
        whole = self.add(Operation(UNPACK, path))
        labels, values, is_partial = [], [], False
        for each in parts(node.child_by_field_name("body")):
            written = parts(each)
            if each.type == "base_field_initializer" or not written:
                self.children(each)
                is_partial = True
                continue
            key = each.child_by_field_name("field") or written[-1]
            is_partial = is_partial or written[0].type == "attribute_item" or key.type == "integer_literal"
            self.member(whole, key, "key")
            labels.append(self.text(key))
            values.append(self.visit(written[-1]))
        return self.call(path, values, labels, has_spread=is_partial)

    def on_closure_expression(self, node: Node) -> int:
        with self.declaring(node, None, "function") as symbol:
            closure = self.anonymous()
            for each in node.children_by_field_name("parameters")[0].children:
                if each.type == "parameter":
                    self.pattern(each.child_by_field_name("pattern"), self.parameter("", self.field(each, "type")))
                elif each.type not in ("|", "||", ",") and not each.is_extra:
                    self.pattern(each, self.parameter(""))
            symbol.type = self.field(node, "return_type")
            self.returns(self.field(node, "body"))
        return closure

    # Operators

    def on_try_expression(self, node: Node) -> int:
        return self.add(Operation(TRY, self._on_wrapper(node)))

    def on_await_expression(self, node: Node) -> int:
        return self.add(Operation(AWAIT, self._on_wrapper(node)))

    def on_async_block(self, node: Node) -> int:
        with self.declaring(node, None, "function") as symbol:
            self.returns(self._on_wrapper(node))
        return self.add(Operation(FUTURE, symbol.value))

    def on_index_expression(self, node: Node) -> int:
        subject, *index = self.children(node)
        return self.add(Operation(INDEX, subject, tuple(index)))

    def on_unary_expression(self, node: Node) -> int:
        """One `*` usually undoes a reference, and changes nothing. A second one leaves a smart pointer."""
        value = self._on_wrapper(node)
        return self.add(Operation(DEREFERENCE, value)) if self.source.startswith(b"**", node.start_byte) else value

    def on_binary_expression(self, node: Node) -> int:
        left, operator = self.field(node, "left"), self.text(node.child_by_field_name("operator"))
        self.field(node, "right")
        if operator in ("&&", "||"):
            self.count_branch()
        return self.literal("bool") if operator in _COMPARISONS else self.add(Operation(ARITHMETIC, left))

    def on_type_cast_expression(self, node: Node) -> int:
        self.field(node, "value")
        return self.add(InstanceOf(self.field(node, "type")))

    def on_assignment_expression(self, node: Node) -> None:
        left = node.child_by_field_name("left")
        target = (
            self.on_field_expression(left, "write") if left and left.type == "field_expression" else self.visit(left)
        )
        self.expect(self.field(node, "right"), Expected(target))

    on_compound_assignment_expr = on_assignment_expression

    def on_tuple_expression(self, node: Node) -> int:
        return self.add(Tuple(tuple(self.children(node))))

    def on_array_expression(self, node: Node) -> int:
        return self.add(Operation(ARRAY, next((each for each in self.children(node) if each != NONE), NONE)))

    # Statements and control flow

    def on_block(self, node: Node) -> int:
        self.scopes.open()
        value = self.statements(node)
        self.scopes.close()
        return value

    def on_expression_statement(self, node: Node) -> int:
        value = self.visit(node.named_children[0])
        return NONE if self.source[node.end_byte - 1] == ord(";") else value

    def on_let_declaration(self, node: Node) -> None:
        written, value = self.field(node, "type"), self.field(node, "value")
        if alternative := node.child_by_field_name("alternative"):
            self.count_branch()
            self.visit(alternative)
        if written != NONE:
            self.expect(value, InstanceOf(written))
            value = self.add(Variable(written, value))
        self.pattern(node.child_by_field_name("pattern"), value)

    def on_let_condition(self, node: Node) -> None:
        self.pattern(node.child_by_field_name("pattern"), self.field(node, "value"))

    def on_if_expression(self, node: Node) -> int:
        self.scopes.open()
        self.field(node, "condition")
        value = self.field(node, "consequence")
        self.scopes.close()
        return self._one_of([value, self.field(node, "alternative")])

    def on_while_expression(self, node: Node) -> None:
        self.scopes.open()
        self.children(node)
        self.scopes.close()

    def on_for_expression(self, node: Node) -> None:
        element = self.add(Operation(ITERATE, self.field(node, "value")))
        self.scopes.open()
        self.pattern(node.child_by_field_name("pattern"), element)
        self.field(node, "body")
        self.scopes.close()

    def on_match_expression(self, node: Node) -> int:
        subject, values = self.field(node, "value"), list[int]()
        for arm in parts(node.child_by_field_name("body")):
            if heading := arm.child_by_field_name("pattern"):
                if values:
                    self.count_branch()
                self.scopes.open()
                self.pattern(heading.children[0], subject)
                self.field(heading, "condition")
                values.append(self.field(arm, "value"))
                self.scopes.close()
        return self._one_of(values)

    def on_return_expression(self, node: Node) -> None:
        self.returns(self._on_wrapper(node))

    def _one_of(self, values: list[int]) -> int:
        return self.either(each for each in values if each != NONE)
