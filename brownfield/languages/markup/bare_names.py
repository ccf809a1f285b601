"""Templates whose name, less its extension, is a string that code keeps or passes on before anything renders it."""

import re
from collections.abc import Iterator

from brownfield.languages.file_types import language_of, record_of
from brownfield.languages.markup.templates import IN_RAZOR_VIEWS, TEMPLATE_FOLDER
from brownfield.languages.project import tracked
from brownfield.languages.wiring.framework import Framework, WiredFile, nearest, outside_other_examples
from brownfield.languages.wiring.notes import Note
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import basename, join, parent

_NAME = regex(r"""["']/?([A-Za-z][\w-]*+(?:[./][\w-]++){1,8}+)["']""")
# On a line with one of these, such a string is a URL, a route, a translation, a setting or a permission.
_OTHER_NAMES = regex(
    r"(?i)ur[il]|route|redirect|href|link|path|mapping|action|trans|lang|__\(|\b_?t\(|tr\(|config|setting\(|can\(|perm"
    r"|\b(?:get|post|put|patch|delete|any|group|is|name|handle\w*+)\(|[=!]=|\bcase\b|matcher|title|label|log|event\("
)
_BEFORE_A_VALUE = regex(r"(?:=>?|\?|:|return|(?:text|html|render|make)\()\s*+\Z")
_KEY_FOLDERS = regex(r"(?:^|/)(?:lang|config)/")


class BareNames(Note, frozen=True):
    """The strings in a file that have the form of a template's name. Few are one, so where they stand is not kept."""

    names: tuple[str, ...]


class BareTemplateNames(Framework):
    """Links such a string to its template, unless the same name is also a route's or a translation's."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        names = set(_NAME.findall(source.text)) - {each.module for each in source.facts.imports}
        if names := {name for name in names if "/" in name or source.language == "php"}:
            yield BareNames(tuple(sorted(names)))

    def link(self, file: WiredFile) -> None:
        if self.project.is_test(file.path):
            return
        source = None
        for name in (name for each in file.notes(BareNames) for name in each.names):
            found = nearest(outside_other_examples(self._templates(name), file.path), file.path)
            if len(found) == 1 and found[0] not in file.links.edges and not self._means_more(name, file.path):
                source = source or SourceText(self.project.text(file.path) or "", language_of(file.path))
                if line := _line_of_use(source, name):
                    file.wire(found, line, how="names the template")

    def _templates(self, name: str) -> list[str]:
        first, *rest = re.split("[./]", name)
        stems = (join(folder, *rest) for folder in self._folders(first))
        return [path for stem in stems for path in self._by_stem(parent(stem)).get(basename(stem), ())]

    @tracked
    def _folders(self, name: str) -> list[str]:
        folders = self.project.folders_named(name)
        return [each for each in folders if TEMPLATE_FOLDER.search(parent(each)) or IN_RAZOR_VIEWS.search(each)]

    @tracked
    def _by_stem(self, folder: str) -> dict[str, list[str]]:
        by_stem: dict[str, list[str]] = {}
        for path in self.project.children(folder):
            if record_of(language_of(path)).form in ("template", "page"):
                by_stem.setdefault(basename(path).partition(".")[0], []).append(path)
        return by_stem

    def _means_more(self, name: str, asker: str) -> bool:
        if "." not in name:
            return False
        first, *_, last = name.split(".")
        tables = filter(_KEY_FOLDERS.search, self.project.named(f"{first}.php"))
        is_key = any(f"'{last}'" in (self.project.text(path) or "") for path in tables)
        return is_key or bool(self.matcher.routes().named(name, asker))


def _line_of_use(source: SourceText, name: str) -> int | None:
    """The first line, outside comments, on which the string may be a template's name."""
    for match in (each for each in source.find(_NAME) if each[1] == name):
        before = source.uncommented[max(0, match.start() - 200) : match.start()].rpartition("\n")[2]
        is_value = "." not in name or _BEFORE_A_VALUE.search(before)
        is_key = source.uncommented[match.end() : match.end() + 20].lstrip().startswith("=>")
        if is_value and not is_key and not _OTHER_NAMES.search(before):
            return source.line_at(match.start())
    return None
