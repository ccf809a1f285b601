"""The functions that a host runs because its settings name them: AWS Lambda's handlers, and GitHub's actions."""

import re

from brownfield.languages.links import Loading
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import join, parent
from brownfield.text import quoted

_HANDLER = regex(r"""^[ \t]++(?:[hH]andler|main|pre|post):[ \t]*+["']?([\w./-]+)\.\w++""", re.MULTILINE)
_CODE_FOLDER = regex(r"""^[ \t]++CodeUri:[ \t]*+["']?([\w./-]++)""", re.MULTILINE)


class HostedFunctions(Framework):
    """Links `serverless.yml`, a SAM template or `action.yml` to each module that it gives a host to run."""

    def link(self, file: WiredFile) -> None:
        source = SourceText(self.project.text(file.path) or "", None)
        folders = list(source.find(_CODE_FOLDER))
        for handler in source.find(_HANDLER):
            closest = min(folders, key=lambda each: abs(each.start() - handler.start()), default=None)
            folder = join(parent(file.path), closest[1] if closest else "")
            script = self.matcher.language("a.js").started(folder, f"./{handler[1]}")
            for path in script or self.matcher.language("a.py").started(folder, handler[1].replace("/", ".")):
                file.wire([path], source.line_at(handler.start()), how="has a host run")
                file.links.loaded(path, Loading(f"a handler that {quoted(file.path)} names"))
