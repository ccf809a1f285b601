; Some patterns have `_` for a node whose type is known, as naming it takes ten times as long to compile.

; Declarations. An extension's members are declared in the type that it extends.

(class_declaration name: (type_identifier) @name) @declaration.type
(class_declaration "extension" name: (_) @name) @declaration.extension
(protocol_declaration name: (type_identifier) @name) @declaration.protocol
(typealias_declaration "typealias" . (type_identifier) @name) @declaration.alias
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @declaration.alias
(function_declaration "func" . _ @name) @declaration.function
(protocol_function_declaration name: (simple_identifier) @name) @declaration.function
(init_declaration "init" @name) @declaration.function
(macro_declaration (simple_identifier) @name) @declaration.macro
(operator_declaration (custom_operator) @name) @declaration.operator
[(property_declaration) (protocol_property_declaration)] @declaration.property
(property_declaration (pattern (simple_identifier) @name @member.value))
(property_declaration (pattern (pattern (simple_identifier) @name @member.value)))
(protocol_property_declaration (pattern (simple_identifier) @name))
(enum_entry) @declaration.case
(enum_entry name: (simple_identifier) @name)

[(visibility_modifier) (member_modifier)] @modifier
(inheritance_specifier) @supertype

; What hides a name.

[
  (statements) (lambda_literal) (if_statement) (for_statement) (while_statement) (switch_entry) (catch_block)
  (subscript_declaration)
] @block

(statements (function_declaration "func" . _ @member.value))
(statements (class_declaration name: (type_identifier) @member))
(statements (typealias_declaration "typealias" . (type_identifier) @member))
(type_parameter . (type_identifier) @local)
(parameter name: (simple_identifier) @local.value)
(lambda_parameter name: (simple_identifier) @local.value)
(capture_list_item name: (simple_identifier) @local.value)
(pattern (simple_identifier) @later.value)
(_ bound_identifier: (simple_identifier) @later.value)

; References. The extractor sorts words into names, calls and members.

(import_declaration) @import @skip
[(directive) (value_argument_label)] @skip
(parameter external_name: (simple_identifier) @skip)
(tuple_expression name: _ @skip)
(tuple_type_item name: (simple_identifier) @skip)
(enum_type_parameters (simple_identifier) @skip)

(value_arguments) @arguments
(type_identifier) @reference.type
[(simple_identifier) (custom_operator)] @word
