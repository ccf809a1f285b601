"""The programming language of a path, whether or not Brownfield analyses that language."""

_EXTENSIONS = {
    "python": "py pyi pyw",
    "javascript": "js jsx mjs cjs",
    "typescript": "ts tsx mts cts",
    "vue": "vue",
    "svelte": "svelte",
    "go": "go",
    "java": "java",
    "kotlin": "kt kts",
    "csharp": "cs",
    "rust": "rs",
    "ruby": "rb rake gemspec ru",
    "php": "php",
    "c": "c h",
    "cpp": "cc cpp cxx c++ hh hpp hxx h++ ipp inl tcc tpp txx",
    "swift": "swift",
    "assembly": "s asm",
    "astro": "astro",
    "clojure": "clj cljs cljc",
    "coffeescript": "coffee",
    "cuda": "cu cuh",
    "cython": "pyx pxd",
    "dart": "dart",
    "elixir": "ex exs",
    "elm": "elm",
    "erlang": "erl hrl",
    "fortran": "f f90 f95",
    "fsharp": "fs fsx",
    "groovy": "groovy",
    "haskell": "hs",
    "julia": "jl",
    "lua": "lua",
    "nim": "nim",
    "objective-c": "m mm",
    "ocaml": "ml mli",
    "perl": "pl pm",
    "powershell": "ps1 psm1",
    "r": "r",
    "razor": "cshtml razor",
    "scala": "scala",
    "shell": "sh bash zsh bat cmd",
    "solidity": "sol",
    "sql": "sql",
    "tcl": "tcl",
    "visual-basic": "vb",
    "zig": "zig",
}
_LANGUAGES = {extension: language for language, names in _EXTENSIONS.items() for extension in names.split()}


def extension_of(path: str) -> str:
    """The last extension in lower case, without its dot; empty where there is none."""
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    return extension.lower() if stem else ""


def is_named_minified(path: str) -> bool:
    return path.endswith((".min.js", "-min.js", ".min.mjs", ".min.cjs"))


def language_of(path: str) -> str | None:
    return _LANGUAGES.get(extension_of(path))
