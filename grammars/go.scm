(package_clause (package_identifier) @name) @namespace.rest
(import_spec) @import

; Declarations. Those inside a function are local, and only hide names.
(function_declaration name: (_) @name) @declaration.function
(method_declaration receiver: (_) @modifier name: (_) @name) @declaration.method
(type_spec name: (_) @name @member.type) @declaration.type
(type_alias name: (_) @name @member.type) @declaration.alias
(field_declaration name: (_) @name) @declaration.field
(method_elem name: (_) @name) @declaration.method
(source_file (var_declaration [
  (var_spec name: (identifier) @name) @declaration.variable
  (var_spec_list (var_spec name: (identifier) @name) @declaration.variable)
]))
(source_file (const_declaration (const_spec name: (identifier) @name) @declaration.constant))

; Names that stand for another package's.
(type_alias type: (qualified_type)) @reexport
(var_spec value: (expression_list . (selector_expression operand: (identifier)) .)) @reexport
(const_spec value: (expression_list . (selector_expression operand: (identifier)) .)) @reexport

[(statement_list) (func_literal) (function_type) (for_statement) (type_switch_statement) (communication_case)] @block
(if_statement initializer: (_)) @block
(expression_switch_statement initializer: (_)) @block

(parameter_declaration name: (identifier) @local.value)
(variadic_parameter_declaration name: (identifier) @local.value)
(type_parameter_declaration name: (identifier) @local.type)
(short_var_declaration left: (expression_list (identifier) @later.value)) @binding
(range_clause left: (expression_list (identifier) @later.value) ":=") @binding
(receive_statement left: (expression_list (identifier) @later.value) ":=") @binding
(type_switch_statement alias: (expression_list (identifier) @later.value))
(statement_list (var_declaration [
  (var_spec name: (identifier) @later.value) @binding
  (var_spec_list (var_spec name: (identifier) @later.value) @binding)
]))
(statement_list (const_declaration (const_spec name: (identifier) @later.value) @binding))
; The parameters of a generic receiver.
(method_declaration receiver: (parameter_list (parameter_declaration type: [
  (generic_type (type_arguments (type_elem (type_identifier) @local.type)))
  (pointer_type (generic_type (type_arguments (type_elem (type_identifier) @local.type))))
])))

(identifier) @reference.value
[(type_identifier) (qualified_type)] @reference.type

; What a field or method is selected from.
(selector_expression operand: [
  (identifier) @operand.name
  [(call_expression) (index_expression) (type_assertion_expression) (parenthesized_expression) (composite_literal)] @operand.other
])
(field_declaration !name type: (_) @embedded)
(interface_type (type_elem . (_) @embedded .))

; The key of a literal is a struct's field or a value, as the literal's type decides.
(keyed_element key: (literal_element (identifier) @reference.key))
(composite_literal
  type: [(map_type) (slice_type) (array_type) (implicit_length_array_type)]
  body: (literal_value (keyed_element key: (literal_element (identifier) @reference.index))))
(composite_literal
  type: (qualified_type)
  body: (literal_value (keyed_element key: (literal_element (identifier) @reference.foreign_key))))
