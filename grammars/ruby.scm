; Calls such as `require` are found by their word instead: capturing every call would cost more than the parse.

(class name: (_) @name) @declaration.class
(module name: (_) @name) @declaration.module
(assignment left: [(constant) (scope_resolution)] @name) @declaration.constant
(operator_assignment left: [(constant) (scope_resolution)] @name) @declaration.constant
(assignment left: (left_assignment_list (constant) @name)) @declaration.constant
(method name: (_) @name) @declaration.method
(singleton_method name: (_) @name) @declaration.singleton

(constant) @reference.constant
(scope_resolution !scope) @reference.constant
(superclass [(constant) (scope_resolution)] @reference.base)
(scope_resolution scope: (_) name: (constant) @skip)
(call method: (constant) @skip)

(body_statement (identifier) @word)
(begin (rescue)) @guard
(body_statement (rescue)) @guard
(rescue_modifier) @guard
