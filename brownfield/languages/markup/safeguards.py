"""How templates put text into a page unescaped."""

from brownfield.languages.checks.safeguards import Safeguards, Sign

SAFEGUARDS = Safeguards(
    (
        Sign(
            "escaping_off",
            "safe raw autoescape utext",
            r"\|\s*+(?:safe|raw)\s*+(?:\||-?\}\})|\{%-?\s*+autoescape (?:off|false)|\bth:utext=",
            "html jinja twig",
        ),
        Sign("escaping_off", "{{{ {{&", r"\{\{[{&](?!\s*+body\b)", "handlebars"),
        Sign("escaping_off", "<%-", r"<%-(?!\s*+(?:include|body)\b)", "ejs"),
        Sign("escaping_off", "!{ !=", r"!\{|(?<=[\w)])!= ", "pug"),
    )
)
