"""How Ruby and its templates switch off a check, handle an error or take a lock."""

from brownfield.languages.checks.safeguards import ACCESS_WORDS, GUARD_NAME, IS, OFF, OLD_CODE, Safeguards, Sign, Syntax
from brownfield.languages.ruby.extractor import parse_mended

_FILTER = rf":(?:{GUARD_NAME}|(?:require|ensure)_(?:mod|signed)\w*+|(?:logged_in|signed_in|admin|correct)_user\b)"
_SIGNS = (
    Sign(
        "check_off",
        "verify",
        rf"verify_(?:mode|ssl){IS}(?:(?:OpenSSL::SSL::)?VERIFY_NONE|0\b)|\bverify(?:: | => | = )false",
    ),
    Sign(
        "check_off",
        "skip_ forgery",
        rf"\bskip_(?:before|after)_action[ (](?::verify_policy_scoped|{_FILTER})|\bskip_forgery_protection\b"
        rf"|\ballow_forgery_protection{OFF}",
    ),
    Sign("check_off", "permit!", r"\.permit!", replaces=r"\.permit\(.*"),
    Sign(
        "check_off", "skip_", r"\bskip_(?:authorization|policy_scope)\b", replaces=r"\b(?:authorize|policy_scope)\b.*"
    ),
    Sign("check_off", "null_session", r":null_session\b", replaces=":exception"),
    Sign("check_off", "jwt.decode", r"\bJWT\.decode[( ][^,\n]{1,100},[^,\n]{1,100},\s*+false\b"),
    Sign(
        "access_opened",
        "before_action",
        rf"\bbefore_action[ (]{_FILTER}!?,\s*+(?:only|except|if|unless):",
        replaces=r"before_action(?![^,]*+, *(?:only|if|unless):)",
    ),
    Sign(
        "access_opened",
        "allow_unauthenticated skip_",
        r"(?m:^)[ \t]*+(?:allow_unauthenticated_access|skip_(?:authenticat|authori[sz]|login)\w*+)\b(?! *+[=?])"
        r"|\bskip_authorization\b",
    ),
    Sign("escaping_off", "html_safe <%== raw", r"""(?<!["'])\.html_safe\b(?!\?)|<%==|(?:<%|(?m:^)\s*+)=\s*+raw\b"""),
    Sign("escaping_off", "html_safe", r'"[^"\n#]*+#\{[^\n]{1,200}?"\.html_safe\b'),
    Sign("escaping_off", "raw(", r"""(?<![\w.])(?<!= )raw\((?!["'])""", replaces=OLD_CODE),
    Sign("swallowed", "exception:", r"\bexception: false", replaces=OLD_CODE),
    Sign("error_check", "!", r"\.(?:save|update|create|destroy)!"),
    Sign("swallowed", "suppress(", r"\bsuppress\((?:StandardError|Exception)\)"),
    Sign(
        "destruction",
        "rm_ remove_ delete destroy drop_table flush unlink",
        r"\b(?P<call>rm_rf?|remove_(?:dir|entry)|delete_all|destroy_all|drop_table|flushall|flushdb)\b"
        r"|\bFile\.(?:delete|unlink)\b|\.destroy!",
    ),
    Sign(
        "destruction",
        "dependent",
        r"\bdependent: :(?:destroy|delete)",
        replaces=r"dependent: :(?:restrict|nullify)\w*+",
    ),
    Sign("lock", "synchronize lock", r"\.synchronize\b|\bwith_(?:advisory_)?lock\b|\.lock(?:!(?!\(:)|\.)"),
    Sign("transaction", "transaction", r"\btransaction(?:\([^()]*+\))?(?: do\b| \{)"),
    Sign(
        "authorisation",
        f"{ACCESS_WORDS} forgery",
        rf"\b(?:prepend_)?before_action[ (]{_FILTER}|\b(?:protect_from_forgery|load_and_authorize_resource"
        r"|http_basic_authenticate_with)\b",
    ),
    Sign("access_check", "authorize current_user", r"(?m:^)[ \t]*+authorize!?[ (]|\bcurrent_user\.\w++\.find\w*+\("),
    Sign("validation", "valid", r"(?m:^)[ \t]*+validates?(?:_\w++)? :"),
    Sign("protection", "rate_limit", r"(?m:^)[ \t]*+rate_limit to:"),
    Sign(
        "protection_off",
        "validate update_",
        r"\bvalidate: false\b|\.update_(?:columns?|attribute)\b",
        replaces=r"\b(?:save|update)\b!?",
    ),
    Sign("injection", "where find_by_sql", r"""\.(?:where|find_by_sql|having)\("[^"\n]{0,200}?'%?#\{"""),
    Sign("injection", "where", r'\.where\("[^"\n?]{0,200}?[=<>] ?#\{', replaces=r"\?|\bwhere\(\w++:"),
    Sign("injection", "system eval", r'(?<![\w.])(?:system[( ]"[^"\n]{0,200}?#\{|eval[( ](?=[\w@]))'),
    Sign("injection", "load", r"\b(?:YAML\.(?:unsafe_)?load|Marshal\.load)\b", replaces=r"YAML\.safe_load|JSON\.parse"),
    Sign("knows_tests", "test?", r"\b(?:return|next)\b[^\n]{0,80}? if Rails\.env\.test\?"),
    Sign(
        "debugger",
        "binding. byebug debugger",
        r"\bbinding\.(?:pry|irb|break)\b|(?m:^)[ \t]*+(?:byebug|debugger)(?=\r?\n)",
    ),
    Sign("retry", "retry", r", retry: [1-9]\d? do\b"),
)
SAFEGUARDS = Safeguards(
    _SIGNS,
    Syntax(
        lambda source, _: parse_mended(source),
        functions="method singleton_method",
        types="class module",
        blocks="body_statement then",
        conditionals="if unless elsif if_modifier unless_modifier conditional",
        handler=r"\brescue\b",
        handlers={"rescue": 1, "rescue_modifier": 0},
        broad=r"rescue\s*+(?:$|=>|StandardError|Exception)",
        expected="LoadError|Interrupt|NotUnique",
        call=r"\b(?!(?:begin|end|do|if|else|unless|nil|true|false|return|self)\b)[A-Za-z_][\w.]*+",
    ),
)
