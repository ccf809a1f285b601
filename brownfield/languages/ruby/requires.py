"""Finds the files that `require` and its kin load."""

from brownfield.languages.facts import Import
from brownfield.languages.links import Links
from brownfield.languages.project import Project
from brownfield.languages.ruby.details import APPLICATION, HERE, LOAD_PATH, STANDARD_FEATURES, LoadPathEntry
from brownfield.languages.ruby.layout import GemLayout
from brownfield.repository.globs import name_matches
from brownfield.repository.paths import basename, is_within, join, parent

_NATIVE = (".so", ".bundle", ".dll", ".jar")


class Requires:
    """Resolves `require`, `require_relative`, `load` and `autoload`."""

    def __init__(self, project: Project, layout: GemLayout) -> None:
        self.project = project
        self.layout = layout

    def link(self, path: str, each: Import, links: Links, *, certain: bool) -> str | None:
        """Records the edges for one require, and returns its file. Unless `certain`, none is called absent."""
        if each.form == "glob":
            for match in self._matching(self.layout.locate(path, each.module)):
                links.add(match, "convention", each.line)
            return None
        if each.module.endswith(_NATIVE):
            return None
        use = each.module.replace(HERE, "__dir__").replace(APPLICATION, "Rails.root")
        target, is_anchored = self.find(path, each), _is_anchored(each)
        if target:
            links.add(target, each.kind, each.line, use)
        elif not each.optional:
            if certain and (is_anchored or use not in STANDARD_FEATURES):
                links.absent(use, each.line)
            if is_anchored or self._is_own_feature(path, _feature(each)):
                links.unresolved(use, each.line, "no such file" if is_anchored else "not on the load path")
        return target

    def find(self, path: str, each: Import) -> str | None:
        """The file that one `require` in the file `path` loads."""
        feature = _feature(each)
        return self._anchored(path, each.form, feature) if _is_anchored(each) else self._on_load_path(path, feature)

    def _anchored(self, path: str, form: str, feature: str) -> str | None:
        """The file for a path that needs no load path. `./a` may start at the member's folder or the script's."""
        located, beside = self.layout.locate(path, feature), join(parent(path), feature)
        is_relative = form == "require_relative" and not feature.startswith((HERE, APPLICATION))
        return next(filter(self.project.exists, [beside] if is_relative else [located, beside]), None)

    def _on_load_path(self, path: str, feature: str) -> str | None:
        feature = join("", feature)
        if not self.project.named(basename(feature)):
            return None
        root = self.layout.root_of(parent(path))
        added = (each.detail_as(LoadPathEntry).folder for each in self.project.declared(path, LOAD_PATH))
        own = [self.layout.locate(path, folder) for folder in added]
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
        """Whether a path lies under the gem's own name. A first folder such as `rack/` may be shared by others."""
        member = self.layout.member(self.layout.root_of(parent(path)))
        folders = [main.removesuffix(".rb") for main in member.main_files if self.project.exists(main)]
        is_native = self.project.is_folder(join(self.layout.root_of(parent(path)), "ext"))
        wanted = [join(library, feature) for library in member.libraries]
        return not is_native and any(is_within(each, folder) for each in wanted for folder in folders)

    def _matching(self, pattern: str) -> list[str]:
        """The Ruby files that a `Dir[...]` pattern matches. Only `**/` enters folders."""
        folder, _, name = pattern.replace("/**/", "/").rpartition("/")
        if not name.endswith(".rb"):
            return []
        files = self.project.files_under(folder) if "/**/" in pattern else self.project.children(folder)
        return [file for file in files if name_matches(name, basename(file))]


def _feature(each: Import) -> str:
    """The path that is asked for, with its extension."""
    return each.module if each.form == "load" or each.module.endswith(".rb") else each.module + ".rb"


def _is_anchored(each: Import) -> bool:
    """Whether the path starts at a known folder, so that the load path plays no part."""
    return each.form == "require_relative" or _feature(each).startswith((HERE, APPLICATION, "./", "../"))
