"""Finds the `require`s of gems that no Gemfile, gemspec or lockfile names."""

import re
from collections.abc import Iterator

from brownfield.languages.dependencies import Dependencies, PackageUse, is_named_in, squashed, supplied_by
from brownfield.languages.facts import Facts
from brownfield.languages.project import tracked
from brownfield.languages.ruby.details import STANDARD_FEATURES
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename

_MANIFEST = regex(r"Gemfile.*|gems\.(?:rb|locked)|Appraisals|.*\.gem(?:spec|file)")
_DECLARATION = regex(r"^[^#\n]*?(?:\bgem|_dependency)\b(.*)", re.MULTILINE)
_NAME = regex(r"""(?:["']|%q[<({])([A-Za-z][\w./-]*+)""")
_LOCKED = regex(r"^    ([\w.-]++) \(", re.MULTILINE)
_FEATURE = regex(r"[A-Za-z][\w-]*(?:/[\w./-]+)?")
# The first parts of the features that come with Ruby, beyond those that the resolver knows.
_MORE_STANDARD = """
    English abbrev bundler continuation coverage debug did_you_mean drb error_highlight expect fcntl fiber fiddle
    getoptlong io irb java jruby matrix minitest mkmf mutex_m nkf kconv objspace open-uri prettyprint prime prism pty
    racc rake random rbconfig rbs rdoc readline reline rinda rss rubygems syslog test thread un unicode_normalize
    win32 win32ole
"""
# What a gem supplies under another name than its own, and for want of a lockfile, what a framework brings along.
_SUPPLIED = """
    rails railties: action_cable action_controller action_dispatch action_mailbox action_mailer action_text action_view
    rails railties: active_job active_model active_record active_storage active_support rails
    rails railties: builder concurrent erubi globalid i18n loofah mail marcel nokogiri rack thor tzinfo zeitwerk
    actionpack: abstract_controller action_controller action_dispatch action_view active_support rack
    activerecord: active_model active_support arel
    activemodel activejob actionview: active_support
    activesupport: concurrent i18n tzinfo
    rubyzip: zip
    sinatra grape roda hanami: mustermann rack tilt
"""


class LanguageDependencies(Dependencies):
    """Bundler puts every locked gem on the load path, so those count too."""

    def undeclared(self, path: str, facts: Facts) -> Iterator[PackageUse]:
        if any(each.module == "bundler/inline" for each in facts.imports):
            return
        for each in facts.imports:
            first = each.module.partition("/")[0]
            if each.form != "require" or each.optional or not _FEATURE.fullmatch(each.module):
                continue
            if first in STANDARD_FEATURES or first in _MORE_STANDARD.split() or self._may_be_local(each.module):
                continue
            lists = [gems for folder in ancestors(path) if (gems := self._gems_in(folder)) is not None]
            gems = {gem for each in lists for gem in each}
            # A gem may have many features whose names start with its own, as `aws-sdk` does.
            is_part = any(squashed(first).startswith(squashed(gem)) and "-" in gem for gem in gems)
            is_runner = first == "rspec" and self.project.is_test(path)
            if lists and not (
                is_named_in(first, gems) or first in supplied_by(gems, _SUPPLIED) or is_part or is_runner
            ):
                yield PackageUse(first, each.line)

    def _may_be_local(self, feature: str) -> bool:
        """Whether any load path could lead to it, or a native extension may be built for it."""
        name = basename(feature).removesuffix(".rb")
        files = self.project.named(name + ".rb")
        is_native = self.project.named(name + ".c") or any(name in path for path in self.project.named("extconf.rb"))
        return bool(is_native) or any(f"/{path}".endswith((f"/{feature}.rb", f"/{feature}")) for path in files)

    @tracked
    def _gems_in(self, folder: str) -> set[str] | None:
        """The gems and features that a folder's manifests name, with its own gem. None if it has no manifest."""
        manifests = [path for path in self.project.children(folder) if _MANIFEST.fullmatch(basename(path))]
        gems = {basename(path).removesuffix(".gemspec") for path in manifests if path.endswith(".gemspec")}
        for text in (self.project.text(path) or "" for path in manifests):
            gems.update(_LOCKED.findall(text), _NAME.findall(" ".join(_DECLARATION.findall(text))))
        return gems if manifests else None
