"""Ruby's tests, and the commands of RSpec and Minitest."""

import re

from brownfield.languages.testing import Runner, Testing, as_argument
from brownfield.repository.paths import join, parent

_LOAD_EACH = "require File.expand_path(ARGV.shift) until ARGV.empty?"


class LanguageTesting(Testing):
    """The rules for Ruby."""

    CALLED_UNSEEN = (
        r"to_\w+|as_json|each|call|inspect|hash|eql\?|coerce|method_missing|respond_to(?:_missing)?\?|const_missing"
        r"|included|extended|prepended|inherited|initialize_\w+|marshal_\w+|read|write|close|perform"
    )
    REFLECTION = r"\b(?:public_send|send|__send__|method|try)[( ](?!:\w)"
    SETTINGS = r"\.rspec|Rakefile|\.ruby-version"
    STARTS_PROCESS = (b"Open3", b"system(", b"spawn", b"IO.popen")

    def runner_of(self, test: str) -> Runner | None:
        """RSpec for a spec, unless the bundle has only Minitest. Rails runs its own tests."""
        project = self.project
        bundle = project.nearest_with(parent(test), "Gemfile")
        folder, bundled = bundle or "", () if bundle is None else ("bundle", "exec")
        gems = self.text(folder, "Gemfile") + self.text(folder, "Gemfile.lock") + self.text(test)
        is_spec = test.endswith("_spec.rb") or "RSpec" in self.text(test)
        if is_spec and (re.search(r"(?i)rspec", gems) or "minitest" not in gems):
            own = project.nearest_with(parent(test), ".rspec", "Gemfile")
            return Runner("rspec", own or "", (*bundled, "rspec"))
        if project.exists(join(folder, "bin/rails")):
            return Runner("rails", folder, ("bin/rails", "test:system" if "/test/system/" in f"/{test}" else "test"))
        return Runner("minitest", folder, (*bundled, "rake", "test"))

    def arguments(self, runner: Runner, tests: list[str]) -> list[str]:
        """Minitest has no command of its own: it runs the files that Ruby has loaded, as Ruby ends."""
        paths = list(map(as_argument, tests))
        if runner.name == "rails":
            return ["bin/rails", "test", *paths]
        if runner.name == "minitest":
            folders = dict.fromkeys(["lib", *(test.partition("/")[0] for test in tests if "/" in test)])
            loading = paths if len(paths) == 1 else ["-e", _LOAD_EACH, *paths]
            return [*runner.command[:-2], "ruby", *(f"-I{folder}" for folder in folders), *loading]
        return [*runner.command, *paths]
