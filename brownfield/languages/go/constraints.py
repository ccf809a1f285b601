"""Build constraints: whether two files are ever compiled together."""

from functools import lru_cache
from itertools import product

from brownfield.patterns import regex

_UNIX = frozenset("aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris".split())  # noqa: SIM905
_SYSTEMS = _UNIX | {"js", "nacl", "plan9", "wasip1", "windows", "zos"}
_ALSO_MATCHES = {"android": "linux", "illumos": "solaris", "ios": "darwin"}
_ARCHITECTURES = frozenset(
    "386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x sparc64 wasm".split()  # noqa: SIM905
)
_TOKEN = regex(r"[\w.]+|&&|\|\||[!()]")
_PRECEDENCE = {"(": 0, "||": 1, "&&": 2, "!": 3}
# Every setting of the tags is tried, so constraints with more of them are assumed to be compatible.
_MOST_TAGS = 8
_MOST_TOKENS = 400


def constraint_of(file_name: str, build_line: str) -> str:
    """A file's `//go:build` expression, with what its name adds: `poll_linux_arm64.go`."""
    parts = file_name.partition(".")[0].removesuffix("_test").split("_")[1:]
    terms = [f"({build_line})"] if build_line else []
    for known in (_ARCHITECTURES, _SYSTEMS):
        if parts and parts[-1] in known:
            terms.append(parts.pop())
    return "&&".join(terms)


@lru_cache(maxsize=4096)
def compatible(first: str, second: str) -> bool:
    """Whether some system, architecture and set of tags satisfies both constraints."""
    tokens = _TOKEN.findall("&&".join(filter(None, (first, second))))
    words = {token for token in tokens if token not in _PRECEDENCE and token != ")"}
    tags = sorted(words - _SYSTEMS - _ARCHITECTURES - {"unix"})
    if not tokens or len(tags) > _MOST_TAGS or len(tokens) > _MOST_TOKENS:
        return True
    program = _postfix(tokens)
    architectures = [*(words & _ARCHITECTURES), ""]
    for system, architecture, *chosen in product(_SYSTEMS, architectures, *((tag, "") for tag in tags)):
        true = {system, architecture, _ALSO_MATCHES.get(system, ""), "unix" if system in _UNIX else "", *chosen}
        if _holds(program, true):
            return True
    return False


def _postfix(tokens: list[str]) -> list[str]:
    program: list[str] = []
    waiting: list[str] = []
    for token in tokens:
        if token in ("(", "!"):
            waiting.append(token)
        elif token in ("&&", "||", ")"):
            while waiting and _PRECEDENCE[waiting[-1]] >= _PRECEDENCE.get(token, 1):
                program.append(waiting.pop())
            waiting = waiting[:-1] if token == ")" else [*waiting, token]
        else:
            program.append(token)
    return program + waiting[::-1]


def _holds(program: list[str], true: set[str]) -> bool:
    """Evaluates a postfix expression. A malformed one counts as true, so that it costs no edge."""
    values: list[bool] = []
    for token in program:
        if token not in _PRECEDENCE:
            values.append(token in true)
        elif token == "(" or len(values) < (1 if token == "!" else 2):
            return True
        elif token == "!":
            values[-1] = not values[-1]
        else:
            values[-2:] = [all(values[-2:]) if token == "&&" else any(values[-2:])]
    return values != [False]


def condition_in_name(name: str) -> str:
    """The platform to which a file's name alone confines it; `never` for one that the toolchain ignores."""
    return "never" if name.startswith(("_", ".")) else constraint_of(name, "")
