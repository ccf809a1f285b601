"""The words that the extractor writes into facts and the resolver reads."""

from brownfield.languages.facts import Detail

# `Import.form`. An `import` or `export ... from` has none.
REQUIRE = "require"
FILE_PATH = "path"  # relative to the file even without `./`: a triple-slash reference
URL = "url"  # the same, in `new URL()`, where it may as well name a folder or a build product
MENTION = "mention"  # a module that is named but need not exist: a mock, an augmentation, `require.resolve`
GLOB = "glob"  # `import.meta.glob`, `require.context` or `import()` of a template, which has `GlobPatterns`
ERASED = "erased"  # its names are used only as types, so TypeScript leaves it out unless told to keep it

DEFAULT = "default"
# The name of the private declarations that hold a `BundlerAlias`.
ALIAS = "<alias>"
# The name of a private declaration that says: some top-level definitions are not marked as exported.
UNMARKED = "<unmarked>"
# The name and the scope of a private declaration that says: the file declares globals, or adds to another module.
AMBIENT = "<ambient>"

_BUILTINS = """
    assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain
    events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl
    stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib
    assert/strict dns/promises fs/promises path/posix path/win32 readline/promises stream/consumers stream/promises
    stream/web timers/promises util/types
"""
_BUILTIN_NAMES = frozenset(_BUILTINS.split())


class BundlerAlias(Detail, frozen=True):
    """On a declaration: one entry of an `alias` table in a bundler's configuration."""

    key: str = ""  # one that ends with `$` matches only exactly
    target: str = ""  # a path if it starts with `./` or `../`, and otherwise another specifier


class GlobPatterns(Detail, frozen=True):
    """On an import: the patterns given to `import.meta.glob`."""

    patterns: tuple[str, ...] = ()


class LocalNames(Detail, frozen=True):
    """On an import: each local name that differs from the exported one, and that one; empty for the whole module."""

    renamed: tuple[tuple[str, str], ...] = ()


def is_builtin(specifier: str) -> bool:
    """Whether a specifier names a module of Node.js or Bun itself."""
    return specifier in _BUILTIN_NAMES or specifier.startswith(("node:", "bun:"))
