"""Ruby: requires, and constants as Ruby and Rails look them up."""

from brownfield.languages.markup import PAGE_SIGNS
from brownfield.languages.notation import LIKE_RUBY, MARKUP, REST_OF_LINE, Notation, between
from brownfield.languages.record import Coverage, Language, Migrations, Tests, Wiring

_TEMPLATES = "erb haml slim"
_ALL = f"ruby {_TEMPLATES}"
_VERBS = ("get", "post", "put", "patch", "delete", "head", "visit")
_REQUEST_SIGNS = (
    *("_path", "_url", "link_to", "button_to", "form_"),
    *(f"{verb}{gap}{quote}" for verb in _VERBS for gap in " (" for quote in "'\""),
)
_NAME_SIGNS = (
    "constantize",
    "const_get",
    "::#{",
    "runner",
    "config.",
    "validates",
    "delegated_type",
    "helper ",
    "::TestCase",
    'class"',
    *(f"type{mark}{quote}" for mark in (": ", " => ") for quote in "'\""),
    "authorize",
    "policy",
    "self::",
    *(quote + capital for quote in "'\"" for capital in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
)
_WIRINGS = (
    Wiring("ruby.frameworks.inflections.Inflections", "ruby", ("Inflector.inflections",)),
    Wiring("ruby.frameworks.routes.RailsRoutes", _ALL, _REQUEST_SIGNS, asks="*", serves_routes=True),
    Wiring(
        "ruby.frameworks.views.Views", _ALL, ("render", "partial", "layout", "template", "Helper", "mail("), asks="*"
    ),
    Wiring("ruby.frameworks.helpers.Helpers", "ruby", ("Helper", "helper_", "helpers.", "json."), asks="HelperCall"),
    Wiring("ruby.frameworks.helpers.Helpers", _TEMPLATES, ("",), asks="HelperCall"),
    Wiring(
        "ruby.frameworks.assets.Assets",
        _ALL,
        ("_tag", "data:", "data-", "data =>", "react_component", ".precompile"),
        "ViewAsset StimulusController",
    ),
    Wiring("ruby.frameworks.import_map.ImportMap", "javascript", asks="*"),
    Wiring(
        "ruby.frameworks.import_map.Sprockets",
        "javascript css scss sass erb",
        ("/= require", "*= require", "/= link"),
        asks="SprocketsDirective",
    ),
    Wiring(
        "ruby.frameworks.class_names.ClassNames",
        "ruby",
        _NAME_SIGNS,
        asks="ClassName",
        files=r"[\w.-]*(?:schedule|recurring|sidekiq|cron|job|queue|resque|clock|settings)[\w.-]*\.ya?ml",
    ),
    Wiring("ruby.frameworks.class_names.OwnConstants", "ruby", ("self.class::",), asks="TypeHeading"),
    Wiring("ruby.frameworks.class_names.ComponentKits", "ruby", ("Phlex::Kit", "view_template"), asks="ComponentCall"),
    Wiring("ruby.frameworks.testing.TestSetUp", "ruby", ("(:", "factory", "shared_", "describe"), asks="*"),
    Wiring("markup.pages.Pages", "erb", PAGE_SIGNS, asks="Asset"),
)

_RUBY = Language(
    "ruby",
    "rb rake gemspec ru jbuilder builder",
    LIKE_RUBY,
    needs_no_import=True,
    has_global_names=True,
    control_flow="elsif|unless|until|case|when|loop|begin|rescue|ensure|raise|retry|next|abort",
    manifests="gemfile *.gemspec",
    generated_endings="_pb.rb",
    configuration="^(?!.*/lib/).*/config/",
    tests=Tests(
        r".*_spec\.rb",
        paths=r"(?<!/app)/features/(?:step_definitions|support)/",
        runnable_names=r"(?:test|spec)_(?!helpers?\.|support\.|case\.).*\.rb",
        never="app/models/",
        in_spec_folders=True,
    ),
    coverage=Coverage(
        "`bundle exec rake`, with SimpleCov started in the test helper",
        {".rspec": "`bundle exec rspec`, with SimpleCov started in the spec helper"},
    ),
    migrations=Migrations(
        paths=r"db/[^/]*schema\.rb$",
        named_for_tables=True,
        declaration=r"class \w+ < ActiveRecord::Migration\b",
        signs=("::Migration",),
        destructive=r"\b(?:drop_\w++|remove_\w++|rename_\w++|change_column(?:_null|_default)?|truncate(?:_tables)?)\b"
        r"(?![:?])|\.(?:remove|rename|change(?:_null|_default)?|delete(?:_all|_by)?|destroy(?:_all|_by)?)\b",
        rollback=r"\bdef (?:self\.)?down\b|\b\w++\.down(?= *+(?:do\b|\{))",
    ),
    wirings=_WIRINGS,
)
_ERB = Notation((between("<%#", "%>"), MARKUP))
_HAML = Notation((rf"-#(?<!\S-#){REST_OF_LINE}", rf"/(?:(?<![^\n]/)|(?<=[ \t][ \t]/)){REST_OF_LINE}"))
LANGUAGES = (
    _RUBY,
    Language("erb", "erb", _ERB, form="template"),
    Language("haml", "haml", _HAML, indentation_matters=True, form="template"),
    Language("slim", "slim", _HAML, indentation_matters=True, form="template"),
)
