"""JavaScript and TypeScript, with JSX and the scripts of Vue, Svelte and Astro components."""

from msgspec.structs import replace

from brownfield.languages.markup import COPIED_LIBRARY
from brownfield.languages.notation import LIKE_JAVASCRIPT, SCRIPT_IN_MARKUP
from brownfield.languages.record import Coverage, Language, Migrations, Tests, Wiring

_VITEST = "`npx vitest run --coverage`"
_RUNNERS = {
    f"{stem}.{extension}": command
    for stem, command in (("vitest.config", _VITEST), ("jest.config", "`npx jest --coverage`"))
    for extension in ("ts", "mts", "js", "mjs", "cjs", "json")
}

_SCRIPTS = "javascript typescript"
_TOOL_SIGNS = (
    *(
        "setupFiles",
        "globalSetup",
        "testEnvironment",
        "moduleNameMapper",
        "modulePaths",
        "moduleDirectories",
        "module-resolver",
    ),
    *("input:", "entry:", "entries:", "entryPoints", "modules:", "require:"),
)
_TOOL_SETTINGS = (
    r"(?:[\w.-]+\.conf(?:ig)?|(?:webpack|rollup|esbuild|cucumber)[\w.-]*|[Gg](?:ulp|runt)file[\w.]*)\.[cm]?[jt]s"
)
_CLIENTS = "javascript typescript vue svelte astro"
_ROUTER_SIGNS = ("express", "outer", "astify", "Hono", "Koa", "Elysia", "polka", "app.", "server.route(")
_NEST_SIGNS = ("NestFactory.", "@Controller(", "@Module(", ".setGlobalPrefix(", ".enableVersioning(")
_URL_SIGNS = (
    "('/",
    '("/',
    "(`/",
    "}/",
    "fetch(",
    ".open(",
    "axios",
    "ttp.",
    "ttpClient",
    "url:",
    "baseU",
    "  '/",
    '  "/',
    "  `/",
)
_LINK_SIGNS = (
    "href",
    "outer.push(",
    "outer.replace(",
    "edirect(",
    "goto(",
    ".visit(",
    "navigateTo(",
    "definePageMeta(",
)
_VIEW_SIGNS = (
    *(".render(", ".view(", "@Render(", "'view", '"view', "ViewsDir(", "ViewEngine(", "nunjucks.configure("),
    *(".static(", "serveStatic(", "StaticAssets(", "registerPartials(", "partialsDir", "layoutsDir", "defaultLayout"),
)
_TEMPLATE_SIGNS = ("include", "extend", "layout", "partial", "{{>", "{{#>", "{{~", "{{!<", "src=", "href=", "action=")
_WIRINGS = (
    Wiring(
        "javascript.frameworks.express.Express", "javascript typescript", _ROUTER_SIGNS, "Route", serves_routes=True
    ),
    Wiring("javascript.frameworks.nest.Nest", "typescript", _NEST_SIGNS, "NestStart", serves_routes=True),
    Wiring("javascript.frameworks.clients.Clients", _CLIENTS, (*_URL_SIGNS, "api.", "Api"), "ClientCall"),
    Wiring(
        "javascript.frameworks.file_routes.FileRoutes",
        _CLIENTS,
        _LINK_SIGNS,
        "PageVisit PageWrapper",
        files=r"(?:page|layout)\.[jt]sx?|\+(?:page|layout)\.svelte",
        serves_routes=True,
    ),
    Wiring("javascript.frameworks.views.Views", "javascript typescript", _VIEW_SIGNS, "ViewName"),
    Wiring("javascript.frameworks.views.Views", "ejs pug handlebars", _TEMPLATE_SIGNS, "ViewName Asset"),
    Wiring("javascript.frameworks.views.Views", "html jinja", asks="*"),
    Wiring("javascript.frameworks.angular.Angular", "typescript", ("@angular/core",), "ComponentFile TemplateElement"),
    Wiring("javascript.frameworks.angular.Angular", "html", asks="*", files=r"angular\.json|project\.json"),
    Wiring("javascript.frameworks.vue.GlobalComponents", _SCRIPTS, (".component(",)),
    Wiring("javascript.frameworks.vue.GlobalComponents", "vue", asks="*"),
    Wiring("javascript.frameworks.tools.Bundlers", _SCRIPTS, _TOOL_SIGNS, asks="BundlerInput"),
    Wiring("javascript.frameworks.tools.ToolPaths", files=_TOOL_SETTINGS),
    Wiring(
        "javascript.frameworks.tools.ComponentStyles", "vue svelte astro", ("@import", "@use", "src="), "StyleImport"
    ),
    Wiring("javascript.frameworks.tools.TestRunners", _SCRIPTS, asks="*"),
    Wiring("javascript.frameworks.tools.Mdx", files=r".*\.mdx"),
)

_JAVASCRIPT = Language(
    "javascript",
    "js jsx mjs cjs",
    LIKE_JAVASCRIPT,
    manifests="package.json pnpm-workspace.yaml deno.json deno.jsonc jsr.json bower.json",
    linked_manifests="package.json tsconfig*.json jsconfig*.json",
    lockfiles="package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb",
    generated_endings=".js.map .mjs.map .cjs.map _pb.js _pb.ts _pb.d.ts",
    bundle_endings=".js .mjs .cjs .d.ts",
    minified_endings=".min.js -min.js .min.mjs -min.mjs .min.cjs -min.cjs",
    statement_marks=";{",
    configuration="^/config/",
    vendored=COPIED_LIBRARY,
    tests=Tests(
        r".*_spec\.[jt]sx?|(?:test[-_](?:utils?|helpers?|setup|fixtures?)|setupTests)\.[cm]?[jt]sx?",
        likely_names=r"test-.*\.[cm]?[jt]s",
        support_names=r"setupTests\..*",
        in_spec_folders=True,
    ),
    coverage=Coverage("`npx c8 --reporter=lcov npm test`", _RUNNERS),
    wirings=_WIRINGS,
    migrations=Migrations(
        declaration=r"(?:exports\.up =|export (?:async )?function up|export const up =)[^\n]{0,30}\bknex\b",
        signs=("knex",),
        destructive=r"\.(?:drop\w*+|rename\w*+|alter|truncate|del|delete\w*+|remove(?:Column|Index|Constraint)"
        r"|changeColumn|bulkDelete|setNullable)\s*+\(",
        rollback=r"\b(?:exports\.down|function down|(?:const|let|var) down)\b|(?<![.\w])down *+[(:]",
    ),
)
_COMPONENTS = [
    Language(name, name, SCRIPT_IN_MARKUP, statement_marks=";{", coverage=Coverage(_VITEST, _RUNNERS))
    for name in ("vue", "svelte", "astro")
]
LANGUAGES = (_JAVASCRIPT, replace(_JAVASCRIPT, name="typescript", extensions="ts tsx mts cts"), *_COMPONENTS)
