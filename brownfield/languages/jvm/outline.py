"""Outlines a file of any of the JVM's languages."""

from brownfield.languages.outlines.records import Outline


def read_outline(source: bytes, extension: str) -> Outline:
    """The outline of a Java, Kotlin or Scala file."""
    if extension == "java":
        from brownfield.languages.jvm.outline_java import read_java

        return read_java(source)
    if extension == "scala":
        from brownfield.languages.jvm.outline_scala import read_scala

        return read_scala(source)
    from brownfield.languages.jvm.outline_kotlin import read_kotlin

    return read_kotlin(source, is_script=extension == "kts")
