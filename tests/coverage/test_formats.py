"""Each sample says the same of src/a.py: lines 1, 2 and 4 can run, and 1 and 4 did."""

import json

import coverage
import pytest

from brownfield.coverage.lines import LineCoverage
from brownfield.coverage.measure import measure
from brownfield.errors import BrownfieldError

SOURCES = {"src/a.py": b"if a:\n    b()\n\nc()\nd()  # pragma: no cover\n"}
STATEMENTS = {str(index): {"start": {"line": line}, "end": {"line": 9}} for index, line in enumerate([1, 1, 2, 4])}
SAMPLES = {
    "lcov": "SF:src/a.py\nFN:1,f\nDA:1,3\nDA:2,0\nDA:4,0\nend_of_record\nSF:src/a.py\nDA:4,1e+21,x\nend_of_record\n",
    "go": "mode: set\nm/src/a.py:1.1,1.9 1 1\nm/src/a.py:1.9,2.5 1 0\nm/src/a.py:4.1,4.5 1 0\nm/src/a.py:4.1,4.5 1 1\n",
    "cobertura": """<?xml version="1.0" ?>
        <!DOCTYPE coverage SYSTEM "coverage-04.dtd">
        <coverage><sources><source/><source>/ci/src</source></sources><packages><package name="p"><classes>
        <class filename="a.py"><methods><method><lines><line number="3" hits="2"/></lines></method></methods>
        <lines><line number="1" hits="2"/><line number="2" hits="0"/></lines></class>
        <class filename="a.py"><lines><line number="4" hits="1"/></lines></class>
        </classes></package></packages></coverage>""",
    "jacoco": """<?xml version="1.0"?><!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
        <report name="r"><package name="src"><class name="src/a" sourcefilename="a.py"/><sourcefile name="a.py">
        <line nr="1" mi="2" ci="1"/><line nr="2" mi="3" ci="0"/><line nr="4" mi="0" ci="3"/>
        </sourcefile></package></report>""",
    "clover": """<coverage><project><file name="a.py" path="/ci/src/a.py"><class name="A"><metrics/></class>
        <line num="1" type="cond" truecount="0" falsecount="1"/><line num="2" type="stmt" count="0"/>
        <line num="3" type="method" count="1"/><line num="4" type="stmt" count="1"/></file></project></coverage>""",
    "cobertura by method": """<coverage><class filename="src/a.py"><methods>
        <method><lines><line number="1" hits="2"/></lines></method><method><lines><line number="2" hits="0"/></lines>
        </method><method><lines><line number="4" hits="1"/></lines></method></methods><lines/></class></coverage>""",
    "cobertura partly by method": """<coverage><class filename="src/a.py"><methods>
        <method><lines><line number="1" hits="2"/><line number="2" hits="0"/></lines></method></methods>
        <lines><line number="4" hits="1"/></lines></class></coverage>""",
    "opencover": """<?xml version="1.0" encoding="utf-8"?>
        <CoverageSession><Modules><Module skippedDueTo="Filter"/><Module>
        <Files><File uid="7" fullPath="D:\\ci\\src\\a.py"/></Files><Classes><Class><Methods>
        <Method><FileRef uid="7"/><SequencePoints><SequencePoint vc="3" sl="1" el="2"/>
        <SequencePoint vc="0" sl="16707566" el="16707566"/></SequencePoints><MethodPoint vc="1" sl="1" el="9"/></Method>
        <Method><SequencePoints><SequencePoint vc="0" sl="1" el="1" fileid="7"/>
        <SequencePoint vc="0" sl="2" el="2" fileid="7"/><SequencePoint vc="1" sl="4" el="4" fileid="7"/>
        </SequencePoints><BranchPoints><BranchPoint vc="0" sl="3" fileid="7"/></BranchPoints></Method>
        </Methods></Class></Classes></Module></Modules></CoverageSession>""",
    "coverage.py": json.dumps({"files": {"src/a.py": {"executed_lines": [1, 4], "missing_lines": [2]}}}),
    "istanbul": json.dumps({"/ci/src/a.py": {"statementMap": STATEMENTS, "s": {"0": 1, "1": 0, "2": 0, "3": 2}}}),
    "resultset": json.dumps({"RSpec": {"coverage": {"/ci/src/a.py": {"lines": [1, 0, None, 1]}}}}),
    "old resultset": json.dumps({"RSpec": {"coverage": {"/ci/src/a.py": [1, 0, None, 1]}}}),
    "simplecov": json.dumps({"meta": {}, "coverage": {"/ci/src/a.py": {"lines": [1, 0, "ignored", 1]}}}),
    "simplecov-json": json.dumps({"files": [{"filename": "/ci/src/a.py", "coverage": {"lines": [1, 0, None, 1]}}]}),
}


def lines_from(folder, *reports, sources=SOURCES):
    for number, report in enumerate(reports):
        (folder / f"report{number}").write_bytes(report if isinstance(report, bytes) else report.encode())
    locations = [str(folder / f"report{number}") for number in range(len(reports))]
    lines = measure(locations, root=str(folder), paths=sources, read=sources.get).files["src/a.py"]
    return list(lines.measurable), list(lines.covered)


