"""The words and records that Rust's extractor writes into facts and its resolver reads."""

from brownfield.languages.facts import Detail
from brownfield.repository.paths import basename, parent

STANDARD_CRATES = frozenset({"std", "core", "alloc", "proc_macro", "test"})
# The name of the declaration for each `#[macro_use] extern crate`.
MACRO_USE = "macro_use"
# The name of a declaration that says that a module may hold any name: it calls a macro, or has a syntax error.
OPAQUE = "!"
# The name of the declarations that hold a `DerivingType`.
DERIVED = "#"
# The name of the declarations that stand in `impl_index` and `trait_index`.
INDEXED = "+"


class ItemOptions(Detail, frozen=True):
    """On a declaration: what the item's visibility and attributes say."""

    is_restricted: bool = False  # `pub(crate)` and the like
    shares_macros: bool = False  # `#[macro_use]`
    is_test_only: bool = False
    path: str = ""  # what a module's `#[path]`, or an `include!`, names


class MacroCall(Detail, frozen=True):
    """On a declaration: a macro that is called among a module's items."""

    path: str = ""  # as it is written: `crate::define`
    name: str = ""  # the last part of that


class DerivingType(Detail, frozen=True):
    """On a declaration: a type with a derive macro that may declare further names."""

    name: str = ""
    asked_for: tuple[str, ...] = ()  # the names that its attributes give, as `#[builder(name = "Maker")]` does

    def may_declare(self, name: str) -> bool:
        """Whether a name is one that is asked for, or holds the type's own, as `CartBuilder` does."""
        return name in self.asked_for or (self.name in name and name != self.name)


def qualified(module: str, name: str) -> str:
    """A name within an inline module, as it is declared: `tests::helper`."""
    return f"{module}::{name}" if module else name


def macro_index(name: str) -> str:
    """The scope of every `macro_rules!` with this name."""
    return f"rust:macro:{name}"


def impl_index(name: str) -> str:
    """The scope of every `impl` whose heading names this type or trait."""
    return f"rust:impl:{name}"


def trait_index(member: str) -> str:
    """The scope of every trait that has a member with this name."""
    return f"rust:trait:{member}"


def rule_import_index(name: str) -> str:
    """The scope of every `use` in a macro's rule that binds this name. Each is declared as `macro!`."""
    return f"rust:rule:{name}"


def file_index(path: str) -> str:
    """The scope of every `mod` and `include!` that could mean this file, judging by its name."""
    name = basename(path).removesuffix(".rs")
    return f"rust:file:{name}"


def file_indexes(path: str) -> list[str]:
    """The scopes to search for the `mod` that means a file: its own name, and its folder's for a `mod.rs`."""
    return [file_index(path), file_index(parent(path))] if basename(path) == "mod.rs" else [file_index(path)]
