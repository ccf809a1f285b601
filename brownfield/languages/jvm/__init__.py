"""Java, Kotlin and Scala, which share packages and can use each other."""

from brownfield.languages.notation import LIKE_JAVA
from brownfield.languages.record import Coverage, Language, Migrations, Tests, Wiring

_MAVEN = "`mvn org.jacoco:jacoco-maven-plugin:prepare-agent test org.jacoco:jacoco-maven-plugin:report`"
_GRADLE = "`./gradlew test jacocoTestReport`, with the JaCoCo plugin applied and its XML report on"

_CODE = "java kotlin scala"
_SERVERS = ("web.bind.annotation", "web.service.annotation", ".function.", ".ws.rs.", "io.micronaut.http", "io.ktor.")
_CLIENTS = (
    "MockMvc",
    "mockMvc",
    "WebTestClient",
    "RestTemplate",
    "WebClient",
    "RestClient",
    "RestTestClient",
    *("restTemplate", "webTestClient", "ForEntity(", "ForObject(", ".uri(", ".perform("),
    "restassured",
    "io.ktor.server.testing",
    "micronaut.http.client",
)
_VIEWS = ("@Controller", "ModelAndView", "setViewName", "Rendering", ".render(", "TemplateEngine")
_CONFIGURATION = (
    r"spring\.(?:factories|handlers)|.+\.(?:imports|xml|tld|properties|gradle|gradle\.kts)|(?:application|plugin)[\w-]*\.(?:ya?ml|conf)"
    r"|MANIFEST\.MF|(?:[a-z]\w*\.)+[A-Z][\w$]+"
)
_WIRINGS = (
    Wiring("jvm.frameworks.application.Constants", _CODE, ('= "/', '="/', '+ "/')),
    Wiring("jvm.frameworks.routes.Routes", _CODE, _SERVERS, asks="ApplicationPath", serves_routes=True),
    Wiring("jvm.frameworks.requests.Requests", f"{_CODE} html", _CLIENTS, asks="JvmRequest"),
    Wiring("jvm.frameworks.views.Views", f"{_CODE} html", _VIEWS, asks="ViewName"),
    Wiring("jvm.frameworks.views.Thymeleaf", "html", ("th:", "data-th-", "layout:"), asks="*"),
    Wiring(
        "jvm.frameworks.class_names.ClassNames",
        _CODE,
        ('"com.', '"org.', '"io.', '"net.', "forName(", "loadClass("),
        asks="JvmClassName",
    ),
    Wiring(
        "jvm.frameworks.class_names.Android",
        _CODE,
        ("R.layout", "R.navigation", "R.menu", "R.xml", ".databinding."),
        asks="AndroidResource",
    ),
    Wiring("jvm.frameworks.mocks.Mocks", _CODE, ("Mock", "mock"), asks="MockedType"),
    Wiring("jvm.frameworks.spring_data.SpringData", _CODE, ("springframework.data.",), asks="DataRepository"),
    Wiring("jvm.frameworks.class_names.Configuration", files=_CONFIGURATION),
)

_JAVA = Language(
    "java",
    "java",
    LIKE_JAVA,
    needs_no_import=True,
    manifests="pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts libs.versions.toml",
    linked_manifests="pom.xml",
    lockfiles="gradle.lockfile",
    tests=Tests(r".*[a-z0-9]Tests?\.java"),
    coverage=Coverage(_MAVEN, {"pom.xml": _MAVEN, "build.gradle": _GRADLE, "build.gradle.kts": _GRADLE}),
    migrations=Migrations(declaration=r"public class \w+ extends BaseJavaMigration\b", signs=("JavaMigration",)),
    wirings=_WIRINGS,
    platform_namespaces="java javax",
)
_KOTLIN = Language(
    "kotlin",
    "kt kts",
    LIKE_JAVA,
    needs_no_import=True,
    control_flow="when|do|suspend",
    tests=Tests(r".*[a-z0-9]Tests?\.kt"),
    coverage=Coverage("`./gradlew koverXmlReport`, with the Kover plugin applied", {"pom.xml": _MAVEN}),
    platform_namespaces="java javax",
)
_SCALA = Language(
    "scala",
    "scala",
    LIKE_JAVA,
    needs_no_import=True,
    control_flow="match|case|do",
    indentation_matters=True,
    manifests="build.sbt",
    tests=Tests(r".*[a-z0-9]Tests?\.scala"),
    coverage=Coverage("`sbt coverage test coverageReport`, with the sbt-scoverage plugin added"),
    grammar_package="tree_sitter_scala",
    platform_namespaces="java javax scala",
)
LANGUAGES = (_JAVA, _KOTLIN, _SCALA)
