"""Finds the `using`s of namespaces that no NuGet package of a project can supply.

A package brings its own dependencies along, and only a download would show them. So this speaks only of projects in
which every package is one of a few whose namespaces are known.
"""

import re
from collections.abc import Iterator

from brownfield.languages.csharp.resolver import Resolver
from brownfield.languages.dependencies import Dependencies, PackageUse, supplied_by
from brownfield.languages.facts import Facts
from brownfield.languages.project import tracked
from brownfield.patterns import regex

# Which of these namespaces need a package depends on the SDK and the target.
_PLATFORM = ("System", "Microsoft", "Windows")
_TEST_RUNNERS = ("Xunit", "NUnit")
_PLAIN_SDK = regex(r"""<Project\s[^>]*\bSdk=["']Microsoft\.NET\.Sdk(?:\.Web|\.Worker)?["']""")
# Each package, with the first parts of the namespaces that it and its own dependencies hold.
_SUPPLIED = """
    xunit xunit.v3 xunit.runner.visualstudio: Xunit
    NUnit NUnit3TestAdapter NUnit.Analyzers: NUnit
    Microsoft.NET.Test.Sdk MSTest MSTest.TestAdapter MSTest.TestFramework coverlet.collector: Newtonsoft
    Moq: Castle Moq
    NSubstitute: Castle NSubstitute
    FluentAssertions: FluentAssertions
    Newtonsoft.Json: Newtonsoft
    Serilog Serilog.AspNetCore Serilog.Sinks.Console Serilog.Sinks.File: Serilog
    Dapper: Dapper
    Polly: Polly
"""


class LanguageDependencies(Dependencies):
    """The packages of a project count, and those of the projects that it refers to."""

    resolver: Resolver

    def undeclared(self, path: str, facts: Facts) -> Iterator[PackageUse]:
        module = self.resolver.projects.module_of(path)
        always = (*_PLATFORM, *(_TEST_RUNNERS if self.project.is_test(path) else ()))
        for each in facts.imports if module else ():
            top = each.module.partition(".")[0]
            if each.form != "namespace" or top in always or self._is_own(each.module, each.scope, facts):
                continue
            supplied = self._namespaces(module)
            if supplied is not None and top not in supplied:
                yield PackageUse(each.module, each.line)

    def nowhere(self, path: str, facts: Facts) -> Iterator[tuple[PackageUse, bool]]:
        module = self.resolver.projects.module_of(path)
        for each in facts.imports if module else ():
            if each.form == "namespace" and self.resolver.is_missing_namespace(module, each.module):
                supplied = self._namespaces(module)
                if supplied is not None and each.module.partition(".")[0] not in (*supplied, *_PLATFORM):
                    yield PackageUse(each.module, each.line), True

    def _is_own(self, name: str, around: str, facts: Facts) -> bool:
        """Whether the repository has the namespace or one above it, or the file's own starts alike."""
        parts, outer = name.split("."), around.split(".")
        starts = [".".join(parts[:end]) for end in range(1, len(parts) + 1)]
        relative = [".".join([*outer[:end], name]) for end in range(1, len(outer) + 1)]
        own = {(each.scope or "").rpartition(":")[2].partition(".")[0] for each in facts.declarations}
        return parts[0] in own or any(map(self.resolver.scopes.lookup.has_scope, (*starts, *relative)))

    @tracked
    def _namespaces(self, module: str) -> set[str] | None:
        """The first parts of the namespaces in all packages, or None if any package or assembly is unknown."""
        projects, found = self.resolver.projects, set()
        modules = [module]
        for each in modules:
            texts = [self.project.text(path) or "" for path in projects.project_files(each.rstrip("/"))]
            if not all(_PLAIN_SDK.search(text) and not re.search(r"<(?:Reference|Import)\s", text) for text in texts):
                return None
            settings = projects.settings(each)
            modules += [other for other in settings.references if other not in modules]
            for package in settings.packages:
                names = supplied_by([package], _SUPPLIED)
                if not names and not package.startswith(("System.", "Microsoft.Extensions.")):
                    return None
                found |= names
        return found
