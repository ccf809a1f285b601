"""Files that need no user in any language: scripts that people run, and what a server or a site generator picks up."""

from collections.abc import Iterator

from brownfield.languages.file_types import extension_of, language_of, record_of
from brownfield.languages.links import Loading
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.notes import Note
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import join, parent

_SERVED = regex(r"(?:^|/)(?:public|public_html|htdocs|www|static|wwwroot|src/main/webapp(?!/(?:WEB-INF|app)/))/")
_SERVED_EXTENSIONS = ("js", "mjs", "css", "html", "htm")
_SERVED_PHP = regex(r"(?:(?:public|public_html|htdocs|www|web)/)?[^/]++")
_SCRIPT_PATH = regex(
    r"(?:(?:\.github|dev|docs|install|server|backend|api|db|tools)/)?(?:scripts?|bin|hack|extra|contrib)/(?!lib/|src/).*"
    r"|\.(?:github|gitlab|circleci|buildkite|devcontainer)/.*|tools/[^/]++"
)
_TRANSLATION = regex(
    r"(?:^|/)(?:i18n|l10n|lang|langs|languages?|locales?|translations)/(?!js|ts|py|rb|go|ui|db)"
    r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?(?:/|\.\w++$)"
)
_ANSIBLE = regex(r"(?:^|/)roles/[^/]++/templates/")
_SEEDS = regex(r"(?:^|/)(?:db|database|knex|sequelize)/seed(?:er)?s/[^/]++$")
_AMONG_TEMPLATES = regex(r"(?i)(?:^|/)(?:\w*templates?|views|_?layouts)/")
_IS_MAIN = regex(r"import\.meta\.main\b|require\.main\s*+===?\s*+module|\$PROGRAM_NAME\s*+==|==\s*+\$PROGRAM_NAME")
_ARGUMENTS = regex(r"sys\.argv|process\.argv|\bARGV\b|\$argv\b")
_LAYOUTS = regex(r"(?:^|/)(?:themes/[^/]+/)?(?:_?layouts|_includes)/")
_IN_THEME = regex(r"(?:^|/)themes?/[^/]++/[^/_][^/]*+$")
_SITE_SETTINGS = (
    "hugo.toml",
    "hugo.yaml",
    "hugo.json",
    "config.toml",
    "_config.yml",
    ".eleventy.js",
    "eleventy.config.js",
)


class Shebang(Note, frozen=True):
    """The file is written to be started: its first line names the program that runs it, or it has a main part."""


class Scripts(Framework):
    """Marks a file that starts with `#!`, or that asks whether it was started directly."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        if source.text.startswith("#!/") or any(source.find(_IS_MAIN)):
            yield Shebang()

    def link(self, file: WiredFile) -> None:
        file.links.loaded(file.path, Loading("a script, which people and other programs start"))


class ReadsArguments(Note, frozen=True):
    """The file reads its program's command line."""


class TopScripts(Framework):
    """Marks a file at the top of a project that reads a command line."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        if any(source.find(_ARGUMENTS)):
            yield ReadsArguments()

    def link(self, file: WiredFile) -> None:
        if parent(file.path) == file.links.module:
            file.links.loaded(file.path, Loading("a script, which people and other programs start"))


class ScriptFolders(Framework):
    """Marks the files in a project's folders of scripts, which people start by hand, of seeds and of translations."""

    def link(self, file: WiredFile) -> None:
        if _SCRIPT_PATH.fullmatch(file.path, len(file.links.module) + bool(file.links.module)):
            file.links.loaded(file.path, Loading("in a folder of scripts, which people start by hand"))
        elif _TRANSLATION.search(file.path):
            file.links.loaded(file.path, Loading("a translation, which is loaded by its locale"))
        elif "/seed" in file.path and _SEEDS.search(file.path):
            file.links.loaded(file.path, Loading("in a folder of seeds, which a database's tool runs"))


class WholePage(Note, frozen=True):
    """The file is a whole HTML document, and not a part of one."""


class WholePages(Framework):
    """Marks the pages that are not among templates."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        yield WholePage()

    def link(self, file: WiredFile) -> None:
        if not _AMONG_TEMPLATES.search(file.path):
            file.links.loaded(file.path, Loading("a page, which a browser or a bundler opens by its path"))


class SiteFiles(Framework):
    """Marks what a web server serves as it is, and the layouts that a static site's generator chooses."""

    def link(self, file: WiredFile) -> None:
        path = file.path
        if (layouts := _LAYOUTS.search(path)) and record_of(language_of(path)).form != "code":
            site = path[: layouts.start()]
            if any(self.project.exists(join(site, name)) for name in _SITE_SETTINGS):
                file.links.loaded(path, Loading("a layout, which the site's generator chooses by its name"))
        elif _IN_THEME.search(path) and record_of(language_of(path)).form in ("template", "style"):
            file.links.loaded(path, Loading("part of a theme, which is chosen at run time"))
        elif path.endswith((".rs.html", ".rs.svg", ".rs.xml")) and "templates/" in path:
            file.links.loaded(path, Loading("a template that the build compiles to a function"))
        elif path.endswith(".php"):
            is_served = _SERVED_PHP.fullmatch(path, len(file.links.module) + bool(file.links.module))
            if _is_script(file) and (is_served or "/." in path or self.project.exists(join(parent(path), "index.php"))):
                file.links.loaded(path, Loading("a script that a web server or a tool runs by its path"))
        elif path.endswith(".j2") and _ANSIBLE.search(path):
            file.links.loaded(path, Loading("a template of an Ansible role"))
        elif ".storybook/" in path:
            file.links.loaded(path, Loading("part of Storybook's settings"))
        elif "docs/" in path and self._is_documentation_asset(path):
            file.links.loaded(path, Loading("an asset that is published with the documentation"))
        elif extension_of(path) in _SERVED_EXTENSIONS and _SERVED.search(path) and not self.project.is_test(path):
            file.links.loaded(path, Loading("in a folder that is served as it is, so any page may load it by its URL"))

    def _is_documentation_asset(self, path: str) -> bool:
        """MkDocs copies all of its `docs/` to the site, and Sphinx all of `_static/`."""
        return "/_static/" in path or self.project.exists(path.rpartition("docs/")[0] + "mkdocs.yml")


def _is_script(file: WiredFile) -> bool:
    """A file that declares no type is there to be run."""
    return not any(each.kind in ("class", "interface", "trait", "enum") for each in file.facts.declarations)
