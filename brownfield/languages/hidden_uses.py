"""The ways in which each family's files can be used that leave no edge. `unused` lists no file that may be used so."""

import re

import msgspec


class HiddenUses(msgspec.Struct, frozen=True):
    """What a family of languages allows. The defaults are the cautious ones."""

    loads_by_name: bool = True  # a running program can load a file or a class, given its name as a string
    scans_subtypes: bool = False  # libraries look for types by their supertypes or their annotations
    compiled_endings: tuple[str, ...] = ()  # of files that the build, and no import, makes part of a program
    # A path pattern for the files of a library that its users cannot import, unless it exports them.
    private: str = ""
    # Where the resolver cannot mark every library as published: a pattern for the text of a library's manifest.
    publishing: str = ""
    stub_endings: tuple[str, ...] = ()  # of files that only tools read, in place of another
    # Patterns for the code of a whole file: for a script that does its work when it is started, for a file that has its
    # effect without an import, as one of global names has, and for a module, which is neither.
    script: str = ""
    global_names: str = ""
    module: str = ""


_CALL = r"[\w.$]++\("
_BY_FAMILY = {
    "python": HiddenUses(
        private=r"/_(?!_)", stub_endings=(".pyi",), script=rf"\bsys\.argv\b|^(?:{_CALL}|for |with |while )"
    ),
    "javascript": HiddenUses(
        private="/",
        stub_endings=(".d.ts", ".d.mts", ".d.cts"),
        script=rf"\bprocess\.argv\b|^(?:{_CALL}|[(;!]|for ?\(|if ?\(|await |try )",
        global_names=r"^(?:declare|interface|type|enum|namespace|function|var|class) |^import\s*+;?$",
        module=r"^export\b|\bexports\b",
    ),
    "go": HiddenUses(loads_by_name=False, private="/internal/", publishing=r"(?m)^retract\b"),
    "rust": HiddenUses(loads_by_name=False, private="/"),
    "jvm": HiddenUses(
        scans_subtypes=True,
        publishing=r"(?i)maven[-.]?publish|\bpublishing\s*+\{|<distributionManagement>"
        r"|nexus-staging|central-publishing|sbt-ci-release",
    ),
    "csharp": HiddenUses(scans_subtypes=True, publishing=r"(?i)<(?:PackageId|PackageTags|\w*Pack\w*>true)\b"),
    "php": HiddenUses(
        scans_subtypes=True,
        publishing=r'"type"\s*+:\s*+"(?:library|[\w-]*(?:bundle|plugin|-module))"',
        script=rf"^(?:(?!declare){_CALL}|\$|echo |require|include|return )",
    ),
    "ruby": HiddenUses(script=r"\bARGV\b|^(?:[A-Z][\w:]*+\.|puts )"),
    "c": HiddenUses(loads_by_name=False, compiled_endings=(".c", ".cc", ".cpp", ".cxx", ".c++", ".C")),
    "swift": HiddenUses(scans_subtypes=True, publishing=r"\.library\("),
}
_TYPE = r"\b(?:class|interface|object|record|struct|enum)\s++\w"
_ANNOTATION = r"(?m)^[ \t]*+(?:@|#?\[)\\?(?:\w++[.\\])*+([A-Z]\w*+)"
# Annotations that only shape a type or its serialised form, so that no library looks for it by them.
_INERT_ANNOTATION = (
    r"Data|Value|Getter|Setter|\w*Builder|\w+Constructor|ToString|EqualsAndHashCode|Slf4j|UtilityClass|Accessors"
    r"|Deprecated|Obsolete|Suppress\w*|Serializable|Flags|Json\w+|Xml\w+|DataContract|Schema|Attribute\w*|Target"
    r"|Retention|Documented|Inherited|FunctionalInterface|Debugger\w+|ExclusionPolicy|Parcelize|Immutable|MainActor"
)


def hidden_uses(family: str | None) -> HiddenUses:
    """How the files of a family can be used without an edge."""
    return _BY_FAMILY.get(family or "", HiddenUses())


def type_annotation(code: str) -> str | None:
    """An annotation or attribute of a file's first type, by which a library may find it. `code` has no comments."""
    first_type = re.search(_TYPE, code)
    names = re.findall(_ANNOTATION, code[: first_type.start()]) if first_type else []
    return next((name for name in names if not re.fullmatch(_INERT_ANNOTATION, name)), None)
