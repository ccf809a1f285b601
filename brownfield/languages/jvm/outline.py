"""Outlines a file of any of the JVM's languages."""

from brownfield.languages.outlines.records import Outline


def read_outline(source: bytes, extension: str) -> Outline:
    """The outline of a Java or Kotlin file. A Scala file counts as unread."""
    if extension == "java":
        from brownfield.languages.jvm.outline_java import read_java

        return read_java(source)
    if extension == "scala":
        return Outline(error_line=1)
    from brownfield.languages.jvm.outline_kotlin import read_kotlin

    return read_kotlin(source, is_script=extension == "kts")
