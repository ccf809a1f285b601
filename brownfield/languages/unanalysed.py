"""Languages that are recognised but not analysed: their files get a role and their diffs are read, with no edges."""

from functools import partial

from brownfield.languages import notation
from brownfield.languages.c import C
from brownfield.languages.notation import (
    DOUBLE_QUOTED,
    HASH,
    LIKE_C,
    LIKE_JAVA,
    QUOTED,
    REST_OF_LINE,
    Notation,
    between,
)
from brownfield.languages.python import PYTHON
from brownfield.languages.record import Hook, Language, Migrations, Tests

_DASHES = f"--{REST_OF_LINE}"
_LIKE_ELIXIR = Notation((HASH,), (notation.triple('"'), *QUOTED))
_LIKE_GROOVY = Notation(notation.SLASHES, notation.TRIPLE_OR_QUOTED)
_LIKE_HASKELL = Notation((between(r"\{-", r"-\}"), _DASHES), (DOUBLE_QUOTED,))
_LIKE_LISP = Notation((f";{REST_OF_LINE}",), (DOUBLE_QUOTED,))
_LIKE_SHELL = Notation((rf"#(?<!\S#)(?!!){REST_OF_LINE}",), QUOTED)
_LUA = Notation((between(r"--\[\[", r"\]\]"), _DASHES), QUOTED)
# A backslash escapes a quote in MySQL alone, so what follows the quote decides.
_SQL_STRING = r"'(?:[^'\\]++|\\(?:\\|'(?![ \t]{0,9}[,);\n]))?)*+'?"
_SQL = Notation((_DASHES, between(r"/\*(?!!)", r"\*/"), rf"#(?<!\S#) {REST_OF_LINE}"), (_SQL_STRING,))
_SCRIPT_FLOW = "elseif|elsif|unless|until|repeat|foreach|die|pcall"
_TEST_CLASSES = Tests(r".*[a-z0-9]Tests?\.(?:groovy|m|fs|vb)")
_TEST_PREFIX = Tests(r"tests?_.*\.(?:cu|sh)")
_ECTO = Migrations(
    declaration=r"  use Ecto\.Migration\b",
    signs=("Ecto.Migration",),
    destructive=r"(?<![:\w.])(?:drop|drop_if_exists|remove|remove_if_exists|rename|modify)[ (]|\.delete(?:_all)?!?\b",
    rollback=r"\bdef down\b",
    more_rollback=Hook("rollback", "ecto_reversals"),
)

