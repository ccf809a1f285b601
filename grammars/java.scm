(package_declaration [(identifier) (scoped_identifier)] @name) @namespace.rest
(import_declaration) @import

(class_declaration name: (_) @name @member.type) @declaration.class
(interface_declaration name: (_) @name @member.type) @declaration.interface
(enum_declaration name: (_) @name @member.type) @declaration.class
(record_declaration name: (_) @name @member.type) @declaration.class
(annotation_type_declaration name: (_) @name @member.type) @declaration.interface
(method_declaration name: (_) @name) @declaration.function
(annotation_type_element_declaration name: (_) @name) @declaration.function
(constructor_declaration name: (_) @name) @declaration.constructor
(field_declaration declarator: (_ name: (_) @name @member.value)) @declaration.property
(constant_declaration declarator: (_ name: (_) @name @member.value)) @declaration.property
(enum_constant name: (_) @name @member.value) @declaration.constant
(modifiers ["public" "protected" "private"] @modifier)
(superclass (_) @supertype)
(super_interfaces (type_list (_) @supertype))
(extends_interfaces (type_list (_) @supertype))

[(block) (lambda_expression) (for_statement) (enhanced_for_statement) (catch_clause) (switch_block)
 (try_with_resources_statement)] @block
(object_creation_expression type: (_) @anonymous (class_body) @block)

(type_parameter (type_identifier) @local.type)
(formal_parameter name: (_) @local.value)
(spread_parameter (variable_declarator name: (_) @local.value))
(catch_formal_parameter name: (_) @local.value)
(inferred_parameters (identifier) @local.value)
(lambda_expression parameters: (identifier) @local.value)
(enhanced_for_statement name: (_) @local.value)
(local_variable_declaration declarator: (_ name: (_) @later.value))
(resource name: (_) @later.value)
(instanceof_expression name: (_) @later.value)
(type_pattern (identifier) @later.value)
(record_pattern_component (identifier) @later.value)

(type_identifier) @reference.type
(record_pattern . (identifier) @reference.type)
(marker_annotation name: (_) @reference.annotation)
(annotation name: (_) @reference.annotation)
(uses_module_directive type: (_) @reference.type)
(provides_module_directive [(identifier) (scoped_identifier)] @reference.type)
; A name before a dot is a variable if one is in scope, and otherwise a type or a package.
(field_access object: (identifier) @reference.qualifier)
(method_invocation object: (identifier) @reference.qualifier)
(method_reference . (identifier) @reference.qualifier)
; The `Inner` of `Outer<T>.Inner` and `outer.new Inner()`.
(scoped_type_identifier (generic_type) (type_identifier) @skip)
(object_creation_expression "." type: [(type_identifier) @skip (generic_type (type_identifier) @skip)])
