"""Finds the file that an include names."""

from collections.abc import Iterable

from brownfield.languages.c.build.folders import BuildFolders
from brownfield.languages.c.details import INCLUDES, Included, scope_of
from brownfield.languages.facts import Declaration
from brownfield.languages.project import Project, tracked
from brownfield.repository.paths import ancestors, basename, join, parent

_INCLUDE_FOLDERS = ("include", "inc", "includes", "Include", "Inc", "include/uapi")
_SOURCE_FOLDERS = ("", "src", "source", "lib", "Source")
# Builds write files of these names, so one that stands far away is another project's.
_CONFIGURED = frozenset({"config.h", "version.h", "autoconf.h"})
_TEMPLATE_ENDINGS = (".in", ".cmake", ".cmake.in", ".cmakein", ".meson", ".template", ".tmpl")
_GENERATORS = ("proto", "y", "yy", "l", "ll", "re", "rl", "idl", "td", "fbs", "ui", "thrift", "capnp")
_MOST_GUESSES = 64
_SYSTEM_NAMES = """
    aio alloca assert byteswap complex conio cpuid ctype direct dirent dlfcn elf emmintrin endian err errno error
    execinfo fcntl features fenv float fnmatch ftw getopt glob grp iconv ifaddrs immintrin intrin inttypes io iso646
    langinfo libgen libintl limits link locale malloc math memory mntent netdb paths poll process pthread pty pwd regex
    resolv sched search semaphore setjmp signal spawn stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib
    stdnoreturn string strings syscall sysexits syslog tchar termios tgmath threads time uchar ucontext unistd utime
    utmp values wait wchar wctype windows winsock2 wordexp ws2tcpip xmmintrin
"""
_SYSTEM_HEADERS = frozenset(name + ".h" for name in _SYSTEM_NAMES.split())
_SYSTEM_FOLDERS = ("sys/", "arpa/", "netinet/", "net/if", "linux/", "asm/", "mach/", "machine/", "bits/")


class Headers:
    """Resolves `#include` directives, by the build's include folders or else by the usual layouts."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.build = BuildFolders(project)

    def find(self, path: str, operand: str) -> list[str]:
        """The files that `#include operand` in `path` may name: one, unless the operand is a macro."""
        operands = [operand] if operand[0] in '"<' else self._expansions(path, operand)
        return [target for each in operands if (target := self._find(path, each[1:-1], each[0] == '"'))]

    @tracked
    def included_by(self, path: str) -> frozenset[str]:
        """The files that `path` includes directly."""
        operands = _operands(self.project.declared(path, INCLUDES))
        return frozenset(target for operand in operands for target in self.find(path, operand))

    @tracked
    def candidates(self, name: str) -> dict[str, str]:
        """Each file whose path ends with `name`, by the include folder that would find it."""
        ending = "/" + name
        paths = self.project.named(basename(name))
        return {path[: -len(ending)]: path for path in paths if path == name or path.endswith(ending)}

    @tracked
    def is_generated(self, name: str) -> bool:
        """Whether the build probably writes this header, so that its absence is no fault."""
        name = basename(name)
        stem = name.partition(".")[0]
        if name in _CONFIGURED or name.endswith((".moc", ".pb.h", ".inc")) or stem.startswith(("moc_", "ui_")):
            return True
        return self._has_template(name) or any(self.project.named(f"{stem}.{ending}") for ending in _GENERATORS)

    def _find(self, path: str, name: str, quoted: bool) -> str | None:
        if quoted and self.project.exists(beside := join(parent(path), name)) and beside != path:
            return beside
        name = join("", name)
        if name.startswith(("../", "/")):
            tried = (join(folder, name) for folder in self.build.of(path).likely)
            return next((target for target in tried if self.project.exists(target)), None)
        candidates = self.candidates(name)
        if not candidates:
            return None
        if (compiled := self.build.compiled(path)) is not None:
            return _first(candidates, compiled, path)
        if is_standard(name):
            folders = (*self.build.of(path).certain, *self._layout(parent(path), _INCLUDE_FOLDERS))
            return _first(candidates, folders, path)
        by_layout = _first(candidates, self._layout(parent(path), _INCLUDE_FOLDERS + _SOURCE_FOLDERS), path)
        # With one candidate, and that in a usual place, build files could only agree.
        if by_layout and len(candidates) == 1 and (quoted or "/" in name):
            return by_layout
        return _first(candidates, self.build.of(path).likely, path) or by_layout or self._guess(path, name, quoted)

    @tracked
    def _layout(self, folder: str, names: tuple[str, ...]) -> tuple[str, ...]:
        """The folders that projects usually search, nearest first."""
        usual = (join(above, name) for above in ancestors(folder + "/file") for name in names)
        return (*self.project.source_roots, *usual)

    def _guess(self, path: str, name: str, quoted: bool) -> str | None:
        """The nearest file of that name, where no build file that can be read says where to look."""
        candidates = self.candidates(name)
        if len(candidates) > _MOST_GUESSES or name in _CONFIGURED or self._has_template(basename(name)):
            return None
        in_test = self.project.is_test(path)
        possible = [
            target
            for folder, target in candidates.items()
            if target != path
            and (quoted or "/" in name or basename(folder) in _INCLUDE_FOLDERS)
            and (in_test or not self.project.is_test(target))
        ]
        for folder in ancestors(path):
            if near := [target for target in possible if not folder or target.startswith(folder + "/")]:
                return near[0] if len(near) == 1 else None
        return None

    @tracked
    def _has_template(self, name: str) -> bool:
        return any(self.project.named(name + ending) for ending in _TEMPLATE_ENDINGS)

    def _expansions(self, path: str, macro: str) -> list[str]:
        return _operands(self.project.declared(path, macro)) or self._shared_expansion(macro)

    @tracked
    def _shared_expansion(self, macro: str) -> list[str]:
        """The header that a macro names in other files, if they all agree. If not, each includer sets it itself."""
        values = set(_operands(found for _, found in self.project.declaring(scope_of(macro), macro)))
        return list(values) if len(values) == 1 else []


def is_standard(name: str) -> bool:
    """Whether a compiler or an operating system supplies this header. A bare word is taken for one of C++'s."""
    return name.lower() in _SYSTEM_HEADERS or name.startswith(_SYSTEM_FOLDERS) or ("." not in name and "/" not in name)


def _operands(declarations: Iterable[Declaration]) -> list[str]:
    return [each.detail.operand for each in declarations if isinstance(each.detail, Included)]


def _first(candidates: dict[str, str], folders: Iterable[str], includer: str) -> str | None:
    for folder in folders:
        if (target := candidates.get(folder)) and target != includer:
            return target
    return None
