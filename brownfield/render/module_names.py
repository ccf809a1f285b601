"""What tables, sentences and pictures call each module."""

from collections import Counter
from collections.abc import Iterable

from brownfield.answers.folded import Box
from brownfield.repository.paths import ancestors
from brownfield.text import quoted

LONG_FOLDER = 16  # characters; a shorter name is not worth leaving out
_LONGEST_LABEL = 32  # that fits beside the other columns of a table


class ModuleNames:
    """Each module's label. Where some are long, `…` stands for the repeated folder that takes most room."""

    def __init__(self, boxes: Iterable[Box]) -> None:
        labels = {box.path: box.label for box in boxes}
        uses = Counter(each for label in labels.values() for each in ancestors(label) if len(each) >= LONG_FOLDER)
        is_crowded = any(len(label) > _LONGEST_LABEL for label in labels.values())
        repeated = [folder for folder in uses if uses[folder] > 2 and is_crowded]
        self.folder = max(repeated, key=lambda folder: uses[folder] * len(folder), default="")
        self.plain = {
            path: f"…{label.removeprefix(self.folder)}" if self.folder in ancestors(label) and self.folder else label
            for path, label in labels.items()
        }

    def __call__(self, path: str) -> str:
        """A module's name inside a sentence."""
        return quoted(self.plain[path])