LANGUAGES = (
    Language("assembly", "s asm", _LIKE_LISP, vendored=C.vendored),
    Language("clojure", "clj cljs cljc", _LIKE_LISP),
    Language("coffeescript", "coffee", _LIKE_ELIXIR, indentation_matters=True, tests=Tests(r".*_spec\.coffee")),
    Language("cuda", "cu cuh", LIKE_C, tests=_TEST_PREFIX),
    Language(
        "cython", "pyx pxd", Notation((HASH,), PYTHON.syntax.strings), PYTHON.control_flow, indentation_matters=True
    ),
    Language("dart", "dart", _LIKE_GROOVY, manifests="pubspec.yaml", generated_endings=".g.dart .freezed.dart"),
    Language(
        "elixir",
        "ex exs",
        _LIKE_ELIXIR,
        control_flow="unless|case|cond|with|rescue|raise|receive",
        manifests="mix.exs",
        configuration="^(?!.*/lib/).*/config/",
        migrations=_ECTO,
    ),
    Language("elm", "elm", _LIKE_HASKELL, indentation_matters=True),
    Language("erlang", "erl hrl", Notation((f"%{REST_OF_LINE}",), (DOUBLE_QUOTED,))),
    Language("fortran", "f f90 f95", Notation((f"!{REST_OF_LINE}",), QUOTED)),
    Language("fsharp", "fs fsx", LIKE_JAVA, indentation_matters=True, manifests="*.fsproj", tests=_TEST_CLASSES),
    Language("groovy", "groovy", _LIKE_GROOVY, tests=_TEST_CLASSES),
    Language("haskell", "hs", _LIKE_HASKELL, indentation_matters=True, manifests="*.cabal"),
    Language("julia", "jl", _LIKE_ELIXIR),
    Language("lua", "lua", _LUA, _SCRIPT_FLOW, tests=Tests(r".*_spec\.lua", in_spec_folders=True)),
    Language("nim", "nim", _LIKE_ELIXIR, indentation_matters=True),
    Language("objective-c", "m mm", LIKE_C, tests=_TEST_CLASSES),
    Language("ocaml", "ml mli", Notation((between(r"\(\*", r"\*\)"),), (DOUBLE_QUOTED,))),
    Language("perl", "pl pm", notation.LIKE_RUBY, _SCRIPT_FLOW),
    Language("powershell", "ps1 psm1", _LIKE_SHELL, is_shell=True),
    Language("r", "r", _LIKE_ELIXIR),
    Language("shell", "sh bash zsh bat cmd", _LIKE_SHELL, "elif|case|until|trap", is_shell=True, tests=_TEST_PREFIX),
    Language("solidity", "sol", _LIKE_GROOVY),
    Language(
        "sql", "sql", _SQL, "(?i:case|when|loop|exception|raise)", migrations=Migrations("/", named_for_tables=True)
    ),
    Language("tcl", "tcl", _LIKE_ELIXIR),
    Language(
        "visual-basic",
        "vb",
        Notation((f"'{REST_OF_LINE}",), (DOUBLE_QUOTED,)),
        manifests="*.vbproj",
        tests=_TEST_CLASSES,
    ),
    Language("zig", "zig", LIKE_JAVA),
)

# Liquibase writes migrations as data. These have no extensions here, so that no such file counts as code.
_CHANGE = r"(?:drop[A-Z]\w*+|rename[A-Z]\w*+|modifyDataType|mergeColumns|addNotNullConstraint|delete)"
_liquibase = partial(Migrations, declaration=r'(?:<|[ \t{]{0,8}")?databaseChangeLog\b', signs=("databaseChangeLog",))
_LIQUIBASE_XML = _liquibase(
    destructive=rf"<{_CHANGE}(?![\w-])", prose=r"(?s)<(rollback|comment)(?:\s[^<>]*+)?(?<!/)>.*?(?:</\1>|\Z)"
)
_LIQUIBASE_YAML = _liquibase(
    destructive=rf"\b{_CHANGE}\"?:", rollback=r"\brollback:", prose=r"\b(?:comment|remarks):.*"
)
_LIQUIBASE_JSON = _liquibase(
    destructive=rf"\"{_CHANGE}\"\s*+:",
    prose=r"\"(?:comment|remarks)\"\s*+:\s*+\"(?:[^\"\\]|\\.)*+",
    more_rollback=Hook("rollback", "json_rollbacks"),
)
DATA_FORMATS = (
    Language("xml", "", Notation((notation.MARKUP,)), migrations=_LIQUIBASE_XML),
    Language("yaml", "", _LIKE_SHELL, migrations=_LIQUIBASE_YAML),
    Language("json", "", notation.LIKE_JAVASCRIPT, migrations=_LIQUIBASE_JSON),
)

# For each family, the extensions of other files that can use its code, for as long as they are not read.
POSSIBLE_USERS = {
    "python": "pyx ipynb mako robot",
    "javascript": "coffee mdx marko riot res",
    "jvm": "groovy gsp clj cljc jsp jspx tag ftl ftlh vm jte fxml drl",
    "csharp": "cshtml razor xaml axaml aspx ascx asax vb vbhtml fs fsx",
    "ruby": "erb haml slim jbuilder builder rabl",
    "php": "phtml tpl latte volt",
    "c": "m mm cu cuh s asm pyx zig ino y l",
    "swift": "m mm storyboard xib",
    "go": "templ s",
    "markup": "erb haml slim jsp ftl vm cshtml razor aspx phtml liquid eex heex styl",
}
