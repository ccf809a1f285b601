"""How ecosystems name their tests, manifests, migrations and the like. Only whole words of a path count."""

import re
from functools import cache

import msgspec

from brownfield.repository.file_types import extension_of


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_VENDORED_FOLDERS = _names(
    "vendor vendored _vendor _vendored third_party third-party thirdparty 3rdparty node_modules bower_components "
    "site-packages .yarn"
)
_GENERATED_FOLDERS = _names("generated __generated__ _generated __snapshots__")
_TEST_FOLDER = re.compile(
    r"(?:.*[-_.])?[Tt]ests?_*|[Tt]ests?[-_.].*|_*tests?_.*|[Ss]pec|specs|__mocks__|__fixtures__|e2e|cypress|testdata"
    r"|testFixtures|testutils?|unittests?|.*[a-z]Tests?|.*\.Specs"
)
_TEST_FILE = re.compile(
    r"tests?_.*|tests?\.[^.]*|conftest\.py|.*[-_.](?:tests?|unittest)\.[^.]*|.*(?:\.spec|_spec|[.-]test-d|\.cy|\.e2e|\.e2e-spec)\.[^.]*"
    r"|test-.*\.[cm]?[jt]s"
)
_TEST_CLASS_FILE = re.compile(r".*[a-z0-9]Tests?\.(?:java|kt|cs|php|swift|scala|groovy|cpp|cc|m|fs|vb)")
_GENERATED_FILE = re.compile(
    r".*(?:[.-]min\.(?:[cm]?js|css)|\.(?:[cm]?js|css)\.map|\.pb(?:\.gw)?\.\w+|_pb2(?:_grpc)?\.pyi?|_pb\.(?:rb|js|ts|d\.ts)"
    r"|[._](?:generated|gen)\.\w+|\.g\.(?:cs|dart)|\.designer\.cs|\.freezed\.dart|\.snap)|zz_generated.*",
    re.IGNORECASE,
)
_LOCKFILES = _names(
    "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb go.sum go.work.sum packages.lock.json "
    "package.resolved gradle.lockfile .terraform.lock.hcl pylock.toml"
)
_MANIFESTS = _names(
    "package.json pnpm-workspace.yaml deno.json deno.jsonc jsr.json bower.json pyproject.toml setup.py setup.cfg "
    "pipfile environment.yml environment.yaml go.mod go.work cargo.toml gemfile composer.json pom.xml build.gradle "
    "build.gradle.kts settings.gradle settings.gradle.kts libs.versions.toml packages.config directory.packages.props "
    "package.swift podfile cartfile mix.exs pubspec.yaml build.sbt conanfile.txt conanfile.py vcpkg.json .gitmodules"
)
_MANIFEST_EXTENSIONS = _names("csproj fsproj vbproj gemspec podspec cabal")
_REQUIREMENTS = re.compile(r"(?:.*[-_.])?(?:requirements|constraints)(?:[-_.].*)?\.(?:txt|in)")
_MIGRATION_FOLDERS = re.compile(
    r"(?:^|/)(?:db/(?:\w+_)?migrate|db/(?:changelog|migration)|(?:alembic\w*|migrations?)/versions|liquibase)/"
)
# Numbered or dated, as every migration tool names its files; Flyway's versions start with a letter.
_MIGRATION_FILE = re.compile(r"\d|[VU]\d[\d._]*__|R__|Version\d|m\d{6}")
_CHANGELOG_FILE = re.compile(r"db[.-]changelog.*|.*\.changelog\.(?:xml|ya?ml|json)")
_DOCS_EXTENSIONS = _names("md markdown mdx rst adoc asciidoc rdoc textile org")
_DOCS_NAMES = _names("readme license licence copying notice authors contributors changelog changes history news todo")
_DOCS_FOLDERS = _names("doc docs documentation man")
_DOCS_ASSETS = _names("txt png jpg jpeg gif svg webp avif ico pdf mp4 drawio puml")
_INFRASTRUCTURE_FOLDERS = _names(
    ".circleci .buildkite .gitlab-ci .ci .devcontainer .husky terraform k8s kubernetes helm ansible"
)
_INFRASTRUCTURE_FILE = re.compile(
    r"(?:.*\.)?(?:dockerfile|containerfile|jenkinsfile)|(?:dockerfile|containerfile|jenkinsfile)[.-].*|\.dockerignore"
    r"|(?:docker-)?compose(?:[.-].*)?\.ya?ml|.*\.(?:tf|tfvars|bicep|env)|\.env(?:\..*)?|\.envrc|procfile|vagrantfile"
    r"|(?:\.gitlab-ci|\.travis|\.drone|\.?appveyor|azure-pipelines|bitbucket-pipelines|cloudbuild|serverless|action)\.ya?ml"
    r"|application(?:-.*)?\.(?:ya?ml|properties)|appsettings(?:\..*)?\.json|(?:web|app)\.config|nginx\.conf"
    r"|(?:fly|netlify|wrangler)\.toml|vercel\.json"
)
# Languages whose frameworks keep settings as code in `config/`. Elsewhere that folder is an ordinary package.
_CONFIGURED_IN_CODE = _names("ruby php elixir python javascript typescript")


