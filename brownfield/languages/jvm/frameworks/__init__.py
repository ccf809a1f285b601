"""The frameworks and configuration files that wire Java, Kotlin and Scala."""
