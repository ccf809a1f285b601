"""Finds the imports of distributions that no Python manifest names."""

import re
import sys
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from brownfield.languages.dependencies import Dependencies, PackageUse, is_named_in, supplied_by
from brownfield.languages.facts import Facts
from brownfield.languages.manifests import table
from brownfield.languages.python.resolver import Resolver
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, parent
from brownfield.text import parse_toml

_MANIFEST = regex(
    r"(?:^|/)(?:pyproject\.toml|pixi\.toml|hatch\.toml|Pipfile|setup\.py|setup\.cfg|tox\.ini|noxfile\.py"
    r"|(?:environment|conda)[^/]*\.ya?ml|[^/]*(?:requirements|reqs)[^/]*\.(?:txt|in|pip)|requirements/.*\.(?:txt|in))$"
)
_DEPENDENCY_KEY = regex(r"depend|require|^deps$|^(?:dev-)?packages$")
_NAME_AND_EXTRAS = r"([A-Za-z0-9][\w.-]*+)[ \t]*+(?:\[([\w ,.-]*+)\][ \t]*+)?"
_SETTING = r"[\w.!{},-]++(?<!!)[ \t]*+[:=](?!=)[ \t]*+"
# At the start of a line, of a list's item or of a quoted string, or after a setting's name or a `tox` condition.
_REQUIREMENT = regex(
    rf"""(?:^[ \t]*+(?:- |{_SETTING})?|["']){_NAME_AND_EXTRAS}(?=[<>=!~;@#("'\\]|--|$)""",
    re.MULTILINE,
)
_FROM_A_URL = regex(r"egg=([\w.-]++)|/([\w.-]+?)(?:\.git\b|\.whl|\.tar\.gz|\.zip|/archive/|@|/?$)", re.MULTILINE)
_INLINE_METADATA = "# /// script"

# Of other versions of Python than the one that runs Brownfield, or there in any environment.
_ALWAYS_THERE = """
    aifc annotationlib asynchat asyncore audioop binhex cgi cgitb chunk compression crypt distutils formatter imghdr imp
    lib2to3 mailcap msilib nis nntplib ossaudiodev parser pipes profiling smtpd sndhdr spwd sunau symbol telnetlib test
    tomllib uu xdrlib pip pkg_resources setuptools wheel
"""
# What a distribution supplies under another name than its own, and the parts of a framework that its manual imports.
_SUPPLIED = """
    apache-airflow: pendulum sqlalchemy
    aiohttp: multidict yarl
    biopython: Bio
    boto3 aioboto3 aiobotocore: boto3 botocore s3transfer
    beautifulsoup4: bs4
    celery: billiard kombu
    discord.py py-cord: discord
    django: asgiref sqlparse
    django-activity-stream: actstream
    django-filter: django_filters
    django-haystack: haystack
    django-money: djmoney moneyed
    django-oauth-toolkit: oauth2_provider oauthlib
    django-simple-history: simple_history
    faiss-cpu faiss-gpu: faiss
    fastapi: anyio pydantic starlette typing_extensions
    flask quart: blinker click itsdangerous jinja2 markupsafe werkzeug
    flask-migrate: alembic
    flask-wtf: wtforms
    google-api-python-client: apiclient google googleapiclient httplib2
    grpcio-health-checking: grpc_health
    grpcio-reflection: grpc_reflection
    grpcio-status: grpc_status
    grpcio-tools protobuf grpcio: google
    ipython jupyter notebook: IPython traitlets
    jinja2: markupsafe
    langchain: langchain_core langchain_text_splitters pydantic
    matplotlib seaborn: matplotlib mpl_toolkits numpy pylab
    msgpack-python: msgpack
    mysqlclient mysql-python: MySQLdb
    opencv-python opencv-python-headless opencv-contrib-python opencv-contrib-python-headless opencv: cv2
    pandas scipy scikit-learn: numpy
    pillow: PIL
    pycairo pygobject: cairo gi
    pycryptodome pycrypto: Crypto
    pydantic pydantic-settings sqlmodel: annotated_types pydantic pydantic_core typing_extensions
    pymongo motor: bson gridfs pymongo
    pymupdf: fitz
    pyside6: shiboken6
    pytest: pluggy py
    python-levenshtein: Levenshtein
    pywin32: pythoncom pywintypes win32api win32com win32con win32event win32file win32gui win32process win32service
    requests: urllib3
    scikit-image: skimage
    scikit-learn: joblib sklearn
    scrapy: itemadapter parsel twisted w3lib
    social-auth-app-django: social_core social_django
    sphinx: docutils
    sqlmodel: sqlalchemy
    tensorflow: keras
    twisted: zope
    uuid7: uuid_extensions
    typer: click rich
    wxpython: wx
"""
_TEST_RUNNERS = ("pytest",)


