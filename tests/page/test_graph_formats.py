from xml.etree import ElementTree


def test_graphml_spells_out_what_xml_forbids(repo):
    repo.write({"a\uffff\ufffe\x01<.py": "import b\n", "b.py": ""})
    document = ElementTree.fromstring(repo.run("export", "--format", "graphml").out)
    assert [edge.get("source") for edge in document.findall(".//{*}edge")] == [r"a\uffff\ufffe\x01<.py"]
