"""The comments and line breaks that change what a script does."""

from brownfield.languages.checks.directives import Directives

DIRECTIVES = Directives(
    r"(?:^///\s*<(?:reference|amd-)|^/[/*]=\s*(?:require|link)|@jsx\w*\b|[@#]__[A-Z_]+__|\bwebpack[A-Z]\w+:"
    r"|@vite-ignore|@(?:jest|vitest)-environment|@ngInject|@flow\b|@refresh reset|# sourceMappingURL)[^\r\n]*",
    spacing=r"\b(?:return|throw|yield|break|continue|async)[ \t]*+\n(?!\s*+\})|\n[ \t]*+(?:\+\+|--)",
)
