"""The words and records that Ruby's extractor writes into facts and its resolver reads.

`A::B` is written `A.B`, and `::` separates the levels of a scope. So `A::B.C` is `module A; class B::C`, whose
constants are looked for in `A::B::C` and `A`, but not in `A::B`.
"""

from functools import lru_cache

from brownfield.languages.facts import Detail
from brownfield.languages.names.syntax import Syntax
from brownfield.languages.wiring.notes import Ask

SYNTAX = Syntax(
    "ruby",
    prefix="ruby:",
    separator="::",
    nesting=frozenset({"class", "module"}),
    references_in_types=True,
    normalise=lambda name: name.replace("::", "."),
)
# Kinds of declaration, besides a class, module or method.
NAMESPACE = "namespace"  # a class or module that is opened only to hold others
ASSIGNED = "constant"
SUBCLASS = "subclass"  # a class with a parent, so not a mere reopening
# The name of the declarations that hold an `Ancestor`.
ANCESTOR = "<ancestor>"
# The scope and name of the declarations that hold a `LoadPathEntry`.
LOAD_PATH = "<load path>"
# The scope and name under which a file says that it sets up Zeitwerk.
AUTOLOADER = "<autoloader>"
# What a fixed path may start with: the file's own folder, and `Rails.root`.
HERE, APPLICATION = "<here>", "<application>"

_CORE_NAMES = """
    ARGV Array ArgumentError BasicObject BigDecimal Class Comparable Complex Data Date DateTime Dir ENV Encoding
    Enumerable Enumerator Exception FalseClass Fiber File Float Gem Hash IO Integer JSON Kernel Logger Math Method
    Module Mutex NilClass Numeric Object Pathname Proc Process Rails Random Range Rational Regexp RuntimeError Set
    StandardError String StringIO Struct Symbol Thread Time TrueClass URI YAML
"""
CORE = frozenset(_CORE_NAMES.split())
# A project may reopen or shadow these, and they are still there when it stops.
_STANDARD_LIBRARY_NAMES = """
    Base64 Benchmark CGI CSV Delegator Digest ERB Errno Etc FileUtils Find Forwardable IPAddr Marshal Monitor Net
    ObjectSpace Observable Open3 OpenSSL OpenStruct OptionParser PP PStore Psych Queue REXML Resolv Ripper SecureRandom
    Shellwords Signal SimpleDelegator Singleton Socket StringScanner TCPServer TCPSocket TSort Tempfile Timeout WEBrick
    WeakRef Zlib
"""
STANDARD = CORE.union(_STANDARD_LIBRARY_NAMES.split())
# What `require` finds in the standard library, once the project no longer shadows it.
STANDARD_FEATURES = frozenset(_STANDARD_LIBRARY_NAMES.lower().split()).union(
    ("bigdecimal", "date", "delegate", "json", "logger", "observer", "optparse", "ostruct", "pathname", "set"),
    ("stringio", "strscan", "time", "tmpdir", "uri", "yaml", "net/http"),
)


class Ancestor(Detail, frozen=True):
    """On a declaration: the parent, or a mixin, of the class or module that is its scope."""

    name: str = ""  # as it is written
    seen_from: str = ""  # the scope in which that name is looked up


class LoadPathEntry(Detail, frozen=True):
    """On a declaration: a folder that the file adds to `$LOAD_PATH`."""

    folder: str = ""  # a fixed path


class ClassName(Ask, frozen=True):
    """A class that is named by a string, `"Admin::User"`, or by a word that Rails makes its name from."""

    name: str
    scope: str = ""
    is_plural: bool = False
    suffix: str = ""  # what Rails adds, such as `Validator`


@lru_cache(maxsize=4096)
def nesting(scope: str) -> tuple[str, ...]:
    """The full names of the classes and modules that are open in `scope`, innermost first."""
    names: list[str] = []
    for level in scope.split("::") if scope else ():
        names.append(full_name(names[-1] if names else "", level))
    return tuple(reversed(names))


def full_name(outer: str, name: str) -> str:
    """The full name of a class or constant declared in `outer`. In `module A`, `class A::B` is not `A::A::B`."""
    parts, outer_parts = name.removeprefix("self.").split("."), outer.split("::") if outer else []
    if not parts[0]:
        return "::".join(parts[1:])
    if len(parts) > 1 and parts[0] in outer_parts:
        outer_parts = outer_parts[: outer_parts.index(parts[0])]
    return "::".join(outer_parts + parts)


# Modifiers in outlines.
MODULE = "module"
BOTH_SIDES = "both sides"  # a module whose methods can be called on itself too, as after `extend self`
FOR_HOSTS = "for hosts"  # a class method that a concern gives to the classes that include it
SETTER, ACCESSOR = "setter", "accessor"  # a member that is only written, and one that is read and written
# Operations that say how a class takes a supertype. The others are named for their methods: `include` and its kin.
SUPERCLASS = "superclass"


def named(name: str) -> str:
    """The modifier of a class, module or constant with a full name."""
    return f"::{name}"
