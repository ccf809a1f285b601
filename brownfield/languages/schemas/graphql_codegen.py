"""Links the code that GraphQL Code Generator and gqlgen write, and the users of that code, to the schema."""

from brownfield.languages.file_types import extension_of, language_of
from brownfield.languages.project import checkpoint
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.globs import Globs
from brownfield.repository.paths import is_within, join, parent

_SETTINGS = ("codegen.yml", "codegen.yaml", "codegen.json", "codegen.ts", "codegen.js", "gqlgen.yml", "gqlgen.yaml")
_EXTENSIONS = ("graphql", "graphqls", "gql")
_SCHEMAS = regex(r"""\bschema["']?:\s*+(\[[^\]]*+\]|(?:-\s++\S++\s*+)++|\S++)""")
_PATH = regex(r"[\w./*@-]++")
# A key of the table `generates`, or a file that gqlgen writes.
_OUTPUT = regex(r"""(?<![\w./*@-])([\w./@-]{1,200}?(?:\.[jt]sx?|/))["']?:|filename:\s*+([\w./-]++)""")


class GraphQLCodegen(Framework):
    """Takes the schemas and what is generated from them out of each generator's settings."""

    def link(self, file: WiredFile) -> None:
        if file.path.endswith(_EXTENSIONS) or not any(map(self.project.has_extension, _EXTENSIONS)):
            return
        for output, schemas in self._generated():
            used = [line for path, (_, line) in file.links.edges.items() if is_within(path, output)]
            if is_within(file.path, output):
                file.wire(schemas, 1, how="is generated from")
            elif used:
                file.wire(schemas, min(used), how="uses code that is generated from")

    @checkpoint
    def _generated(self) -> list[tuple[str, list[str]]]:
        """Each generated file or folder, with its schemas."""
        found: list[tuple[str, list[str]]] = []
        for path in (path for name in _SETTINGS for path in self.project.named(name)):
            language = "yaml" if extension_of(path).startswith("y") else language_of(path)
            text, folder = SourceText(self.project.text(path) or "", language).uncommented, parent(path)
            patterns = (each for value in _SCHEMAS.findall(text) for each in _PATH.findall(value))
            named = Globs([join(folder, each) for each in patterns if each != "-"], brackets=False)
            schemas = [
                each for kind in _EXTENSIONS for each in self.project.with_extension(kind) if named.matches(each)
            ]
            outputs = (join(folder, "".join(each)) for each in _OUTPUT.findall(text))
            found += [(output, schemas) for output in outputs if schemas and output != folder]
        return found
