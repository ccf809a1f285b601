"""Go's tests, and the commands of `go test`."""

import re

from brownfield.languages.testing import Runner, Testing
from brownfield.patterns import regex
from brownfield.repository.paths import parent

_TEST_FUNCTION = regex(r"^func ((?:Test|Example|Fuzz)\w*)\(", re.MULTILINE)
# The tests of a suite or of Ginkgo are started by a function that may be in another file.
_STARTED_ELSEWHERE = regex(r"^(?:func \([^)]*\) Test|func TestMain\(|var _ = )", re.MULTILINE)
_MOST_NAMES = 40


class LanguageTesting(Testing):
    """The rules for Go."""

    # `init`, and the methods of the standard library's interfaces.
    CALLED_UNSEEN = (
        r"init|String|GoString|Format|Error|Unwrap|Is|As|Len|Less|Swap|Push|Pop|Set|Scan|Value|Done|Err|Deadline"
        r"|(?:Read|Write)(?:At|From|To|Byte|Rune|String|Header|Dir|File)?|Close|Seek|Open|Stat|Flush|Hijack|Header"
        r"|(?:Unm|M)arshal\w*|Gob\w+|ServeHTTP|RoundTrip|Accept|Addr|Handle|Enabled|LogValue|Timeout|Temporary"
    )
    REFLECTION = r"\.MethodByName\("
    HAS_TESTS = r"(?m)^func (?:\([^)]*\) )?(?:Test|Example|Fuzz)|^var _ = .*\bDescribe"
    STARTS_PROCESS = (b"exec.Command", b"testscript.")

    def runner_of(self, test: str) -> Runner | None:
        """`go test`, in the test's module."""
        module = self.project.nearest_with(parent(test), "go.mod")
        return None if module is None else Runner("go", module, ("go", "test", "./..."))

    def arguments(self, runner: Runner, tests: list[str]) -> list[str]:
        """Go runs packages. Where the files hold only a few plain tests, `-run` narrows the packages to those."""
        packages = dict.fromkeys(f"./{parent(test)}".removesuffix("/") for test in tests)
        names: dict[str, None] = {}
        for test in tests:
            text = self.text(runner.folder, test)
            names.update(dict.fromkeys(_TEST_FUNCTION.findall(text)))
            if len(names) > _MOST_NAMES or _STARTED_ELSEWHERE.search(text):
                return ["go", "test", *packages]
        return ["go", "test", "-run", f"^({'|'.join(names)})$", *packages]
