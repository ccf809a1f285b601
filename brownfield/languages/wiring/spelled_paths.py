"""Source files whose path a string spells, whole or in part, whatever then loads them."""

import re
from collections.abc import Iterator

from brownfield.languages.file_types import extension_of, language_of, record_of
from brownfield.languages.links import Loading
from brownfield.languages.project import tracked
from brownfield.languages.registry import family_of
from brownfield.languages.wiring import SPELLED_EXTENSIONS
from brownfield.languages.wiring.framework import Framework, WiredFile, nearest, outside_other_examples
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.source import HOLE, SourceText
from brownfield.languages.wiring.written_paths import path_ending
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, join, parent
from brownfield.text import quoted

_ENDING = regex(rf"""\.(?:{"|".join(SPELLED_EXTENSIONS)})["'`]""")
_IMPORTED = regex(r"""(?:from |import[ (]|require\()["'][^"'\n]*+["']\Z""")
_PATH = regex(r"[\w./@~{}*-]*[\w}*]\.\w++")
_FOLLOWING = regex(r"[ \t]*+\S")
_COPIED = regex(r"(?:^|/)(?:vendor|node_modules|third_party)/")
_START = regex(r"^(?:[~@]?/|\.\.?/)*+@?")
# What stands before a name that is only compared, written, left out or shown.
_NOT_LOADED = regex(
    r"(?i)(?:[=!]==?|\bcase|\bwhen|\bin|with\(|suffix\(|includes\(|contains\(|equals\()\s*+\Z"
    r"|write|unlink|remove|delete|mkdir|put_contents|\brm|\.create\(|out(?:put|file|_?path|_?dir)|\bdest|exclude|ignore"
    r"""|^\s*+(?:template|copy_file)[ (]++["'][^"']++["'],|^\s*+create_file\b"""  # a Rails generator's output
    r"|(?-i:\bnot[A-Z])|skip|log(?:ger)?\.|print|https?:"
)
_LOADED_BY_AN_ORM = regex(r"\b(?:entities|migrations|subscribers)\w*+:")
# Tools that check or scan files give their paths, and load none.
ONLY_CHECKS = regex(
    r"lint|prettier|knip|tailwind|uno(?:css)?\.|cspell|depcheck|cruiser|lingui|i18n|codegen|stryker|baseline|rector"
    r"|cs-fixer|^(?:yard|rdoc|typedoc|jsdoc)"
)
# Any project has a file or a folder of these names, so they say nothing of whose is meant.
_COMMON_WORDS = """
    index main app application script scripts style styles bundle server client config settings setup test tests src lib
    dist build public static assets js css html __init__ __main__ mod utils types package manage base page pages layout
"""
_COMMON = frozenset(_COMMON_WORDS.split())
_COMPUTED = regex(rf"\*\*/|\*|{re.escape(HOLE)}")
_MOST_COMPUTED_PARTS = 4
# A pattern that fits more files than this reads the code, as a search for translations does.
_MOST_FILES = 200
_LONGEST_LINE = 240
# Each page of a built site links to all the others, whose edges would grow with the square of the site.
_MOST_PAGES_NAMED = 50


class SpelledPath(Ask, frozen=True):
    """The end of a file's path, with a HOLE or a glob's star for each part that is not fixed."""

    path: str


