"""Finds the imports that no library of a Maven or Gradle build can supply.

A library brings its own dependencies onto the class path, and only a download would show them. So this speaks only of
builds in which every library is one of a few whose packages are known.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from brownfield.languages.dependencies import Dependencies, PackageUse, supplied_by
from brownfield.languages.facts import Facts
from brownfield.languages.jvm.resolver import Resolver
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, join

_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts")
_PLATFORM = "java javax jdk sun com.sun org.w3c org.xml org.ietf netscape kotlin org.jetbrains.annotations org.intellij"
_TEST_RUNNERS = "org.junit junit"
# Each group, with the packages that its libraries and their own dependencies hold.
_SUPPLIED = """
    org.junit org.junit.jupiter org.junit.platform junit: org.junit junit org.hamcrest org.opentest4j org.apiguardian
    org.assertj: org.assertj net.bytebuddy
    org.mockito: org.mockito net.bytebuddy org.objenesis
    org.hamcrest: org.hamcrest
    org.slf4j ch.qos.logback: org.slf4j ch.qos org.apache
    org.projectlombok: lombok
    org.apache.commons commons-io commons-codec: org.apache
    com.google.code.gson: com.google.gson com.google.errorprone
    com.google.guava: com.google.common com.google.errorprone com.google.j2objc org.checkerframework org.jspecify
    com.fasterxml.jackson.core com.fasterxml.jackson.datatype: com.fasterxml
    org.jetbrains.kotlin org.apache.maven.plugins org.jacoco: kotlin
"""
_MAVEN_GROUP = regex(r"<(?:dependency|parent|plugin)>(?:(?!</).|</(?:artifactId|version)>)*?<groupId>([^<]*)", re.S)
_GRADLE_DEPENDENCY = regex(r"\b\w*(?:[iI]mplementation|[aA]pi|[cC]ompile|Only|Processor|kapt|ksp)[ (]++([^\n;]*+)")
_GRADLE_GROUP = regex(r"""(?:platform\()?["']([\w.-]++):""")
_GRADLE_PLUGIN = regex(r"""\b(?:id|alias|apply)\b[ (]*+(?:plugin\s*+[:=]\s*+)?["']?([\w.-]*+)|`([\w-]++)`""")
_PLAIN_PLUGINS = ("java", "java-library", "application", "jacoco", "maven-publish", "org.jetbrains.kotlin.jvm")


class LanguageDependencies(Dependencies):
    """The libraries of every module in the repository count."""

    resolver: Resolver

    def undeclared(self, path: str, facts: Facts) -> Iterator[PackageUse]:
        is_built = any(self.project.exists(join(folder, name)) for folder in ancestors(path) for name in _BUILD_FILES)
        if not is_built or not path.endswith((".java", ".kt")):
            return
        always = f"{_PLATFORM} {_TEST_RUNNERS if self.project.is_test(path) else ''}".split()
        for each in facts.imports:
            parts = each.module.split(".")
            starts = [".".join(parts[:end]) for end in range(1, len(parts) + 1)]
            is_own = parts[:2] == facts.scope.split(".")[:2] or any(
                map(self.resolver.classpath.lookup.has_scope, starts)
            )
            if is_own or not set(always).isdisjoint(starts) or self._packages is None:
                continue
            if self._packages.isdisjoint(starts):
                yield PackageUse(re.split(r"\.[A-Z]", each.module)[0], each.line)

    def nowhere(self, path: str, facts: Facts) -> Iterator[tuple[PackageUse, bool]]:
        lookup, own = self.resolver.classpath.lookup, facts.scope.split(".")
        for each in facts.imports if path.endswith((".java", ".kt")) else ():
            package = re.split(r"\.[A-Z]|\.\w++$" if each.form != "wildcard" else r"\.[A-Z]", each.module)[0]
            parts = package.split(".")
            if len(own) < 2 or parts[:2] != own[:2] or lookup.has_scope(package) or not self._build_files:
                continue
            owner = ".".join(own[:2])
            # The same owner's other libraries may hold it, and a generator is told its package by the build.
            is_shared = any(group.startswith(owner) for group in self._groups)
            if not is_shared and not any(package in text for text in self._build_files.values()):
                is_ours = len(own) > 2 and parts[:3] == own[:3] and "" not in self._groups
                if is_ours or self._packages is not None:
                    yield PackageUse(each.module, each.line), self.resolver.classpath.is_fully_read(each.module)

    @cached_property
    def _build_files(self) -> dict[str, str]:
        return {path: self.project.text(path) or "" for name in _BUILD_FILES for path in self.project.named(name)}

    @cached_property
    def _groups(self) -> set[str]:
        return {group.strip() for path, text in self._build_files.items() for group in _groups(path, text)}

    @cached_property
    def _packages(self) -> set[str] | None:
        """The packages of all libraries, or None if any is unknown."""
        packages = [supplied_by([group], _SUPPLIED) for group in self._groups]
        return {name for each in packages for name in each} if all(packages) else None


def _groups(path: str, text: str) -> Iterator[str]:
    """The group of each library and plug-in in a build file. It is empty for one that is not spelled out."""
    if path.endswith(".xml"):
        yield from _MAVEN_GROUP.findall(text)
        return
    for notation in _GRADLE_DEPENDENCY.findall(text):
        if not notation.startswith(("project", "kotlin(")):
            yield found[1] if (found := _GRADLE_GROUP.match(notation)) else ""
    yield from ("" for names in _GRADLE_PLUGIN.findall(text) if "".join(names) not in _PLAIN_PLUGINS)