class LanguageDependencies(Dependencies):
    """Any manifest in the repository counts, with all its groups, as a project's parts often share an environment."""

    resolver: Resolver

    def undeclared(self, path: str, facts: Facts) -> Iterator[PackageUse]:
        importer = self.resolver.importer(path, facts)
        for each in facts.imports:
            top = each.module.partition(".")[0]
            if not top or each.optional or each.kind == "convention" or self._is_always_there(top, path):
                continue
            if each.kind == "type" and top == "typing_extensions":
                continue  # type checkers bring their own
            found = self.resolver.find_module(importer, each.module, path)
            if not found.module and not found.local and self._has_manifest(path) and not self._may_be_supplied(top):
                yield PackageUse(top, each.line)

    def _is_always_there(self, top: str, path: str) -> bool:
        is_standard = top in sys.stdlib_module_names or top in _ALWAYS_THERE.split() or top.startswith("_")
        return is_standard or (top in _TEST_RUNNERS and self.project.is_test(path))

    def _has_manifest(self, path: str) -> bool:
        """Whether a file lies in a project that lists its dependencies, and does not list its own."""
        homes = {parent(each).partition("requirements")[0].rstrip("/") for each in self._declared_by}
        return not homes.isdisjoint(ancestors(path)) and _INLINE_METADATA not in (self.project.text(path) or "")

    def _may_be_supplied(self, top: str) -> bool:
        declared = {name for names in self._declared_by.values() for name in names if not name.startswith("types-")}
        return is_named_in(top, declared) or top in supplied_by(declared, _SUPPLIED) or top in self._loose_names

    @cached_property
    def _loose_names(self) -> set[str]:
        """The modules and folders outside any package, which some change to `sys.path` may make importable."""
        paths = self.project.paths()
        packages = {parent(path) for path in paths if basename(path) == "__init__.py"}
        code = [path for path in paths if path.endswith((".py", ".pyi", ".pyx", ".so"))]
        places = {place for path in code for place in (path, *ancestors(path)) if parent(place) not in packages}
        ignored = (self.project.text(path) or "" for path in self.project.named(".gitignore"))
        generated = {name for text in ignored for name in re.findall(r"(\w+)\.py\b", text)}
        schemas = {basename(path).removesuffix(".proto") for path in self.project.with_extension("proto")}
        generated |= {name + ending for name in schemas for ending in ("_pb2", "_pb2_grpc")}
        return {basename(place).partition(".")[0] for place in places} | generated

    @cached_property
    def _declared_by(self) -> dict[str, set[str]]:
        """The distributions and extras that each manifest names. One that only configures tools is left out."""
        found = {}
        for path in filter(_MANIFEST.search, self.project.paths()):
            text = self.project.text(path) or ""
            if path.endswith((".toml", "Pipfile")):
                try:
                    settings = parse_toml(text)
                except ValueError:
                    return {}
                text = "\n".join(_dependency_lines(settings, is_listed=False))
                if not text and not table(settings, "project"):
                    continue
            elif path.endswith((".py", ".cfg", ".ini")) and not re.search(r"requires?\b|\bdeps\b|\.install\(", text):
                continue
            found[path] = _names_in(text)
        return found


def _dependency_lines(value: Any, *, is_listed: bool) -> Iterator[str]:
    """The strings and keys under any key that speaks of dependencies, whichever tool it belongs to."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from [key] if is_listed else []
            yield from _dependency_lines(inner, is_listed=is_listed or bool(_DEPENDENCY_KEY.search(key)))
    elif isinstance(value, list):
        yield from (line for each in value for line in _dependency_lines(each, is_listed=is_listed))
    elif isinstance(value, str) and is_listed:
        yield value


def _names_in(text: str) -> set[str]:
    text = re.sub(r"(?m)(?:^|[ \t])#.*", "", text)
    named = {name.strip() for groups in _REQUIREMENT.findall(text) for name in ",".join(groups).split(",")}
    return named | {name for groups in _FROM_A_URL.findall(text) for name in groups}
