"""Java and Kotlin, which share packages and can use each other."""
