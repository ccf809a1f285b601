"""Works out the routes that a Rails routes file draws, without running it."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from inflection import underscore
from tree_sitter import Node

from brownfield.languages.parsing import line_of, text_of
from brownfield.languages.ruby.frameworks.inflections import Inflector
from brownfield.languages.ruby.values import arguments_of, field_text
from brownfield.languages.wiring.source import HOLE
from brownfield.patterns import regex

_VERBS = frozenset({"get", "post", "put", "patch", "delete", "options", "head"})
# Each action of a resource: where it is, and its methods. The first route with a name keeps it.
_ACTIONS = {
    "index": ("collection", ("GET",)),
    "new": ("new", ("GET",)),
    "edit": ("member", ("GET",)),
    "show": ("member", ("GET",)),
    "create": ("collection", ("POST",)),
    "update": ("member", ("PATCH", "PUT")),
    "destroy": ("member", ("DELETE",)),
}
_RESOURCE_OPTIONS = frozenset({"as", "controller", "path", "only", "except", "param", "concerns"})
_INHERITED_OPTIONS = ("to", "action", "via", "only", "except", "path_names")
_SHORTHAND = regex(r"/?[-\w]++(?:/[-\w]++)++")
# Concerns and loops multiply routes. No real file comes near this many steps.
_MOST_STEPS = 200_000
_DEEPEST = 40

Options = dict[str, Any]


class DrawnRoute(NamedTuple):
    """One line of `rails routes`, and where it is written."""

    file: str
    line: int
    path: str | None  # as Rails writes it: `/posts/:id`; None if it is computed
    methods: tuple[str, ...]
    controller: str  # `admin/posts`
    action: str = ""
    name: str = ""
    engine: str = ""  # `Blog::Engine`, for an engine's own routes


class _Resource(NamedTuple):
    path: str
    member_name: str
    collection_name: str
    is_singular: bool
    is_shallow: bool


class Scope(NamedTuple):
    """What the blocks around a route add to it."""

    file: str
    engine: str = ""
    path: str = ""
    module: str = ""
    name: str = ""
    controller: str = ""
    level: str = ""  # resources, resource, nested, member, collection or new
    resource: _Resource | None = None
    shallow: bool = False
    shallow_path: str = ""
    shallow_name: str = ""
    inherited: Options = {}  # noqa: RUF012
    variables: Options = {}  # noqa: RUF012
    depth: int = 0


class Drawing:
    """Follows the calls of the routing language. `drawn_file` gives the path and tree for `draw :admin`."""

    def __init__(self, inflector: Inflector, drawn_file: Callable[[str], tuple[str, Node] | None]) -> None:
        self.routes: list[DrawnRoute] = []
        self.mounts: dict[str, str] = {}  # an engine's class, and its path
        self.draws: list[tuple[str, int, str]] = []  # a file, its line, and the file that it draws
        self._inflector, self._drawn_file = inflector, drawn_file
        self._concerns: dict[str, tuple[str, Node | None]] = {}
        self._names: set[tuple[str, str]] = set()
        self._steps = 0

    def read(self, node: Node | None, scope: Scope) -> None:
        """Draws the routes below a node. Both branches of a condition count."""
        if node is None or scope.depth > _DEEPEST:
            return
        scope = scope._replace(depth=scope.depth + 1)
        pending = [node]
        while pending:
            self._steps += 1
            if self._steps > _MOST_STEPS:
                raise ValueError("too many routes")
            if (node := pending.pop()).type == "call":
                self._call(node, scope)
            else:
                pending += reversed(node.named_children)

    def _call(self, call: Node, scope: Scope) -> None:
        method, block = field_text(call, "method"), call.child_by_field_name("block")
        values = [_value(each, scope) for each in arguments_of(call) if each.type not in ("pair", "hash")]
        options = _options(arguments_of(call), scope)
        line, first = line_of(call), values[0] if values and isinstance(values[0], str) else ""
        if receiver := call.child_by_field_name("receiver"):
            self._sent(receiver, method, block, scope)
        elif method in _VERBS or method == "match":
            self._match(scope, line, values, options if method == "match" else {**options, "via": method})
        elif method == "root":
            at_root = self._inside(scope, "collection")._replace(level="root") if scope.level == "resources" else scope
            self._route(at_root, line, "/", {"as": "root", "via": "get", **({"to": first} if first else {}), **options})
        elif method in ("resources", "resource"):
            for name in _words(values):
                self._resources(scope, line, name, options, block, is_singular=method == "resource")
        elif method == "namespace":
            path, name = options.get("path", first or HOLE), options.get("as", first)
            defaults = {"module": first or HOLE, "path": path, "as": name, "shallow_path": path, "shallow_prefix": name}
            self.read(block, _scoped(self._nested(scope), defaults | options))
        elif method in ("scope", "defaults", "with_options"):
            path = "/".join(each if isinstance(each, str) else HOLE for each in values)
            self.read(block, _scoped(scope, ({"path": path} if path else {}) | options))
        elif method in ("controller", "shallow"):
            self.read(block, _scoped(scope, {method: first or True}))
        elif method in ("member", "collection", "new", "nested"):
            self.read(block, self._inside(scope, method))
        elif method == "concern":
            self._concerns[first] = (scope.file, block)
        elif method == "concerns":
            self._apply_concerns(scope, values)
        elif method == "draw" and (drawn := self._drawn_file(first)):
            self.draws.append((scope.file, line, drawn[0]))
            self.read(drawn[1], scope._replace(file=drawn[0], depth=scope.depth + 5))
        elif method == "mount":
            self._mount(call, scope, options)
        elif method not in ("direct", "resolve"):
            # Devise and Doorkeeper take the application's own controllers by name.
            named = options if method == "controllers" else options.get("controllers")
            for controller in _words(list(named.values())) if isinstance(named, dict) else ():
                self.routes.append(DrawnRoute(scope.file, line, None, (), controller))
            self.read(block, scope)

    def _sent(self, receiver: Node, method: str, block: Node | None, scope: Scope) -> None:
        """A call with a receiver: `Blog::Engine.routes.draw`, or a loop over a list of words."""
        parameters = block.child_by_field_name("parameters") if block else None
        if engine := re.fullmatch(r"(?:::)?([\w:]+Engine)\.routes", text_of(receiver)[:200]):
            module = "/".join(map(underscore, engine[1].split("::")[:-1]))
            scope = Scope(scope.file, engine[1], module=module, depth=scope.depth)
        if method == "each" and parameters and isinstance(items := _value(receiver, scope), list):
            for item in items:
                self.read(block, scope._replace(variables={**scope.variables, text_of(parameters).strip("| "): item}))
        else:
            self.read(block, scope)

    def _mount(self, call: Node, scope: Scope, options: Options) -> None:
        for mounted in arguments_of(call)[:1]:
            is_pair = mounted.type == "pair"
            path = _value(mounted.child_by_field_name("value"), scope) if is_pair else options.get("at")
            engine = field_text(mounted, "key") if is_pair else text_of(mounted)
            if isinstance(path, str):
                self.mounts.setdefault(engine.lstrip(":"), f"{scope.path}/{path}")

    def _apply_concerns(self, scope: Scope, names: Any) -> None:
        for file, block in (self._concerns[name] for name in _words(names) if name in self._concerns):
            self.read(block, scope._replace(file=file))

    def _resources(
        self, scope: Scope, line: int, word: str, options: Options, block: Node | None, *, is_singular: bool
    ) -> None:
        around = {key: value for key, value in options.items() if key not in _RESOURCE_OPTIONS}
        scope = _scoped(self._nested(scope), around)
        name = _text(options, "as") or word
        member = name if is_singular else self._inflector.singular(name)
        collection = f"{name}_index" if member == name and not is_singular else name
        path = _text(options, "path") if "path" in options else word
        scope = scope._replace(
            level="resource" if is_singular else "resources",
            resource=_Resource(path, member, collection, is_singular, scope.shallow and not is_singular),
            controller=_text(options, "controller") or (self._inflector.plural(word) if is_singular else word),
        )
        self.read(block, scope)
        self._apply_concerns(scope, options.get("concerns"))
        limits = options if options.keys() & {"only", "except"} else scope.inherited
        for action, (level, methods) in _ACTIONS.items():
            is_wanted = limits.get("only") is None or action in _words(limits["only"])
            if is_wanted and action not in _words(limits.get("except")) and not (is_singular and action == "index"):
                self._route(self._inside(scope, level), line, _Symbol(action), {"via": list(methods)})

    def _nested(self, scope: Scope) -> Scope:
        return self._inside(scope, "nested") if scope.level in ("resources", "resource") else scope

    def _inside(self, scope: Scope, level: str) -> Scope:
        """The scope of a resource's members, collection, form for a new one, or nested resources."""
        if (resource := scope.resource) is None or scope.level not in ("resources", "resource"):
            return scope
        if resource.is_shallow and level in ("member", "nested"):
            scope = scope._replace(path=scope.shallow_path, name=scope.shallow_name)
        path = f"{scope.path}/{resource.path}"
        if level == "new":
            path += f"/{_path_name(scope, 'new')}"
        elif level != "collection" and not resource.is_singular:
            path += "/:id"
        name = _joined("_", scope.name, resource.member_name) if level == "nested" else scope.name
        return scope._replace(path=path, name=name, level=level)

    def _match(self, scope: Scope, line: int, paths: list[Any], options: Options) -> None:
        if not paths:
            # `get "cart" => "carts#show"`
            path = next((key for key in options if not isinstance(key, _Symbol) and key != "via"), None)
            target = options.get(path or "")
            is_action = isinstance(target, str) and "#" not in target
            kind = "action" if isinstance(target, _Symbol) else "controller" if is_action else "to"
            paths, options = [path], {**options, kind: target}
        level = _text(options, "on") or {"resources": "nested", "resource": "member"}.get(scope.level, "")
        for path in paths:
            self._route(self._inside(scope, level), line, path if isinstance(path, str) else None, options)

    def _route(self, scope: Scope, line: int, written: str | None, given: Options) -> None:
        options = {**scope.inherited, **given}
        word = written if written and re.fullmatch(r"[\w/-]+", written) else ""
        controller, action = _target(scope, written or "", word, options)
        is_usual = word in _ACTIONS and word != "edit" and scope.level in ("collection", "member", "new")
        if "path" in given:
            written = _text(given, "path")
        elif isinstance(written, _Symbol):
            written = "" if is_usual else _path_name(scope, written)
        path = None if written is None else f"{scope.path}/{written}"
        methods = tuple(each.upper() for each in _words(options.get("via")) if each != "all")
        name = self._name(scope, "" if is_usual else word, given) if word or "as" in given else ""
        self.routes.append(DrawnRoute(scope.file, line, path, methods, controller, action, name, scope.engine))

    def _name(self, scope: Scope, word: str, options: Options) -> str:
        if "as" in options and not isinstance(options["as"], str):
            return ""
        own = re.sub(r"[-/]+", "_", options.get("as", word).strip("/"))
        member, collection = (
            (scope.resource.member_name, scope.resource.collection_name) if scope.resource else ("", "")
        )
        parts = {
            "nested": (scope.name, own),
            "collection": (own, scope.name, collection),
            "new": (own, "new", scope.name, member),
            "member": (own, scope.name, member),
            "root": (scope.name, collection, own),
        }
        name = _joined("_", *parts.get(scope.level, (scope.name, member, own)))
        if "as" not in options and ((scope.engine, name) in self._names or name[:1].isdigit()):
            return ""
        self._names.add((scope.engine, name))
        return name


