"""Laravel's views: Blade templates and components, Livewire, Inertia's pages, and the assets that they load."""

import re
from collections.abc import Iterator

from brownfield.languages.links import Loading
from brownfield.languages.php.frameworks.code import PhpCode, PhpFramework, words_of
from brownfield.languages.project import tracked
from brownfield.languages.wiring.framework import WiredFile, nearest
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.source import HOLE, Argument, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, join, parent

VIEW, COMPONENT, LIVEWIRE, PAGE, ASSET = "view", "component", "livewire", "page", "asset"
DIRECTIVE = "directive"
_HOW = {ASSET: "loads", DIRECTIVE: "uses a directive of"}

# The calls that name something: its kind, and the positions of the arguments that may. A directive starts with `$`.
_CALLS = {
    "view markdown layout extends loadView assertViewIs Layout View::make View::first View::exists": (VIEW, (0,)),
    "view()->make view()->first view()->exists Mail::send Mail::queue": (VIEW, (0,)),
    "$extends $extendsFirst $include $includeIf $includeFirst $includeIsolated $component $componentFirst": (
        VIEW,
        (0,),
    ),
    "Route::view $includeWhen $includeUnless": (VIEW, (1,)),
    "$each": (VIEW, (0, 3)),
    "$livewire Livewire::test Volt::test": (LIVEWIRE, (0,)),
    "Volt::route Route::livewire": (LIVEWIRE, (1,)),
    "inertia Inertia::render inertia()->render": (PAGE, (0,)),
    "Route::inertia": (PAGE, (1,)),
    "$vite Vite::asset asset secure_asset": (ASSET, (0,)),
}
# Each pattern opens with a literal, which is found many times sooner than one of several words.
_CALL_PATTERNS = [
    (f"{name}(", rf"{re.escape(name)}(?<![\w$:]{re.escape(name)})\(", meaning)
    for names, meaning in _CALLS.items()
    for name in names.split()
]
_CALL_SIGNS = frozenset(sign for sign, _, _ in _CALL_PATTERNS)
# A variable, key or named argument that holds a view's name.
_HELD = [
    regex(word + r"""(?:Name)?['"]?\s*+(?:=>?|:)\s*+['"]([\w.:/-]++)['"]\s*+[,;)\]]""")
    for word in ("view", "View", "markdown", "ayout")
]
_TAG = regex(r"<(x[-:]|livewire:)([\w.:-]++)")
_DYNAMIC_TAG = regex(r"""<x-dynamic-component\s[^<>]{0,300}?(?<!:)component=["']([\w.:-]++)["']""")
_REGISTRATION = regex(
    r"(loadViewsFrom|addNamespace|anonymousComponentPath|(?:Blade|Livewire)::component(?:Namespace)?)\("
)
_DIRECTIVE = regex(r"@(?<![\w@]@)(\w++)")
_OWN_DIRECTIVE = regex(r"""Blade::(?:directive|if)\(\s*+['"](\w++)""")
_RESOURCE_FOLDER = regex(r"""(?:resource_path\(['"]|base_path\(['"]resources/)([\w/-]++)['"]""")
_LIVEWIRE_CLASS = regex(r"\\Livewire\\(.*)")
_NAME = regex(r"[\w./:@{}-]++")
_VIEW_ENDINGS = (".blade.php", ".php", ".twig")  # the last through TwigBridge
_PAGE_ENDINGS = (".vue", ".tsx", ".jsx", ".svelte", ".ts", ".js")
_COMPUTED = Loading("a view whose name is computed")


class ViewUse(Ask, frozen=True):
    """A view, component, page, asset or directive that the file names. The name has a HOLE for each computed part."""

    kind: str
    name: str


class ViewSource(Offer, frozen=True):
    """What a provider registers under a name: a folder of views or components, a class, a namespace or a directive."""

    kind: str
    name: str  # a namespace of views ends with `::`
    folder: str = ""  # as written
    target: str = ""

    def keys(self) -> tuple[str]:
        return (f"{self.kind} {self.name}",)


