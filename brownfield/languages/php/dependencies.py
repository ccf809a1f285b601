"""Finds the uses of namespaces that no package in `composer.json` or its lockfile supplies."""

from collections.abc import Iterator
from typing import NamedTuple

from brownfield.languages.dependencies import Dependencies, PackageUse, is_named_in, squashed, supplied_by
from brownfield.languages.facts import Facts
from brownfield.languages.links import Links
from brownfield.languages.manifests import read_json, string, table
from brownfield.languages.php.composer import MANIFEST
from brownfield.languages.php.resolver import Resolver
from brownfield.languages.project import tracked
from brownfield.repository.paths import ancestors, basename, join

# PHP's own namespaces, those of extensions, and those that Composer, editors and test runners supply.
_ALWAYS_THERE = """
    BcMath Composer Dba Decimal Dom Ds FFI FTP Filter IMAP JetBrains LDAP MongoDB Odbc OpenSwoole PHPUnit PSpell Pcntl
    Pdo PgSql Random RdKafka Relay Soap Swoole Uri parallel
"""
# For want of a lockfile: the namespaces that a package supplies under another name than its own, or brings along.
_SUPPLIED = """
    laravel illuminate orchestra: Brick Carbon Cron Doctrine Dotenv Egulias Faker GuzzleHttp Illuminate Laravel League
    laravel illuminate orchestra: Mockery Monolog Ramsey Symfony
    symfony: Doctrine Monolog Twig
    doctrine: Symfony
    nikic: FastRoute PhpParser
    phpunit pestphp: PHPUnit Prophecy SebastianBergmann
    slim: FastRoute
    friendsofsymfony: FOS
    php-di: DI
"""
# A plug-in's host, such as Drupal or WordPress, supplies namespaces that no manifest names.
_SELF_CONTAINED_TYPES = ("", "library", "project", "symfony-bundle")


class _Supply(NamedTuple):
    """What one `composer.json` makes available."""

    prefixes: tuple[str, ...]  # namespaces, from autoload rules
    packages: set[str]  # those whose namespaces can only be guessed from their names


class LanguageDependencies(Dependencies):
    """A lockfile gives each package's namespaces. Without one, only a vendor that nothing resembles is reported."""

    resolver: Resolver

    def undeclared(self, path: str, facts: Facts) -> Iterator[PackageUse]:
        if basename(path).startswith("."):
            return  # a tool's settings, which the tool loads along with its own classes
        links = Links(path)
        self.resolver.link(path, facts, links)
        own = {each.scope.partition("\\")[0] for each in facts.imports} | {facts.scope.partition("\\")[0]}
        for name, line in links.absences:
            top, _, rest = name.partition("\\")
            if not rest or top in _ALWAYS_THERE.split() or top in own:
                continue
            roots = [folder for folder in ancestors(path) if self.project.exists(join(folder, MANIFEST))]
            supplies = [supply for root in roots if (supply := self._supply(root))]
            if roots and len(supplies) == len(roots) and not any(_may_supply(each, name) for each in supplies):
                yield PackageUse("\\".join(name.split("\\")[:-1][:3]), line)

    @tracked
    def _supply(self, root: str) -> _Supply | None:
        """None where the manifest cannot be relied on to name everything."""
        manifest, problem = read_json(self.project.text(join(root, MANIFEST)) or "")
        if problem or string(manifest.get("type")) not in _SELF_CONTAINED_TYPES:
            return None
        own = map(self.resolver.composer.package_of, self.project.named(MANIFEST))
        prefixes = [prefix for package in own for prefix, _ in package.prefixes]
        packages = {name for key in ("require", "require-dev", "suggest") for name in table(manifest, key)}
        lock = read_json(self.project.text(join(root, "composer.lock")) or "").settings
        groups = (lock.get(key) for key in ("packages", "packages-dev"))
        locked = [table(package) for group in groups if isinstance(group, list) for package in group]
        for package in locked:
            rules = table(package, "autoload")
            prefixes += [*table(rules, "psr-4"), *table(rules, "psr-0")]
            if "classmap" in rules or not (table(rules, "psr-4") or table(rules, "psr-0")):
                packages.add(string(package.get("name")))
            else:
                packages.discard(string(package.get("name")))
        if not locked and any("/" in name and not name.startswith("phpunit/") for name in packages):
            prefixes.append("Psr\\")  # nearly every library brings some of these interfaces
        return _Supply(tuple(filter(None, prefixes)), packages)


def _may_supply(supply: _Supply, name: str) -> bool:
    top = name.partition("\\")[0]
    vendors = {package.partition("/")[0] for package in supply.packages if "/" in package}
    if name.startswith(supply.prefixes) or top in supplied_by(vendors, _SUPPLIED):
        return True
    return is_named_in(top, supply.packages) or any(squashed(top).startswith(squashed(each)) for each in vendors)
