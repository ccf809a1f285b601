"""Lexical scopes: ties each bare name in a file to the local, import or declaration that it means."""

from bisect import bisect_right
from collections import defaultdict
from typing import Literal, cast

from brownfield.languages.outlines.expressions import NONE, Either, Expression, Name, Variable

# Most languages let a type and a value have the same name.
Space = Literal["value", "type"]
# A `function` holds its assigned variables, a `branch` may not run, and a `block` is any other scope.
ScopeKind = Literal["function", "block", "branch"]


class _Scope:
    __slots__ = ("assigned", "blind_spans", "hoisted", "in_order", "kind", "start", "variables")

    def __init__(self, kind: ScopeKind, start: int) -> None:
        self.kind = kind
        self.start = start  # the position of its first expression
        self.hoisted: dict[tuple[Space, str], int] = {}
        self.in_order: list[tuple[Space, str, int, int]] = []  # with the definition, and from where it holds
        self.assigned: dict[str, int] = {}  # the latest value of each variable that is assigned here
        self.variables: dict[str, tuple[Variable, list[int]]] = {}  # those declared here, with all that they are given
        self.blind_spans: list[int] = []  # starts and ends of the code that cannot see this scope's names


class Scopes:
    """The scopes that are open while a file is read.

    A use waits until a scope that defines its name closes, so a definition may come after it.
    """

    def __init__(self, expressions: list[Expression]) -> None:
        self._expressions = expressions
        self._open: list[_Scope] = []
        self.waiting: dict[Space, dict[str, list[int]]] = {"value": defaultdict(list), "type": defaultdict(list)}

    @property
    def depth(self) -> int:
        """How many scopes are open. The file's own is the first."""
        return len(self._open)

    def open(self, kind: ScopeKind = "block") -> None:
        """Starts a scope at the next expression."""
        self._open.append(_Scope(kind, len(self._expressions)))

    def close(self, *, falls_through: bool = True) -> None:
        """Ends the innermost scope. Unless it leaves by a return or the like, what it assigned holds afterwards."""
        scope = self._open.pop()
        for space, name, definition, start in reversed(scope.in_order):
            self._bind(scope, space, name, definition, start)
        for (space, name), definition in scope.hoisted.items():
            self._bind(scope, space, name, definition, scope.start)
        for variable, values in scope.variables.values():
            variable.value = self.either(values)
        if scope.kind != "function" and falls_through:
            for name, value in scope.assigned.items():
                if name not in scope.variables:
                    earlier = self._latest(name) if scope.kind == "branch" else None
                    self._set(name, value if earlier is None else self._add(Either((earlier, value))))

    def define(self, name: str, definition: int, space: Space = "value", *, hoisted: bool = False) -> None:
        """Makes `name` mean an expression from here to the end of the scope, or if hoisted, in all of it."""
        if hoisted:
            self._open[-1].hoisted.setdefault((space, name), definition)
        else:
            self._open[-1].in_order.append((space, name, definition, len(self._expressions)))

    def define_in_function(self, name: str, definition: int, space: Space = "value") -> None:
        """Makes `name` mean an expression in all of the enclosing function or file, whichever block it stands in."""
        self._function().hoisted.setdefault((space, name), definition)

    def declare_variable(self, name: str, type: int = NONE, *, in_function: bool = False) -> int:
        """Declares a variable, visible in all of its scope, whose type may follow what `assign` gives it."""
        scope = self._function() if in_function else self._open[-1]
        if name not in scope.variables:
            variable = Variable()
            scope.variables[name] = (variable, [])
            scope.hoisted.setdefault(("value", name), self._add(variable))
        if type != NONE:
            scope.variables[name][0].type = type
        return scope.hoisted["value", name]

    def assign(self, name: str, value: int) -> None:
        """Gives a declared variable a value. With no written type, it has that value's type from here on."""
        for scope in reversed(self._open):
            if declared := scope.variables.get(name):
                declared[1].append(value)
                self._set(name, self._add(Variable(declared[0].type, value)))
                return

    def either(self, options: list[int]) -> int:
        """An expression for any one of `options`."""
        if len(options) <= 1:
            return options[0] if options else NONE
        return self._add(Either(tuple(options)))

    def hide_from(self, start: int) -> None:
        """Hides the enclosing function's or type's names from all that was read since `start`, such as a method."""
        self._function().blind_spans += (start, len(self._expressions))

    def hoisted_names(self) -> dict[str, int]:
        """The values that are defined for all of the innermost scope."""
        return {name: definition for (space, name), definition in self._open[-1].hoisted.items() if space == "value"}

    def _bind(self, scope: _Scope, space: Space, name: str, definition: int, start: int) -> None:
        uses = self.waiting[space].get(name)
        if not uses:
            return
        blind = []
        while uses and uses[-1] >= start:
            use = uses.pop()
            if scope.blind_spans and bisect_right(scope.blind_spans, use) % 2:
                blind.append(use)
            else:
                cast(Name, self._expressions[use]).definition = definition
        uses += reversed(blind)

    def _set(self, name: str, value: int) -> None:
        self._open[-1].assigned[name] = value
        self.define(name, value)

    def _latest(self, name: str) -> int | None:
        for scope in reversed(self._open):
            if name in scope.assigned:
                return scope.assigned[name]
            if name in scope.variables:
                break
        return None

    def _function(self) -> _Scope:
        return next(scope for scope in reversed(self._open) if scope.kind == "function")

    def _add(self, expression: Expression) -> int:
        self._expressions.append(expression)
        return len(self._expressions) - 1
