"""The tests of Java, Kotlin and Scala, and the commands of Maven, Gradle and sbt."""

import re

from brownfield.languages.testing import Runner, Testing
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, join, parent

_GRADLE_BUILDS = ("build.gradle", "build.gradle.kts")
_GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_PACKAGE = regex(r"^package +([\w.`]+)", re.MULTILINE)
_TOP_CLASS = regex(r"^(?:(?:public|internal|open|final) )*(?:class|object) +(\w+)", re.MULTILINE)
_SOURCE_SET = regex(r"(.*?)(?:^|/)src/(\w+)/")
_FOR_FAILSAFE = regex(r"IT[A-Z]\w*\.\w+|\w+IT(?:Case)?\.\w+")
# Modules that are built only because another needs them hold none of the named tests.
_MAY_HAVE_NONE = "-Dsurefire.failIfNoSpecifiedTests=false"


class LanguageTesting(Testing):
    """The rules for Java, Kotlin and Scala."""

    CALLED_UNSEEN = (
        r"toString|equals|hashCode|compare(?:To)?|iterator|hasNext|next|close|clone|finalize|(?:read|write)Object"
        r"|readResolve|writeReplace|invoke|(?:un)?apply|update|[gs]etValue|component\d|plus|minus|times|contains|get|set"
    )
    REFLECTION = r"\.get(?:Declared)?Methods?\("
    SETTINGS = r"junit-platform\.properties|testng\.xml|gradle(?:-wrapper)?\.properties|(?:maven|jvm)\.config"
    HAS_TESTS = r"(?m)^(?:(?!abstract )[\w@]+ )*(?:class|object|record) |; *(?:public )?class |@Nested"
    MARKS_OVERRIDES = True
    STARTS_PROCESS = (b"ProcessBuilder", b".exec(")

    def runner_of(self, test: str) -> Runner | None:
        """The tool whose build file is nearest to the test."""
        project = self.project
        module = project.nearest_with(parent(test), "pom.xml", "build.sbt", *_GRADLE_BUILDS, *_GRADLE_SETTINGS)
        if module is None:
            return None
        if project.exists(join(module, "pom.xml")):
            return self._maven(module, test)
        if project.exists(join(module, "build.sbt")):
            root = [folder for folder in (module, *ancestors(module)) if project.exists(join(folder, "build.sbt"))][-1]
            return Runner("sbt", root, ("sbt", "test"))
        return self._gradle(module, test)

    def arguments(self, runner: Runner, tests: list[str]) -> list[str]:
        """All three take the names of classes. A final `*` takes in the classes nested in one."""
        classes = [name for test in tests for name in self._classes(join(runner.folder, test))]
        if runner.name == "sbt":
            return ["sbt", f"testOnly {' '.join(classes)}"]
        if runner.name == "gradle":
            return [*runner.command, *(word for name in classes for word in ("--tests", name))]
        if "verify" in runner.command:
            options = [f"-Dit.test={','.join(classes)}", "-Dtest=None", _MAY_HAVE_NONE]
            options += [f"-D{prefix}.failIfNoSpecifiedTests=false" for prefix in ("failsafe", "it")]
        else:
            options = [f"-Dtest={','.join(classes)}"]
        modules = {self.project.nearest_with(parent(join(runner.folder, test)), "pom.xml") or "" for test in tests}
        if modules != {runner.folder}:
            listed = ",".join(sorted(each.removeprefix(runner.folder).strip("/") or "." for each in modules))
            options += ["-pl", listed, "-am", _MAY_HAVE_NONE, "-DfailIfNoTests=false"]
        return [*runner.command, *dict.fromkeys(options)]

    def _maven(self, module: str, test: str) -> Runner:
        """Maven starts at the top of the modules that list each other, so that it can build those that are needed."""
        root = module
        for folder in ancestors(module):
            if f"<module>{root.removeprefix(folder).strip('/')}</module>" in self.text(folder, "pom.xml"):
                root = folder
        program = "./mvnw" if self.project.exists(join(root, "mvnw")) else "mvn"
        return Runner("maven", root, (program, "verify" if _FOR_FAILSAFE.fullmatch(basename(test)) else "test"))

    def _gradle(self, module: str, test: str) -> Runner | None:
        """Each project and source set has its own task. `-p` names the project, whatever the settings call it."""
        layout = _SOURCE_SET.match(test)
        module, source_set = (layout[1], layout[2]) if layout else (module, "test")
        if source_set.startswith("android") and source_set != "androidUnitTest":
            return None  # it needs a device
        is_android = self.project.exists(join(module, "src/main/AndroidManifest.xml")) or "android" in source_set
        task = "testDebugUnitTest" if is_android else "jvmTest" if source_set == "commonTest" else source_set
        root = self.project.nearest_with(module, *_GRADLE_SETTINGS)
        root = module if root is None else root
        program = "./gradlew" if self.project.exists(join(root, "gradlew")) else "gradle"
        place = ("-p", module.removeprefix(root).strip("/")) if module != root else ()
        return Runner("gradle", root, (program, *place, f":{task}" if module == root else task))

    def _classes(self, test: str) -> list[str]:
        text = self.text(test)
        package = "".join(f"{name.replace('`', '')}." for name in _PACKAGE.findall(text))
        nested = "*" if re.search(r"@Nested\b|\bEnclosed\b", text) else ""
        stem = basename(test).partition(".")[0]
        names = [name for name in _TOP_CLASS.findall(text) if name == stem or re.search("Test|Spec|Suite", name)]
        return [package + name + nested for name in names or [stem]]
