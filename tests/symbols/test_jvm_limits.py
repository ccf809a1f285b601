"""Code that is nested too deeply costs only its own file's certainty."""

import pytest

DEEP = "(" * 5000 + "1" + ")" * 5000
SOURCES = {
    "java": ("class Cart { int total() { return 0; } }", "class %s { int run(Cart c) { c.total(); return %s; } }"),
    "kt": ("class Cart {\n fun total() = 0\n}", "class %s {\n fun run(c: Cart) = c.total() + %s\n}"),
    "scala": ("class Cart { def total = 0 }", "class %s { def run(c: Cart) = { c.total; %s } }"),
}


@pytest.mark.parametrize("extension", SOURCES)
def test_a_deep_expression_yields_no_certain_use(repo, extension):
    cart, user = SOURCES[extension]
    files = {"Cart": cart, "Deep": user % ("Deep", DEEP), "Plain": user % ("Plain", "1")}
    repo.commit({f"{name}.{extension}": f"{text}\n".encode() for name, text in files.items()})
    uses = repo.json("export", "--symbols", env={"BROWNFIELD_DEBUG": "1"})["uses"]
    assert {use["path"] for use in uses if use["certain"] and use["symbol"].endswith("total")} == {f"Plain.{extension}"}