class _Symbol(str):
    """A word that is written `:word`. In a route it is an action, where a string is a path."""


def _target(scope: Scope, written: str, word: str, options: Options) -> tuple[str, str]:
    """A route's controller and action. A redirect or a Rack application has neither."""
    controller, action = _text(options, "controller") or scope.controller, _text(options, "action")
    if "to" in options:
        if not isinstance(options["to"], str):
            return "", ""
        named, _, action = options["to"].rpartition("#")
        controller = named or controller
    elif not action and _SHORTHAND.fullmatch(plain := written.removesuffix("(.:format)")):
        controller, _, action = plain.lstrip("/").replace("-", "_").rpartition("/")
    elif not action:
        action = word.strip("/").replace("-", "_")
    if (controller or action) and not controller.startswith("/"):
        controller = _joined("/", scope.module, controller)
    return controller.lstrip("/"), action


def _scoped(scope: Scope, options: Options) -> Scope:
    """The scope inside `scope(options)`."""
    defaults = options.get("defaults")
    options = {**defaults, **options} if isinstance(defaults, dict) else options
    shallow = (
        {} if scope.level == "nested" else {"shallow_path": options.get("path"), "shallow_prefix": options.get("as")}
    )
    shallow |= options
    module = _text(options, "module")
    return scope._replace(
        path=_joined("/", scope.path, _text(options, "path")),
        module=module if module.startswith("/") else _joined("/", scope.module, module),
        name=_joined("_", scope.name, _text(options, "as").replace("/", "_")),
        controller=_text(options, "controller") or scope.controller,
        shallow=bool(options.get("shallow", scope.shallow)),
        shallow_path=_joined("/", scope.shallow_path, _text(shallow, "shallow_path")),
        shallow_name=_joined("_", scope.shallow_name, _text(shallow, "shallow_prefix")),
        inherited=scope.inherited | {key: options[key] for key in _INHERITED_OPTIONS if key in options},
    )


