; Unqualified names and what hides them, for files with a glob import. Items and paths also stand inside macros,
; which the grammar leaves as bare tokens, so `languages/rust/` reads those itself.

(mod_item name: (identifier) @name body: (_)) @namespace

[(block) (closure_expression) (match_arm) (for_expression) (if_expression) (while_expression) (impl_item)] @block
[(let_declaration) (let_condition)] @binding

(function_item name: (identifier) @name) @declaration.function
(function_signature_item name: (identifier) @name) @declaration.function
(struct_item name: (type_identifier) @name) @declaration.type
(enum_item name: (type_identifier) @name) @declaration.type
(trait_item name: (type_identifier) @name) @declaration.type
(type_item name: (type_identifier) @name) @declaration.type
(const_item name: (identifier) @name) @declaration.value
(static_item name: (identifier) @name) @declaration.value

(block (function_item name: (identifier) @member))
(block (struct_item name: (type_identifier) @member))
(block (enum_item name: (type_identifier) @member))
(block (type_item name: (type_identifier) @member))
(block (const_item name: (identifier) @member))
(block (static_item name: (identifier) @member))

(type_parameter name: (type_identifier) @local)
(const_parameter name: (identifier) @local)
(parameter pattern: (identifier) @local)
(closure_parameters (identifier) @local)
(let_declaration pattern: (identifier) @later)
(for_expression pattern: (identifier) @later)
(tuple_pattern (identifier) @later)
(tuple_struct_pattern "(" (identifier) @later)
(slice_pattern (identifier) @later)
(field_pattern pattern: (identifier) @later)
(ref_pattern (identifier) @later)
(mut_pattern (identifier) @later)
(reference_pattern (identifier) @later)
(captured_pattern . (identifier) @later)
(shorthand_field_identifier) @later

[(use_declaration) (attribute_item) (inner_attribute_item)] @skip
(macro_definition name: (identifier) @skip)
(enum_variant name: (identifier) @skip)
(type_binding name: (type_identifier) @skip)
(associated_type name: (type_identifier) @skip)

[(identifier) (type_identifier)] @reference.item
(token_tree (identifier) @token)
