"""The words and records that Python's extractor writes into facts and its resolver reads."""

from brownfield.languages.facts import WILDCARD, Declaration, Detail

# The owner of a private declaration for each name in a module's `__all__`.
ALL = "__all__"
# The kind of `__all__` itself where it is written out in full.
EXPORT_LIST = "export_list"
# The name of the declarations that hold a `SysPathEntry`.
ADDED_PATH = "sys.path"
# Declared by a module that may have names which cannot be read from its text.
OPAQUE: Declaration = Declaration(WILDCARD, public=False)
SETTINGS_MODULE = "DJANGO_SETTINGS_MODULE"


class SysPathEntry(Detail, frozen=True):
    """On a declaration: a folder that the file adds to `sys.path`."""

    folder: str = ""  # the literal end of its path


class SettingValue(Detail, frozen=True):
    """On an import that is a dotted string: the setting that holds it. Without one, a call loads the string."""

    setting: str = ""  # such as "INSTALLED_APPS"


class ModuleAttribute(Detail, frozen=True):
    """On a reference such as `pkg.Thing`: the module that it starts from. Without one, the name is bare."""

    module: str = ""  # as its import spells it
