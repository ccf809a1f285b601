"""Added imports of packages that no manifest declares, and the many ways in which a package is declared."""

import json

import pytest


def project(*dependencies, more=""):
    return {"pyproject.toml": f'[project]\nname = "shop"\ndependencies = {json.dumps(dependencies)}\n{more}'}


def npm(folder="", **settings):
    return {f"{folder}package.json": json.dumps({"name": folder.strip("/") or "shop", **settings})}


def composer(*packages, **settings):
    autoload = {"psr-4": {"App\\": "src/"}}
    return {"composer.json": json.dumps({"require": dict.fromkeys(packages, "*"), "autoload": autoload, **settings})}


def cargo(more=""):
    return {"Cargo.toml": f'[package]\nname = "shop"\nedition = "2021"\n[dependencies]\n{more}\n'}


def maven(group):
    library = f"<dependency><groupId>{group}</groupId><artifactId>a</artifactId></dependency>"
    return {"pom.xml": f"<project><dependencies>{library}</dependencies></project>"}


def nuget(package):
    item = f'<ItemGroup><PackageReference Include="{package}"/></ItemGroup>'
    return {"Shop.csproj": f'<Project Sdk="Microsoft.NET.Sdk">{item}</Project>'}


def py(text):
    return {"shop/api.py": text + "\n"}


def js(text, path="src/api.ts"):
    return {path: text + "\n"}


def go(package):
    return {"api.go": f'package shop\nimport _ "{package}"\n'}


def rs(text):
    return {"src/lib.rs": text + "\n"}


def rb(text):
    return {"lib/api.rb": text + "\n"}


def php(name):
    return {"src/Api.php": f"<?php\nnamespace App;\nuse {name} as Used;\nclass Api extends Used {{}}\n"}


def java(name):
    return {"src/main/java/com/shop/Api.java": f"package com.shop;\nimport {name};\nclass Api {{}}\n"}


def cs(name):
    return {"Api.cs": f"using {name};\nnamespace Shop.Web;\nclass Api {{}}\n"}


GO = {"go.mod": "module example.com/shop\nrequire github.com/google/uuid v1.0.0\n"}
GEMFILE = {"Gemfile": 'gem "rest-client"\ngem "activesupport"\n# gem "faraday"\n'}
LODASH = "import chunk from 'lodash/chunk.js'"
WORKSPACE = npm(workspaces=["a", "b"]) | npm("a/") | npm("b/", dependencies={"lodash": "4"})
LOCK = {"composer.lock": json.dumps({"packages": [{"name": "a/b", "autoload": {"psr-4": {"Other\\Name\\": "src"}}}]})}
GRADLE = {"build.gradle": "plugins { id 'java' }\ndependencies { testImplementation 'junit:junit:4.13' }\n"}

