"""Path patterns in settings, which follow the rules of `.gitignore`."""

from collections.abc import Callable, Iterable

from brownfield.errors import BrownfieldError


def glob_matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    verdict = glob_verdict(patterns)
    return lambda path: bool(verdict(path))


def glob_verdict(patterns: Iterable[str]) -> Callable[[str], bool | None]:
    """True where the last matching pattern includes a path, False where it is a `!` pattern, else None."""
    lines = [pattern.removeprefix(".") if pattern.startswith("./") else pattern for pattern in patterns]
    if not lines:
        return lambda path: None

    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(lines)
    except ValueError as error:
        raise BrownfieldError(f"A path pattern is not valid: {error}", "Write it as in .gitignore.") from error
    return lambda path: spec.check_file(path).include
