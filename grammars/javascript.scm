; The top-level statements of JavaScript, TypeScript and TSX. This runs one level deep only: calls such as
; require() may stand anywhere, and are found by searching the text and confirmed in the tree.

(import_statement) @import

(export_statement) @export

; Looked into only when `export { name }` or `module.exports` names it.
(declaration) @definition

; CommonJS exports.
(expression_statement (assignment_expression)) @assignment
