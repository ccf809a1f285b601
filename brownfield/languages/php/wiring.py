"""How wiring finds a PHP class by its full name."""

from typing import cast

from brownfield.languages.php.details import CLASS
from brownfield.languages.php.resolver import Resolver
from brownfield.languages.reexports import Place
from brownfield.languages.wiring import framework


class LanguageWiring(framework.LanguageWiring):
    """Finds classes. Names in PHP's notes are already resolved against the file's namespace and `use` statements."""

    def locate(self, path: str, name: str, scope: str = "") -> list[Place]:
        resolver, name = cast(Resolver, self.matcher.resolver("php")), name.lstrip("\\")
        return [(home, name.rpartition("\\")[2]) for home in resolver.files_declaring(path, name, CLASS, set())]
