"""Classes that are named in strings, in configuration, in build files and in Android's manifest and resources."""

import re
from collections.abc import Iterator

from brownfield.languages.jvm.frameworks.application import JvmFramework
from brownfield.languages.lexing import blanked
from brownfield.languages.links import Loading
from brownfield.languages.notation import MARKUP, SLASHES
from brownfield.languages.project import grouped, tracked
from brownfield.languages.wiring.framework import WiredFile
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import basename, join
from brownfield.text import quoted

_CLASS = r"(?:[a-z_][a-z0-9_]*+\w*+\.){1,20}+[A-Z][\w$]*+(?:\.[A-Z][\w$]*+){0,4}+"
_ANY_NAME = regex(rf"(?<![\w.$/-])({_CLASS})")
_IN_STRING = regex(rf'"({_CLASS})(?:#\w++)?"')
_MAVEN_ENTRY = regex(rf"(?i:class|class-?name|processor|implementation)(?:>\s*+|=\")({_CLASS})")
_GRADLE_ENTRY = regex(
    rf"""(?:[cC]lass|ClassName|main|Runner)["']?(?:\]?\s*+[=:]|\.set\(|\(|\s++to)?\s*+["']({_CLASS})["']"""
)
_RELATIVE_NAME = regex(
    r"<(?:application|activity|activity-alias|service|receiver|provider|instrumentation|fragment|dialog)\s[^<>]*+"
)
_NAME_ATTRIBUTE = regex(r"""android:(?:name|targetActivity|backupAgent)\s*+=\s*+["'](\.[\w.$]++|\w++)["']""")
_PACKAGE = regex(r"""<manifest\s[^<>]*?\bpackage\s*+=\s*+["']([\w.]++)""")
_NAMESPACE = regex(r"""^\s*+namespace\s*+[=(]?\s*+["']([\w.]++)""", re.MULTILINE)
# What names a class without using it: comments, loggers, and hints to Android Studio.
_IGNORED_IN_XML = regex(rf"{MARKUP}|<(?i:logger|category)\s[^<>]*+|\btools:\w++\s*+=\s*+\"[^\"]*+\"")
_IGNORED_IN_GRADLE = regex("|".join(rf"(?<!\S){each}" for each in SLASHES))
_IGNORED_IN_SETTINGS = regex(r"(?:^[ \t]*+!|(?<!\S)#).*+|^[ \t]*+(?:logging|log4j\.logger)\..*+", re.MULTILINE)
_YAML_KEY = regex(r"^[ \t]*+[\w.$]++:", re.MULTILINE)
_SHIPPED = regex(r"(?:^|/)(?:src/\w++/(?:resources|webapp|res)|META-INF|WEB-INF|res)/")
_ANDROID_RESOURCE = regex(r"R\.(layout|navigation|menu|xml)\.(\w++)")
_RESOURCE_IN_XML = regex(r"@(layout|navigation|menu|xml)/(\w++)")
_VIEW_BINDING = regex(r".*\.databinding\.(\w+)Binding")


class JvmClassName(Ask, frozen=True):
    """A string that is the full name of a class."""

    name: str


class AndroidResource(Ask, frozen=True):
    """A layout, menu, navigation graph or other XML resource that the file uses."""

    kind: str
    name: str


class ClassNames(JvmFramework):
    """Links the strings in code that are a class's full name."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[JvmClassName]:
        return (JvmClassName(source.line_at(each.start()), each[1]) for each in source.find(_IN_STRING))

    def link(self, file: WiredFile) -> None:
        for each in file.notes(JvmClassName):
            file.wire(self.language.class_named(file.path, each.name), each.line, how="names a class in")


class Android(JvmFramework):
    """Links code to the XML resources that it inflates."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[AndroidResource]:
        for use in source.find(_ANDROID_RESOURCE):
            if not source.text.endswith("android.", 0, use.start()):
                yield AndroidResource(source.line_at(use.start()), use[1], use[2])
        for entry in source.facts.imports:
            if binding := _VIEW_BINDING.fullmatch(entry.module):
                yield AndroidResource(entry.line, "layout", re.sub(r"\B(?=[A-Z])", "_", binding[1]).lower())

    def link(self, file: WiredFile) -> None:
        for each in file.notes(AndroidResource):
            file.wire(self.resource(self.module_folder(file.path), each.kind, each.name), each.line, how="inflates")

    @tracked
    def resource(self, module: str, kind: str, name: str) -> list[str]:
        """Every variant of a resource: a module's own, or else those of the one other module that has it."""
        folder = re.compile(rf"/res/{kind}(?:-[\w+-]++)?/[^/]++$")
        by_module = grouped(
            filter(lambda path: folder.search(f"/{path}"), self.project.named(f"{name}.xml")), self.module_folder
        )
        return by_module.get(module) or (next(iter(by_module.values())) if len(by_module) == 1 else [])


class Configuration(Android):
    """Links a configuration or build file to the classes that it names, and marks those as loaded."""

    def link(self, file: WiredFile) -> None:
        if not any(map(self.project.has_extension, ("java", "kt", "scala"))):
            return
        name = basename(file.path)
        if name.endswith((".gradle", ".gradle.kts")):
            ignored, pattern = _IGNORED_IN_GRADLE, _GRADLE_ENTRY
        elif name == "pom.xml":
            ignored, pattern = _IGNORED_IN_XML, _MAVEN_ENTRY
        elif name == "AndroidManifest.xml" or _SHIPPED.search(file.path):
            ignored, pattern = (_IGNORED_IN_XML if name.endswith((".xml", ".tld")) else _IGNORED_IN_SETTINGS), _ANY_NAME
        else:
            return
        text = ignored.sub(lambda match: blanked(match[0]), self.project.text(file.path) or "")
        source = SourceText(_YAML_KEY.sub("", text) if name.endswith((".yml", ".yaml")) else text, None)
        names = [(each.start(1), each[1]) for each in pattern.finditer(source.text)]
        module = self.module_folder(file.path)
        if name.endswith(".xml") and "android:" in text:
            names += self._relative_names(module, text)
            for use in _RESOURCE_IN_XML.finditer(text):
                file.wire(self.resource(module, use[1], use[2]), source.line_at(use.start()), how="inflates")
        # A test's settings do not make a class part of the application.
        is_shipped = not self.project.is_test(file.path)
        for at, class_name in names:
            for target in self.language.class_named(file.path, class_name):
                file.wire([target], source.line_at(at), how="names a class in")
                if is_shipped:
                    file.links.loaded(target, Loading(f"named in {quoted(file.path)}"))

    def _relative_names(self, module: str, text: str) -> Iterator[tuple[int, str]]:
        """Android's `.ui.MainActivity`, after the manifest's package or the module's namespace."""
        scripts = (self.project.text(join(module, name)) or "" for name in ("build.gradle.kts", "build.gradle"))
        package = _PACKAGE.search(text) or next(filter(None, map(_NAMESPACE.search, scripts)), None)
        for element in _RELATIVE_NAME.finditer(text):
            for name in _NAME_ATTRIBUTE.finditer(text, *element.span()):
                home = package[1] if package else self._top_package(module)
                yield name.start(), f"{home}.{name[1].lstrip('.')}"

    @tracked
    def _top_package(self, module: str) -> str:
        """The package that holds all of a module's code, for a namespace that only running the build would give."""
        for root in (join(module, "src/main", language) for language in ("java", "kotlin")):
            if package := self.language.resolver.top_package(root).removeprefix(root):
                return package.strip("/").replace("/", ".")
        return ""
