"""The C# types that a XAML file names through its `xmlns` prefixes."""

from brownfield.languages.csharp.frameworks.reading import DotnetFramework
from brownfield.languages.wiring.framework import WiredFile
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex

_PREFIX = regex(r"""xmlns:(\w++)\s*+=\s*+["'](?:clr-namespace|using):([\w.]++)""")
_PREFIXED_NAME = regex(r"\b(\w++):([A-Z]\w*+)")


class Xaml(DotnetFramework):
    """Links a view of WPF, MAUI, WinUI or Avalonia to its controls, converters and view models."""

    def link(self, file: WiredFile) -> None:
        source = SourceText(self.project.text(file.path) or "", "html")
        namespaces = {each[1]: each[2] for each in source.find(_PREFIX)}
        for use in source.find(_PREFIXED_NAME) if namespaces else ():
            if use[1] in namespaces:
                name = f"{namespaces[use[1]]}.{use[2]}"
                found = self.resolver.locate(file.path, "", name) or self.resolver.locate(
                    file.path, "", f"{name}Extension"
                )
                file.wire((path for path, _ in found), source.line_at(use.start()), how="names a type in")
