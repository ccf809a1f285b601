"""The settings that weaken `dotnet test`, Coverlet and the analysers of .NET."""

from brownfield.languages.checks.tool_settings import COMMAND_FILES, Tool

_PROJECTS = r".*\.(?:csproj|props|targets|runsettings)"
TOOLS = (
    Tool("runner", _PROJECTS, gained=r"testcasefilter[^=]*=|istestproject=false|compile\.remove=.*tests?\.cs"),
    Tool(
        "runner", COMMAND_FILES, gained=r"dotnet\.test\b.*=(?:--filter|\|\| (?:true|exit))", command=r"\bdotnet test\b"
    ),
    Tool("coverage", rf"{_PROJECTS}|{COMMAND_FILES}", floor=r"propertygroup\.threshold=|=[/-]p:threshold "),
    Tool(
        "checker",
        _PROJECTS,
        gained=r"\.(?:nowarn|warningsnotaserrors)=[a-z]*+\d|\.(?:runanalyzers|enablenetanalyzers)=false",
        lost=r"\.treatwarningsaserrors=true|\.nullable=enable",
    ),
    Tool("checker", r"\.(?:editor|global)config", gained=r"dotnet_diagnostic\..*severity=(?:none|silent)"),
)
