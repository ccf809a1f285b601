"""Tells which `x.Name(...)` calls mean an extension method.

The type of `x` is not inferred. So a call is linked only where no other visible method could answer it.
"""

from collections.abc import Collection, Iterable

from brownfield.languages.csharp.details import ArgumentCount, MethodArity, extension_index
from brownfield.languages.csharp.projects import MSBuildProjects
from brownfield.languages.csharp.scopes import CSharpScopes
from brownfield.languages.facts import Reference
from brownfield.languages.project import Located, Project, tracked

# Methods of the standard library's most used types. A call of one is far likelier to mean that.
COMMON_METHODS = frozenset(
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
# The type that a method extends, where that is a library's or a type parameter.
_FOREIGN = ""
# With no sign of the receiver's type, a call is linked only if its name leaves little choice.
_MOST_RECEIVERS = 2


class ExtensionMethods:
    """Matches method calls with the extension methods that the calling file's usings bring in."""

    def __init__(self, project: Project, projects: MSBuildProjects, scopes: CSharpScopes) -> None:
        self.project = project
        self._projects, self._scopes = projects, scopes

    def called(self, path: str, call: Reference, named_types: Collection[str]) -> list[Located]:
        """The extension methods that a call means. `named_types` are the repository's types that the file names."""
        if not self.project.has_scope(extension_index(call.name)):
            return []
        module, arguments = self._projects.module_of(path), call.detail_as(ArgumentCount).count
        by_using = self._candidates(module, call.name, arguments)
        levels = self._scopes.levels(path, call.scope)
        opened = sorted({name for level in levels for name in (level.scope, *level.opened)} & by_using.keys())
        tables = [by_using[name] for name in opened]
        if not tables:
            return []
        evident = self._with_ancestors(module, named_types)
        receivers = [name for name in evident if any(name in table for table in tables)]
        if call.name not in COMMON_METHODS:
            if any(_FOREIGN in table for table in tables):
                receivers.append(_FOREIGN)
            elif not receivers and sum(map(len, tables)) <= _MOST_RECEIVERS:
                receivers = [name for table in tables for name in table]
        chosen = [located for table in tables for name in receivers for located in table.get(name, ())]
        rivals = self._with_ancestors(module, [*named_types, *filter(None, receivers)]) if chosen else []
        classes = self.project.members(extension_index(call.name))
        is_contested = any(
            self._has_method(module, each, call.name, arguments) for each in rivals if each not in classes
        )
        return [] if is_contested else chosen

    def in_scope(self, path: str, scope: str, name: str) -> list[list[Located]]:
        """The extensions of a name that code in a scope can use, in groups from the innermost namespace outwards."""
        if not self.project.has_scope(extension_index(name)):
            return []
        by_using = self._by_using(self._projects.module_of(path), name)
        opened = (sorted({level.scope, *level.opened} & by_using.keys()) for level in self._scopes.levels(path, scope))
        return [[located for using in usings for located in by_using[using]] for usings in opened if usings]

    @tracked
    def _by_using(self, module: str, name: str) -> dict[str, list[Located]]:
        """The extensions that a project sees, under each `using` that brings them in."""
        by_using: dict[str, list[Located]] = {}
        for holder, found in self.project.members(extension_index(name)).items():
            seen = [each for each in found if self._sees(module, each[0])]
            for using in (holder, holder.rpartition(".")[0]) if seen else ():
                by_using.setdefault(using, []).extend(seen)
        return by_using

    def _sees(self, module: str, path: str) -> bool:
        return self._projects.distance(module, self._projects.module_of(path)) is not None

    @tracked
    def _candidates(self, module: str, name: str, arguments: int) -> dict[str, dict[str, list[Located]]]:
        """The extension methods that fit a call, by the `using` that brings them in and then by the extended type."""
        by_using: dict[str, dict[str, list[Located]]] = {}
        for using, found in self._by_using(module, name).items():
            for path, method in found:
                arity = method.detail_as(MethodArity)
                if arity.accepts(arguments):
                    receiver = self._scopes.type_named(path, method.name, arity.receiver)
                    table = by_using.setdefault(using, {})
                    table.setdefault(receiver.use if receiver else _FOREIGN, []).append((path, method))
        return by_using

    def _with_ancestors(self, module: str, types: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(each for name in types for each in self._scopes.ancestry(module, name).types))

    def _has_method(self, module: str, type_name: str, name: str, arguments: int) -> bool:
        methods = self._scopes.lookup.visible(module, type_name, name, _METHOD)
        return any(method.detail_as(MethodArity).accepts(arguments) for _, method in methods)
