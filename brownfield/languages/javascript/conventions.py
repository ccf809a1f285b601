"""Files that a framework or tool loads because of where they are."""

import re
from functools import cache

from brownfield.languages.javascript.packages import Packages
from brownfield.languages.project import tracked
from brownfield.repository.paths import basename

_NEXT_FILES = "page|layout|template|loading|error|global-error|not-found|default|sitemap|robots|manifest|icon"
_FILE_ROUTES = (
    (r"app/(?:routes/.*|root|routes)", "a route, loaded by its file name"),
    (r"app/entry\.(?:client|server)", "the application's entry, run at start-up"),
)
# dependency: (a pattern for the path within the package, less its extension; the reason)
_CONVENTIONS: dict[str, tuple[tuple[str, str], ...]] = {
    "next": (
        (r"(?:src/)?(?:middleware|proxy)", "Next.js middleware, run on every request"),
        (r"(?:src/)?instrumentation(?:-client)?", "Next.js instrumentation, run at start-up"),
        (r"(?:src/)?pages/_(?:app|document)", "the shell of every Next.js page, run on every request"),
        (rf"(?:src/)?(?:pages/.*|app/(?:.*/)?(?:route|{_NEXT_FILES}|\w+-image))", "a Next.js route"),
    ),
    "nuxt": (
        (r"(?:app/|src/)?(?:server/)?middleware/.*", "Nuxt middleware, run on each request"),
        (r"(?:app/|src/)?(?:(?:server/)?plugins/.*|modules/.*|app|error)", "loaded by Nuxt at start-up"),
        (r"(?:app/|src/)?(?:pages|layouts|server/api|server/routes)/.*", "a Nuxt route or layout"),
        (r"(?:app/|src/|server/|shared/)?(?:components|composables|utils|stores?)/.*", "auto-imported by Nuxt"),
    ),
    "@sveltejs/kit": (
        (r"src/hooks(?:\.\w+)?(?:/index)?", "a SvelteKit hook, run on every request"),
        (r"src/routes/(?:.*/)?\+[^/]*", "a SvelteKit route"),
        (r"src/(?:params/.*|service-worker(?:/index)?)", "loaded by SvelteKit"),
    ),
    "astro": (
        (r"src/middleware(?:/index)?", "Astro middleware, run on every request"),
        (r"src/pages/.*", "an Astro route"),
    ),
    "@remix-run/react": _FILE_ROUTES,
    "@react-router/dev": _FILE_ROUTES,
    "expo-router": ((r"(?:src/)?app/.*", "an Expo route"),),
    "gatsby": ((r"src/pages/.*|gatsby-\w+", "loaded by Gatsby"),),
    "@solidjs/start": ((r"src/routes/.*", "a SolidStart route"),),
    "@builder.io/qwik-city": ((r"src/routes/.*", "a Qwik route"),),
    **dict.fromkeys(
        ("vite", "@vue/cli-service", "@angular/core", "@nestjs/core"),
        ((r"src/main", "the application's entry, run at start-up"),),
    ),
    "react-scripts": ((r"src/index", "the application's entry, run at start-up"),),
}
_TOOL_CONFIG = re.compile(r"(?:[\w.-]+\.conf(?:ig)?|\.\w+rc|[Gg](?:ulp|runt)file)\.[cm]?[jt]s")


class Conventions:
    def __init__(self, packages: Packages) -> None:
        self.project = packages.project
        self._packages = packages

    def reason_loaded(self, path: str, package: str) -> str | None:
        inside = path[len(package) :].lstrip("/")
        if "/" not in inside and _TOOL_CONFIG.fullmatch(inside):
            return "a tool's configuration, loaded by its name"
        if ".stories." in basename(path):
            return "a story, loaded by Storybook"
        stem = inside.rpartition(".")[0]
        reason = next((reason for pattern, reason in self._rules(package) if pattern.fullmatch(stem)), None)
        return None if reason and self.project.is_test(path) else reason

    @tracked
    def _rules(self, package: str) -> list[tuple[re.Pattern[str], str]]:
        dependencies = self._packages.dependencies(package)
        used = [name for name in _CONVENTIONS if name in dependencies]
        return [rule for name in used for rule in _compiled(name)]


@cache
def _compiled(dependency: str) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), reason) for pattern, reason in _CONVENTIONS[dependency]]
