"""Classes that are named by a word or a string: associations, validators, policies, and schedules in YAML."""

import re
from collections.abc import Iterator

from brownfield.languages.names.lookup import enclosing
from brownfield.languages.ruby.details import ClassName, nesting
from brownfield.languages.ruby.frameworks.code import word, words
from brownfield.languages.ruby.frameworks.inflections import RailsFramework
from brownfield.languages.wiring.framework import WiredFile
from brownfield.languages.wiring.source import SourceText
from brownfield.repository.paths import basename, parent

_CONSTANT = r"(?:::)?[A-Z]\w*+(?:::[A-Z]\w*+)*+"
_IN_STRING = re.compile(
    rf"""["']({_CONSTANT})["']\.(?:safe_)?constantize"""
    rf"""|\b(?:const_get\(|runner[ (]|config\.[\w.]++ *+= *+)["']({_CONSTANT})"""
)
_MACRO = re.compile(r"\b(validates|delegated_type|helper)[ (]")
_OWN_VALIDATIONS = """absence acceptance allow_blank allow_nil comparison confirmation exclusion format if
    inclusion length message numericality on presence strict uniqueness unless"""
_AUTHORIZED = re.compile(r"\b(?:authorize|policy|policy_scope|permitted_attributes)[ (]++[@:]?(\w++)(?![\w.:])")
_IMPLIED_SUBJECT = re.compile(r"class ([\w:]+)Test < Action(?:Controller|View|Mailer)::TestCase")
_IN_YAML = re.compile(
    rf"""^[ \t-]*+(?::?(?:\w*+(?<=class)|class_name|job|worker|command|adapter): ++["']?({_CONSTANT})"""
    rf"""|({_CONSTANT}(?:(?<=Job)|(?<=Worker))):[ \t]*+$)""",
    re.MULTILINE,
)


class ClassNames(RailsFramework):
    """Links `ClassName`s. The extractor notes those of associations, where it knows the scope."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[ClassName]:
        for named in source.find(_IN_STRING):
            yield ClassName(source.line_at(named.start()), named[1] or named[2])
        for test in source.find(_IMPLIED_SUBJECT):
            yield ClassName(source.line_at(test.start()), test[1])
        for record in source.find(_AUTHORIZED):
            yield ClassName(source.line_at(record.start()), record[1], suffix="Policy", is_plural=True)
        for call in source.calls(_MACRO):
            if call.match[1] == "validates":
                checks = (each.label for each in call.arguments if each.label not in ("", *_OWN_VALIDATIONS.split()))
                yield from (ClassName(call.line, name, suffix="Validator") for name in checks)
            elif call.match[1] == "helper":
                names = (word(source, each) for each in call.arguments)
                yield from (ClassName(call.line, name, suffix="Helper") for name in names if name)
            else:
                yield from (ClassName(call.line, name) for name in words(source, call.argument(None, "types")))

    def link(self, file: WiredFile) -> None:
        if basename(parent(file.path)) == "config" and not file.path.endswith(".rb"):
            settings = SourceText(self.project.text(file.path) or "", "yaml")
            for named in _IN_YAML.finditer(settings.text):
                found = self.files_of(file.path, named[1] or named[2])
                file.wire(found, settings.line_at(named.start()), how="names a class in")
        for each in file.notes(ClassName):
            file.wire(self._class_file(file.path, each), each.line, how="names a class in")

    def _class_file(self, path: str, named: ClassName) -> list[str]:
        """Active Record looks in the model, then in each module of its full name."""
        inflector = self.inflector(parent(path))
        name = inflector.singular(named.name) if named.is_plural else named.name
        constant = inflector.constant(name) + named.suffix
        opened = nesting(named.scope)
        for scope in enclosing(opened[0], "::") if opened and not constant.startswith("::") else [""]:
            if found := self.files_of(path, f"{scope}::{constant.lstrip(':')}"):
                return found
        return []
