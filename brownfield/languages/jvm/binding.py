"""The binder for Java, Kotlin and Scala, which is one as their symbols can use each other."""

from brownfield.languages.jvm.binding_kotlin import KotlinBinder


class LanguageBinder(KotlinBinder):
    """Binds each use by the rules of its own file's language."""
