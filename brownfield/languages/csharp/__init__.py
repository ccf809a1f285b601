"""C#: namespaces, usings, partial types, extension methods and MSBuild projects."""
