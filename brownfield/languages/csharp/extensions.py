"""Tells which `x.Name(...)` calls mean an extension method.

The type of `x` is not inferred. So a call is linked only where nothing else in sight could answer it.
"""

from collections.abc import Iterator, Set

from brownfield.languages.csharp.projects import Projects
from brownfield.languages.csharp.scopes import Scopes
from brownfield.languages.csharp.syntax import accepts, extension_index
from brownfield.languages.facts import Declaration, Reference
from brownfield.languages.project import Located, Project

# Methods of the standard library's most used types. A call of one is far likelier to mean that.
_COMMON = frozenset(
    """Add AddRange Aggregate All Any Append AppendFormat AppendLine AsEnumerable AsMemory AsSpan Average BinarySearch
    Cancel CancelAsync Cast Chunk Clear Clone Close Combine CompareTo Concat ConfigureAwait Contains ContainsKey Convert
    CopyTo CopyToAsync Count Create Deconstruct Delete Dequeue Deserialize Dispose DisposeAsync Distinct DistinctBy
    ElementAt Empty EndsWith Enqueue Equals Except Execute Exists Find FindIndex First FirstOrDefault Flush FlushAsync
    ForEach Format Get GetAwaiter GetBytes GetCustomAttribute GetCustomAttributes GetEnumerator GetHashCode GetMethod
    GetProperty GetRequiredService GetService GetString GetType GetValue GetValueOrDefault GroupBy HasFlag IndexOf
    Insert Intersect Invoke IsAssignableFrom IsAssignableTo IsMatch IsNullOrEmpty IsNullOrWhiteSpace Join Last
    LastIndexOf LastOrDefault Log Match Max MaxBy Min MinBy Next OfType Open OrderBy OrderByDescending Parse Peek Pop
    Prepend Push Read ReadAsync ReadExactly ReadLine ReadToEnd ReadToEndAsync Register Remove RemoveAll RemoveRange
    Replace Reset Reverse Run Select SelectMany Send SendAsync SequenceEqual Serialize Set SetValue Single
    SingleOrDefault Skip Slice Sort Split Start StartsWith Stop Substring Sum Take ThenBy ThenByDescending ThrowIfNull
    ToArray ToArrayAsync ToDictionary ToHashSet ToList ToListAsync ToLower ToString ToUpper Trim TrimEnd TrimStart
    TryAdd TryGetValue TryParse TryRemove Union Wait WaitAsync Where Write WriteAsync WriteLine WriteLineAsync
    Zip""".split()  # noqa: SIM905
)
_METHOD = frozenset({"method"})


class Extensions:
    def __init__(self, project: Project, projects: Projects, scopes: Scopes) -> None:
        self.project = project
        self._projects, self._scopes = projects, scopes

    def called(self, path: str, call: Reference, named_types: Set[str]) -> Iterator[Located]:
        """`named_types` are the repository's types that the file names."""
        classes = self.project.members(extension_index(call.name))
        if not classes:
            return
        module, arguments = self._projects.module_of(path), int(call.form.removeprefix("method"))
        levels = self._scopes.levels(path, call.scope)
        opened = {name for level in levels for name in (level.scope, *level.opened)}
        candidates = [
            located
            for name, found in classes.items()
            if name in opened or name.rpartition(".")[0] in opened
            for located in found
            if accepts(located[1].original, arguments)
            and self._projects.distance(module, self._projects.module_of(located[0])) is not None
        ]
        receivers = [self._receiver(*located) for located in candidates]
        types = {
            ancestor
            for name in (*named_types, *filter(None, receivers))
            for ancestor in (self._scopes.ancestry(module, name).types if candidates else ())
        }
        if any(self._has_method(module, name, call.name, arguments) for name in sorted(types - classes.keys())):
            return
        evident = {each for name in named_types for each in self._scopes.ancestry(module, name).types if candidates}
        likely = [located for located, receiver in zip(candidates, receivers, strict=True) if receiver in evident]
        foreign = [located for located, receiver in zip(candidates, receivers, strict=True) if not receiver]
        if call.name in _COMMON:
            yield from likely
        else:
            yield from (likely + foreign) or candidates

    def _receiver(self, path: str, extension: Declaration) -> str | None:
        found = self._scopes.type_named(path, extension.name, extension.origin)
        return found.use if found else None

    def _has_method(self, module: str, type_name: str, name: str, arguments: int) -> bool:
        methods = self._scopes.lookup.visible(module, type_name, name, _METHOD)
        return any(accepts(method.original, arguments) for _, method in methods)
