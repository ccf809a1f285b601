"""Finds the files that shell commands start: `node src/worker.js`, `gunicorn shop.wsgi:app`, `./deploy.sh`."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from brownfield.languages.file_types import extension_of, language_of
from brownfield.languages.links import Loading
from brownfield.languages.markup.resolver import whole_sheets
from brownfield.languages.wiring.framework import WiredFile
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, join, parent
from brownfield.text import quoted

if TYPE_CHECKING:
    from brownfield.languages.wiring.matcher import Matcher

# A comment, a separator between commands, or a word with any quoted parts.
_TOKEN = regex(r"""#.*|[;&|()`\n]|(?:\$\([^()\n]*+\)|"[^"]*+"|'[^']*+'|\\.|[^\s;&|()`"'\\])++""")
_SEPARATORS = frozenset(";&|()`\n")
_OWN_FOLDER = regex(r"""\$\(dirname [^()\n]*+\)""")
_LEADING_VARIABLE = regex(r"\$(?:\{+[^{}]*+\}+|\([^()]*+\)|\w++)/")
_VARIABLE = regex(r"\$[({]?(\w++)[)}]?")
_ASSIGNMENT = regex(r"\w++=")
_MOST_WORDS = 200
_MOST_CONTAINER_FOLDERS = 4

# Words that only pass the rest of the line on.
_WRAPPERS = regex(
    r"exec|sudo|env|time|nohup|nice|if|then|else|elif|do|while|until|[!{]|run|x|dlx|cross-env|dotenvx?|npx|bunx|pnpm|yarn"
    r"|uv|poetry|pipenv|pdm|hatch|bundle|tini|dumb-init|xvfb-run|ddtrace-run|opentelemetry-instrument|newrelic-admin"
    r"|run-program|timeout|\d++[smh]?|-.*"
)
# Programs that start their first argument, each with the extension of the language in which a name is looked up.
_LAUNCHERS = {
    name: extension
    for extension, names in {
        "py": "python pypy coverage streamlit gunicorn uvicorn hypercorn daphne granian waitress-serve "
        "fastapi dramatiq",
        "js": "node nodemon tsx ts-node ts-node-dev ts-node-esm babel-node vite-node esno jiti bun deno pm2 "
        "pm2-runtime zx",
        "rb": "ruby rackup clockwork",
        "php": "php",
        "go": "go",
        "java": "java",
        "sh": "sh bash zsh ash dash source . perl pwsh rscript lua",
    }.items()
    for name in names.split()
}
# Python programs that take what they start as the value of an option.
_APPLICATION_OPTIONS = {
    "celery": ("-A", "--app"),
    "flask": ("-A", "--app"),
    "uwsgi": ("-w", "--module", "--wsgi-file"),
}
# Programs that compile the first file that they are given. Any later one may be their output.
_COMPILERS = frozenset({"sass", "node-sass", "lessc", "postcss", "tailwindcss", "esbuild", "parcel", "tsup", "ncc"})
_SUBCOMMANDS = frozenset({"run", "start", "watch", "dev", "serve"})
# Options whose value is not the program. The first few name code that is loaded as well.
_LOADING_OPTIONS = frozenset({"-r", "--require", "--import", "--loader"})
_OPTIONS_WITH_VALUES = frozenset(
    """-b --bind -w --workers -k --worker-class -c --config -p --port --host --watch-path --ignore --ext --project -P
    -cp -classpath --class-path -jar -d -W -X --name --env-file --source --omit --include --log-level --log-config
    --chdir --app-dir --tsconfig -t --timeout --threads --user -g --group --interface""".split()  # noqa: SIM905
)


def link_command(matcher: "Matcher", file: WiredFile, folder: str, command: str, line: int) -> None:
    """Links a file to all that one of its command lines starts, when that is run in a folder."""
    CommandLinker(matcher, file, [folder]).link(command, line)


