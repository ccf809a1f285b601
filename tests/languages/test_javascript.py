"""What the JavaScript resolver finds besides plain edges."""

import json

import pytest

from tests.support.linking import link, marked

BARRELS = {
    "lib/index.ts": """
        export * from "./star"
        export { named as renamed } from "./named"
        export * as tools from "./tools"
        import { passed } from "./passed"
        export { passed }
        """,
    "lib/star.ts": 'export * from "./deep"\nexport * from "./index"\nexport default 1',
    "lib/deep.ts": "export const deep = 1",
    "lib/named.ts": "export const named = 1",
    "lib/tools.ts": "export const tool = 1",
    "lib/passed.ts": "export const passed = 1",
    "old/index.js": 'const two = require("./two")\nmodule.exports = {one: require("./one"), two, ...require("./all")}',
    "old/one.js": "module.exports = 1",
    "old/two.js": "module.exports = 2",
    "old/all.js": "exports.three = 3",
    "old/front.js": 'module.exports = require("./one")',
}


def targets(links, kind):
    return {target for target, (found, _) in links.edges.items() if found == kind}


def package(**settings):
    return json.dumps({"name": "shop", **settings})


@pytest.mark.parametrize(
    ("code", "defining"),
    [
        ('import { deep, renamed } from "./lib"', {"lib/deep.ts", "lib/named.ts"}),
        ('import { tools, passed } from "./lib"', {"lib/tools.ts", "lib/passed.ts"}),
        ('import * as lib from "./lib"\nlib.deep; other.lib.passed; "lib.tools"', {"lib/deep.ts"}),
        ('import * as lib from "./lib"\nconst { passed } = lib', {"lib/passed.ts"}),
        ('const { deep } = await import("./lib")', {"lib/deep.ts"}),
        ('let a: import("./lib").deep', {"lib/deep.ts"}),
        ('import lib from "./lib"', set()),
        ('const { one, three: t } = require("./old")', {"old/one.js", "old/all.js"}),
        ('const old = require("./old")\nold.two()', {"old/two.js"}),
        ('require("./old/front")()', {"old/one.js"}),
    ],
)
def test_via_reaches_the_file_that_defines_a_name(code, defining):
    assert targets(link({**BARRELS, "app.ts": code}, "app.ts"), "via") == defining


def test_a_wide_barrel_gives_the_same_answers():
    files = {f"m{number}.ts": f"export const n{number} = 1" for number in range(100)}
    files["index.ts"] = "\n".join(f'export * from "./m{number}"' for number in range(100))
    files |= {"m9.ts": 'export * from "./deep"', "deep.ts": "export const deep = 1"}
    links = link({**files, "app.ts": 'import { n7, deep, gone } from "."'}, "app.ts")
    assert (targets(links, "via"), links.absences) == ({"m7.ts", "deep.ts"}, [(".#gone", 1)])


def test_declarations_and_their_implementation(repo):
    repo.write({"a.ts": 'import "./x.js"', "b.js": 'import "./x.js"', "x.d.ts": "", "x.js": ""})
    assert repo.edges() == {
        ("a.ts", "x.d.ts"): "import",
        ("a.ts", "x.js"): "via",
        ("b.js", "x.d.ts"): "type",
        ("b.js", "x.js"): "import",
    }


def test_a_declaration_file_imports_only_types():
    assert targets(link({"a.d.ts": 'import { B } from "./b"', "b.ts": "export class B {}"}, "a.d.ts"), "type") == {
        "b.ts"
    }


def test_a_build_product_is_reached_indirectly_and_a_linked_package_directly(repo):
    files = {
        "package.json": package(dependencies={"fake": "file:./test/fake"}),
        "cli.js": 'import "./dist/main.js"\nimport "fake"',
        "src/main.ts": "",
        "test/fake/package.json": "{}",
        "test/fake/index.js": "",
    }
    assert repo.write(files).edges() == {("cli.js", "src/main.ts"): "via", ("cli.js", "test/fake/index.js"): "import"}


def test_a_glob_import_names_files_by_convention():
    files = dict.fromkeys(["src/pages/a.vue", "src/pages/x/b.ts", "src/pages/_c.ts", "src/d.ts", "e.ts"], "")
    files["src/main.ts"] = 'import.meta.glob(["./pages/**/*.{ts,vue}", "!./pages/_*", "/e.ts"])'
    assert targets(link(files, "src/main.ts"), "convention") == {"src/pages/a.vue", "src/pages/x/b.ts", "e.ts"}


@pytest.mark.parametrize(
    ("settings", "published"),
    [
        ({"main": "dist/index.cjs.js"}, {"index", "cart"}),
        ({"main": "dist/index.js", "private": True}, set()),
        ({"main": "dist/index.js", "exports": {"./tax": {"import": "./dist/bundle.mjs"}}}, {"tax"}),
        ({"exports": {"./parts/*": "./dist/parts/*.js", "./parts/secret": None}}, {"parts/knob"}),
        ({"exports": {"./unsafe/*": "./dist/parts/*.js"}}, set()),
        ({"exports": {"./*": "./*", "./package.json": "./package.json"}}, set()),
    ],
)
def test_contracts(settings, published):
    files = {f"src/{name}.ts": "export const a = 1" for name in ("cart", "tax", "parts/knob", "parts/secret")}
    files |= {"src/index.ts": 'export { a } from "./cart"\nimport "./tax"', "package.json": package(**settings)}
    assert set(marked(files, "published")) == {f"src/{name}.ts" for name in published}


