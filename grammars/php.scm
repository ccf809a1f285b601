(namespace_definition body: (_)) @namespace
(namespace_definition !body) @namespace.rest
(namespace_definition name: (_) @name)

(class_declaration name: (_) @name) @declaration.class
(interface_declaration name: (_) @name) @declaration.class
(trait_declaration name: (_) @name) @declaration.class
(enum_declaration name: (_) @name) @declaration.class
(anonymous_class) @declaration.anonymous
(function_definition name: (_) @name) @declaration.function
(method_declaration name: (_) @name) @declaration.method
(method_declaration (visibility_modifier) @modifier)
(const_declaration (const_element . (name) @name)) @declaration.constant
(const_declaration (visibility_modifier) @modifier)
(enum_case name: (_) @name) @declaration.constant

(named_type) @reference.class
(base_clause (_) @reference.class)
(class_interface_clause (_) @reference.class)
(use_declaration [(name) (qualified_name) (relative_name)] @reference.class)
(attribute . (_) @reference.class)
(object_creation_expression [(name) (qualified_name) (relative_name)] @reference.class)
(scoped_call_expression scope: [(name) (qualified_name) (relative_name)] @reference.class)
(scoped_property_access_expression scope: [(name) (qualified_name) (relative_name)] @reference.class)
(class_constant_access_expression . [(name) (qualified_name) (relative_name)] @reference.class)
(binary_expression "instanceof" right: [(name) (qualified_name) (relative_name)] @reference.class)
(function_call_expression function: [(name) (qualified_name) (relative_name)] @reference.function)
(primary_expression/name) @reference.value
(primary_expression/qualified_name) @reference.value

(namespace_use_declaration) @use
[(require_expression) (require_once_expression) (include_expression) (include_once_expression)] @include
