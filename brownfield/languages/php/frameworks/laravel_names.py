"""What Laravel finds by a name: configuration files, model factories, policies, commands and middleware."""

from collections.abc import Iterator

from brownfield.languages.php.frameworks.code import PhpCode, PhpFramework
from brownfield.languages.project import tracked
from brownfield.languages.wiring.framework import WiredFile, nearest
from brownfield.languages.wiring.messages import declared_type
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import join

_CONFIG, _FACTORY, _COMMAND, _MIDDLEWARE, _POLICY = "config", "factory", "command", "middleware", "policy"
_HOW = {
    _CONFIG: "reads configuration from",
    _FACTORY: "makes models with the factory in",
    _COMMAND: "runs the command in",
    _MIDDLEWARE: "names the middleware in",
    _POLICY: "asks the policy in",
}
_GETTER = "(?:get|string|integer|float|boolean|array|collection)"
_KEY = regex(
    rf"""onfig(?:(?<=config)(?<![\w$>:]config)(?:\(\)->{_GETTER})?|::{_GETTER})\(\s*+['"]([\w-]++(?:\.[\w-]++)?)"""
)
_FACTORY_CALL = regex(r"::factory\(")
_LAST_NAME = regex(r"(?<![\w\\$>])[\w\\]++\Z")
_COMMAND_CALL = regex(
    r"""(?:Artisan::(?:call|queue)|\bartisan|chedule(?:->|::)command|\$this->call(?:Silent(?:ly)?)?)\(\s*+['"]([\w:-]++)"""
)
_SIGNATURE = regex(r"""(?:\$signature\s*+=|Signature\(|AsCommand\((?:\s*+name:)?)\s*+['"]\s*+([\w:-]++)""")
_MIDDLEWARE_CALL = regex(r"""(?:->|::)middleware\(|['"]middleware['"]\s*+=>\s*+(?:\[|['"]([\w.-]++))""")
_AUTHORIZING = regex(
    r"""(?:authorize|[>@]can(?:not)?|Gate::\w++)\(\s*+['"]\w++['"],\s*+\[?(?:([\w\\]++)::class|(\$\w++)\s*+[,)\]])"""
)
_ALIASES = regex(r"\$(?:routeMiddleware|middlewareAliases)\s*+=\s*+\[|->alias\(\s*+\[")


class LaravelName(Ask, frozen=True):
    """A configuration key, a model whose factory or policy is used, a command or a middleware's alias."""

    kind: str
    name: str


class LaravelAlias(Offer, frozen=True):
    """The name of a command or of middleware."""

    kind: str
    name: str
    target: str = ""  # the class; empty for the file's own

    def keys(self) -> tuple[str]:
        return (f"{self.kind} {self.name}",)


class LaravelNames(PhpFramework):
    """Links a name to the file that Laravel finds for it."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        code = PhpCode(source)
        source = code.source
        yield from (LaravelName(source.line_at(match.start()), _CONFIG, match[1]) for match in source.find(_KEY))
        for match in source.find(_FACTORY_CALL):
            if model := _LAST_NAME.search(source.text, max(match.start() - 100, 0), match.start()):
                yield LaravelName(source.line_at(match.start()), _FACTORY, code.full_name(model[0]))
        if any(sign in source.text for sign in ("rtisan", "ommand")):
            yield from (
                LaravelName(source.line_at(each.start()), _COMMAND, each[1]) for each in source.find(_COMMAND_CALL)
            )
            yield from (LaravelAlias(_COMMAND, match[1]) for match in source.find(_SIGNATURE))
        for call in source.find(_AUTHORIZING):
            if checked := call[1] or declared_type(call[2], source, call.start()):
                yield LaravelName(source.line_at(call.start()), _POLICY, code.full_name(checked))
        if "iddleware" in source.text:
            yield from _middleware(code)

    def link(self, file: WiredFile) -> None:
        root = self.composer.module_of(file.path)
        for each in file.notes(LaravelName):
            targets = nearest(self._named(root, each.kind, each.name), file.path)
            file.wire(targets if len(targets) == 1 else [], each.line, how=_HOW[each.kind])

    @tracked
    def _named(self, root: str, kind: str, name: str) -> list[str]:
        asker = join(root, "composer.json")
        if kind == _CONFIG:
            stems = (name.replace(".", "/"), name.partition(".")[0])
            paths = (join(root, folder, f"{stem}.php") for folder in ("config", "app/Config") for stem in stems)
            return list(filter(self.project.exists, paths))[:1]
        if kind == _POLICY:
            root, _, model = name.partition("\\")
            return self.class_files(asker, "\\".join([root, "Policies", model.rpartition("\\")[2] + "Policy"]))
        if kind == _FACTORY:
            model = name.partition("\\")[2].removeprefix("Models\\")
            return self.class_files(asker, f"Database\\Factories\\{model}Factory")
        offers = self.project.offering(LaravelAlias, f"{kind} {name}")
        found = (self.class_files(path, each.target) if each.target else [path] for path, each in offers)
        return [path for paths in found for path in paths if not self.project.is_test(path)]


def _middleware(code: PhpCode) -> Iterator[Note]:
    for match in code.source.find(_MIDDLEWARE_CALL):
        arguments = [] if match[1] else code.call_at(match).arguments
        for name in [match[1]] if match[1] else [name for each in arguments for name in code.strings(each)]:
            yield LaravelName(code.source.line_at(match.start()), _MIDDLEWARE, name.partition(":")[0])
    for match in code.source.find(_ALIASES):
        for alias, value in code.entries(code.bracketed(match.end() - 1)):
            if target := code.class_name(value):
                yield LaravelAlias(_MIDDLEWARE, alias, target)
