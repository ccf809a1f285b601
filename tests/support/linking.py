"""Runs a resolver over files held in memory, to see what it finds besides edges."""

import textwrap

from brownfield.languages.facts import Facts
from brownfield.languages.file_types import extension_of, language_of
from brownfield.languages.links import Links
from brownfield.languages.project import Offers, Project
from brownfield.languages.registry import extractor, family_of, linking_family, resolver


class Files:
    def __init__(self, files):
        self.blobs = {path: textwrap.dedent(text).encode() for path, text in files.items() if text is not None}
        self._facts = {}

    def read(self, path):
        return self.blobs[path]

    def facts(self, path):
        if path not in self._facts:
            family = path in self.blobs and family_of(language_of(path))
            self._facts[path] = extractor(family).extract(self.blobs[path], extension_of(path)) if family else Facts()
        return self._facts[path]

    def body(self, path):
        return self.facts(path)

    def declarations(self, path):
        return self.facts(path).declarations

    def paths_declaring_in(self, scope):
        return [path for path in sorted(self.blobs) if any(each.scope == scope for each in self.declarations(path))]

    def offers(self, path):
        return Offers({}, [])

    def is_test(self, path):
        return path.startswith("tests/")


def link(files, path):
    contents, links = Files(files), Links(path)
    resolver(linking_family(path), Project(contents)).link(path, contents.facts(path), links)
    return links


def marked(files, kind):
    """{path: reason} for each mark of this kind."""
    marks = [mark for path in filter(linking_family, files) for mark in link(files, path).marks.items()]
    return {target: reason for (target, found), reason in marks if found == kind}


def edges_of(files, path):
    """{target: kind}"""
    return {target: kind for target, (kind, _) in link(files, path).edges.items()}


def facts_of(path, text):
    return Files({path: text}).facts(path)


def public_names(path, text):
    return {each.qualified_name for each in facts_of(path, text).declarations if each.public}
