; What TypeScript and TSX add to javascript.scm.

(ambient_declaration) @ambient

; The grammar takes a bare `namespace N {}` for an expression.
(expression_statement (internal_module)) @definition