def data_file(folder, lines):
    data = coverage.CoverageData(str(folder / "data"))
    data.add_lines({"/ci/src/a.py": lines})
    return (folder / "data").read_bytes()


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_also_as_windows_saves_it(tmp_path, name):
    marked = "\ufeff" + SAMPLES[name].replace("\n", "\r\n")
    for text in (SAMPLES[name], marked, marked.encode("utf-16-le"), marked.encode("utf-16-be")):
        assert lines_from(tmp_path, text) == ([1, 2, 4], [1, 4])


@pytest.mark.parametrize("name", SAMPLES)
def test_a_truncated_report_is_an_error_that_names_it(tmp_path, name):
    with pytest.raises(BrownfieldError, match=r"report0 is .*cut short"):
        lines_from(tmp_path, SAMPLES[name][:-8])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "is empty"),
        ("mode: set\n", "is empty"),
        ("{}", "is empty"),
        ("Name  Stmts  Miss", "no format"),
        ('{"name": "package"}', "no format"),
        ("<testsuites/>", "no format"),
        ("SF:a\nDA:-1,1\nend_of_record", "line 2"),
        ("mode: set\na.go:1.1,99999999999.1 1 1", "line 2"),
        ('<!DOCTYPE coverage [<!ENTITY a "b">]><coverage>&a;</coverage>', "entities"),
        ('<coverage><class filename="a"><line number="x" hits="1"/></class></coverage>', "line 1"),
        ('<report><sourcefile name="a"><line nr="1"/></sourcefile></report>', "missing"),
        (b"SQLite format 3\0" + bytes(200), "damaged"),
        ('<CoverageSession><SequencePoint vc="1" sl="1" el="99999999"/></CoverageSession>', "limit"),
        ('<coverage><class filename="src/a.py" line-rate="0.25"><lines/></class></coverage>', "is empty"),
    ],
)
def test_unusable_reports(tmp_path, text, reason):
    with pytest.raises(BrownfieldError, match=f"report0 .*{reason}"):
        lines_from(tmp_path, text)


def test_a_data_file_is_read_against_the_source_and_left_as_it_was(tmp_path):
    data = data_file(tmp_path, [1, 4, 5])
    assert lines_from(tmp_path, data) == ([1, 2, 4], [1, 4])
    assert (tmp_path / "report0").read_bytes() == data


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".coveragerc", "[run]\nplugins = absent\n[report]\nexclude_also =\n  b\\(\\)\n"),
        ("tox.ini", "[coverage:report]\nexclude_lines =\n  no cover\n  b\\(\\)\n"),
        ("pyproject.toml", "[tool.coverage.report]\nexclude_also = ['b\\(\\)']\n"),
    ],
)
def test_the_projects_exclusions_apply(tmp_path, name, text):
    sources = {**SOURCES, name: text.encode()}
    assert lines_from(tmp_path, data_file(tmp_path, [1]), sources=sources) == ([1, 4], [1])


def test_reports_merge_line_by_line(tmp_path):
    other = "SF:/ci/src/a.py\nDA:2,1\nDA:7,0\nend_of_record\n"
    assert lines_from(tmp_path, data_file(tmp_path, [1]), other, SAMPLES["clover"]) == ([1, 2, 4, 7], [1, 2, 4])


def test_percent_and_ranges():
    lines = LineCoverage([1, 2, 5, 6, 7, 9], [1, 7])
    assert (lines.percent, lines.missed_ranges()) == (33.33, [(2, 6), (9, 9)])
    assert LineCoverage(range(100_000), range(99_999)).percent == 99.99


def test_simplecov_runs_merge_as_it_merges_them_and_its_marks_apply(tmp_path):
    runs = {"loaded": [1, 0, None, None, 0, None], "guessed": [0, 0, 0, None, 0, None]}
    report = tmp_path / "report"
    report.write_text(json.dumps({name: {"coverage": {"a.rb": {"lines": hits}}} for name, hits in runs.items()}))
    sources = {"a.rb": b"def a\n  1\nend\n# :nocov:\nb\n# :nocov:\n"}
    lines = measure([str(report)], root=str(tmp_path), paths=sources, read=sources.get).files["a.rb"]
    assert (list(lines.measurable), list(lines.covered)) == ([1, 2], [1])


@pytest.mark.parametrize("share", [0.01, 0.3, 0.6, 0.95])
def test_a_truncated_data_file_is_an_error(tmp_path, share):
    data = data_file(tmp_path, [1])
    with pytest.raises(BrownfieldError, match="report0 is"):
        lines_from(tmp_path, data[: int(share * len(data))])


def test_simplecov_directives_apply(tmp_path):
    source = """kept
        inline # simplecov:disable
        kept # simplecov:disable branch
        # simplecov:disable branch, line not worth a test
        excluded
        # simplecov:enable method
        excluded # simplecov:enable
        # simplecov:enable
        kept "# simplecov:disable"
        kept <<~TEXT
          # simplecov:disable
        TEXT
        kept # note # simplecov:disable method
        #simplecov : disable an unknown word is a reason
        excluded"""
    hits = [None if line.strip()[0] in "#T" else 0 for line in source.split("\n")]
    (tmp_path / "report").write_text(json.dumps({"RSpec": {"coverage": {"a.rb": {"lines": hits}}}}))
    for data in (source.encode(), source.replace("\n", "\r\n").encode("utf-16")):
        lines = measure([str(tmp_path / "report")], root=str(tmp_path), paths=["a.rb"], read={"a.rb": data}.get)
        assert list(lines.files["a.rb"].measurable) == [1, 3, 9, 10, 13]
