"""How Swift switches off a check, handles an error or takes a lock."""

from brownfield.languages.checks.safeguards import Safeguards, Sign, Syntax
from brownfield.languages.swift.extractor import parse_swift

_SIGNS = (
    Sign(
        "check_off",
        "evaluator certificateverification",
        r"\bDisabled(?:Trust)?Evaluator\(|\bcertificateVerification\s*+[:=]\s*+\.none\b",
    ),
    Sign("check_off", "urlcredential", r"\bURLCredential\(trust:", replaces=r"\.performDefaultHandling.*"),
    Sign("constant_guard", "#if", r"#if false\b"),
    Sign("dropped_error", "try?", r"\btry\? (?:await )?(?P<call>[\w.]++\()"),
    Sign("destruction", "removeitem", r"\.(?P<call>removeItem)\("),
    Sign("lock", "lock queue", r"\.lock\(\)|\.withLock\b|[qQ]ueue\.sync\b"),
    Sign("transaction", "transaction", r"\.transaction ?\{"),
    Sign("validation", "precondition", r"\bprecondition\("),
    Sign("knows_tests", "xctest", r'"XCTestConfigurationFilePath"'),
)
SAFEGUARDS = Safeguards(
    _SIGNS,
    Syntax(
        lambda source, _: parse_swift(source),
        functions="function_declaration",
        types="class_declaration",
        blocks="function_body statements",
        conditionals="if_statement guard_statement ternary_expression",
        handler=r"\bcatch\b",
        handlers={"catch_block": 1},
        broad=r"catch\s*+(?:let \w++\s*+)?(?:\{|$)",
        is_untyped=True,
        expected="CancellationError",
        checks_error=r"\btry[ !]",
    ),
)
