"""Files that a framework or tool loads because of where they are."""

import re

from brownfield.languages.javascript.files import implementation_of, is_declaration_file
from brownfield.languages.javascript.packages import Packages
from brownfield.languages.links import Loading
from brownfield.languages.project import tracked
from brownfield.repository.paths import basename, join, parent

_NEXT_FILES = (
    "page|layout|template|loading|(?:global-)?(?:error|not-found)|forbidden|unauthorized|default|sitemap|robots"
    "|manifest|(?:apple-)?icon"
)
_ENTRY = Loading("the application's entry, run at start-up", "start_up")
_NUXT_START_UP = Loading("loaded by Nuxt at start-up", "start_up")
_FILE_ROUTES = {
    r"app/(?:routes/.*|root|routes)": Loading("a route, loaded by its file name"),
    r"app/entry\.(?:client|server)": _ENTRY,
}
_VUE_PAGES = {r"src/(?:pages|layouts)/.*": Loading("a route or layout, loaded by its file name")}
_STIMULUS = {r"(?:.*/)?controllers/.*[_-]controller": Loading("a Stimulus controller, which pages name")}
# For each dependency: patterns for a path within the package, less its extension. The first that matches applies.
_CONVENTIONS = {
    "next": {
        r"(?:src/)?(?:middleware|proxy)": Loading("Next.js middleware, run on every request", "request"),
        r"(?:src/)?instrumentation(?:-client)?": Loading("Next.js instrumentation, run at start-up", "start_up"),
        r"(?:src/)?pages/_(?:app|document)": Loading(
            "the shell of every Next.js page, run on every request", "request"
        ),
        rf"(?:src/)?(?:pages/.*|app/(?:.*/)?(?:route|{_NEXT_FILES}|\w+-image))": Loading("a Next.js route"),
    },
    "nuxt": {
        r"(?:app/|src/)?(?:server/)?middleware/.*": Loading("Nuxt middleware, run on each request", "request"),
        r"(?:app/|src/)?(?:(?:server/)?plugins/.*|modules/.*|app|error)": _NUXT_START_UP,
        r"(?:app/|src/)?(?:pages|layouts|server/api|server/routes)/.*": Loading("a Nuxt route or layout"),
        r"(?:app/|src/|server/|shared/)?(?:components|composables|utils|stores?)/.*": Loading("auto-imported by Nuxt"),
    },
    "@sveltejs/kit": {
        r"src/hooks(?:\.\w+)?(?:/index)?": Loading("a SvelteKit hook, run on every request", "request"),
        r"src/routes/(?:.*/)?\+[^/]*": Loading("a SvelteKit route"),
        r"src/(?:params/.*|service-worker(?:/index)?)": Loading("loaded by SvelteKit"),
    },
    "astro": {
        r"src/middleware(?:/index)?": Loading("Astro middleware, run on every request", "request"),
        r"src/pages/.*": Loading("an Astro route"),
        r"src/(?:content[./]config|actions/index)": Loading("loaded by Astro"),
    },
    "@remix-run/react": _FILE_ROUTES,
    "@react-router/dev": _FILE_ROUTES,
    "expo-router": {r"(?:src/)?app/.*": Loading("an Expo route")},
    "gatsby": {r"src/pages/.*|gatsby-\w+": Loading("loaded by Gatsby")},
    "@docusaurus/core": {r"src/(?:pages|theme)/.*|sidebars\w*": Loading("loaded by Docusaurus")},
    "vitepress": {r"(?:.*/)?\.vitepress/(?:config(?:/index)?|theme/index)": Loading("loaded by VitePress")},
    "next-intl": {r"(?:src/)?i18n(?:/request)?": Loading("loaded by next-intl")},
    **dict.fromkeys(("unplugin-vue-router", "vite-plugin-pages", "vite-plugin-vue-layouts-next"), _VUE_PAGES),
    **dict.fromkeys(("vite-plugin-vue-layouts", "vite-plugin-pages-layouts"), _VUE_PAGES),
    **dict.fromkeys(("@hotwired/stimulus", "stimulus"), _STIMULUS),
    "@solidjs/start": {r"src/routes/.*": Loading("a SolidStart route")},
    "@builder.io/qwik-city": {r"src/routes/.*": Loading("a Qwik route")},
    **{name: {r"src/main": _ENTRY} for name in ("vite", "@vue/cli-service", "@angular/core", "@nestjs/core")},
    "react-scripts": {
        r"src/index": _ENTRY,
        r"src/(?:setupProxy|service-worker)": Loading("loaded by Create React App"),
    },
}
_TOOL_CONFIG = re.compile(
    r"(?:[\w.-]+\.conf(?:ig)?|ormconfig|jest\.preset|vitest\.workspace|knexfile|\.\w+rc|(?i:gulp|grunt|jake|knex|danger|plop|hereby)file)\.[cm]?[jt]s"
)
_KNOWN_TOOL_CONFIG = re.compile(
    r"(?:babel|webpack|rollup|postcss|tailwind|vite|vitest|jest|eslint|prettier|stylelint)\.config\.\w+|\.\w+rc\.[cm]?js"
    r"|webpack\.mix\.js"
)
_SERVICE_WORKER = re.compile(r"(?:sw|service-?[wW]orker|mockServiceWorker)\.[jt]s")
_IN_TOOL_FOLDER = re.compile(r"(?:^|/)(?:\.storybook/(?:main|preview|manager)|\.config/[\w-]+)\.[cm]?[jt]sx?$")


class Conventions:
    """Recognises routes, middleware and configuration by their paths and the package's dependencies."""

    def __init__(self, packages: Packages) -> None:
        self.project = packages.project
        self._packages = packages

    def reason_loaded(self, path: str, package: str) -> Loading | None:
        """Why a framework or tool loads `path`, or None if none does."""
        inside = path[len(package) :].lstrip("/")
        # An Nx project has a `project.json` in place of a package of its own.
        is_tool_config = _TOOL_CONFIG.fullmatch(basename(path)) and (
            "/" not in inside or self.project.exists(join(parent(path), "project.json"))
        )
        if is_tool_config or _KNOWN_TOOL_CONFIG.fullmatch(basename(path)) or _IN_TOOL_FOLDER.search(path):
            return Loading("a tool's configuration, loaded by its name")
        if is_declaration_file(path) and not implementation_of(self.project, path):
            return Loading("a declaration file, which the compiler reads without an import")
        if _SERVICE_WORKER.fullmatch(basename(path)):
            return Loading("a service worker, which the browser loads by its URL")
        if ".stories." in basename(path):
            return Loading("a story, loaded by Storybook")
        stem = inside.rpartition(".")[0]
        reason = next((reason for pattern, reason in self._rules(package) if pattern.fullmatch(stem)), None)
        return None if reason and self.project.is_test(path) else reason

    @tracked
    def _rules(self, package: str) -> list[tuple[re.Pattern[str], Loading]]:
        dependencies = self._packages.dependencies(package)
        tables = (table for name, table in _CONVENTIONS.items() if name in dependencies)
        return [(re.compile(pattern), loading) for table in tables for pattern, loading in table.items()]
