"""Java, Kotlin and Scala, which share packages and can use each other."""

from brownfield.languages.notation import LIKE_JAVA
from brownfield.languages.record import Coverage, Language, Migrations, Tests

_MAVEN = "`mvn org.jacoco:jacoco-maven-plugin:prepare-agent test org.jacoco:jacoco-maven-plugin:report`"
_GRADLE = "`./gradlew test jacocoTestReport`, with the JaCoCo plugin applied and its XML report on"

_JAVA = Language(
    "java",
    "java",
    LIKE_JAVA,
    manifests="pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts libs.versions.toml",
    linked_manifests="pom.xml",
    lockfiles="gradle.lockfile",
    tests=Tests(r".*[a-z0-9]Tests?\.java"),
    coverage=Coverage(_MAVEN, {"pom.xml": _MAVEN, "build.gradle": _GRADLE, "build.gradle.kts": _GRADLE}),
    migrations=Migrations(declaration=r"public class \w+ extends BaseJavaMigration\b", signs=("JavaMigration",)),
    platform_namespaces="java javax",
)
_KOTLIN = Language(
    "kotlin",
    "kt kts",
    LIKE_JAVA,
    control_flow="when|do|suspend",
    tests=Tests(r".*[a-z0-9]Tests?\.kt"),
    coverage=Coverage("`./gradlew koverXmlReport`, with the Kover plugin applied", {"pom.xml": _MAVEN}),
    platform_namespaces="java javax",
)
_SCALA = Language(
    "scala",
    "scala",
    LIKE_JAVA,
    control_flow="match|case|do",
    indentation_matters=True,
    manifests="build.sbt",
    tests=Tests(r".*[a-z0-9]Tests?\.scala"),
    coverage=Coverage("`sbt coverage test coverageReport`, with the sbt-scoverage plugin added"),
    grammar_package="tree_sitter_scala",
    platform_namespaces="java javax scala",
)
LANGUAGES = (_JAVA, _KOTLIN, _SCALA)
