"""Whatever the bytes, a parser gives a sound result or a BrownfieldError."""

import random
import tomllib
from pathlib import Path

import pytest

from tests.properties.samples import damaged, deeply_nested, with_wrong_types
from tests.properties.targets import DIFF, SETTINGS, TARGETS, check_coverage, check_diff, check_project, check_settings

PROJECTS = tomllib.loads(Path(__file__).with_name("manifests.toml").read_text("utf-8"))
TYPED = [(name, path) for name in PROJECTS for path in PROJECTS[name] if path.endswith((".json", ".toml", ".yaml"))]


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_samples(name):
    chance, samples = random.Random(name), [sample for _, sample in TARGETS[name]]
    for _ in range(100):
        check, sample = chance.choice(TARGETS[name])
        check(damaged(sample, chance, samples))


@pytest.mark.parametrize("name", TARGETS)
def test_deep_nesting(name):
    check, sample = max(TARGETS[name], key=lambda pair: len(pair[1]))
    for data in deeply_nested(sample):
        check(data)


@pytest.mark.parametrize(("name", "path"), TYPED)
def test_wrong_types_in_a_manifest(name, path):
    files = {path: text.encode() for path, text in PROJECTS[name].items()}
    for data in with_wrong_types(path, files[path]):
        check_project(files, path, data)


def test_wrong_types_in_settings():
    for data in with_wrong_types("brownfield.toml", SETTINGS):
        check_settings(data)


def test_wrong_types_in_coverage():
    for _, sample in TARGETS["coverage-json"]:
        for data in with_wrong_types("report.json", sample):
            check_coverage(data)


def test_an_absurdly_long_path_is_not_walked():
    """Listing its folders would take gigabytes."""
    files = {path: text.encode() for path, text in PROJECTS["c"].items()}
    database = files["compile_commands.json"].replace(b"src/b.cpp", b"a/" * 500_000 + b"b.cpp")
    check_project(files, "compile_commands.json", database)
    report = b'<coverage><source>%b</source><class filename="a.py"/></coverage>' % (b"/a" * 500_000)
    check_coverage(report)


@pytest.mark.parametrize("line", [b"a." * 500_000 + b"a = 1", b"a = " + b"9" * 5000], ids=["long key", "long number"])
def test_toml_that_defeats_the_library(line):
    check_settings(line)
    for name, path in (("python", "pyproject.toml"), ("cargo", "Cargo.toml")):
        check_project({path: text.encode() for path, text in PROJECTS[name].items()}, path, line)


@pytest.mark.parametrize("name", [b"=92?=", b"A?= =?none?q?A?=", b"A?= =?utf-8?b?A?="])
def test_a_wrongly_encoded_author(name):
    check_diff(DIFF.replace(b"Author=20A?=", name))


@pytest.mark.parametrize(
    ("path", "data"),
    [
        ("a.py", b"from b import ,"),
        ("a.rs", b"fn a #[allow"),
        ("Package.swift", b'let p = Package(targets: [.target(name: "A\nB", path: "Lib")])'),
    ],
)
def test_half_written_code(path, data):
    check_project({path: b"", "Lib/A.swift": b"struct A {}"}, path, data)
