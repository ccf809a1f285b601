"""Finds the files that `require` and its kin load."""

from fnmatch import fnmatchcase

from brownfield.languages.facts import Import
from brownfield.languages.links import Links
from brownfield.languages.project import Project
from brownfield.languages.ruby.layout import Layout
from brownfield.languages.ruby.syntax import APPLICATION, HERE, LOAD_PATH, RESCUED, STANDARD_FEATURES
from brownfield.repository.paths import basename, is_within, join, parent

_NATIVE = (".so", ".bundle", ".dll", ".jar")


class Requires:
    def __init__(self, project: Project, layout: Layout) -> None:
        self.project = project
        self.layout = layout

    def link(self, path: str, each: Import, links: Links, *, certain: bool) -> str | None:
        form = each.form.removesuffix(RESCUED)
        if form == "glob":
            for match in self._matching(self.layout.locate(path, each.module)):
                links.add(match, "convention", each.line)
            return None
        if each.module.endswith(_NATIVE):
            return None
        feature = each.module if form == "load" or each.module.endswith(".rb") else each.module + ".rb"
        use = each.module.replace(HERE, "__dir__").replace(APPLICATION, "Rails.root")
        is_anchored = form == "require_relative" or feature.startswith((HERE, APPLICATION, "./", "../"))
        target = self._anchored(path, form, feature) if is_anchored else self._on_load_path(path, feature)
        if target:
            links.add(target, each.kind, each.line, use)
        elif form == each.form:
            if certain and (is_anchored or use not in STANDARD_FEATURES):
                links.absent(use, each.line)
            if is_anchored or self._is_own_feature(path, feature):
                links.unresolved(use, each.line, "no such file" if is_anchored else "not on the load path")
        return target

    def _anchored(self, path: str, form: str, feature: str) -> str | None:
        """`./a` starts at the working folder, which is the member's or the script's own."""
        located, beside = self.layout.locate(path, feature), join(parent(path), feature)
        is_relative = form == "require_relative" and not feature.startswith((HERE, APPLICATION))
        return next(filter(self.project.exists, [beside] if is_relative else [located, beside]), None)

    def _on_load_path(self, path: str, feature: str) -> str | None:
        feature = join("", feature)
        if not self.project.named(basename(feature)):
            return None
        root = self.layout.root_of(parent(path))
        own = [self.layout.locate(path, each.origin) for each in self.project.declared(path, LOAD_PATH)]
        usual = self.layout.load_path(parent(path), self.project.is_test(path))
        if target := self._first([*reversed(own), *usual], feature):
            return target
        if len(in_gems := self.layout.in_other_gems(feature)) == 1:
            return in_gems[0]
        target = self._first([*self.layout.added_folders(root), *([root] if "/" in feature else [])], feature)
        is_stand_in = target and self.project.is_test(target) and not self.project.is_test(path)
        return None if is_stand_in or target == path else target

    def _first(self, folders: list[str], feature: str) -> str | None:
        return next(filter(self.project.exists, (join(folder, feature) for folder in folders)), None)

    def _is_own_feature(self, path: str, feature: str) -> bool:
        """Gems share first folders such as `rack/`, so only what lies under the gem's own name is surely its own."""
        member = self.layout.member(self.layout.root_of(parent(path)))
        folders = [main.removesuffix(".rb") for main in member.main_files if self.project.exists(main)]
        is_native = self.project.is_folder(join(self.layout.root_of(parent(path)), "ext"))
        wanted = [join(library, feature) for library in member.libraries]
        return not is_native and any(is_within(each, folder) for each in wanted for folder in folders)

    def _matching(self, pattern: str) -> list[str]:
        """`**/` is the only wildcard that enters folders."""
        folder, _, name = pattern.replace("/**/", "/").rpartition("/")
        pending, found = [folder], []
        while pending and name.endswith(".rb"):
            for child in self.project.children(pending.pop()):
                if child.endswith("/"):
                    pending += [child[:-1]] if "/**/" in pattern else []
                elif fnmatchcase(basename(child), name):
                    found.append(child)
        return found
