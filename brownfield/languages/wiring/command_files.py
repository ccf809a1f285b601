"""Reads the commands in Dockerfiles, Procfiles, Makefiles, compose files, pods, workflows, units and scripts."""

import re
from collections.abc import Iterator
from typing import Any

from brownfield.languages.file_types import extension_of, language_of
from brownfield.languages.manifests import yaml_nodes
from brownfield.languages.registry import family_of
from brownfield.languages.wiring.commands import CommandLinker, link_command
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.patterns import regex
from brownfield.repository.ci_files import CI_PATH
from brownfield.repository.paths import ancestors, basename, join, parent

_CONTINUED = r"((?:[^\n\\]++|\\(?s:.))*+)"
_INSTRUCTION = regex(rf"^[ \t]*+(?:RUN|CMD|ENTRYPOINT)[ \t]{_CONTINUED}", re.MULTILINE | re.IGNORECASE)
_COPY = regex(r"^[ \t]*+(?:COPY|ADD)(?:[ \t]++--(?!from)\S++)*+[ \t]++([^-\s]\S*+)", re.MULTILINE | re.IGNORECASE)
_PROCESS = regex(r"^[\w-]++:(.*)", re.MULTILINE)
_RECIPE = regex(rf"^\t[ \t@+-]*+{_CONTINUED}", re.MULTILINE)
_JUST_RECIPE = regex(rf"^[ \t][ \t@-]*+{_CONTINUED}", re.MULTILINE)
_UNIT_COMMAND = regex(rf"^(?:Exec\w++|command)[ \t]*+=[ \t@+!:-]*+{_CONTINUED}", re.MULTILINE)
_TOX_COMMAND = regex(r"^(?:commands\w*+[ \t]*+=|[ \t])(.*)", re.MULTILINE)
_LIST = r"(?:[ \t]*+\[[^\]]*+\]|(?:\s*+- (?![\w-]++:\s).*)++)"
_POD_COMMAND = regex(rf"^[ \t-]++(?:command|args):({_LIST}(?:\s*+args:{_LIST})?)", re.MULTILINE)
_LISTED_WORD = regex(r""""([^"]*+)"|'([^']*+)'|(?<=- )([^"'\s].*)|(?<=[\[,]) *+([^"'\s,\]]++)""")
_PACKAGE_SCRIPTS = regex(r'"(?:scripts|prisma|tasks)"\s*+:\s*+\{((?:[^"}]++|"(?:[^"\\]++|\\.)*+")*+)')
_JSON_VALUE = regex(r'"(?:[^"\\]++|\\.)*+"\s*+:\s*+"((?:[^"\\]++|\\.)*+)"')
_HERE_DOCUMENT = regex(r"""(?<!<)<<-?[ \t]*+["']?([A-Za-z_]\w*+)["']?(?s:.*?)(?:\n[ \t]*+\1\b|\Z)""")
_SHELL_SHEBANG = regex(r"#!.*\b(?:ba|z|da|a)?sh\b")
_SCRIPT_FOLDERS = ("bin", "script", "scripts", "tools", "hack", "docker")

_WORKFLOW = regex(
    rf"{CI_PATH}|(?:^|/)(?:\.gitlab/|\.(?:gitea|forgejo)/actions/|(?:action|taskfile)\.ya?ml$)", re.IGNORECASE
)
_COMPOSE = regex(r"(?:docker-)?compose\b.*")
_COMMAND_KEYS = frozenset(
    {"run", "script", "before_script", "after_script", "command", "commands", "cmds", "entrypoint"}
)


