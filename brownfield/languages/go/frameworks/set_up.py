"""`TestMain`, which sets up every test of its package."""

from brownfield.languages.project import tracked
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.repository.paths import parent


class TestMain(Framework):
    """Links each file of tests to the one that has it."""

    def link(self, file: WiredFile) -> None:
        if file.path.endswith("_test.go"):
            file.wire(self._holders(parent(file.path)), 1, how="is set up by")

    @tracked
    def _holders(self, folder: str) -> list[str]:
        tests = (path for path in self.project.children(folder) if path.endswith("_test.go"))
        return [path for path in tests if self.project.declared(path, "TestMain")]
