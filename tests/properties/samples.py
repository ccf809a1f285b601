"""The project's own samples, and seeded ways to damage them."""

import ast
import json
import re
import textwrap
import tomllib
from contextlib import suppress
from pathlib import Path

from brownfield.languages.registry import linking_family

TESTS = Path(__file__).parents[1]
PIECES = [bytes([byte]) for byte in b"\"'`\\/*#\n\r\t\0 ()[]{}<>,:;=@$.-!?%&|~0\xff"]
PIECES += [b"/*", b"*/", b'"""', b"../", b"**", b"${", b"\\ud800", b"\\u0000", b"9" * 5000, "²\u2028é".encode()]
WRONG_VALUES = [None, True, -1, 1.5, "", "/../*[\0", "\ud800", [], [None], [[1]], [{}], {}, {"": None}, {"a": [{}]}]


def projects():
    """Every {path: bytes} that the cases, the languages' tests and `manifests.toml` spell out."""
    found = list(tomllib.loads((TESTS / "properties/manifests.toml").read_text("utf-8")).values())
    for path in sorted(TESTS.glob("cases/*.toml")):
        found += [case["files"] for case in tomllib.loads(path.read_text("utf-8"))["case"]]
    for path in sorted(TESTS.glob("languages/*.py")):
        found += filter(_is_project, _literal_dictionaries(path))
    return [{path: textwrap.dedent(text).encode() for path, text in files.items()} for files in found]


def damaged(data, chance, others):
    """`data` after a few edits, some of which paste from `others`."""
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(data))
        end = start + chance.choice([0, 0, 1, 3, 20, len(data)])
        words = re.findall(rb"\w+|\W", chance.choice(others))
        at = chance.randint(0, len(words))
        pasted = [b"", chance.choice(PIECES), b"".join(words[at : at + chance.randint(1, 9)]), data[start:end] * 3]
        data = data[:start] + chance.choice(pasted) + data[end:]
    return data


def with_wrong_types(path, data):
    """Valid JSON, TOML or YAML, with each value in turn replaced by each wrong one."""
    load, dump = (tomllib.loads, _toml_document) if path.endswith(".toml") else (json.loads, json.dumps)
    if path.endswith(".yaml"):
        from yaml import safe_load as load
    return [dump(variant).encode() for variant in _variants(load(data.decode()))]


def deeply_nested(data, depth=5000):
    """The first value in each kind of bracket, wrapped `depth` times."""
    shapes = [(b"[", b"[", b"]"), (b"(", b"(", b")"), (b"{", b'{"a":', b"}"), (b"= {", b"{a=", b"}")]
    shapes += [(b"= [", b"[", b"]"), (b"${", b"${", b"}"), (b"</", b"<a>", b"</a>")]
    for mark, opening, closing in shapes:
        if (at := data.find(mark)) >= 0:
            at += 2 * mark.startswith(b"= ")
            yield data[:at] + opening * depth + b"1" * (closing == b"}") + closing * depth + data[at:]


def _variants(value):
    yield from WRONG_VALUES
    if isinstance(value, dict):
        yield from (value | {key: variant} for key in value for variant in _variants(value[key]))
    elif isinstance(value, list) and value:
        yield from ([variant, *value[1:]] for variant in _variants(value[0]))


def _toml_document(value):
    return "".join(f"{json.dumps(key)} = {_toml(value[key])}\n" for key in value) if isinstance(value, dict) else ""


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return "2020-01-01" if value is None else json.dumps(value)


def _literal_dictionaries(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Dict):
            with suppress(ValueError):
                yield ast.literal_eval(node)


def _is_project(files):
    is_text = all(isinstance(each, str) for pair in files.items() for each in pair)
    return is_text and any(linking_family(path) and " " in text for path, text in files.items())