class CommandFiles(Framework):
    """Links each of these files to what its commands start."""

    def link(self, file: WiredFile) -> None:
        name, folder, extension = basename(file.path).lower(), parent(file.path), extension_of(file.path)
        if family_of(language_of(name)):
            return  # such as `dockerfile.py`
        if extension in ("yml", "yaml"):
            if _WORKFLOW.search(file.path) or _COMPOSE.match(name):
                self._link_yaml(file, is_compose=bool(_COMPOSE.match(name)))
            else:
                self._link_pods(file)
        elif extension == "ini":
            self._link_lines(file, _TOX_COMMAND, [folder])
        elif "dockerfile" in name or "containerfile" in name:
            self._link_dockerfile(file)
        elif name.endswith((".json", ".jsonc")):
            self._link_package_scripts(file)
        elif name.startswith("procfile"):
            self._link_lines(file, _PROCESS, [folder])
        elif name.endswith("makefile") or extension == "mk":
            self._link_lines(file, _RECIPE, [folder, ""] if extension else [folder])
        elif name == "justfile":
            self._link_lines(file, _JUST_RECIPE, [folder])
        elif extension in ("service", "conf"):
            self._link_lines(file, _UNIT_COMMAND, [folder, *ancestors(folder)], in_container=True)
        elif extension or basename(folder) in _SCRIPT_FOLDERS or "entrypoint" in name:
            self._link_script(file)

    def _link_lines(
        self, file: WiredFile, pattern: re.Pattern[str], folders: list[str], *, in_container: bool = False
    ) -> None:
        """Links commands that each start afresh in the same folder."""
        text = self.project.text(file.path) or ""
        for command, line in _with_lines(pattern, text):
            linker = CommandLinker(self.matcher, file, folders, in_container=in_container)
            if command.lstrip().startswith("["):
                linker.link_words(re.findall(r'"((?:[^"\\]|\\.)*+)"', command), line)
            else:
                linker.link(command, line)

    def _link_package_scripts(self, file: WiredFile) -> None:
        text = self.project.text(file.path) or ""
        for scripts in _PACKAGE_SCRIPTS.finditer(text):
            before = text.count("\n", 0, scripts.start(1))
            for command, line in _with_lines(_JSON_VALUE, scripts[1]):
                link_command(
                    self.matcher, file, parent(file.path), re.sub(r'\\(["\\/])', r"\1", command), before + line
                )

    def _link_dockerfile(self, file: WiredFile) -> None:
        """The build's context is taken to be the file's folder or one above it. What it copies may be run anywhere."""
        contexts = list(ancestors(file.path))
        sources = _COPY.findall(self.project.text(file.path) or "")
        copied = (join(context, source) for source in sources for context in contexts)
        folders = [
            path if self.project.is_folder(path) else parent(path)
            for path in copied
            if self.project.is_folder(path) or self.project.exists(path)
        ]
        self._link_lines(file, _INSTRUCTION, [contexts[0], *folders, *contexts], in_container=True)

    def _link_script(self, file: WiredFile) -> None:
        text = self.project.text(file.path) or ""
        if extension_of(file.path) or _SHELL_SHEBANG.match(text):
            script = _HERE_DOCUMENT.sub(lambda document: "\n" * document[0].count("\n"), text)
            in_container = "entrypoint" in file.path
            CommandLinker(self.matcher, file, list(ancestors(file.path)), in_container=in_container).link(script, 1)

    def _link_pods(self, file: WiredFile) -> None:
        """Kubernetes joins a container's `command` and `args`. Patterns read them, as Helm's templates are no YAML."""
        text = self.project.text(file.path) or ""
        for command, line in _with_lines(_POD_COMMAND, text) if "containers:" in text else ():
            words = ["".join(each) for each in _LISTED_WORD.findall(re.sub(r"\bargs:", "", command))]
            CommandLinker(self.matcher, file, list(ancestors(file.path)), in_container=True).link_words(words, line)

    def _link_yaml(self, file: WiredFile, *, is_compose: bool) -> None:
        import yaml

        try:
            document = yaml_nodes(self.project.text(file.path) or "")
        except (yaml.YAMLError, RecursionError):
            file.links.problem("It is not valid YAML, so what its commands start is unknown")
            return
        top = "" if "/." in f"/{parent(file.path)}" else parent(file.path)
        for key, node, folder in _command_nodes(document, top):
            linker = CommandLinker(self.matcher, file, [folder], in_container=is_compose)
            scalars = [each for each in (node.value if node.id == "sequence" else [node]) if each.id == "scalar"]
            if is_compose and node.id == "sequence" and key in ("command", "entrypoint"):
                linker.link_words([each.value for each in scalars], node.start_mark.line + 1)
            else:
                for each in scalars:
                    linker.link(each.value, each.start_mark.line + 1 + (each.style in ("|", ">")))


def _with_lines(pattern: re.Pattern[str], text: str) -> Iterator[tuple[str, int]]:
    line, at = 1, 0
    for match in pattern.finditer(text):
        line, at = line + text.count("\n", at, match.start()), match.start()
        yield match[1], line


def _command_nodes(document: Any, top: str) -> Iterator[tuple[str, Any, str]]:
    """Each key that holds commands, its value, and the folder in which they run. An aliased node is read once."""
    pending, seen = [(document, top)] if document else [], set()
    for node, folder in pending:
        if id(node) in seen or node.id == "scalar":
            continue
        seen.add(id(node))
        if node.id == "sequence":
            pending += [(each, folder) for each in node.value]
            continue
        places = (["working-directory"], ["defaults", "run", "working-directory"], ["build"], ["build", "context"])
        named = next(filter(None, (_scalar_at(node, keys) for keys in places)), None)
        folder = join(top, named) if named else folder
        for key, value in node.value:
            if key.id == "scalar" and key.value in _COMMAND_KEYS:
                yield key.value, value, folder
            pending.append((value, folder))


def _scalar_at(node: Any, keys: list[str]) -> str | None:
    for name in keys:
        node = next((value for key, value in node.value if key.value == name), None) if node.id == "mapping" else None
        if node is None:
            return None
    return str(node.value) if node.id == "scalar" else None
