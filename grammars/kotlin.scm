(package_header (identifier) @name @skip) @namespace.rest
(import_header) @import @skip

; A companion object is no extent, so that its members count as its class's.
(class_declaration (type_identifier) @name @member.type) @declaration.class
(object_declaration (type_identifier) @name @member.type) @declaration.class
(companion_object (type_identifier) @skip)
(type_alias (type_identifier) @name @member.type) @declaration.alias
(enum_entry (simple_identifier) @name @member.value) @declaration.constant
(function_declaration (simple_identifier) @name @member.function) @declaration.function
(secondary_constructor) @declaration.constructor
(class_parameter (binding_pattern_kind) (simple_identifier) @name @member.value) @declaration.property
(source_file (property_declaration (variable_declaration (simple_identifier) @name @member.value)) @declaration.property)
(class_body (property_declaration (variable_declaration (simple_identifier) @name @member.value)) @declaration.property)
(enum_class_body (property_declaration (variable_declaration (simple_identifier) @name @member.value)) @declaration.property)
(function_declaration (modifiers (visibility_modifier) @modifier))
(property_declaration (modifiers (visibility_modifier) @modifier))
(class_declaration (modifiers (visibility_modifier) @modifier))
(object_declaration (modifiers (visibility_modifier) @modifier))
(type_alias (modifiers (visibility_modifier) @modifier))
(class_parameter (modifiers (visibility_modifier) @modifier) (binding_pattern_kind))
(function_declaration receiver: (_) @modifier)
(property_declaration receiver: (_) @modifier)
(function_value_parameters (parameter (simple_identifier) @local.value))
(class_parameter (simple_identifier) @local.value . [(user_type) (nullable_type) (function_type)])
(class_declaration (delegation_specifier) @supertype)
(object_declaration (delegation_specifier) @supertype)
(object_literal (delegation_specifier) @anonymous)
(file_annotation) @file_annotation

[(statements) (lambda_literal) (for_statement) (when_expression) (catch_block) (anonymous_function) (object_literal)
 (setter)] @block
(statements (property_declaration) @binding)

(type_parameter (type_identifier) @local.type)
(variable_declaration (simple_identifier) @later.value)
(catch_block (simple_identifier) @local.value)
(parameter_with_optional_type (simple_identifier) @local.value)
; A value hides a call only if it can be called.
(function_value_parameters (parameter (simple_identifier) @local.function (function_type)))
(class_parameter (simple_identifier) @local.function (function_type))
(class_parameter (binding_pattern_kind) (simple_identifier) @member.function (function_type))
(variable_declaration (simple_identifier) @later.function (function_type))
(class_body (property_declaration (variable_declaration (simple_identifier) @member.function (function_type))))
(statements (property_declaration (variable_declaration (simple_identifier) @later.function) (lambda_literal)))

(type_identifier) @reference.type
(annotation [(user_type . (type_identifier) @reference.annotation)
             (constructor_invocation (user_type . (type_identifier) @reference.annotation))])
[(simple_identifier) (interpolated_identifier)] @reference.value
(call_expression . (simple_identifier) @reference.call)
(callable_reference . (simple_identifier) @reference.call)

; Names that need a receiver: members, or extensions.
(navigation_suffix (simple_identifier) @selected)
(callable_reference (type_identifier) (simple_identifier) @selected)
(infix_expression . (_) . (simple_identifier) @selected)

(value_argument (simple_identifier) @skip . "=")
(function_type_parameters (parameter (simple_identifier) @skip))
(this_expression (type_identifier) @skip)
