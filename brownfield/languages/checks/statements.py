"""Tells what one statement does from its text. Languages spell these few so alike that one pattern serves them all."""

from brownfield.patterns import compiled

_ONE_CONSTANT = (
    r"""(?:(?i:true|false|null|none|nil|undefined|nullptr|default|unit)\b|void 0|-?\d[\d._]*+[LlmMfFdD]?"""
    r"""|"[^"\s$#{]*+"|'[^'\s]*+'|\[\]|\[:\]|\{\}|\(\)|\(\{\}\)|&?[\w.\[\]]++\{\}|vec!\[\]"""
    r"|(?:\w++(?:\.|::))*+(?:[eE]mpty\w*+|of|new|default|listOf|dict|list|set|array)(?:<[^()]*>)?\(\)"
    r"""|new \w*(?:List|Map|Set)(?:<[^()]*>)?\(\)|Task\.CompletedTask|\w++\.(?:Empty|ZERO|Zero)\b"""
    r"""|Decimal\(["'\d.]*+\))"""
    r"(?: as [\w<>\[\]]++)?"
)
_WRAPPED = rf"(?:{_ONE_CONSTANT}|(?:Ok|Some|Promise\.resolve|Task\.FromResult|Mono\.just)\({_ONE_CONSTANT}?\))"
CONSTANT = rf"{_WRAPPED}(?:, *{_WRAPPED})*+"
# Literal text, and lists and records of literals.
_LITERAL = r"""(?:"[^"\n$#{]*+"|'[^'\n]*+'|\w++:|:\w++|-?\d[\d.]*+|(?i:true|false|null|none|nil)\b|=>|[\s,:\[\]{}])++"""
NOT_WRITTEN = (
    r"(?:(?:throw|raise) (?:new )?\\?(?:NotImplemented|UnsupportedOperation)|todo!|unimplemented!|TODO\(|\?\?\?"
    r"""|(?:throw new \\?\w++|panic!?|fatalError|raise)[( ]['"](?i:todo|not (?:yet )?implemented|unimplemented))"""
)
IMPORT = r"\s*+(?:import|from|use|using|#include)\b|.*\brequire\("
# The start of a statement that is only a call, up to the name of the function.
CALL_ALONE = r"(?m:^)[ \t]*+(?:await |try )?(?:[\w$]++(?:\.|->|::))*+"
GIVES_UP = rf"(?:return(?:\s++{CONSTANT})?|{CONSTANT}|pass|\.\.\.)"
_LOGS = (
    r"(?:[\w$.>:()-]*?(?:(?<![a-z])(?i:_?s?log(?:ger|ging)?|console|timber|tracing|warnings|traceback)|[a-z]Log(?:ger)?)"
    r"(?:\(\))?(?:\??\.|->|::)(?!Fatal|Panic)\w"
    r"|(?:e?print(?:ln|f)?!?|fmt\.F?[pP]rint\w*+|System\.(?:out|err)\.print\w*+|(?:Console|Debug)\.(?:Error\.)?Write\w*+"
    r"|error_log|NSLog|fprintf|perror|log\w*+|(?:warn|error|debug|info|trace)!|\w++\.printStackTrace) ?\("
    r"|(?:puts|warn) |std::cerr\b)"
)
_TELLS_OF_FAILURE = r"(?i)\b(?:e|exc?|ok|t)\b|err|excep|fail|success|valid|message|status|reason|detail"
_PROPAGATES = (
    r"\b(?:raise|throw|rethrow|reject|panic|bail|fail|abort|exit|Fatal\w*+)\b|\breturn\b.{0,200}(?i:err)|\bErr\(|\?;"
)


def gives_up(statement: str) -> bool:
    """Whether a statement does nothing, or only yields a constant."""
    return bool(compiled(rf"{GIVES_UP}?;?").fullmatch(statement))


def gives_a_literal(statement: str) -> bool:
    """Whether a statement only yields some fixed text or data."""
    return bool(compiled(rf"(?:return\b)?{_LITERAL};?").fullmatch(statement))


def logs(statement: str) -> bool:
    """Whether a statement writes to a log or prints."""
    return bool(compiled(_LOGS).match(statement))


def carries_on(statement: str) -> bool:
    """Whether a statement goes on to the next item, falls back on a constant, or only marks a value as unused."""
    pattern = rf"(?:continue|next|break|[\w$@.]++ = {CONSTANT}|\(void\) ?\w++|(?:let )?_ = \w++);?"
    return bool(compiled(pattern).fullmatch(statement))


def _falls_back(statement: str) -> bool:
    """Whether a statement returns a variable or some empty data, and says nothing of a failure."""
    is_data = (
        statement.rstrip(";").endswith(("}", "]")) and statement.startswith("return") and gives_a_literal(statement)
    )
    is_default = is_data or compiled(r"return \$?[a-z]\w*+;?").fullmatch(statement)
    return bool(is_default) and not compiled(_TELLS_OF_FAILURE).search(statement)


def is_quiet(statement: str) -> bool:
    """Whether a statement lets the program go on as if nothing had happened, beyond logging it."""
    return gives_up(statement) or logs(statement) or carries_on(statement) or _falls_back(statement)


def is_not_written(statement: str) -> bool:
    """Whether a statement says that the code is still to be written."""
    return bool(compiled(NOT_WRITTEN).match(statement))


def propagates(statement: str) -> bool:
    """Whether a statement raises an error or returns one."""
    return bool(compiled(_PROPAGATES).search(statement))
