"""How Rust's tests are declared, skipped and collected."""

from brownfield.languages.checks.suites import Suites

SUITES = Suites(
    r"#\[(?:\w+::)*(?:test|rstest)\b",
    r"#\[ignore\b|#!?\[cfg\((?:any\(\)|false)\)\]",
    r"#\[cfg_attr\([^\]]{0,200}\bignore\b|#\[should_panic\b|#\[cfg\((?!test\)).*\](?=\s*+#\[(?:\w+::)*test\b)",
    constraint=r"#\[cfg\(all\(test,.*\bfeature.*|^#!\[cfg\(.*\bfeature.*",
    collected=r"\.rs$",
)
