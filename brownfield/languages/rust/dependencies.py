"""Finds the paths into crates that a package's `Cargo.toml` does not name."""

import re
from collections.abc import Iterator

from brownfield.languages.dependencies import Dependencies, PackageUse, squashed
from brownfield.languages.facts import WILDCARD, Facts
from brownfield.languages.rust.details import OPAQUE, STANDARD_CRATES
from brownfield.languages.rust.meaning import PRIMITIVES
from brownfield.languages.rust.resolver import Resolver
from brownfield.languages.rust.tree import Module
from brownfield.patterns import regex

_NO_CRATE = STANDARD_CRATES | PRIMITIVES | {"crate", "self", "super", "clippy", "diagnostic", "rustfmt", "f16", "f128"}
_CRATE_NAME = regex(r"(?!rustc_)[a-z][a-z0-9_]*")
_MODULE = regex(r"\bmod\s++(\w++)")


class LanguageDependencies(Dependencies):
    """A file may use the crates that its own package lists. Those that a workspace only offers do not count."""

    NAMES_ARE_EXACT = True
    resolver: Resolver

    def undeclared(self, path: str, facts: Facts) -> Iterator[PackageUse]:
        tree = self.resolver.tree
        package = tree.package(path)
        if package is None or not tree.target_kind(tree.root(path)):
            return
        crates = self.resolver.cargo.crates(package.folder)
        # Each path, with its place and whether it stands in a `use` or `extern crate` among a module's items.
        uses = (each for each in facts.imports if each.form in ("use", "block", "crate"))
        paths = [(each.module, each.scope, each.line, each.form != "block") for each in uses]
        if not any(each.form == "block" and each.alias == WILDCARD for each in facts.imports):
            paths += [(each.name, each.scope, each.line, False) for each in facts.references if "::" in each.name]
        is_opaque = any(each.name.endswith(OPAQUE) for each in facts.declarations)
        # Scopes within functions are not followed, so a name that the file binds anywhere may be meant.
        bound = {*_MODULE.findall(self.project.text(path) or "")}
        bound.update(each.alias for each in facts.imports if each.alias != each.module.partition("::")[0])
        for written, scope, line, is_item in paths:
            name = written.removeprefix("::").partition("::")[0]
            if name in _NO_CRATE or name in crates or name in bound or not _CRATE_NAME.fullmatch(name):
                continue
            meaning = self.resolver.paths.path(Module(path, scope), name, "use", binds=written.rpartition("::")[2])
            # A glob import from a library may supply any name, but a `use` hardly ever starts with such a one.
            is_unknown = meaning.is_complete or (is_item and not is_opaque and not meaning.library)
            if not meaning.targets and is_unknown and _library_name(name) not in map(_library_name, crates):
                yield PackageUse(name, line)


def _library_name(package: str) -> str:
    """A library may drop a part of its package's name, as those of `xml-rs`, `rust-ini` and `md-5` do."""
    return squashed(re.sub(r"^(?:rust|lib)_?|_(?:rs|rust|lib)$", "", package))
