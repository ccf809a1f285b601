"""Pages, style sheets, and the template languages that several ecosystems share."""

from brownfield.languages.notation import MARKUP, QUOTED, REST_OF_LINE, Notation, between
from brownfield.languages.record import Hook, Language, Wiring

# An `.html` file may be in any template language, so it has the comments of all. Those must close to count.
_TEMPLATE_COMMENTS = (
    MARKUP,
    r"\{#(?![a-z]++[\s}])(?:[^#]|#(?!\})){0,5000}+#\}",
    between(r"\{%-?\s*+comment\b", r"\{%-?\s*+endcomment\s*+-?%\}"),
    between(r"\{\{-? ?/\*", r"\*/ ?-?\}\}"),
    between(r"\{\{!--", r"--\}\}"),
    between(r"\{\{!", r"\}\}"),
    between("<%#", "%>"),
)
_TEMPLATE = Notation(_TEMPLATE_COMMENTS)
_BLOCK_COMMENT = between(r"/\*", r"\*/")
_CSS = Notation((_BLOCK_COMMENT,), QUOTED)
_SASS = Notation((_BLOCK_COMMENT, rf"//(?<![:(]//){REST_OF_LINE}"), QUOTED)

# Template tags, the attributes of Angular, Thymeleaf, Vue, Alpine and htmx, and scripts in the page itself.
_LOGIC_IN_HTML = (
    r"\{[%{]|<%|<\?(?!xml)|[$#]\{|@(?:if|for|switch|defer)\s*+\(|\s(?:th:|v-|x-|hx-|ng-|[*@:\[(]|on)[\w.:()\[\]-]{1,60}+="
    r"|(?i:<script\b(?![^<>]{0,500}\ssrc=(?!.?(?:https?:)?//)))"
)

# A folder that is named for a release of a library, as `jquery-ui-1.13.2` is, or for vendors among a site's assets.
COPIED_LIBRARY = (
    r"/[a-z][a-z.-]{1,60}-v?\d++\.\d++\.\d++/|/(?:assets|static|public|webapp|wwwroot)/(?:(?:js|css)/)?vendors?/"
)
_TAGGED = "html jinja twig"
TEMPLATE_LANGUAGES = f"{_TAGGED} ejs handlebars gotemplate"
PAGE_SIGNS = ("src=", "href=", "action=", "hx-", "<script")
_NAME_SIGNS = ('.html"', ".html'", ".hbs", ".handlebars", ".mustache", ".ejs", ".njk", 'Template("', 'Body("')
_OWN_LOADERS = "javascript typescript csharp rust php go"
_RENDERING_LANGUAGES = f"{_OWN_LOADERS} python java kotlin blade"
_COMPUTING_SIGNS = ("/{", ".{", "/%s", ".%s", "/%v", "/$", ".$", '/" +', "/' +", ".' .", ".'.", "/' .", "/'.")
_WIRINGS = (
    Wiring("markup.pages.Pages", TEMPLATE_LANGUAGES, PAGE_SIGNS, asks="Asset"),
    Wiring("markup.templates.Templates", _TAGGED, ("{%", "include("), asks="TemplateName"),
    Wiring("markup.templates.TemplatesInCode", "javascript typescript csharp rust", _NAME_SIGNS, asks="TemplateString"),
    Wiring("markup.templates.TemplateFolders", _OWN_LOADERS, ("templates/",), asks="TemplateFolder"),
    Wiring("markup.templates.ComputedTemplates", _RENDERING_LANGUAGES, _COMPUTING_SIGNS, asks="TemplateStart"),
)

LANGUAGES = (
    Language("html", "html htm xhtml", _TEMPLATE, form="page", logic=_LOGIC_IN_HTML, wirings=_WIRINGS),
    Language("jinja", "jinja jinja2 j2 njk", _TEMPLATE, form="template"),
    Language("twig", "twig", _TEMPLATE, form="template", check_syntax=Hook("markup.tag_syntax", "check_syntax")),
    Language("ejs", "ejs", _TEMPLATE, form="template"),
    Language("handlebars", "hbs handlebars mustache", _TEMPLATE, form="template"),
    Language("gotemplate", "tmpl gohtml gotmpl", _TEMPLATE, form="template"),
    Language("pug", "pug jade", Notation((rf"//(?<!\S//){REST_OF_LINE}",)), indentation_matters=True, form="template"),
    Language(
        "css",
        "css",
        _CSS,
        form="style",
        minified_endings=".min.css -min.css",
        statement_marks=";{",
        bundle_endings=".css",
        vendored=COPIED_LIBRARY,
    ),
    Language("scss", "scss less", _SASS, form="style", vendored=COPIED_LIBRARY),
    Language("sass", "sass", _SASS, indentation_matters=True, form="style"),
)
