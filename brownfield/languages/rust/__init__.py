"""Rust: the module tree, `use` and paths, macros, and Cargo workspaces."""

from brownfield.languages.notation import CHARACTER, SLASHES, Notation, between, quoted
from brownfield.languages.record import Coverage, Hook, Language, Tests

_RUST = Language(
    "rust",
    "rs",
    Notation(SLASHES, (between('r(?P<hashes>#{0,9})"', '"(?P=hashes)'), quoted('"', across_lines=True), CHARACTER)),
    control_flow=r"match|loop|panic(?=!)|bail(?=!)|unreachable(?=!)",
    folder_modules="mod.rs lib.rs main.rs",
    manifests="cargo.toml",
    linked_manifests="Cargo.toml",
    tests=Tests(
        r"(?:tests|.*_tests|test[-_](?:utils?|helpers?|setup|fixtures?))\.rs",
        paths="_tests/",
        inline=Hook("rust.extractor", "test_line_ranges"),
        inline_signs=("test]", "(test", "test)", "test("),
    ),
    coverage=Coverage("`cargo llvm-cov --lcov --output-path lcov.info`"),
)
LANGUAGES = (_RUST,)
