"""Outlines a file of any of the JVM's languages."""

from brownfield.languages.jvm.outline_java import read_java
from brownfield.languages.outlines.records import Outline


def read_outline(source: bytes, extension: str) -> Outline:
    """The outline of a Java file. A Kotlin or Scala file counts as unread."""
    return read_java(source) if extension == "java" else Outline(error_line=1)
