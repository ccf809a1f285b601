"""Swift: modules from SwiftPM and Xcode, imports and extensions."""

from brownfield.languages.notation import LIKE_JAVA
from brownfield.languages.record import Coverage, Language, Tests

_SWIFT = Language(
    "swift",
    "swift",
    LIKE_JAVA,
    needs_no_import=True,
    control_flow=r"switch|case(?=.{0,200}:)|guard|repeat|do|defer|fatalError",
    manifests="package.swift podfile cartfile *.podspec",
    linked_manifests="project.pbxproj",
    lockfiles="package.resolved",
    tests=Tests(r".*[a-z0-9]Tests?\.swift"),
    coverage=Coverage("`swift test --enable-code-coverage`, then `llvm-cov export -format=lcov` into `lcov.info`"),
    grammar_package="tree_sitter_swift",
)
LANGUAGES = (_SWIFT,)
