"""Only `store/` knows the tables. Everything else calls its named queries."""

import ast
import re
from pathlib import Path

import brownfield

_PACKAGE = Path(brownfield.__file__).parent
_SQL = re.compile(
    r"\bSELECT\b.*\bFROM\b|\b(?:INSERT|REPLACE)\b.*\bINTO\b|\bUPDATE \w+ SET\b|\bDELETE FROM "
    r"|\bWHERE \w|\bORDER BY\b|\bSAVEPOINT\b|\bPRAGMA\b",
    re.DOTALL,
)
_TAKES_SQL = {"execute", "execute_many", "insert", "column", "value"}
_FRAGMENTS = {"LIST", "as_list", "select_files", "within", "COUNTS_AS_DEPENDENT", "COUNTS_AS_TEST"}


def _is_sql(node):
    match node:
        case ast.Constant(str(text)):
            return bool(_SQL.search(text))
        case ast.Call(ast.Attribute(receiver, method)):
            return method in _TAKES_SQL and ast.unparse(receiver).endswith("database")
        case ast.ImportFrom(str(module), names):
            return module.startswith("brownfield.store") and any(each.name in _FRAGMENTS for each in names)
    return False


def _lines_with_sql(path):
    return sorted({node.lineno for node in ast.walk(ast.parse(path.read_bytes())) if _is_sql(node)})


def test_no_sql_lies_outside_the_store():
    outside = (path for path in _PACKAGE.rglob("*.py") if path.relative_to(_PACKAGE).parts[0] != "store")
    assert {str(path.relative_to(_PACKAGE)): lines for path in outside if (lines := _lines_with_sql(path))} == {}


def test_the_search_finds_the_stores_own_sql():
    assert _lines_with_sql(_PACKAGE / "store" / "files.py")
