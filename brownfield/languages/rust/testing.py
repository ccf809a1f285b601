"""Rust's tests, and the commands of `cargo test`."""

import re

from brownfield.languages.testing import Runner, Testing
from brownfield.patterns import regex
from brownfield.repository.paths import join, parent

_INTEGRATION_TEST = regex(r"tests/([^/]+)(?:\.rs|/main\.rs)")
_MODULE = regex(r"src/(?!bin/|lib\.rs|main\.rs)(.+?)(?:/mod)?\.rs")


class LanguageTesting(Testing):
    """The rules for Rust."""

    # The methods of the standard library's traits, and of Serde's.
    CALLED_UNSEEN = (
        r"fmt|drop|(?:try_)?(?:from|into)|from_(?:str|iter)|default|clone|eq|cmp|partial_cmp|hash|next|into_iter|poll"
        r"|(?:deref|index|borrow)(?:_mut)?|as_(?:ref|mut)|add|sub|mul|div|neg|not|read|write|flush|source"
        r"|(?:de)?serialize|visit_\w+"
    )
    SETTINGS = r"rust-toolchain(?:\.toml)?|build\.rs|nextest\.toml"
    TEST_MACRO = r"(?m)^[ \t]*\w*test\w*! *[({]"
    STARTS_PROCESS = (b"Command::", b"CARGO_BIN_EXE", b"cargo_bin")

    def runner_of(self, test: str) -> Runner | None:
        """`cargo test`, in the test's package."""
        package = self.project.nearest_with(parent(test), "Cargo.toml")
        return None if package is None else Runner("cargo", package, ("cargo", "test"))

    def arguments(self, runner: Runner, tests: list[str]) -> list[str]:
        """The targets that hold the tests. Where all are modules of the package's own code, their paths as filters."""
        manifest, targets = self.text(runner.folder, "Cargo.toml"), dict[tuple[str, ...], None]()
        for test in tests:
            if not test.startswith("tests/"):
                targets.update(dict.fromkeys(self._own_targets(runner.folder, test, manifest)))
            elif "[[test]]" not in manifest and (found := _INTEGRATION_TEST.fullmatch(test)):
                targets["--test", found[1]] = None
            else:
                targets["--test", "*"] = None
        modules = [self._module_path(runner.folder, test) for test in tests]
        filters = ["--", *modules] if all(modules) else []
        return [*runner.command, *(word for target in targets for word in target), *filters]

    def _own_targets(self, folder: str, test: str, manifest: str) -> list[tuple[str, ...]]:
        if test.startswith(("examples/", "benches/")):
            return [(f"--{test.partition('/')[0]}",)]
        exists = self.project.exists
        library = [("--lib",)] if "[lib]" in manifest or exists(join(folder, "src/lib.rs")) else []
        has_programs = "[[bin]]" in manifest or exists(join(folder, "src/main.rs")) or test.startswith("src/bin/")
        return [*library, *([("--bins",)] if has_programs or not library else [])]

    def _module_path(self, folder: str, test: str) -> str:
        """`a::b::` for `src/a/b.rs`. Empty where the file is a crate's root, or `#[path]` may give it another name."""
        found = _MODULE.fullmatch(test)
        if not found:
            return ""
        *above, name = found[1].split("/")
        base = "/".join(["src", *above])
        parents = [f"{base}.rs", f"{base}/mod.rs"] if above else ["src/lib.rs", "src/main.rs"]
        text = "".join(self.text(folder, each) for each in parents)
        is_plain = "#[path" not in text and re.search(rf"\bmod {re.escape(name)};", text)
        return "::".join([*above, name, ""]) if is_plain else ""
