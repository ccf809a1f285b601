"""Each parser, with its samples and what must hold for any bytes. The seeded tests and `fuzz.py` share them."""

import tempfile
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

import msgspec

from brownfield.change.reading.diff import Excerpt, FileDiff
from brownfield.change.reading.migrations import destructive_lines, is_migration
from brownfield.change.reading.patch import read_patch
from brownfield.coverage.measure import measure
from brownfield.errors import BrownfieldError
from brownfield.history.people import Mailmap, is_bot
from brownfield.languages.facts import UNCHECKED, Facts
from brownfield.languages.file_types import extension_of, language_of
from brownfield.languages.lexing import pieces
from brownfield.languages.links import Links
from brownfield.languages.project import Project
from brownfield.languages.registry import extractor, family_of, linking_family, resolver
from brownfield.languages.wiring.notes import pack, unpack
from brownfield.mapping.extraction import normalised
from brownfield.repository.codeowners import Codeowners, CodeownersFile
from brownfield.repository.globs import glob_matcher
from brownfield.roles.attributes import attribute_lookup, linguist_rules
from brownfield.settings import load_settings
from brownfield.store.facts import _decoders, facts_key
from brownfield.text import decode
from tests.change.test_migrations import TOOLS
from tests.coverage.test_formats import SAMPLES, SOURCES
from tests.properties.samples import projects
from tests.support.linking import Files

PATHS = ["a.py", "src/a.py", "docs/deep/er/a b.md", "app/[id]/é.ts"]
DIFF = b"""From 0123456789012345678901234567890123456789 Mon Sep 17 00:00:00 2001
From: =?UTF-8?q?Author=20A?= <a@example.com>
Subject: [PATCH] Fix it

---
 2 files changed

diff --git a/a.py "b/caf\\303\\251.py"
similarity index 90%
rename from a.py
rename to "caf\\303\\251.py"
index 1234567..89abcde 100644
--- a/a.py
+++ "b/caf\\303\\251.py"
@@ -1,2 +1,2 @@ def f():
 a
-b
+c
\\ No newline at end of file
diff --git a/b c.png b/b c.png
new file mode 100644
Binary files /dev/null and b/b c.png differ
"""
PLAIN_DIFF = b"--- old/a.c\t2020-01-01 00:00:00 +0000\n+++ new/a.c\t1970-01-01 00:00:00 +0000\n@@ -1 +0,0 @@\n-a\n"
CODEOWNERS = b"* @a # all\n/docs/**/*.md @o/t a@example.com\n^[Web][2] @@owner\napp/[a-z]/ @b\n!a\\ b?\n"
MAILMAP = b"# note\nAuthor A <a@example.com>\nAuthor B <b@example.com> Old <A@example.com>\n"
ATTRIBUTES = b'*.py linguist-generated\n"docs/**/a b.[a-m]d" -linguist-vendored\n/src/** linguist-vendored=false\n'
SETTINGS = b"""exclude = ["docs/**", "![a-c]*.py"]
source-roots = ["src"]
bug-fix-pattern = '^(?i:fix){1,2}'
[review]
high-risk-patterns = ['a\\(']
triage-lines = 10
codeowners = "gitlab"
required-reviewers = { "src/" = ["@a"] }
handles = { "a@example.com" = "@a" }
"""


class Blobs(Files):
    def __init__(self, blobs):
        self.blobs = blobs

    def facts(self, path):
        return facts_of(path, self.blobs[path]) if path in self.blobs else Facts()


@lru_cache(maxsize=2000)
def facts_of(path, data):
    family = family_of(language_of(path))
    with suppress(RecursionError):  # the map lists such a file as nested too deeply
        if family:
            return extractor(family).extract(normalised(data), extension_of(path))
    return Facts()


def all_links(files):
    contents, resolvers = Blobs(files), {}
    project = Project(contents)
    for path in filter(linking_family, files):
        family, links = linking_family(path), Links(path)
        resolvers[family] = resolvers.get(family) or resolver(family, project)
        resolvers[family].link(path, contents.facts(path), links)
        yield links


