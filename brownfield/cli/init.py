from brownfield.cli.options import Directory, TextOrJson
from brownfield.cli.output import show
from brownfield.editor.install import Installed, Outcome, install
from brownfield.render.document import Block, Bullets, Code, Heading, Paragraph
from brownfield.repository.location import find_repository

_HEADINGS: dict[Outcome, str] = {
    "wrote": "Wrote",
    "updated": "Updated",
    "unchanged": "Already there",
    "kept": "Kept your version (delete it and run this again for Brownfield's)",
}


def command(output_format: TextOrJson = "text", directory: Directory = ".") -> None:
    """Install the skills and agents for Claude Code, and a commented settings file."""
    files = install(find_repository(directory).root)
    show({"files": files}, output_format, lambda _: _view(files))


def _view(files: list[Installed]) -> list[Block]:
    blocks: list[Block] = []
    for outcome, heading in _HEADINGS.items():
        if paths := [file.path for file in files if file.outcome == outcome]:
            blocks += [Heading(heading), Bullets([Code(path) for path in paths])]
    advice = "Commit these to share them. In a new Claude Code session, try `/brownfield-score FILE`."
    return [*blocks, Heading("Next"), Paragraph(advice)]