# The base, the change, and the package that is reported.
CASES = {
    "python": (project("requests"), py("from dateutil import parser"), "dateutil"),
    "python, in a function": (project(), py("def f():\n    import numpy"), "numpy"),
    "python, an extension of what is declared": (project("flask"), py("import flask_cors"), "flask_cors"),
    "python, only its stubs": (project("types-requests"), py("import requests"), "requests"),
    "python, only described": (project(more='description = "yaml"'), py("import yaml"), "yaml"),
    "python, commented out": ({"requirements.txt": "flask\n# redis\n"}, py("import redis"), "redis"),
    "python, a new version of the project": (
        project(more='version = "1.0"'),
        project(more='version = "1.1"') | py("import yaml"),
        "yaml",
    ),
    "python, optional elsewhere": (
        project() | {"shop/b.py": "try:\n    import yaml\nexcept ImportError:\n    yaml = None\n"},
        py("import yaml"),
        "yaml",
    ),
    "python, standard": (project(), py("import tomllib, distutils, __future__"), None),
    "python, other names": (project("Pillow>=9", "PyYAML!=5", "scikit-learn"), py("import PIL, yaml, sklearn"), None),
    "python, a group": (project(more='[dependency-groups]\ndev = ["rich"]'), py("import rich"), None),
    "python, an extra": (project("celery[redis]"), py("import redis"), None),
    "python, part of a framework": (project("fastapi"), py("import starlette"), None),
    "python, poetry": ({"pyproject.toml": '[tool.poetry.group.x.dependencies]\nrich = "*"'}, py("import rich"), None),
    "python, setup.py": ({"setup.py": 'setup(name="a", install_requires=["rich>1"])'}, py("import rich"), None),
    "python, setup.cfg": ({"setup.cfg": "[options]\ninstall_requires =\n  rich\n"}, py("import rich"), None),
    "python, Pipfile": ({"Pipfile": '[packages]\nrich = "*"\n'}, py("import rich"), None),
    "python, conda": ({"environment.yml": "dependencies:\n  - rich=13\n"}, py("import rich"), None),
    "python, CRLF and a BOM": ({"requirements.txt": "\ufeffRich  # ui\r\nflask\r\n"}, py("import rich"), None),
    "python, a URL": ({"requirements/a.txt": "git+https://example.com/a/rich.git@v1\n"}, py("import rich"), None),
    "python, guarded": (project(), py("try:\n    import ujson\nexcept ImportError:\n    ujson = None"), None),
    "python, imported elsewhere": (project() | {"shop/b.py": "import yaml\n"}, py("import yaml"), None),
    "python, declared with it": (project(), project("some-odd-name") | py("import odd_thing"), None),
    "python, no manifest": ({"shop/b.py": ""}, py("import yaml"), None),
    "python, only tools' settings": ({"pyproject.toml": "[tool.ruff]\n"}, py("import yaml"), None),
    "python, a script's own list": (project(), py('# /// script\n# dependencies = ["rich"]\n# ///\nimport rich'), None),
    "python, on a changed path": (project() | {"tools/lib/shared.py": ""}, py("import shared"), None),
    "npm": (npm(), js(LODASH), "lodash"),
    "npm, scoped and required": (npm(), js("const a = require('@acme/kit/a')", "a.js"), "@acme/kit"),
    "npm, only a sibling's": (WORKSPACE, js(LODASH, "a/a.ts"), "lodash"),
    "npm, another is declared with it": (npm(), npm(dependencies={"dayjs": "1"}) | js(LODASH), "lodash"),
    "npm, the workspace's": (npm(devDependencies={"lodash": "4"}) | npm("a/"), js(LODASH, "a/a.ts"), None),
    "npm, a member": (WORKSPACE | {"b/index.js": ""}, js("import 'b'", "a/a.ts"), None),
    "npm, built in": (npm(), js("import 'fs/promises'; import 'node:test'; import 'virtual:a'; import '$app/b'"), None),
    "npm, types": (npm(devDependencies={"@types/estree": "1"}), js("import type { Node } from 'estree'"), None),
    "npm, a folder": (npm() | {"src/components/a.ts": ""}, js("import 'components/a'"), None),
    "npm, an alias": (npm() | {"vite.config.js": "export default { alias: { ui: at() } }"}, js("import 'ui'"), None),
    "npm, ambient": (npm() | {"types/a.d.ts": "declare module 'host' {}"}, js("import 'host'"), None),
    "npm, guarded": (npm(), js("try { require('fsevents') } catch {}", "a.js"), None),
    "npm, no manifest": ({"a.js": ""}, js(LODASH), None),
    "go": (GO, go("github.com/google/go-cmp/cmp"), "github.com/google/go-cmp/cmp"),
    "go, required": (GO, go("github.com/google/uuid/sub"), None),
    "go, standard": (GO, go("net/http"), None),
    "go, a workspace": (
        GO | {"go.work": "use (\n.\n./b\n)\n", "b/go.mod": "module b\nrequire example.org/c v1.0.0\n"},
        go("example.org/c"),
        None,
    ),
    "rust": (cargo(), rs("use regex::Regex;"), "regex"),
    "rust, a path alone": (cargo(), rs("fn f() -> u8 { rand::random() }"), "rand"),
    "rust, a derive": (cargo(), rs("#[derive(serde::Serialize)]\nstruct A;"), "serde"),
    "rust, after a glob": (cargo('a = "1"'), rs("use a::*;\nuse regex::Regex;"), "regex"),
    "rust, only the workspace's": (cargo('[workspace.dependencies]\nregex = "1"'), rs("use regex::Regex;"), "regex"),
    "rust, declared": (cargo('serde-json = "1"\nmd-5 = "1"'), rs("use serde_json::Value;\nuse md5::Md5;"), None),
    "rust, a module": (cargo(), rs("use std::fmt;\nmod a { pub fn b() {} }\nfn f(_: fmt::Error) { a::b() }"), None),
    "rust, a module's namesake": (cargo(), rs("mod a { pub fn a() {} }\npub use a::a;"), None),
    "rust, a function's own module": (cargo(), rs("fn f() { mod a { pub fn b() {} } a::b() }"), None),
    "rust, its namesake": (cargo(), rs("use anyhow::anyhow;"), "anyhow"),
    "rust, a tool": (cargo(), rs("#[rustfmt::skip]\nfn f() -> u8 { u8::MAX }"), None),
    "ruby": (GEMFILE, rb('require "faraday"'), "faraday"),
    "ruby, other spellings": (GEMFILE, rb('require "rest_client"\nrequire "active_support/all"'), None),
    "ruby, standard": (GEMFILE, rb('require "open-uri"\nrequire "digest/md5"'), None),
    "ruby, locked": (GEMFILE | {"Gemfile.lock": "GEM\n  specs:\n    netrc (0.1)\n"}, rb('require "netrc"'), None),
    "ruby, a gemspec": ({"a.gemspec": 's.add_dependency "faraday"'}, rb('require "faraday"'), None),
    "ruby, guarded": (GEMFILE, rb('begin\n  require "oj"\nrescue LoadError\nend'), None),
    "php": (composer("monolog/monolog"), php("GuzzleHttp\\Client"), "GuzzleHttp"),
    "php, not locked": (composer("a/b") | LOCK, php("Other\\Part\\Client"), "Other\\Part"),
    "php, locked": (composer("a/b") | LOCK, php("Other\\Name\\Client"), None),
    "php, by its name": (composer("nesbot/carbon"), php("Carbon\\Carbon"), None),
    "php, part of a framework": (composer("laravel/framework"), php("Illuminate\\Support\\Str"), None),
    "php, a plug-in": (composer(type="drupal-module"), php("Drupal\\Core\\Url"), None),
    "maven": (maven("org.junit.jupiter"), java("com.google.gson.Gson"), "com.google.gson"),
    "maven, declared": (maven("com.google.code.gson"), java("com.google.gson.Gson"), None),
    "maven, a library that may bring others": (maven("org.springframework"), java("com.google.gson.Gson"), None),
    "maven, standard": (maven("junit"), java("java.util.List"), None),
    "gradle": (GRADLE, java("com.google.gson.Gson"), "com.google.gson"),
    "gradle, a catalogue": ({"build.gradle": "dependencies { api(libs.gson) }"}, java("com.google.gson.Gson"), None),
    "nuget": (nuget("Dapper"), cs("Newtonsoft.Json"), "Newtonsoft.Json"),
    "nuget, declared": (nuget("Newtonsoft.Json"), cs("Newtonsoft.Json.Linq"), None),
    "nuget, a package that may bring others": (nuget("Acme.Kit"), cs("Newtonsoft.Json"), None),
    "nuget, its own": (nuget("Dapper") | {"B.cs": "namespace Billing.Tax;\nclass B {}\n"}, cs("Billing.Tax"), None),
}


@pytest.mark.parametrize("case", CASES)
def test_undeclared_packages(change, case):
    base, head, package = CASES[case]
    findings = change(base, head)["raters"]["architecture"]["findings"]
    problems = [
        place["problem"] for each in findings if each["rule"] == "undeclared_package" for place in each["places"]
    ]
    assert [problem.split("`")[1] for problem in problems] == ([package] if package else [])
