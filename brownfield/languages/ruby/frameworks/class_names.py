"""Classes that are named by a word or a string: associations, validators, policies, and schedules in YAML."""

import re
from collections.abc import Iterator

from brownfield.languages.links import Loading
from brownfield.languages.names.lookup import enclosing
from brownfield.languages.ruby.details import SUBCLASS, SYNTAX, ClassName, nesting
from brownfield.languages.ruby.frameworks.code import calls_of, on_lines_with, word, words
from brownfield.languages.ruby.frameworks.inflections import RailsFramework
from brownfield.languages.wiring.framework import WiredFile
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.source import HOLE, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import basename, join, parent

_CONSTANT = r"(?:::)?[A-Z]\w*+(?:::[A-Z]\w*+)*+"
_CAPITAL_IN_QUOTES = regex(r"""["'][A-Z:]""")
_IN_STRING = regex(
    rf"""["']({_CONSTANT})["']\.(?:safe_)?constantize"""
    rf"""|\b(?:const_get\(|runner[ (]|(?:class["']|\w*+(?<=type))(?::| =>) *+"""
    rf"""|config\.[\w.]++ *+= *+)["']({_CONSTANT})"""
)
# A name with a module, three words or a word such as `Job` is no label: something turns the string into its class.
_WHOLE_STRING = regex(
    r"""["']([A-Z][a-z]\w{0,100}?(?:::[A-Z]|[a-z\d][A-Z][a-z\d]++[A-Z]|Mailer|Job|Worker|Service)[\w:]{0,100}+)["']"""
)
_COMPARING = regex(r"(?:[=!]=|\bwhen|\bdescribe|\bcontext|\braise)[ (]*+\Z")
_IN_OWN_MODULE = regex(r"self::([A-Z]\w*+)")
_COMPUTING = regex(r"const_get|::#\{")
_COMPUTED = regex(rf"""(?<![\w:])({_CONSTANT})(?:::#\{{|\.const_get[( ](?![':]|"\w++"))""")
_COMPUTED_START = regex(r"""\}(?:::)?([A-Z]\w++)"\.(?:safe_)?constantize""")
_OBSERVERS = regex(r"\.observers\s*+(?:\+?=|<<)(.*)")
_KIT = regex(r"extend Phlex::Kit\b")
_CAPITALISED_CALL = regex(r"(?m)^[ \t]++([A-Z]\w++)(?=\(| do\b| \{)")
_OF_OWN_CLASS = regex(r"self\.class::([A-Z]\w*+)")
_MACRO = regex(r"(validates|delegated_type|helper)[ (]")
_OWN_VALIDATIONS = """absence acceptance allow_blank allow_nil comparison confirmation exclusion format if
    inclusion length message numericality on presence strict uniqueness unless"""
_AUTHORIZED = regex(r"(?:authorize|policy|policy_scope|permitted_attributes)[ (]++[@:]?(\w++)(?![\w.:])")
_IMPLIED_SUBJECT = regex(r"class ([\w:]+)Test < Action(?:Controller|View|Mailer)::TestCase")
_IN_YAML = regex(
    rf"""^[ \t-]*+(?::?(?:\w*+(?<=class)|class_name|job|worker|command|adapter): ++["']?({_CONSTANT})"""
    rf"""|({_CONSTANT}(?:(?<=Job)|(?<=Worker))):[ \t]*+$)""",
    re.MULTILINE,
)


class OwnConstant(Offer, frozen=True):
    """`self.class::Syncer`, which means a constant of whichever class inherits the code."""

    name: str


class OwnConstants(RailsFramework):
    """Links a class to its inner classes that its parents and mixins use."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[OwnConstant]:
        return (OwnConstant(each[1]) for each in source.find(_OF_OWN_CLASS))

    def link(self, file: WiredFile) -> None:
        for heading in file.notes(TypeHeading) if self.project.offering(OwnConstant) else ():
            for path in (file.path, *self.matcher.hierarchy.inherited_files(file.path, heading)):
                for each in self.project.offers_in(path, OwnConstant):
                    found = self.files_of(file.path, f"::{nesting(heading.scope)[0]}::{each.name}")
                    file.wire(found, 1, how=f"uses, as `self.class::{each.name}`, a class in")


class ComponentKit(Offer, frozen=True):
    """A module of Phlex components, each of which a view calls like a method: `Icon("close")`."""

    module: str


class ComponentCall(Ask, frozen=True):
    """A call, in a Phlex view, of a method whose name is a constant's."""

    name: str