class Folder(msgspec.Struct, frozen=True):
    path: str  # in lower case, with a closing slash
    names: frozenset[str]
    vendored: bool
    generated: bool
    test: bool


@cache
def folder_traits(path: str) -> Folder:
    parts = path.split("/")
    names = frozenset(part.lower() for part in parts)
    # Below `src/main`, folders are packages: `org/springframework/test` is shipped code.
    outside_packages = f"/{path}/".partition("/src/main/")[0].split("/")
    return Folder(
        path=path.lower() + "/",
        names=names,
        vendored=bool(_VENDORED_FOLDERS & {part.lower() for part in outside_packages}) or "Pods" in parts,
        generated=bool(names & _GENERATED_FOLDERS),
        test=any(map(_TEST_FOLDER.fullmatch, outside_packages)),
    )


def is_lockfile(name: str) -> bool:
    return name.lower() in _LOCKFILES or name.endswith(".lock")


def is_generated(name: str) -> bool:
    return bool(_GENERATED_FILE.fullmatch(name))


def is_test(folder: Folder, name: str, language: str | None) -> bool:
    if language is None:
        return folder.test and extension_of(name) not in _DOCS_EXTENSIONS
    if folder.test or "/src/main/" in "/" + folder.path:
        return folder.test
    if language == "go":
        return name.endswith("_test.go")
    return bool(_TEST_FILE.fullmatch(name) or _TEST_CLASS_FILE.fullmatch(name))


def is_manifest(folder: Folder, name: str) -> bool:
    name = name.lower()
    if name == "setup.py":  # deeper down it is usually an ordinary module
        return folder.path.count("/") <= 2 and "src" not in folder.names
    if name.endswith((".txt", ".in")):
        return name in _MANIFESTS or bool(_REQUIREMENTS.fullmatch(name)) or "requirements" in folder.names
    return name in _MANIFESTS or extension_of(name) in _MANIFEST_EXTENSIONS


def is_migration(folder: Folder, name: str, language: str | None) -> bool:
    if language is None:
        is_data = extension_of(name) in ("xml", "yml", "yaml", "json")
        return is_data and bool(_MIGRATION_FOLDERS.search(folder.path) or _CHANGELOG_FILE.fullmatch(name.lower()))
    if language == "sql":
        return True
    if name == "__init__.py":
        return False
    in_migrations = "migrations" in folder.names or "migration" in folder.names
    return bool((in_migrations and _MIGRATION_FILE.match(name)) or _MIGRATION_FOLDERS.search(folder.path))


def is_docs(folder: Folder, name: str, language: str | None) -> bool:
    if language or name == "CMakeLists.txt":
        return False
    extension = extension_of(name)
    if extension in _DOCS_EXTENSIONS or (extension in _DOCS_ASSETS and folder.names & _DOCS_FOLDERS):
        return True
    return extension in ("", "txt") and re.split(r"[-_.]", name.lower())[0] in _DOCS_NAMES


def is_infrastructure(folder: Folder, name: str, language: str | None) -> bool:
    if folder.path.startswith((".github/workflows/", ".github/actions/", ".ci/", ".circleci/", ".buildkite/")):
        return True
    if language in (None, "shell"):
        in_config = not folder.names.isdisjoint(("config", ".config"))
        return bool(in_config or folder.names & _INFRASTRUCTURE_FOLDERS or _INFRASTRUCTURE_FILE.fullmatch(name.lower()))
    if language == "python" and (name == "settings.py" or folder.path.endswith("/settings/")):
        return True
    if language in ("ruby", "elixir"):
        return "config" in folder.names and "lib" not in folder.names
    return language in _CONFIGURED_IN_CODE and folder.path.startswith("config/")
