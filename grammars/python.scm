; An import statement: the module after `from`, then each thing taken with the name that it is given.
(import_from_statement module_name: (_) @module)
(future_import_statement "__future__" @module)
(_ name: (dotted_name) @name)
(aliased_import alias: (identifier) @alias)
(wildcard_import) @name

; What is not code.
[(string) (comment)] @text
