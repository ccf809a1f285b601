"""Python packages that were installed into the repository and committed, in a folder whose name does not say so."""

from collections import defaultdict

from brownfield.patterns import regex
from brownfield.repository.paths import basename, join, parent
from brownfield.repository.snapshot import Snapshot
from brownfield.text import decode

_METADATA = ".dist-info/METADATA"
# Only these are searched where pip's records were left out. Elsewhere a package may be named for the one it wraps.
_LIBRARY_FOLDERS = ("lib", "libs")
_REQUIREMENT = regex(r"(?m)^[A-Za-z][\w.-]*+")
# `yaml` comes from PyYAML, `dateutil` from python-dateutil, and `dns` from dnspython.
_DECORATION = regex(r"^py(?:thon)?_?|_?py(?:thon)?$")
# One or two may be the project's own.
_FEWEST_PACKAGES = 5


def installed_packages(snapshot: Snapshot) -> list[str]:
    """The folder of each package that is beside pip's record of it, or in `lib/` and named in `requirements.txt`."""
    distributions: dict[str, list[str]] = defaultdict(list)
    packages_and_records = [path for path in snapshot.blobs if path.endswith((_METADATA, "/__init__.py"))]
    for record in (parent(path) for path in packages_and_records if path.endswith(_METADATA)):
        distributions[parent(record)].append(basename(record).partition("-")[0])
    # Every command with rules comes through here, and reading a commit's file may start a process.
    for folder in _LIBRARY_FOLDERS:
        if any(path.startswith(f"{folder}/") for path in packages_and_records):
            distributions[folder] += _REQUIREMENT.findall(decode(snapshot.read("requirements.txt") or b""))
    found = (_packages_in(snapshot, folder, names) for folder, names in distributions.items())
    return sorted(package for packages in found if len(packages) >= _FEWEST_PACKAGES for package in packages)


def _packages_in(snapshot: Snapshot, folder: str, distributions: list[str]) -> list[str]:
    from brownfield.languages.python.manifests import normalised

    names = set(map(normalised, distributions))
    names |= {_DECORATION.sub("", name) for name in names}
    packages = (join(folder, name) for name in names if name)
    return [package for package in packages if f"{package}/__init__.py" in snapshot.blobs]
