"""The words that the outliner writes into outlines and the binder reads."""

# Members that have no name in the source.
CALL_SIGNATURE = "()"
INDEX_SIGNATURE = "[]"

# In `Outline.exports`: what `module.exports = ...` or `export = ...` makes of the module as a whole.
WHOLE_MODULE = "="
# In `Outline.exports`: the file has no import or export, so its top-level names are global.
GLOBAL_SCRIPT = "<script>"
# In `Outline.exports`: the file, or a component's script, is TypeScript.
CHECKED = "<checked>"
# The namespace that `declare global {}` opens.
GLOBAL = "global"

# `Symbol.modifiers`.
SIGNATURE = "signature"  # an overload with no body, which hides the implementation from callers
TYPED = "typed"  # a function in a variable or field whose written type is what callers see
GENERATOR = "generator"
AMBIENT_MODULE = "ambient module"  # the namespace of `declare module "name" {}`
# A type guard has this and a parameter's position, or `this`, as a modifier. Its `value` is the type that it proves.
GUARDS = "guards "

# A string literal's type is the `Standard` whose name is this and the text.
QUOTE = '"'

# `Operation.name`, where the subject is a name or a path such as `this.state`, and the result is its narrower type.
IS, IS_NOT = "is", "is not"  # the argument is a class
GUARDED, NOT_GUARDED = "guarded", "not guarded"  # the argument is a call, which may be of a type guard
TAGGED, NOT_TAGGED = "tagged", "not tagged"  # the arguments are a member of the subject and the literals that it equals
HAS = "has"  # the argument is a member's name, as a literal
ANY_OF = "any of"  # the arguments are other narrowings
ASSIGNED = "assigned"  # the argument is the new value
NARROWINGS = frozenset({IS, IS_NOT, GUARDED, NOT_GUARDED, TAGGED, NOT_TAGGED, HAS, ANY_OF, ASSIGNED})
