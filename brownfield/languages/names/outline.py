"""The old name of `structure`, until PHP, Ruby and Rust have switched."""

from brownfield.languages.names.structure import FileStructure as Outline

__all__ = ["Outline"]
