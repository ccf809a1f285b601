"""What the frameworks share: a module's settings, and the values of constants in other files."""

import re
from collections.abc import Iterator
from typing import cast

from brownfield.languages.jvm.frameworks.reading import CONSTANT, JvmSource, StringConstant
from brownfield.languages.jvm.wiring import LanguageWiring
from brownfield.languages.project import tracked
from brownfield.languages.wiring.framework import Framework
from brownfield.languages.wiring.source import HOLE, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import join, parent

_PROPERTY = regex(r"^[ \t]*+([\w.-]++)[ \t]*+[=:][ \t]*+(.*)", re.MULTILINE)
_PLACEHOLDER = regex(r"\$\{([\w.-]++)(?::([^{}]*+))?\}")
_CONTEXT_PATHS = (
    "server.servlet.context-path server.context-path spring.webflux.base-path spring.mvc.servlet.path "
    "quarkus.http.root-path quarkus.rest.path quarkus.resteasy.path micronaut.server.context-path"
)
_DEEPEST_CONSTANT = 4
_LONGEST_VALUE = 500


class JvmFramework(Framework):
    """A framework of the JVM."""

    @property
    def language(self) -> LanguageWiring:
        """How classes are found."""
        return cast(LanguageWiring, self.matcher.language("Main.java"))

    def module_folder(self, path: str) -> str:
        """The folder of the build module that holds a file."""
        return self.language.classpath.builds.layout(parent(path))[0].folder

    def expanded(self, path: str, value: str) -> str:
        """A string of a file, with other files' constants and the module's `${settings}` filled in."""
        value = self._with_constants(path, value, _DEEPEST_CONSTANT) if CONSTANT in value else value
        return self._with_settings(self.module_folder(path), value) if "${" in value else value

    @tracked
    def context_path(self, module: str) -> str:
        """What a module's server puts before all of its routes."""
        paths = (self.setting(module, key).strip("/") for key in _CONTEXT_PATHS.split())
        return "".join(f"/{path}" for path in paths if path)

    def setting(self, module: str, key: str) -> str:
        """A value in a module's `application.properties` or `application.yml`; empty if there is none."""
        return self._with_settings(module, self._settings(module).get(_relaxed(key), ""))

    def _with_settings(self, module: str, value: str) -> str:
        def filled(match: re.Match[str]) -> str:
            return self._settings(module).get(_relaxed(match[1]), HOLE if match[2] is None else match[2])

        for _ in range(2):
            value = _PLACEHOLDER.sub(filled, value)[:_LONGEST_VALUE]
        return value

    @tracked
    def _settings(self, module: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for folder in ("src/main/resources/config", "src/main/resources"):
            for extension in ("properties", "yml", "yaml"):
                text = self.project.text(join(module, folder, f"application.{extension}")) or ""
                for key, value in _PROPERTY.findall(text) if extension == "properties" else _yaml_settings(text):
                    found.setdefault(_relaxed(key), value.strip())
        return found

    @tracked
    def _with_constants(self, path: str, value: str, depth: int) -> str:
        parts = value.split(CONSTANT)
        for at in range(1, len(parts), 2):
            places = self.matcher.locate(path, parts[at]) if depth else []
            values = (
                self._with_constants(file, each.value, depth - 1)
                for file, name in places
                for each in self.project.offers_in(file, StringConstant)
                if each.name == name
            )
            parts[at] = next(values, HOLE)
        return "".join(parts)[:_LONGEST_VALUE]


class Constants(Framework):
    """Offers the string constants of a file that has a path among them."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[StringConstant]:
        for name, value in JvmSource(source).constants.items():
            if name[0].isupper() and value != HOLE and " " not in value:
                yield StringConstant(name, value)


def _relaxed(key: str) -> str:
    """Spring reads `contextPath` and `context_path` as `context-path`."""
    return key.lower().replace("-", "").replace("_", "")


def _yaml_settings(text: str) -> Iterator[tuple[str, str]]:
    """The plain values of the first document by their dotted keys, as far as it is valid. Lists are left out."""
    if not text:
        return
    import yaml

    keys: list[str | None] = []  # for each open mapping, the key whose value comes next
    lists = 0
    try:
        for event in yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            lists += isinstance(event, yaml.SequenceStartEvent) - isinstance(event, yaml.SequenceEndEvent)
            if lists:
                continue
            if isinstance(event, yaml.MappingStartEvent):
                keys.append(None)
            elif keys and isinstance(event, yaml.ScalarEvent) and keys[-1] is None:
                keys[-1] = event.value
            elif keys:
                if isinstance(event, yaml.ScalarEvent):
                    yield ".".join(filter(None, keys[:8])), event.value
                elif isinstance(event, yaml.MappingEndEvent):
                    keys.pop()
                if not keys:
                    return
                keys[-1] = None
    except yaml.YAMLError:
        return
