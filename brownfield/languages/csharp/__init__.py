"""C#: namespaces, usings, partial types, extension methods and MSBuild projects."""

from brownfield.languages.notation import CHARACTER, DOUBLE_QUOTED, SLASHES, TEXT_BLOCK, Notation
from brownfield.languages.record import Coverage, Language, Migrations, Tests

_CSHARP = Language(
    "csharp",
    "cs",
    Notation(SLASHES, (TEXT_BLOCK, r'@\$?"(?:[^"]++|"")*+"?', DOUBLE_QUOTED, CHARACTER)),
    control_flow="foreach|switch|case|do|goto",
    manifests="*.csproj packages.config directory.packages.props",
    linked_manifests="*.csproj",
    lockfiles="packages.lock.json",
    generated_endings=".g.cs .designer.cs",
    tests=Tests(r".*[a-z0-9]Tests?\.cs"),
    coverage=Coverage('`dotnet test --collect:"XPlat Code Coverage"`'),
    migrations=Migrations(
        declaration=r"[ \t]{0,12}protected override void Up\(MigrationBuilder ",
        signs=("MigrationBuilder",),
        destructive=r"\b(?:Drop\w++|Rename\w++|AlterColumn|DeleteData)\s*+[(<]",
        rollback=r"\bvoid Down\s*+\(",
    ),
    platform_namespaces="System",
)
LANGUAGES = (_CSHARP,)