def test_the_default_main_of_commonjs_is_a_contract(repo):
    repo.write({"package.json": package(), "index.js": 'module.exports = require("./lib/shop")', "lib/shop.js": ""})
    repo.write({"lib/shop.js": "module.exports = function () {}", "lib/other.js": ""})
    rows = repo.json("leaderboard", "--all")["files"]
    assert {row["path"] for row in rows if row["public_contract"]} == {"index.js", "lib/shop.js"}


@pytest.mark.parametrize(
    ("settings", "loaded", "plain"),
    [
        ({"dependencies": {"next": "15"}}, "src/app/(shop)/[id]/page.tsx", "src/app/(shop)/Row.tsx"),
        ({"dependencies": {"next": "15"}}, "middleware.ts", "lib/middleware.ts"),
        ({"dependencies": {"nuxt": "4"}}, "server/api/cart.get.ts", "server/db.ts"),
        ({"devDependencies": {"@sveltejs/kit": "2"}}, "src/routes/+page.svelte", "src/routes/Row.svelte"),
        ({"dependencies": {"@remix-run/react": "2"}}, "app/routes/cart.tsx", "app/cart.ts"),
        ({"dependencies": {"astro": "5"}}, "src/pages/index.astro", "src/Row.astro"),
        ({}, "vite.config.ts", "pages/index.ts"),
        ({"bin": {"shop": "dist/cli.js"}}, "src/cli.ts", "src/index.ts"),
        ({"private": True, "main": "server.js"}, "server.js", "other.js"),
        ({"scripts": {"start": "node --watch run.js"}}, "run.js", "other.js"),
    ],
)
def test_files_loaded_by_convention(settings, loaded, plain):
    assert set(marked({"package.json": package(**settings), loaded: "", plain: ""}, "loaded")) == {loaded}


@pytest.mark.parametrize(
    ("code", "before", "after", "broken"),
    [
        ('import "./x"', "", None, True),
        ('import { a } from "./x"', "export const a = 1", "const a = 1", True),
        ('import a from "./x"', "export default 1", 'export * from "./y"', True),
        ('import * as x from "./x"\nx.a', "export const a = 1", "", True),
        ('const { a } = require("./x")', "exports.a = 1", "module.exports = { b: 1 }", True),
        ('import { a } from "./x"', "export const a = 1", 'export * from "./y"', False),
        ('import { a } from "./x"', "export const a = 1", 'export * from "library"', False),
        ('import { a } from "./x"', "export const a = 1", "export const = = 1", False),
        ('const { a } = require("./x")', "exports.a = 1", "Object.assign(exports, b)", False),
        ('const { a } = require("./x")', "exports.a = 1", "module.exports = build()", False),
        ('try { require("./x") } catch {}', "", None, False),
        ('import("./x").then(a).catch(b)', "", None, False),
    ],
)
def test_a_use_is_absent_only_for_certain(code, before, after, broken):
    old, new = (
        link({"app.js": code, "x.js": text, "y.js": "export const a = 1; export default 1"}, "app.js")
        for text in (before, after)
    )
    assert old.found
    assert not old.absences
    assert any(use in old.found for use, _ in new.absences) == broken


@pytest.mark.parametrize(("ignored", "absent"), [("/src/made/", False), ("*.js", True), ("other", True)])
def test_a_file_that_git_ignores_may_be_generated(ignored, absent):
    links = link({".gitignore": ignored, "src/app.ts": 'import "./made/client.js"'}, "src/app.ts")
    assert (bool(links.absences), len(links.unresolved_imports)) == (absent, 1)


def test_doctor_lists_only_what_looks_local(repo):
    modules = ["./gone", "@/gone", "kit", "react", "node:fs", "virtual:x", "./$types", "../node_modules/a"]
    files = {
        "package.json": package(dependencies={"kit": "workspace:*"}),
        "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./*"], "*": ["./types/*"]}}}',
        "app.ts": "\n".join(f'import "{module}"' for module in modules),
    }
    assert {each["name"] for each in repo.write(files).json("doctor")["unresolved"]} == set(modules[:3])


@pytest.mark.parametrize("text", ['{"a": ', "[]", "[" * 100_000], ids=["cut", "list", "deep"])
def test_a_broken_manifest_is_reported_and_the_rest_resolves(repo, text):
    repo.write({"package.json": text, "tsconfig.json": text, "a.ts": 'import "./b"\nimport "c"', "b.ts": ""})
    assert repo.edges() == {("a.ts", "b.ts"): "import"}
    assert {each["path"] for each in repo.json("doctor")["manifest_problems"]} == {"package.json", "tsconfig.json"}


@pytest.mark.parametrize("value", [None, 1, "", "*", "../..", [1, "*", {}], {"*": 1, ".": [None], "#a": {"a": 2}}])
def test_settings_of_the_wrong_type_are_passed_over(value):
    keys = "name version main types exports imports bin scripts workspaces dependencies browser source"
    options = dict.fromkeys(["paths", "baseUrl", "rootDir", "rootDirs", "outDir", "customConditions"], value)
    config = dict.fromkeys(["extends", "references", "include", "exclude", "files"], value) | {
        "compilerOptions": options
    }
    files = {
        "package.json": json.dumps(dict.fromkeys(keys.split(), value) | {"name": "shop"}),
        "tsconfig.json": json.dumps(config),
        "a.ts": 'import "./b"; import "shop"; import "#a"; import ""; import "/"; import "."',
        "b.ts": "",
    }
    assert {path: link(files, path) for path in files}["a.ts"].edges["b.ts"] == ("import", 1)
