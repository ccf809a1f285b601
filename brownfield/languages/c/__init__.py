"""C and C++: includes, and the files that implement what a header declares."""

from msgspec.structs import replace

from brownfield.languages.notation import LIKE_C
from brownfield.languages.record import Coverage, Language, Tests

C = Language(
    "c",
    "c h",
    LIKE_C,
    manifests="conanfile.txt conanfile.py vcpkg.json",
    linked_manifests="compile_commands.json",
    # With no package manager, C keeps its libraries under more names. Elsewhere these are ordinary packages.
    vendored="^/(?:deps|dependencies|extern|externals?)/",
    tests=Tests(r"(?:tests|.*_tests|tests?_.*)\.(?:c|cc|cpp)|.*[a-z0-9]Tests?\.(?:cc|cpp)"),
    coverage=Coverage("`gcovr --cobertura coverage.xml`, after testing a build made with `--coverage`"),
)
LANGUAGES = (C, replace(C, name="cpp", extensions="cc cpp cxx c++ hh hpp hxx h++ ipp inl tcc tpp txx"))