def check_project(files, path, data):
    """With `data` at `path`, every file resolves to files that exist, and all that is found can be stored."""
    facts = facts_of(path, data)
    body = msgspec.structs.replace(facts, notes=())
    assert _decoders(facts_key(path, "blob")).body(msgspec.msgpack.encode(body)) == body
    packed = pack(facts.notes)
    assert all(note in unpack(packed, type(note)) for note in facts.notes[:20])
    last_line = normalised(data).count(b"\n") + 1
    assert all(0 <= each.line <= last_line for each in facts.imports + facts.references)
    assert UNCHECKED <= facts.error_line <= last_line + 1
    for links in all_links(files | {path: data}):
        assert {*links.edges, *(target for target, _ in links.marks)} <= files.keys()
        texts = [links.module, links.source_root, *links.marks.values()]
        msgspec.json.encode([texts, links.problems, links.unresolved_imports, links.absences])


def check_diff(data):
    with suppress(BrownfieldError):
        files, commits = read_patch(data)
        msgspec.json.encode([files, commits])
        assert [file.path for file in files] == sorted({file.path for file in files})
        assert all(len(list(file.added_lines())) == file.added for file in files)


def check_coverage(data):
    with tempfile.TemporaryDirectory() as folder, suppress(BrownfieldError):
        Path(folder, "report").write_bytes(data)
        measured = measure([f"{folder}/report"], root=folder, paths=SOURCES, read=SOURCES.get)
        msgspec.json.encode(measured.strays)
        for lines in measured.files.values():
            assert set(lines.covered) <= set(lines.measurable)
            assert 0 <= lines.percent <= 100


def check_codeowners(dialect, data):
    owners = Codeowners(CodeownersFile("CODEOWNERS", dialect, decode(data)))
    for path in PATHS:
        assert all(owner in decode(data) for owner in (*owners.owners(path), *owners.nearest_owners(path)))


def check_mailmap(data):
    name, email = Mailmap(decode(data)).canonical("Old", "a@example.com")
    assert name and email
    is_bot(name, email)


def check_attributes(data):
    value_of = attribute_lookup(linguist_rules(Blobs({".gitattributes": data})), "generated")
    assert set(map(value_of, PATHS)) <= {True, False, None}


def check_settings(data):
    with suppress(BrownfieldError):
        settings = load_settings({"brownfield.toml": data}.get)
        assert msgspec.json.decode(msgspec.json.encode(settings), type=type(settings)) == settings
        list(map(glob_matcher(settings.exclude), PATHS))


def check_lexing(language, data):
    assert "".join(piece for _, piece in pieces(decode(data), language)) == decode(data)


def check_migration(path, data):
    text = decode(data) + "\n"
    added = list(range(0, text.count("\n"), 2))
    diff = FileDiff(path, path, "modified", [], [Excerpt(1, text, added)])
    is_migration(path, diff)
    assert {line - 1 for line in destructive_lines(diff)} <= set(added)


def _targets():
    """{name: [(check, sample)]}"""
    targets = defaultdict(list)
    targets["diff"] = [(check_diff, DIFF), (check_diff, PLAIN_DIFF)]
    targets["codeowners"] = [(partial(check_codeowners, dialect), CODEOWNERS) for dialect in ("github", "gitlab")]
    targets["mailmap"] = [(check_mailmap, MAILMAP)]
    targets["gitattributes"] = [(check_attributes, ATTRIBUTES)]
    targets["settings"] = [(check_settings, SETTINGS)]
    for text in SAMPLES.values():
        targets["coverage-" + {"<": "xml", "{": "json"}.get(text[0], "text")].append((check_coverage, text.encode()))
    for path, template, safe, destructive in TOOLS.values():
        text = template.format(up="\n".join(destructive), down=safe)
        targets["migrations"].append((partial(check_migration, path), text.encode()))
    for files in projects():
        for path, data in files.items():
            if name := _target_of(path):
                targets[name].append((partial(check_project, files, path), data))
            if language_of(path):
                targets["lexing"].append((partial(check_lexing, language_of(path)), data))
    return dict(sorted(targets.items()))


def _target_of(path):
    """A source file's language, or the kind of manifest."""
    name, language = path.rpartition("/")[2], language_of(path)
    kinds = "tsconfig jsconfig package.json pnpm-workspace pyproject setup.cfg setup.py .ini go.mod go.work pom.xml"
    kinds += " gradle csproj .props Cargo composer CMake .cmake Makefile compile_commands Package.swift pbxproj gemspec"
    kind = next((kind.strip(".") for kind in [*kinds.split(), ".gitignore"] if kind in name), None)
    return kind or (language if family_of(language) else None)


TARGETS = _targets()
