; Namespaces and declarations.

(namespace_declaration name: (_) @name) @namespace
(file_scoped_namespace_declaration name: (_) @name) @namespace.rest

(class_declaration name: (identifier) @name) @declaration.class
(struct_declaration name: (identifier) @name) @declaration.struct
(interface_declaration name: (identifier) @name) @declaration.interface
(enum_declaration name: (identifier) @name) @declaration.enum
(record_declaration name: (identifier) @name) @declaration.record
(delegate_declaration name: (identifier) @name) @declaration.delegate
(method_declaration name: (identifier) @name @member.value) @declaration.method
(constructor_declaration name: (identifier) @name) @declaration.constructor
(property_declaration name: (identifier) @name @member.value) @declaration.property
(event_declaration name: (identifier) @name @member.value) @declaration.field
(enum_member_declaration name: (identifier) @name) @declaration.constant
[(field_declaration) (event_field_declaration)] @declaration.field
(field_declaration (variable_declaration (variable_declarator name: (identifier) @name @member.value)))
(event_field_declaration (variable_declaration (variable_declarator name: (identifier) @name @member.value)))

(modifier) @modifier
(extension_declaration) @extension_block

; What hides a name.

[
  (block) (lambda_expression) (anonymous_method_expression) (local_function_statement) (arrow_expression_clause)
  (operator_declaration) (conversion_operator_declaration) (indexer_declaration)
] @block

(type_parameter name: (identifier) @local)
(implicit_parameter) @local.value
(parameter name: (identifier) @local.value)
(variable_declarator name: (identifier) @local.value)
(foreach_statement left: (identifier) @local.value)
(declaration_expression name: (identifier) @local.value)
(declaration_pattern name: (identifier) @local.value)
(catch_declaration name: (identifier) @local.value)
(from_clause name: (identifier) @local.value)
(local_function_statement name: (identifier) @member.value)

; References.

(using_directive) @using
(global_attribute) @assembly_attribute
(global_statement) @statement

(type/identifier) @reference.type
(nullable_type (identifier) @reference.type)
(array_type (identifier) @reference.type)
(pointer_type (identifier) @reference.type)
(base_list (identifier) @reference.type)
(primary_constructor_base_type (identifier) @reference.type)
(explicit_interface_specifier (identifier) @reference.type)
(qualified_name qualifier: (identifier) @reference.type)
(alias_qualified_name name: (identifier) @reference.global)
(attribute name: [(identifier) (qualified_name)] @reference.attribute)
(attribute name: (generic_name (identifier) @reference.attribute))
(member_access_expression expression: (identifier) @reference.value)
(constant_pattern (identifier) @reference.value)
(invocation_expression function: (identifier) @called)
(invocation_expression function: (generic_name (identifier) @called))
(generic_name) @generic
(qualified_name name: (generic_name)) @qualified_generic
(member_access_expression name: (generic_name)) @qualified_generic
(invocation_expression
  function: [(member_access_expression name: (_) @method) (member_binding_expression name: (_) @method)]
  arguments: (_) @arguments)
