"""The settings that weaken the tests, coverage floors and checkers of Maven, Gradle and sbt builds."""

from brownfield.languages.checks.tool_settings import COMMAND_FILES, Tool

_GRADLE = r".*\.gradle(?:\.kts)?"
_BUILDS = r"\b(?:mvnw?|gradlew?)\b"
TOOLS = (
    Tool(
        "runner",
        r"pom\.xml",
        gained=r"(?:skip(?:tests|its)|test\.skip|testfailureignore|failure\.ignore)=true|excludedgroups="
        r"|configuration\.excludes\.exclude=.*(?:test|it\.|spec)",
        scope=r"configuration\.includes\.include=.*(?:test|it\.|spec)",
    ),
    Tool(
        "runner",
        _GRADLE,
        gained=r"\btests?\b.*(?:\.(?:exclude\w*+|includetestsmatching)=|(?:enabled|onlyif)=false|ignorefailures=true)"
        r"|withtype.*\.(?:exclude(?:tags|testsmatching)=|ignorefailures=true)",
    ),
    Tool(
        "runner",
        COMMAND_FILES,
        gained=r"=(?:-d(?:skiptests|maven\.test\.(?:skip|failure)|test )|-x test|--tests )",
        command=_BUILDS,
    ),
    Tool(
        "coverage",
        rf"pom\.xml|{_GRADLE}|build\.sbt",
        gained=r"jacoco\.skip=true",
        floor=r"(?:limit\.minimum|minbound|coverageminimum\w*+)=",
    ),
    Tool(
        "checker",
        rf"pom\.xml|{_GRADLE}",
        gained=r"(?:checkstyle|spotbugs|pmd|detekt)\.(?:skip|ignorefailures)=true|(?:failon(?:violation|error|warning)|abortonerror)=false",
        lost=r"=-werror|warningsaserrors(?:\.set)?=true",
    ),
    Tool("checker", r"detekt.*\.ya?ml", gained=r"\.active=false"),
)
