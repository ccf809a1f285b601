"""Links code that protoc generates, and code that uses it, to the `.proto` file. The generated code may be absent."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from brownfield.languages.names.lookup import enclosing
from brownfield.languages.project import tracked
from brownfield.languages.wiring.framework import Framework, WiredFile, nearest
from brownfield.languages.wiring.notes import Offer
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import basename

_HEADER_LENGTH = 2000
_SOURCE_HEADER = regex(r"^[ \t]*+(?://|#|\*)[ \t]*+(?:source:|@generated from file) ([\w./-]+?\.proto)\b", re.MULTILINE)
_INCLUDED_PACKAGE = regex(r'include_proto!\("([\w.]++)"\)')
_PACKAGE = regex(r"\bpackage\s++([\w.]++)\s*+;")
_OPTION = regex(r'\boption\s++(go_package|java_package|csharp_namespace|java_outer_classname)\s*+=\s*+"([^";]*+)')
_DEFINITION = regex(r"^(?:message|enum|service)\s++(\w++)", re.MULTILINE)
# `shop.cart_pb2_grpc`, `./cart_pb.js`, `cart.grpc.pb.h` and `cart_services_pb` all come from `cart.proto`.
_GENERATED_MODULE = regex(r"(\w+?)(?:_pb2(?:_grpc)?|(?:_grpc|_services)?_pb(?:\.\w++)?|(?:\.grpc)?\.pb\.h)$")


class GeneratedNames(Offer, frozen=True):
    """Where the code that is generated from a `.proto` file will be, and the types in it."""

    package: str
    go_package: str
    namespaces: tuple[str, ...]  # in Java and C#
    types: tuple[str, ...]


class GeneratedFrom(Offer, frozen=True):
    """The `.proto` file that a generated file's header names, or the package whose code a Rust module includes."""

    source: str = ""
    package: str = ""


def generated_names(schema: SourceText) -> GeneratedNames:
    """Reads a `.proto` file's package, options and top-level definitions."""
    package = next((each[1] for each in schema.find(_PACKAGE)), "")
    options = {each[1]: each[2] for each in schema.find(_OPTION)}
    in_title_case = "".join(word[:1].upper() + word[1:] for word in re.split(r"_|(?<=\.)", package))
    namespaces = (options.get("java_package", package), options.get("csharp_namespace", in_title_case))
    types = [*(each[1] for each in schema.find(_DEFINITION)), *filter(None, [options.get("java_outer_classname")])]
    return GeneratedNames(package, options.get("go_package", ""), namespaces, tuple(types))


class ProtocolBuffers(Framework):
    """Finds the schema behind a file's header, imports and type names."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[GeneratedFrom]:
        yield from (GeneratedFrom(each[1]) for each in _SOURCE_HEADER.finditer(source.text, 0, _HEADER_LENGTH))
        yield from (GeneratedFrom(package=each[1]) for each in source.find(_INCLUDED_PACKAGE))

    def link(self, file: WiredFile) -> None:
        if not self.project.has_extension("proto") or file.path.endswith(".proto"):
            return
        for path, (_, line) in [(file.path, ("convention", 1)), *file.links.edges.items()]:
            file.wire(self._sources_of(path), line)
        for each in file.facts.imports:
            if each.module not in file.links.found:
                for name in (each.module, *each.names):
                    generated = _GENERATED_MODULE.search(name[-200:]) if "pb" in name else None
                    schemas = self.project.named(f"{generated[1]}.proto") if generated else []
                    file.wire(_only_nearest(schemas, file.path), each.line)
        for module, line, _ in file.links.unresolved_imports:
            file.wire(nearest(self._go_packages().get(module, ()), file.path), line)
        self._link_types(file)

    def _link_types(self, file: WiredFile) -> None:
        """Links the types that are named in a namespace that the file is in, imports, or spells out."""
        types, facts = self._types(), file.facts
        if not (facts.scope or facts.references):
            return
        scopes = sorted({facts.scope, *(each.scope for each in facts.references)})
        in_sight = dict.fromkeys([*chain(*map(enclosing, scopes)), *(each.module for each in facts.imports)])
        namespaces = ["", *(f"{each}." for each in in_sight if each in types)]
        found = {use.rpartition(".")[2] for use in file.links.found} | {each.name for each in facts.declarations}
        names = [(each.module, each.line) for each in facts.imports] + [(r.name, r.line) for r in facts.references]
        for name, line in names:
            for words in (f"{namespace}{name}".split(".") for namespace in namespaces):
                for at in range(1, len(words)):
                    schemas = types.get(".".join(words[:at]), {}).get(words[at].removesuffix("Grpc"), [])
                    file.wire(_only_nearest(schemas, file.path) if words[at] not in found else [], line)

    @tracked
    def _sources_of(self, path: str) -> list[str]:
        origins = self.project.offers_in(path, GeneratedFrom)
        sources, packages = [each.source for each in origins if each.source], {each.package for each in origins} - {""}
        found = (self.files_ending(each) or self.project.named(basename(each)) for each in sources)
        offers = self.project.offering(GeneratedNames) if packages else ()
        in_packages = nearest((schema for schema, names in offers if names.package in packages), path)
        return [schema for schemas in found for schema in _only_nearest(schemas, path)] + in_packages

    @tracked
    def _go_packages(self) -> dict[str, list[str]]:
        packages: dict[str, list[str]] = {}
        for path, names in self.project.offering(GeneratedNames):
            if "/" in names.go_package:
                packages.setdefault(names.go_package, []).append(path)
        return packages

    @tracked
    def _types(self) -> dict[str, dict[str, list[str]]]:
        """The schemas that define each type, by namespace and name."""
        types: dict[str, dict[str, list[str]]] = {}
        for path, names in self.project.offering(GeneratedNames):
            for namespace in filter(None, names.namespaces):
                for name in names.types:
                    types.setdefault(namespace, {}).setdefault(name, []).append(path)
        return types


def _only_nearest(schemas: Iterable[str], asker: str) -> list[str]:
    found = nearest(schemas, asker)
    return found if len(found) == 1 else []