class LaravelViews(PhpFramework):
    """Links code and templates to what they render."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        code = PhpCode(source)
        signs = code.source.signs_among(_CALL_SIGNS)
        for sign, pattern, (kind, positions) in _CALL_PATTERNS:
            for call in code.source.calls(re.compile(pattern)) if sign in signs else ():
                arguments = (each for at in positions for each in code.source.elements(call.argument(at, kind)))
                yield from (ViewUse(call.line, kind, name) for each in arguments for name in _choices(code, each))
        for match in (each for pattern in _HELD for each in code.source.find(pattern)):
            yield ViewUse(code.source.line_at(match.start()), VIEW, match[1])
        if source.language == "blade":
            for tag in source.find(_TAG):
                yield ViewUse(source.line_at(tag.start()), LIVEWIRE if tag[1] == "livewire:" else COMPONENT, tag[2])
            yield from (ViewUse(source.line_at(each.start()), COMPONENT, each[1]) for each in source.find(_DYNAMIC_TAG))
            first_uses = {each[1]: each.start() for each in reversed(list(source.find(_DIRECTIVE)))}
            yield from (ViewUse(source.line_at(at), DIRECTIVE, name) for name, at in first_uses.items())
            return
        yield from (ViewSource(DIRECTIVE, each[1]) for each in source.find(_OWN_DIRECTIVE))
        yield from _registrations(code)
        has_implicit_view = "Livewire\\Component" in source.text and "function render(" not in source.code
        if has_implicit_view and code.classes and (name := _LIVEWIRE_CLASS.search(code.full_name(code.classes[0][1]))):
            view = words_of(name[1], "-").replace("\\", ".")
            yield ViewUse(source.line_at(code.classes[0].start()), VIEW, f"livewire.{view}")

    def link(self, file: WiredFile) -> None:
        root = self.composer.module_of(file.path)
        for use in file.notes(ViewUse):
            if HOLE not in use.name:
                found = nearest(self._named(root, use.kind, use.name), file.path)
                targets = [each for each in found if self.project.is_test(file.path) or not self.project.is_test(each)]
                file.wire(targets if len(targets) == 1 else [], use.line, how=_HOW.get(use.kind, "renders"))
                if use.kind == VIEW:
                    stems = (join(folder, use.name.replace(".", "/")) for folder in self._further_folders(root))
                    file.wire((path for stem in stems for path in self._first([stem])), use.line, how="may render")
            elif use.kind == VIEW and not self.project.is_test(file.path):
                for target in self._matching(root, use.name):
                    file.links.loaded(target, _COMPUTED)

    @tracked
    def _named(self, root: str, kind: str, name: str) -> list[str]:
        if kind == VIEW:
            return self._view(root, name)
        if kind == DIRECTIVE:
            return [path for path, _ in self.project.offering(ViewSource, f"{kind} {name}")]
        if kind == PAGE:
            stems = (f"{folder}/{name}" for folder in ("Pages", "pages"))
            found = (path for stem in stems for ending in _PAGE_ENDINGS for path in self.files_ending(stem + ending))
            return [path for path in found if path.startswith(join(root, "resources/").rstrip("/"))]
        if kind == ASSET:
            paths = (join(root, folder, name.lstrip("/")) for folder in ("public", ""))
            return [path for path in paths if self.project.exists(path) and re.search(r"\.(?:[jt]sx?|s?css)$", path)][
                :1
            ]
        return self._component(root, kind, name)

    @tracked
    def _further_folders(self, root: str) -> list[str]:
        """The folders of views that the settings add to the usual one, as for a theme."""
        settings = SourceText(self.project.text(join(root, "config/view.php")) or "", "php")
        folders = (join(root, "resources", each[1]) for each in settings.find(_RESOURCE_FOLDER))
        return [folder for folder in folders if folder != join(root, "resources/views")]

    def _view(self, root: str, name: str) -> list[str]:
        """A view in the application's own folder, or else in any folder of views, as modules and themes have."""
        namespace, _, dotted = name.rpartition("::")
        stem = dotted.replace(".", "/").lstrip("/")
        own = join(root, "resources/views", f"vendor/{namespace}" if namespace else "")
        folders = [own, *(self._folders(VIEW, f"{namespace}::") if namespace else ())]
        if found := self._first([join(folder, stem) for folder in folders]):
            return found
        elsewhere = (path for views in ("views", "Views") for path in self.files_ending(f"{views}/{stem}.blade.php"))
        module = f"/{re.sub('[-_]', '', namespace.lower())}/"
        if namespace:
            return [path for path in elsewhere if module in re.sub("[-_]", "", f"/{path.lower()}")]
        # The settings may add a folder inside the usual one, for a second layout.
        inner = (self._first([join(each, stem)]) for each in self.project.children(own) if each.endswith("/"))
        found = [path for path in elsewhere if self.composer.module_of(path) == root]
        return found or ([path for each in inner for path in each] if "/" in stem else [])

    def _component(self, root: str, kind: str, name: str) -> list[str]:
        """A component's class, or else the view that is the whole of an anonymous one."""
        namespace, separator, dotted = name.rpartition("::")
        parts, asker = dotted.split("."), join(root, "composer.json")
        studly = ["".join(word[:1].upper() + word[1:] for word in re.split("[-_]", part)) for part in parts]
        registered = [each.target for _, each in self.project.offering(ViewSource, f"{kind} {name}")]
        homes = [each.target for _, each in self.project.offering(ViewSource, f"{kind} {namespace}::") if each.target]
        if not namespace:
            tails = ["View\\Components"] if kind == COMPONENT else ["Livewire", "Http\\Livewire"]
            prefixes = [prefix for prefix, _ in self.composer.package(root).prefixes] or ["App\\"]
            homes += [prefix + tail for prefix in prefixes for tail in tails]
        classes = ("\\".join([home, *studly, *last]) for home in homes for last in ([], studly[-1:], ["Index"]))
        names = [".".join([*parts, *last]) for last in ([], ["index"], parts[-1:])]
        folder = "components" if kind == COMPONENT else "livewire"
        found = (
            *(self.class_files(asker, each) for each in (*registered, *classes)),
            *(self._view(root, each) for each in registered if "\\" not in each),
            *(self._view(root, f"{namespace}{separator}{folder}.{each}") for each in names),
            self._first(
                [join(home, *each.split(".")) for home in self._folders(kind, f"{namespace}::") for each in names]
            ),
            *(self._view(root, f"{namespace}::{each}") for each in names if namespace),
        )
        return next(filter(None, found), [])

    def _folders(self, kind: str, name: str) -> Iterator[str]:
        for path, source in self.project.offering(ViewSource, f"{kind} {name}"):
            written = source.folder.removeprefix(HOLE).lstrip("/")
            candidates = (join(above, inner, written) for above in ancestors(path) for inner in ("", "resources"))
            yield from list(filter(self.project.is_folder, candidates))[:1] if written else ()

    def _first(self, stems: list[str]) -> list[str]:
        return list(filter(self.project.exists, (stem + ending for stem in stems for ending in _VIEW_ENDINGS)))[:1]

    @tracked
    def _matching(self, root: str, name: str) -> list[str]:
        """The views that a name with computed parts may mean. Its start must be fixed."""
        start, *others = name.replace(".", "/").split(HOLE)
        first = f"{join(root, 'resources/views')}/{start}"
        if not start or not self.project.is_folder(parent(first)):
            return []
        ending = (f"{others[-1]}.blade.php", f"{others[-1]}.twig")
        return [
            path for path in self.project.files_under(parent(first)) if path.startswith(first) and path.endswith(ending)
        ]


