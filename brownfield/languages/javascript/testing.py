"""The tests of JavaScript and TypeScript, and the commands of Vitest, Jest and other runners."""

import re

from brownfield.languages.manifests import Table, read_json, string, table
from brownfield.languages.testing import Runner, Testing, as_argument
from brownfield.memoising import memoised
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, join, parent

_CONFIGURATION = regex(r"(vitest|jest|playwright|cypress)\.(?:config|workspace)\.\w+|\.(mocha)rc\.\w+")
_OTHER_VITEST_CONFIGURATION = regex(r"vitest\.(?:config\.[\w-]+|[\w-]+\.config)\.[cm]?[jt]s")
_CONFIGURATION_OPTION = regex(r" (?:--config|-c)[ =]([\w.][\w./-]*)")
_INCLUDED_FOLDER = regex(r"""\binclude: *\[\s*["'`](?:\./)?([\w./-]+/)""")
_BY_IMPORT = {"vitest": "vitest", "@jest/globals": "jest", "@playwright/test": "playwright"}
_OWN_RUNNERS = {"node:test": ("node", "--test"), "bun:test": ("bun", "test")}
_UNIT_RUNNERS = ("vitest", "jest", "react-scripts", "mocha", "ava")
_ARGUMENTS = {
    "vitest": ("run",),
    "playwright": ("test",),
    "cypress": ("run",),
    "react-scripts": ("test", "--watchAll=false"),
}
# A script that is one call of Jest, with settings of its own in options or in the environment.
_JEST_SCRIPT = regex(r"(?!jest$)(?!.*--watch)(?:cross-env )?(?:\w+=\S+ )*jest(?: --?[\w-]+(?:[ =][\w./-]+)?)*")


class LanguageTesting(Testing):
    """The rules for JavaScript and TypeScript."""

    CALLED_UNSEEN = r"toString|toJSON|valueOf|then|next|return|throw|handleEvent"
    REFLECTION = r"\bthis\["
    SETTINGS = (
        r"(?:vitest|vite|jest|babel|playwright|cypress)\.(?:[\w-]+\.)?(?:config|workspace|projects)\.[\w.-]+"
        r"|\.(?:babelrc|mocharc|swcrc|nvmrc)[\w.]*|[jt]sconfig[\w.-]*\.json"
    )
    FILES_ARE_MODULES = True
    TYPES_ARE_NOTES = True
    STARTS_PROCESS = (b"child_process", b"execa", b"tinyexec")

    def unseen_users(self, path: str) -> list[str]:
        """Markup is compiled to calls of a module named `jsx-runtime` or `jsx-dev-runtime`."""
        is_runtime = re.search(r"(?:^|/)jsx(?:-dev)?-runtime(?:/index)?\.\w+$", path)
        return self.project.with_extension("jsx") + self.project.with_extension("tsx") if is_runtime else []

    def runner_of(self, test: str) -> Runner | None:
        """The runner that the test imports, or else the nearest that is configured or that a `package.json` names."""
        modules = [each.module for each in self.project.context(test).imports]
        if own := next((module for module in modules if module in _OWN_RUNNERS), None):
            return Runner(own.partition(":")[0], self._package_around(test) or "", _OWN_RUNNERS[own])
        imported = [_BY_IMPORT[module] for module in modules if module in _BY_IMPORT]
        wanted = imported[:1] or (["cypress"] if ".cy." in test else _UNIT_RUNNERS)
        for folder in ancestors(test):
            if name := next((each for each in self._runners(folder) if each in wanted), None):
                return self._runner(name, folder, test)
        package = self._package_around(test)
        if len(wanted) == 1:
            return self._runner(wanted[0], package or "", test)
        return Runner("npm", package, ("npm", "test")) if package is not None and self._script(package) else None

    def arguments(self, runner: Runner, tests: list[str]) -> list[str]:
        """Each runner has its own way to name files. What an unknown script takes is not known, so it runs whole."""
        paths = [as_argument(test) for test in tests]
        match runner.name:
            case "jest" | "react-scripts":
                return [*runner.command, "--runTestsByPath", *paths]
            case "playwright":
                return [*runner.command, *(re.sub(r"[][(){}+*?^$|\\]", r"\\\g<0>", path) for path in paths)]
            case "cypress":
                return [*runner.command, "--spec", ",".join(paths)]
            case "bun":
                return [*runner.command, *(f"./{test}" for test in tests)]
            case "npm":
                return list(runner.command)
        return [*runner.command, *paths]

    def _package_around(self, test: str) -> str | None:
        return self.project.nearest_with(parent(test), "package.json")

    @memoised
    def _runners(self, folder: str) -> list[str]:
        """Those that have settings in the folder, then those that its test script calls or that it depends on."""
        found = [match[1] or match[2] for name in self._names(folder) if (match := _CONFIGURATION.fullmatch(name))]
        package = self._package(folder)
        found += re.findall(r"[\w-]+", self._script(folder))
        return [*found, *package, *table(package, "devDependencies"), *table(package, "dependencies")]

    def _script(self, folder: str) -> str:
        """The `test` script of the folder's package."""
        return string(table(self._package(folder), "scripts").get("test"))

    def _runner(self, name: str, folder: str, test: str) -> Runner:
        """How a runner is started in a folder, through the package manager that the project uses."""
        return self._runner_with(name, folder, self._other_configuration(folder, test) if name == "vitest" else ())

    @memoised
    def _runner_with(self, name: str, folder: str, configuration: tuple[str, ...]) -> Runner:
        if name == "jest" and _JEST_SCRIPT.fullmatch(self._script(folder)):
            return Runner(name, folder, ("npm", "test", "--"))
        options = (*_ARGUMENTS.get(name, ()), *(configuration or self._scripted_configuration(name, folder)))
        is_yarn = self.project.nearest_with(folder, ".pnp.cjs", ".yarnrc.yml") is not None
        return Runner(name, folder, ("yarn" if is_yarn else "npx", name, *options))

    def _other_configuration(self, folder: str, test: str) -> tuple[str, ...]:
        """A second file of settings, such as one for end-to-end tests, whose `include` names the test's folder."""
        included = self._included(folder).items()
        return next((("--config", name) for name, folders in included if test.startswith(folders)), ())

    def _scripted_configuration(self, runner: str, folder: str) -> tuple[str, ...]:
        """The settings that all of the package's scripts give a runner, where it would find none by itself."""
        if any(runner in match.groups() for name in self._names(folder) if (match := _CONFIGURATION.fullmatch(name))):
            return ()
        calls = re.compile(rf"\b{re.escape(runner)}\b([^&|;]*)")
        scripts = map(string, table(self._package(folder), "scripts").values())
        given = [_CONFIGURATION_OPTION.search(call) for script in scripts for call in calls.findall(script)]
        paths = {found[1] if found else None for found in given}
        return ("--config", path) if len(paths) == 1 and (path := paths.pop()) and runner != "cypress" else ()

    @memoised
    def _included(self, folder: str) -> dict[str, tuple[str, ...]]:
        return {
            name: tuple(join(folder, each) + "/" for each in _INCLUDED_FOLDER.findall(self.text(folder, name)))
            for name in filter(_OTHER_VITEST_CONFIGURATION.fullmatch, self._names(folder))
        }

    @memoised
    def _names(self, folder: str) -> list[str]:
        return [basename(each) for each in self.project.children(folder)]

    @memoised
    def _package(self, folder: str) -> Table:
        return read_json(self.text(folder, "package.json")).settings
