"""The code in `grammars/README.md` works as the page says."""

import re
from types import SimpleNamespace

from brownfield.languages.links import Links
from brownfield.languages.project import Project
from tests.support.repo import CHECKOUT


def test_the_example_language_links_two_files():
    page = (CHECKOUT / "grammars/README.md").read_text(encoding="utf-8")
    example = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], example)
    sources = {"Cart.scala": b"package shop; class Cart[A](item: A, tax: Tax)", "Tax.scala": b"package shop; class Tax"}
    facts = {path: example["extract"](source, "scala") for path, source in sources.items()}
    contents = SimpleNamespace(
        blobs=sources, declarations=lambda path: facts[path].declarations, paths_declaring_in=lambda scope: list(facts)
    )
    links = Links("Cart.scala")
    example["Resolver"](Project(contents)).link("Cart.scala", facts["Cart.scala"], links)
    assert links.edges == {"Tax.scala": ("reference", 1)}