def _value(node: Node | None, scope: Scope) -> Any:
    """A literal as a Python value: False for `nil` too, and None for what is computed."""
    if node is None:
        return None
    if node.type in ("simple_symbol", "hash_key_symbol", "bare_symbol"):
        return _Symbol(text_of(node).lstrip(":"))
    if node.type in ("string", "bare_string", "delimited_symbol"):
        parts = (
            scope.variables.get(text_of(part)[2:-1]) or HOLE if part.type == "interpolation" else text_of(part)
            for part in node.named_children
        )
        return (_Symbol if node.type == "delimited_symbol" else str)("".join(map(str, parts)))
    if node.type in ("array", "string_array", "symbol_array"):
        return [_value(each, scope) for each in node.named_children if not each.is_extra]
    if node.type == "hash":
        return _options([node], scope)
    if node.type == "identifier":
        return scope.variables.get(text_of(node))
    return {"true": True, "false": False, "nil": False}.get(node.type)


def _options(arguments: list[Node], scope: Scope) -> Options:
    pairs = (pair for each in arguments for pair in (each.named_children if each.type == "hash" else [each]))
    keyed = ((_value(pair.child_by_field_name("key"), scope), pair) for pair in pairs if pair.type == "pair")
    return {key: _value(pair.child_by_field_name("value"), scope) for key, pair in keyed if isinstance(key, str)}


def _words(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from _words(each)


def _text(options: Options, key: str) -> str:
    return value if isinstance(value := options.get(key), str) else ""


def _path_name(scope: Scope, action: str) -> str:
    names = scope.inherited.get("path_names")
    return (_text(names, action) if isinstance(names, dict) else "") or action


def _joined(separator: str, *parts: str) -> str:
    return separator.join(filter(None, parts))
