; Packages. A package object declares its members in the package, and so does an extension in the scope around it.
(package_clause name: (_) @name @skip !body) @namespace.nested
(package_clause name: (_) @name @skip body: (_)) @namespace
(package_object name: (_) @name) @namespace
(extension_definition) @namespace
[(import_declaration) (export_declaration)] @import @skip

; A class and its companion object share one scope.
(class_definition name: (_) @name @member) @declaration.class
(enum_definition name: (_) @name @member) @declaration.class
(trait_definition name: (_) @name @member.type) @declaration.interface
(object_definition name: (_) @name @member.value) @declaration.object
(type_definition name: (_) @name @member.type) @declaration.alias
(simple_enum_case name: (_) @name @member) @declaration.constant
(full_enum_case name: (_) @name @member) @declaration.constant
(function_definition name: (_) @name @member.value) @declaration.function
(function_declaration name: (_) @name @member.value) @declaration.function
[(val_definition) (var_definition) (val_declaration) (var_declaration) (given_definition)] @declaration.property
(val_definition pattern: [(identifier) @name @member.value (operator_identifier) @name @member.value (_ (identifier) @name @member.value)])
(var_definition pattern: [(identifier) @name @member.value (_ (identifier) @name @member.value)])
(val_declaration name: (_) @name @member.value)
(var_declaration name: (_) @name @member.value)
(given_definition name: (_) @name @member.value)
(class_parameter ["val" "var"] name: (_) @name @member.value) @declaration.property
(modifiers [(access_modifier) "implicit"] @modifier)
(extends_clause [(type_identifier) (stable_type_identifier) (generic_type)] @supertype)
(extends_clause (compound_type [(type_identifier) (stable_type_identifier) (generic_type)] @supertype))
(self_type [(type_identifier) (stable_type_identifier) (generic_type)] @supertype)
(self_type (compound_type (_) @supertype))
(self_type (infix_type [(type_identifier) (stable_type_identifier) (generic_type)] @supertype))

[(block) (indented_block) (lambda_expression) (colon_argument) (case_clause) (for_expression) (instance_expression)
 (type_lambda)] @block

(type_parameters name: (_) @local.type)
(covariant_type_parameter name: (_) @local.type)
(contravariant_type_parameter name: (_) @local.type)
(type_lambda name: (_) @local.type)
(parameter name: (_) @local.value)
(class_parameter name: (_) @local.value)
(binding name: (_) @local.value)
(self_type . (identifier) @local.value)
(lambda_expression parameters: (identifier) @local.value)
(colon_argument lambda_start: (identifier) @local.value)
(enumerator . (identifier) @later.value)
(capture_pattern name: (_) @local.value)
; In a pattern, a name in lower case binds a variable, and any other refers to a value.
([(case_clause pattern: (identifier) @local.value)
  (case_class_pattern (identifier) @local.value)
  (tuple_pattern (identifier) @local.value)
  (typed_pattern pattern: (identifier) @local.value)
  (repeat_pattern (identifier) @local.value)
  (infix_pattern (identifier) @local.value)]
 (#match? @local.value "^[a-z_]"))

(type_identifier) @reference.type
(infix_type operator: (_) @reference.type)
(identifier) @reference.value
(case_class_pattern type: (type_identifier) @reference.pattern)
(infix_pattern operator: (_) @reference.pattern)
(call_expression function: (operator_identifier) @reference.value)

; Names that need a receiver: members, or extensions.
(field_expression field: (_) @selected)
(infix_expression operator: (identifier) @selected)
(interpolated_string_expression interpolator: (_) @selected)

[(access_qualifier) (end_marker)] @skip
(arguments (assignment_expression left: (identifier) @skip))
(name_and_type name: (_) @skip)
(projected_type selector: (_) @skip)