class SpelledPaths(Framework):
    """Links a whole path to the one file that it can mean, and marks the files that fit a computed one."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        text, is_markup = source.text, record_of(source.language).is_markup
        is_a_menu = is_markup and text.count('.html"') > _MOST_PAGES_NAMED
        for ending in _ENDING.finditer(text):
            if is_a_menu and ending[0] == '.html"':
                continue
            line = text[max(0, ending.end() - _LONGEST_LINE) : ending.end()].rpartition("\n")[2]
            if not is_markup and _IMPORTED.search(line):
                continue
            path, before = path_ending(line, text)
            if not path and is_markup:  # a tag's string may lie within an attribute's
                path, before = path_ending(line[line.rfind(line[-1], 0, -1) :], text)
            is_loaded = _PATH.fullmatch(path) and not _NOT_LOADED.search(before)
            if is_loaded and _is_a_value(source, ending, is_in_tag="{%" in before):
                is_orm_glob = "**/" in path and _LOADED_BY_AN_ORM.search(before)
                yield SpelledPath(source.line_at(ending.start()), path.replace("**/", "") if is_orm_glob else path)

    def link(self, file: WiredFile) -> None:
        is_own = not self.project.is_test(file.path) and not _COPIED.search(file.path)
        if is_own and not ONLY_CHECKS.search(basename(file.path)):
            for each in file.notes(SpelledPath):
                self.link_path(file, each.path, each.line)

    def link_path(self, file: WiredFile, path: str, line: int) -> None:
        """Adds the edge or the marks for one path, unless another rule has found its file."""
        if path.startswith(HOLE) and self._ending_in(rest := path.removeprefix(HOLE)):
            path = rest  # what comes before it is a folder
        if _COMPUTED.search(path):
            found, why = self._fitting(path, file.path), "may load by a computed name"
        elif any(f"/{each}".endswith(f"/{_START.sub('', path)}") for each in file.links.edges):
            return
        else:
            found, why = self._meant(path, file.path), "names, among others of that name"
            if len(found) == 1:
                file.wire(found, line, how="names the file")
                return
        for each in found if len(found) <= _MOST_FILES else ():
            if each not in file.links.edges:
                file.links.loaded(each, Loading(f"a file that {quoted(file.path)} {why}"))

    def _meant(self, path: str, asker: str) -> list[str]:
        """The file with a path. Several come only for a template or style sheet that each theme has."""
        ending, beside = _START.sub("", path), join(parent(asker), path)
        is_code = record_of(language_of(path)).form == "code"
        is_own_kind = is_code and family_of(language_of(path)) == family_of(language_of(asker))
        is_telling = not _COMMON.issuperset(re.split(r"[/.]", ending.rpartition(".")[0]))
        if "/" in path and self.project.exists(beside):
            return self._sources([beside], asker)
        # One word is as likely the name of another project's file, in the program's own language, or a link to a page.
        is_one_word = not re.search(r"[/_-]|[a-z][A-Z]", ending)
        if not is_telling or (is_own_kind and is_one_word):
            return []
        found = self._sources(self._ending_in(ending), asker)
        if is_one_word and record_of(language_of(path)).form == "page":
            found = [each for each in found if "emplates/" in each]
        closest = nearest(found, asker) if "/" in ending else found
        return closest if len(closest) == 1 or ("/" in ending and not is_code) else []

    @tracked
    def _ending_in(self, ending: str) -> list[str]:
        """A loader may put each package's `templates` folder in the place of the package itself."""
        named = self.project.named(basename(ending))
        return self.files_ending(ending) or [
            path for path in named if f"/{path}".replace("/templates/", "/").endswith(f"/{ending}")
        ]

    def _fitting(self, written: str, asker: str) -> list[str]:
        """The files that a computed path may mean, from the nearest folder that has any."""
        ending = _START.sub("", written)
        fixed = _COMPUTED.split(ending)
        words = set(re.findall(r"\w++", " ".join(fixed).rpartition(".")[0]))
        is_beside = written.startswith("./") and HOLE in written
        has_own_ending = bool(re.search(r"\w\.\w++$", fixed[-1]))
        if len(fixed) > _MOST_COMPUTED_PARTS or not (is_beside or words - _COMMON):
            return []
        if "*" in written and not has_own_ending and ("**" in written or not parent(fixed[0])):
            return []
        parts = ("(?:[^/]++/)*" if each == "**/" else "[^/]*" for each in _COMPUTED.findall(ending))
        pattern = re.escape(fixed[0]) + "".join(a + re.escape(b) for a, b in zip(parts, fixed[1:], strict=True))
        found = self._sources(self._matching(pattern, parent(fixed[0]), basename(ending)), asker)
        if record_of(language_of(written)).form == "code" and not words - _COMMON:
            return [path for path in found if re.fullmatch(pattern, path.removeprefix(f"{parent(asker)}/"))]
        rooted = ([path for path in found if _is_at(path, each, pattern)] for each in ancestors(asker))
        return next(filter(None, rooted), None) or (nearest(found, asker) if words - _COMMON else [])

    @tracked
    def _matching(self, pattern: str, folder: str, name: str) -> list[str]:
        if not _COMPUTED.search(name):
            candidates = self.project.named(name)
        elif folder:
            folders = self.project.folders_named(basename(folder))
            candidates = [path for each in folders for path in self.project.files_under(each)]
        else:
            candidates = self.project.with_extension(extension_of(name))
        return list(filter(re.compile(f"(?:^|/){pattern}$").search, candidates))

    def _sources(self, paths: list[str], asker: str) -> list[str]:
        """Those that are in a language which is read, and are neither tests nor another example's."""
        read = (path for path in paths if path != asker and family_of(language_of(path)))
        return [path for path in outside_other_examples(read, asker) if not self.project.is_test(path)]


def _is_a_value(source: SourceText, ending: re.Match[str], *, is_in_tag: bool) -> bool:
    """Whether the string that ends here is no key, and lies in no comment and no longer string but a template."""
    following = _FOLLOWING.match(source.text, ending.end())
    is_in_code = not following or source.code[following.end() - 1] != " " or source.text[following.end() - 1] in "#/"
    is_key = source.text.startswith((":", " =>"), ending.end())
    return source.uncommented[ending.start()] == "." and (is_in_code or is_in_tag) and not is_key


def _is_at(path: str, folder: str, pattern: str) -> bool:
    """Whether a path fits a pattern that starts at a folder."""
    start = f"{folder}/" if folder else ""
    return path.startswith(start) and bool(re.fullmatch(pattern, path[len(start) :]))