class CommandLinker:
    """Links the commands of one script, following its `cd`s. A path is tried in each of `folders` in turn."""

    def __init__(self, matcher: "Matcher", file: WiredFile, folders: Sequence[str], *, in_container: bool = False):
        self._matcher, self._project, self._file = matcher, matcher.project, file
        self._folders, self._in_container = list(dict.fromkeys(folders)), in_container

    def link(self, script: str, first_line: int) -> None:
        """Adds an edge to each file that the script starts, and marks it as an entry point."""
        for words, offset in _commands(script):
            self.link_words(words, first_line + offset)

    def link_words(self, words: list[str], line: int) -> None:
        """`link`, for one command that is already split."""
        if words[:1] == ["concurrently"]:  # each argument is a command of its own
            for command in words[1:_MOST_WORDS]:
                self.link(command, line)
        for target in self._started(words[:_MOST_WORDS], line):
            if target != self._file.path:
                self._file.wire([target], line, how="has a command that starts")
                self._file.links.loaded(target, Loading(f"started by a command in {quoted(self._file.path)}"))

    def _started(self, words: list[str], line: int) -> list[str]:
        while words and (_ASSIGNMENT.match(words[0]) or _WRAPPERS.fullmatch(basename(words[0]))):
            words = words[1:]
        if not words:
            return []
        program, *arguments = words
        # `$(PYTHON)` and `/usr/bin/python3.12` are both `python`.
        name = re.sub(r"(?<=[a-z])[\d.]*+(?:exe)?$", "", _VARIABLE.sub(r"\1", basename(program)).lower())
        if name in ("cd", "pushd") and arguments:
            inside = (join(each, _LEADING_VARIABLE.sub("", arguments[0])) for each in self._folders)
            self._folders = [each for each in inside if not each or self._project.is_folder(each)] or self._folders
        elif _LAUNCHERS.get(name) == "sh" and (flag := next(filter(re.compile(r"-\w*c").fullmatch, arguments), None)):
            self.link("".join(arguments[arguments.index(flag) + 1 :][:1]), line)
        elif name in _APPLICATION_OPTIONS:
            values = (value for option, value in _options(arguments) if option in _APPLICATION_OPTIONS[name])
            return self._find(next(values, ""), "py", packaged=name)
        elif name in _COMPILERS:
            inputs = (word for before, word in pairwise(words) if before not in ("-o", "--output", "-c", "--config"))
            paths = (word.partition(":")[0] for word in inputs)
            return next(filter(None, (self._files_at(path) or self._sheets_in(path, name) for path in paths)), [])
        elif name in _LAUNCHERS:
            return self._launched(arguments, _LAUNCHERS[name], line)
        elif "/" in program or "." in program:
            # A script such as `wait-for.sh db -- node app.js` passes the rest on.
            rest = self._started(arguments[arguments.index("--") + 1 :], line) if "--" in arguments else []
            return self._files_at(program) + rest
        return []

    def _launched(self, arguments: list[str], extension: str, line: int) -> list[str]:
        found: list[str] = []
        remaining = iter(enumerate(arguments, 1))
        for following, word in remaining:
            option, equals, value = word.partition("=")
            if word == "-m" and extension == "py":
                module = arguments[following:]
                return self._find("".join(module[:1]), "py") or self._started(module, line)
            if word == "-e" and extension in ("js", "rb"):
                break
            if option in _LOADING_OPTIONS or option in _OPTIONS_WITH_VALUES:
                value = value if equals else next(remaining, (0, ""))[1]
                is_loaded = option in _LOADING_OPTIONS or (option in ("-c", "--config") and extension == "py")
                found += self._files_at(value) if is_loaded else []
                if option in ("--chdir", "--app-dir"):
                    self._folders = [*(join(each, value) for each in self._folders), *self._folders]
            elif _VARIABLE.fullmatch(word) and arguments[following:]:
                continue  # it holds options
            elif not word.startswith("-") and word not in _SUBCOMMANDS and word not in _LAUNCHERS:
                return found + self._find(word, extension)
            elif extension == "go" and word != "run" and following == 1:
                break
        return found

    def _find(self, word: str, extension: str, *, packaged: str = "") -> list[str]:
        """The files that an argument means: by its path, or else as the language reads it."""
        name = word.partition(":")[0]
        if files := self._files_at(name):
            return files
        started = self._matcher.language(f"program.{extension}").started
        # Given the package `shop`, Celery looks in `shop.celery` too.
        names = [f"{name}.{packaged}", name] if packaged == "celery" else [name]
        places = ((folder, spelling) for each in names if name for folder, spelling in self._places(each))
        return next(filter(None, (started(folder, spelling) for folder, spelling in places)), [])

    def _files_at(self, word: str) -> list[str]:
        paths = (join(folder, spelling) for folder, spelling in self._places(word))
        code = (path for path in paths if language_of(path) or not extension_of(path))
        return next(([path] for path in code if self._project.exists(path)), [])

    def _sheets_in(self, word: str, compiler: str) -> list[str]:
        """What Sass compiles when it is given a folder."""
        folders = (join(folder, spelling) for folder, spelling in self._places(word)) if "sass" in compiler else ()
        return next(filter(None, (whole_sheets(self._project, each) for each in folders if each)), [])

    def _places(self, word: str) -> Iterator[tuple[str, str]]:
        """Each folder that a word may start from, with the rest of the word."""
        if variable := _LEADING_VARIABLE.match(word):
            own = parent(self._file.path)
            yield from ((folder, word[variable.end() :]) for folder in (own, *self._folders, *ancestors(own)))
        elif not word.startswith("/"):
            yield from ((folder, word) for folder in self._folders)
        elif self._in_container:
            # The repository is copied to some folder such as `/usr/src/app`.
            names = word.split("/")[1:]
            for skipped in range(min(len(names), _MOST_CONTAINER_FOLDERS + 1)):
                if skipped < len(names) - 1 or "." in names[-1]:
                    yield from ((folder, "/".join(names[skipped:])) for folder in self._folders)


def _commands(script: str) -> Iterator[tuple[list[str], int]]:
    """The words of each simple command, without quotes, and the number of lines before it."""
    words: list[str] = []
    lines = start = at = 0
    script = _OWN_FOLDER.sub("$HERE", script) + "\n"
    for token in _TOKEN.finditer(script):
        lines, at = lines + script.count("\n", at, token.start()), token.start()
        if token[0] in _SEPARATORS:
            if token[0] == "\n" and script[at - 1 : at] == "\\":
                continue
            yield from [(words, start)] if words else []
            words = []
        elif not token[0].startswith("#"):
            start = start if words else lines
            words.append(re.sub(r"""\"([^"]*+)"|'([^']*+)'""", r"\1\2", token[0]))


def _options(arguments: list[str]) -> Iterator[tuple[str, str]]:
    """Each argument as an option, with what would be its value."""
    for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
        option, equals, value = word.partition("=")
        yield option, value if equals else following
