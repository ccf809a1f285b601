"""The ways in which each family's files can be used that leave no edge. `unused` lists no file that may be used so."""

import msgspec


class HiddenUses(msgspec.Struct, frozen=True):
    """What a family of languages allows. The defaults are the cautious ones."""

    loads_by_name: bool = True  # a running program can load a file or a class, given its name as a string
    scans_subtypes: bool = False  # libraries look for all the subtypes of a type, and make an object of each
    links_every_file: bool = False  # the build, and no import, decides which files are part of a program
    # A path pattern for the files of a library that its users cannot import, unless it exports them.
    private: str = ""
    publishing: str = ""  # a pattern for the text of a manifest that builds a library for others to use
    ambient_endings: tuple[str, ...] = ()  # of files that tools read without an import


_BY_FAMILY = {
    "python": HiddenUses(private=r"/_(?!_)", ambient_endings=(".pyi",)),
    "javascript": HiddenUses(private="/", ambient_endings=(".d.ts", ".d.mts", ".d.cts")),
    "go": HiddenUses(loads_by_name=False, private="/internal/"),
    "rust": HiddenUses(loads_by_name=False, private="/"),
    "jvm": HiddenUses(
        scans_subtypes=True,
        publishing=r"(?i)maven[-.]?publish|<distributionManagement>|nexus-staging|central-publishing|sbt-ci-release",
    ),
    "csharp": HiddenUses(scans_subtypes=True, publishing=r"(?i)<(?:PackageId|PackageTags|\w*Pack\w*>true)\b"),
    "php": HiddenUses(scans_subtypes=True),
    "ruby": HiddenUses(),
    "c": HiddenUses(loads_by_name=False, links_every_file=True),
    "swift": HiddenUses(scans_subtypes=True, publishing=r"\.library\("),
}


def hidden_uses(family: str | None) -> HiddenUses:
    """How the files of a family can be used without an edge."""
    return _BY_FAMILY.get(family or "", HiddenUses())
