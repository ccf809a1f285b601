"""Reasons not to report an import as broken, although what it named has left the repository."""

from collections.abc import Callable
from functools import cached_property

from brownfield.change.reading.files import ChangedFile, old_paths_of
from brownfield.languages.facts import WILDCARD
from brownfield.languages.file_types import language_of, record_of
from brownfield.mapping.linking import Linker
from brownfield.memoising import memoised
from brownfield.patterns import regex
from brownfield.repository.globs import glob_verdict
from brownfield.repository.paths import basename

_NAME = regex(r"\w+")
_DOTTED_NAME = regex(r"\w++(?:\.\w++)*+")
_TEMPLATE_ENDINGS = (".in", ".cmake", ".cmake.in", ".template", ".tmpl", ".dist", ".example", ".sample")


class Doubts:
    """Checks an apparently broken import for an innocent cause, such as a library or a build step that took over."""

    def __init__(self, files: list[ChangedFile], base: Linker, head: Linker) -> None:
        self._files, self._base, self._head = files, base, head

    @memoised
    def may_still_work(self, use: str, target: str) -> bool:
        """Whether `use` may still work, although `target`, which supplied it at the base, no longer does."""
        if target in self._head.snapshot.blobs:
            doubtful = self._only_a_wildcard_had(use, target)
        else:
            doubtful = self.is_now_a_library(use) or self._is_now_built(target)
        return doubtful or self._was_misread(use, target) or self._stood_in_for_another(use, target)

    def is_left_unloaded(self, path: str) -> bool:
        """Whether the change moves a file here, and names it in no added line, as an `include` of it would."""
        return path in self._moved and basename(path) not in self._added_names

    def _only_a_wildcard_had(self, use: str, target: str) -> bool:
        """A name that a lost `__getattr__` or star import might have supplied may have been missing all along."""
        base = self._base
        if base.project.declared(target, WILDCARD) == self._head.project.declared(target, WILDCARD):
            return False
        return not any(base.project.declared(path, _last_name(use)) for path in (target, *base.link(target).edges))

    def _was_misread(self, use: str, target: str) -> bool:
        """Past a syntax error, a parser may take a member for a global, which a bare name then seems to mean."""
        project = self._base.project
        is_global = any(declaration.scope is not None for declaration in project.declared(target, use))
        return is_global and self._base.facts(target).error_line > 0

    def _stood_in_for_another(self, use: str, target: str) -> bool:
        """A polyfill is declared in the namespace of the platform or library that now supplies it."""
        name = _last_name(use)
        # It was declared only where nothing else had: `if (!function_exists(...))`, `unless defined?(...)`.
        if name in self._base.facts(target).probed:
            return True
        scopes = {
            declaration.scope or ""
            for spelling in (name, f"{name}Attribute")
            for declaration in self._base.project.declared(target, spelling)
        }
        platform = record_of(language_of(target)).platform_namespaces.split()
        namespaces = (scope.rpartition(":")[2] for scope in scopes)
        return any(each.partition(".")[0] in platform or _spelling(each) in self._new_libraries for each in namespaces)

    def is_now_a_library(self, use: str) -> bool:
        """Whether the change adds a dependency with the name that `use` starts with."""
        return not use.startswith(".") and not self._new_libraries.isdisjoint(_NAME.findall(_spelling(use))[:1])

    def _is_now_built(self, target: str) -> bool:
        if any(target + ending in self._head.snapshot.blobs for ending in _TEMPLATE_ENDINGS):
            return True
        return bool(self._newly_ignored(target))

    @cached_property
    def _new_libraries(self) -> set[str]:
        """The names that the manifests gain."""
        manifests = [file.diff for file in self._files if file.role == "manifest"]
        before = " ".join(excerpt.text for diff in manifests for excerpt in diff.before)
        after = " ".join(excerpt.text for diff in manifests for excerpt in diff.after)
        return set(_DOTTED_NAME.findall(_spelling(after))).difference(_DOTTED_NAME.findall(_spelling(before)))

    @cached_property
    def _moved(self) -> set[str]:
        return set(old_paths_of(self._files))

    @cached_property
    def _added_names(self) -> set[str]:
        lines = (line for file in self._files if file.language for _, line in file.diff.added_lines())
        return {name for line in lines for name in _DOTTED_NAME.findall(line)}

    @cached_property
    def _newly_ignored(self) -> Callable[[str], bool | None]:
        ignores = (file.diff for file in self._files if basename(file.path) == ".gitignore")
        patterns = (line.strip().strip("/") for diff in ignores for _, line in diff.added_lines())
        return glob_verdict(patterns, skip_invalid=True)


def _last_name(use: str) -> str:
    return "".join(_NAME.findall(use.partition("`")[0])[-1:])


def _spelling(text: str) -> str:
    return text.lower().replace("-", "_")
