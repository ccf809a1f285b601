"""Runs atheris over one target: `python -m tests.properties.fuzz TARGET [libFuzzer options]`."""

import sys
import tempfile
from pathlib import Path

import atheris


def main(name="", *options):
    with atheris.instrument_imports(include=["brownfield"]):
        from tests.properties.targets import TARGETS

        if name not in TARGETS:
            sys.exit(f"Name a target: {' '.join(TARGETS)}")
        for check, sample in TARGETS[name]:  # which imports what the target needs
            check(sample)
    pairs = TARGETS[name][:256]
    # An input's first byte picks the sample whose place it takes.
    corpus = Path(tempfile.mkdtemp(prefix="brownfield-fuzz-"))
    for number, (_, sample) in enumerate(pairs):
        (corpus / str(number)).write_bytes(bytes([number]) + sample)
    defaults = ["-max_total_time=60", "-timeout=10", "-print_final_stats=1", f"-artifact_prefix={corpus}/"]
    atheris.Setup(
        [name, *defaults, *options, str(corpus)], lambda data: data and pairs[data[0] % len(pairs)][0](data[1:])
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
