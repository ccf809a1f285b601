"""Where a .NET project states its own version."""

from brownfield.languages.checks.own_version import NUMBER, VersionFiles

OWN_VERSION = VersionFiles(
    statements=(
        # Inside a `PackageReference`, the same element gives a package's version, and so it must not come first.
        (
            r".*\.(?:cs|fs|vb)proj|directory\.(?:build|version)\.props",
            r"(?s)(<PackageReference\b[^<>]*+(?<!/)>.*?</PackageReference>)"
            rf"|(<(?:(?:Assembly|File|Package|Informational)?Version|VersionPrefix)>){NUMBER}",
        ),
    )
)