class ComponentKits(RailsFramework):
    """Links a Phlex view to the components that it calls."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        if any(source.find(_KIT)):
            yield ComponentKit(_own_module(source))
        for call in source.find(_CAPITALISED_CALL):
            yield ComponentCall(source.line_at(call.start(1)), call[1])

    def link(self, file: WiredFile) -> None:
        for _, kit in self.project.offering(ComponentKit):
            for call in file.notes(ComponentCall):
                file.wire(self.files_of(file.path, f"{kit.module}::{call.name}"), call.line, how="renders")


class ClassNames(RailsFramework):
    """Links `ClassName`s. The extractor notes those of associations, where it knows the scope."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[ClassName]:
        for named in on_lines_with(source, _CAPITAL_IN_QUOTES, _IN_STRING):
            yield ClassName(source.line_at(named.start()), named[1] or named[2])
        for named in source.find(_WHOLE_STRING):
            if not _COMPARING.search(source.text, max(0, named.start() - 12), named.start()):
                yield ClassName(source.line_at(named.start()), named[1])
        for named in source.find(_IN_OWN_MODULE):
            yield ClassName(source.line_at(named.start()), f"{_own_module(source)}::{named[1]}")
        for named in source.find(_COMPUTED_START):
            yield ClassName(source.line_at(named.start()), HOLE, suffix=named[1])
        for holder in on_lines_with(source, _COMPUTING, _COMPUTED):
            yield ClassName(source.line_at(holder.start()), f"{holder[1]}::{HOLE}")
        for listed in source.find(_OBSERVERS):
            names = re.findall(r"\w+_observer\b", listed[1])
            yield from (ClassName(source.line_at(listed.start()), name) for name in names)
        for test in source.find(_IMPLIED_SUBJECT):
            yield ClassName(source.line_at(test.start()), test[1])
        for record in source.find(_AUTHORIZED):
            yield ClassName(source.line_at(record.start()), record[1], suffix="Policy", is_plural=True)
        for call in calls_of(source, _MACRO):
            if call.match[1] == "validates":
                checks = (each.label for each in call.arguments if each.label not in ("", *_OWN_VALIDATIONS.split()))
                yield from (ClassName(call.line, name, suffix="Validator") for name in checks)
            elif call.match[1] == "helper":
                helpers = (word(source, each) for each in call.arguments)
                yield from (ClassName(call.line, name, suffix="Helper") for name in helpers if name)
            else:
                yield from (ClassName(call.line, name) for name in words(source, call.argument(None, "types")))

    def link(self, file: WiredFile) -> None:
        if basename(parent(file.path)) == "config" and not file.path.endswith(".rb"):
            settings = SourceText(self.project.text(file.path) or "", "yaml")
            for named in _IN_YAML.finditer(settings.text):
                found = self.files_of(join(parent(file.path), "application.rb"), named[1] or named[2])
                file.wire(found, settings.line_at(named.start()), how="names a class in")
        for each in file.notes(ClassName):
            if each.name == HOLE:
                self._mark_ending(file, each.suffix)
            elif each.name.endswith(HOLE):
                self._mark_members(file, each.name.removesuffix(HOLE).strip(":"))
            else:
                file.wire(self._class_file(file.path, each), each.line, how="names a class in")

    def _mark_members(self, file: WiredFile, module: str) -> None:
        """A computed name makes no edge, but the classes of its module are not unused."""
        reason = Loading(f"a class of `{module}`, which `{file.path}` may find by a computed name")
        for name in self.project.members(SYNTAX.prefix + module) if not self.project.is_test(file.path) else ():
            for path in self.files_of(file.path, f"::{module}::{name}"):
                file.links.loaded(path, reason)

    def _mark_ending(self, file: WiredFile, suffix: str) -> None:
        """`"#{record.class}Presenter".constantize` may mean any class whose name ends so."""
        reason = Loading(f"a class whose name ends in `{suffix}`, which `{file.path}` may find by a computed name")
        for path in self.project.with_extension("rb") if not self.project.is_test(file.path) else ():
            if path.replace("_", "").endswith(f"{suffix.lower()}.rb") and not self.project.is_test(path):
                file.links.loaded(path, reason)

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


def _own_module(source: SourceText) -> str:
    """The full name of the first class or module that a file defines."""
    owners = (each for each in source.facts.declarations if each.kind in ("class", "module", SUBCLASS))
    owner = next(owners, None)
    return f"{(owner.scope or '').removeprefix(SYNTAX.prefix)}::{owner.name}" if owner else ""
