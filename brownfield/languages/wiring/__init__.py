"""Wiring: the dependencies that frameworks, runners and builds make, which no import shows.

A framework reads each file for *notes*: what it offers (a route, a task, a subtype) and what it asks for (a URL, a
template). Notes are cached by blob like other facts, and are joined through the `Project`, so updates stay exact.
"""

from brownfield.languages.record import Wiring

_OPENING_SIGNS = """
    __file__ __FILE__ __dir __DIR__ import.meta.url import.meta.dirname Rails.root BASE_DIR include_str! include_bytes!
    Resource( ResourceAsStream( open(" open(' Path(" Path(' readFile os.Open(" ReadFile(" File.read File.Read File.Open
    load_file( read_to_string(" file_get_contents( files( get_data( pkg_resources compile_protos(
    (filepath.Join(" loadFile( @Sql( "classpath: GetManifestResourceStream(
"""
_LISTING_SIGNS = """
    glob( globSync( .sync( Dir[ readdir listdir( scandir( iter_modules( walk_packages( allFiles(
    ::files( ->in( read_dir( WalkDir::new( ReadDir( .walk( walkSync( .Walk( .WalkDir( .iterdir(
    autoload( autoLoad( requireAll( requireDir loadFiles require(path require(join require(resolve
    import(path import(join (`./${ ('./' ("./"
"""
_SPELLED = """
    js mjs cjs jsx ts tsx vue py php rb css scss sass less html htm twig tmpl gohtml jinja jinja2 j2 njk hbs ejs pug erb
    cshtml
"""
# The extensions that make a string the path of a source file.
SPELLED_EXTENSIONS = tuple(_SPELLED.split())
_PATH_SIGNS = tuple(f".{extension}{quote}" for extension in SPELLED_EXTENSIONS for quote in "'\"`")
_NAMING_FILES = (
    r"(?:[\w-]+\.)?(?:modules?|plugin|manifest|theme|app|assets|bundles?|bundleconfig|extension|libraries|serverless|vercel"
    r"|netlify|wrangler|mkdocs|nest-cli|nodemon|pm2|ecosystem|function|block)\.(?:jsonc?|ya?ml|toml|xml)|.*\.csproj|[a-z-]+"
)
_MESSAGE_SIGNS = (
    *("Handler<", "IConsumer<", "CommandHandler(", "QueryHandler(", "EventsHandler(", "@EventListener"),
    *("TransactionalEventListener", "ApplicationListener<", ".Send", ".Publish", ".Dispatch", "Bus."),
    *("publishEvent(", "DomainEvent("),
)
_RENDERING_SIGNS = ("emplate", "view", "View", "UI", "Partial")
_SCRIPTING = "python javascript typescript ruby php"
_COMMAND_FILES = (
    r"(?i:.*\.(?:sh|bash|zsh|mk|service|ya?ml|dockerfile)|[^.]+|(?:dockerfile|containerfile|procfile)\.(?!\w*ignore).*"
    r"|supervisord?\.conf|tox\.ini|package\.json|deno\.jsonc?)"
)
# Those that belong to no one language.
COMMON_WIRINGS = (
    Wiring("wiring.command_files.CommandFiles", files=_COMMAND_FILES),
    Wiring("wiring.hosted_functions.HostedFunctions", files=r"(?:serverless|template|action)\.ya?ml"),
    Wiring("wiring.opened_files.OpenedFiles", "*", tuple(_OPENING_SIGNS.split()), asks="OpenedFile"),
    Wiring(
        "wiring.listed_folders.ListedFolders",
        f"{_SCRIPTING} rust go",
        tuple(_LISTING_SIGNS.split()),
        asks="ListedFolder",
    ),
    Wiring("wiring.held_types.HeldTypesReader", "java csharp kotlin scala swift rust python typescript", ("",)),
    Wiring("wiring.messages.Messages", "csharp typescript java kotlin", _MESSAGE_SIGNS, asks="SentMessage"),
    Wiring("wiring.entry_points.Scripts", "*", ("#!/", "meta.main", "require.main", "$PROGRAM_NAME"), asks="Shebang"),
    Wiring("wiring.entry_points.ScriptFolders", _SCRIPTING, asks="*"),
    Wiring(
        "wiring.entry_points.TopScripts", _SCRIPTING, ("sys.argv", "process.argv", "ARGV", "$argv"), "ReadsArguments"
    ),
    Wiring("wiring.entry_points.WholePages", "html", ("<html", "<HTML", "<!doctype", "<!DOCTYPE"), asks="WholePage"),
    Wiring("wiring.entry_points.SiteFiles", "javascript css html jinja twig gotemplate php scss sass", asks="*"),
    Wiring("wiring.spelled_paths.SpelledPaths", "*", _PATH_SIGNS, asks="SpelledPath", is_fallback=True),
    Wiring("wiring.naming_files.NamingFiles", files=_NAMING_FILES, is_fallback=True),
    Wiring(
        "markup.bare_names.BareTemplateNames",
        "php java kotlin go rust csharp",
        _RENDERING_SIGNS,
        "BareNames",
        is_fallback=True,
    ),
)
