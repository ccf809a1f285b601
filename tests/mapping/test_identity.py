"""A map is tied to the code that built it, whether that is a checkout or an installed wheel."""

import pytest

from brownfield import __version__
from brownfield.mapping import identity


@pytest.fixture
def package(tmp_path, monkeypatch):
    (tmp_path / "brownfield/graph").mkdir(parents=True)
    monkeypatch.setattr(identity, "PACKAGE_FOLDER", str(tmp_path / "brownfield"))
    return tmp_path / "brownfield"


def test_a_checkout_is_told_by_the_files_that_shape_the_map(package):
    def checksum(path, text):
        (package / path).write_text(text)
        return identity._checksum(["graph", "text.py"], 0)

    edits = [("text.py", "a"), ("graph/cycles.py", "a"), ("graph/cycles.py", "b"), ("text.py", "b")]
    found = [checksum(*edit) for edit in edits]
    assert len(set(found)) == len(edits)
    assert checksum("errors.py", "a") == found[-1]


def test_a_wheel_is_told_by_the_hashes_that_its_installer_listed(package):
    record = package.parent / f"brownfield-{__version__}.dist-info/RECORD"
    record.parent.mkdir()

    def checksum(cycles, errors, *more):
        rows = [f"brownfield/graph/cycles.py,sha256={cycles},1", f"brownfield/errors.py,sha256={errors},1", *more]
        record.write_text("".join(f"{row}\r\n" for row in rows))
        return identity._checksum(["graph"], 0)

    assert checksum("a", "a") != checksum("b", "a")
    assert checksum("a", "a") == checksum("a", "b", "brownfield/graph/__pycache__/cycles.cpython-311.pyc,,")