def _choices(code: PhpCode, argument: Argument) -> list[str]:
    """The names that an argument may be: one, or those after the `?` of a condition."""
    condition, *branches = code.source.operands(argument, "?") or [argument]
    options = [each for branch in branches for each in code.source.operands(branch, ":")] or [condition]
    return [name for each in options if (name := code.string(each)) and _NAME.fullmatch(name)]


def _registrations(code: PhpCode) -> Iterator[ViewSource]:
    is_provider = any(sign in code.source.text for sign in ("loadViewsFrom", "addNamespace", "Blade", "Livewire::"))
    for call in code.source.calls(_REGISTRATION) if is_provider else ():
        method, arguments = call.match[1], (call.argument(0), call.argument(1))
        first, second = (code.class_name(each) or _path_or_string(code, each) for each in arguments)
        if method in ("loadViewsFrom", "anonymousComponentPath"):
            yield ViewSource(VIEW if method == "loadViewsFrom" else COMPONENT, f"{second}::", folder=first)
        elif method == "addNamespace":
            yield ViewSource(VIEW, f"{first}::", folder=second)
        elif method.endswith("Namespace"):
            yield ViewSource(COMPONENT, f"{second}::", target=first)
        elif first and second:
            name, target = (second, first) if "\\" in first or "\\" not in second else (first, second)
            yield ViewSource(LIVEWIRE if method.startswith("Livewire") else COMPONENT, name, target=target)


def _path_or_string(code: PhpCode, argument: Argument | None) -> str:
    inner = (
        re.fullmatch(r"""(?:resource|module)_path\(.*['"]([^'"]++)['"]\)""", argument.text[:300]) if argument else None
    )
    return inner[1] if inner else code.string(argument) or ""
