"""The binder: works out which symbol each use in an outline means, with no compiler.

It is one class, built up in steps: `types` reads written types and hierarchies, `members` looks names up in them,
`calls` picks overloads and infers results, and `binder` evaluates expressions. A language subclasses the last.
"""
