"""Files that a framework or tool loads because of where they are."""

import re

from brownfield.languages.javascript.files import implementation_of, is_declaration_file
from brownfield.languages.javascript.packages import Packages
from brownfield.languages.links import Loading
from brownfield.languages.project import tracked
from brownfield.patterns import regex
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
_TANSTACK = {r"(?:src|app)/(?:routes/(?!(?:.*/)?-).*|router|client|server|start)": Loading("loaded by TanStack Router")}
_PACKS = {r"app/(?:javascript|frontend|packs)/(?:packs|entrypoints)/.*": Loading("a bundler's input")}
_QUASAR = {r"src/(?:App|boot/.*|(?:router|stores?)/index)|src-\w++/[^/]*": Loading("loaded by Quasar")}
_UMI = {r"src/(?:app|access|global|loading|(?:pages|layouts|models|locales)/.*)|mock/.*": Loading("loaded by Umi")}
# An application within another's package shows its root by its framework's configuration.
_ROOT_FILES = {
    "react-router.config": "@react-router/dev",
    "remix.config": "@remix-run/react",
    "next.config": "next",
    "nuxt.config": "nuxt",
    "svelte.config": "@sveltejs/kit",
    "astro.config": "astro",
    "docusaurus.config": "@docusaurus/core",
}


def _by_folder(framework: str, folders: str) -> dict[str, Loading]:
    return {f"(?:{folders})/.*": Loading(f"in a folder that {framework} loads")}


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
    **dict.fromkeys(("@tanstack/router-plugin", "@tanstack/react-start", "@tanstack/router-vite-plugin"), _TANSTACK),
    **dict.fromkeys(("@fastify/autoload", "fastify-autoload"), _by_folder("Fastify", r"(?:src/)?(?:plugins|routes)")),
    **dict.fromkeys(("nitropack", "nitro"), _by_folder("Nitro", r"(?:server/)?(?:api|routes|plugins|middleware)")),
    **dict.fromkeys(("grunt", "gulp"), _by_folder("a task runner", r"(?:build/)?(?:grunt|gulp|tasks)")),
    **dict.fromkeys(("@oclif/core", "oclif"), _by_folder("oclif", r"src/(?:commands|hooks)")),
    **dict.fromkeys(("shakapacker", "@rails/webpacker", "vite-plugin-ruby", "vite-plugin-rails"), _PACKS),
    **dict.fromkeys(("@quasar/app-vite", "@quasar/app-webpack"), _QUASAR),
    **dict.fromkeys(("umi", "@umijs/max"), _UMI),
    "ember-source": {r"(?:app|addon)/(?!utils/|lib/|mixins/).*": Loading("a module that Ember finds by its name")},
    "@strapi/strapi": _by_folder("Strapi", r"config|src/(?:api|extensions|middlewares|policies|admin)"),
    "@adonisjs/core": _by_folder("AdonisJS", r"start|config|commands|providers|database"),
    "@medusajs/medusa": _by_folder("Medusa", r"src/(?:api|jobs|links|subscribers|admin/(?:routes|widgets))"),
    "sails": _by_folder("Sails", r"api|config|tasks"),
    "egg": _by_folder("Egg", r"config|app/(?:controller|service|middleware|extend|schedule|model)"),
    "@sapphire/framework": _by_folder("Sapphire", r"src/(?:commands|listeners|preconditions|interaction-handlers)"),
    "convex": _by_folder("Convex", r"convex"),
    "wxt": _by_folder("WXT", r"(?:src/)?entrypoints"),
    "@trigger.dev/sdk": _by_folder("Trigger.dev", r"(?:src/)?trigger"),
    "@vercel/node": _by_folder("Vercel", r"api"),
    "@netlify/functions": _by_folder("Netlify", r"netlify/(?:edge-)?functions"),
    "@solidjs/start": {r"src/routes/.*": Loading("a SolidStart route")},
    "@builder.io/qwik-city": {r"src/routes/.*": Loading("a Qwik route")},
    **{name: {r"src/main": _ENTRY} for name in ("vite", "@vue/cli-service", "@angular/core", "@nestjs/core")},
    "react-scripts": {
        r"src/index": _ENTRY,
        r"src/(?:setupProxy|service-worker)": Loading("loaded by Create React App"),
    },
}
_TOOL_CONFIG = regex(
    r"(?:[\w.-]+\.conf(?:ig)?|ormconfig|jest\.preset|vitest\.workspace|knexfile|\.\w+rc|(?i:gulp|grunt|jake|knex|danger|plop|hereby)file)\.[cm]?[jt]s"
)
_KNOWN_TOOL_CONFIG = regex(
    r"(?:babel|webpack|rollup|postcss|tailwind|vite|vitest|jest|eslint|prettier|stylelint)\.config\.\w+|\.\w+rc\.[cm]?js"
    r"|webpack\.(?:mix|dev|prod|development|production)\.js"
)
_SERVICE_WORKER = regex(r"(?:sw|service-?[wW]orker|mockServiceWorker)\.[jt]s")
_IN_TOOL_FOLDER = regex(r"(?:^|/)(?:\.storybook/(?:main|preview|manager)|\.config/[\w-]+)\.[cm]?[jt]sx?$")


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
        if basename(stem) in _ROOT_FILES:
            return Loading("a tool's configuration, loaded by its name")
        reason = next((reason for pattern, reason in self._rules(package) if pattern.fullmatch(stem)), None)
        return None if reason and self.project.is_test(path) else reason

    @tracked
    def _rules(self, package: str) -> list[tuple[re.Pattern[str], Loading]]:
        dependencies = self._packages.dependencies(package)
        tables = (table for name, table in _CONVENTIONS.items() if name in dependencies)
        rules = [rule for table in tables for rule in table.items()]
        for folder, framework in self._inner_applications().get(package, ()):
            rules += [(f"{re.escape(folder)}/(?:{each})", why) for each, why in _CONVENTIONS[framework].items()]
        return [(re.compile(pattern), loading) for pattern, loading in rules]

    @tracked
    def _inner_applications(self) -> dict[str, list[tuple[str, str]]]:
        """For each package, the folders in it that are the root of an application, each with its framework."""
        found: dict[str, list[tuple[str, str]]] = {}
        for stem, framework in _ROOT_FILES.items():
            for path in (path for ending in ("js", "mjs", "ts") for path in self.project.named(f"{stem}.{ending}")):
                package = self._packages.owner(parent(path))
                if folder := parent(path)[len(package) :].lstrip("/"):
                    found.setdefault(package, []).append((folder, framework))
        return found
