"""Files that a web server, Laravel or Symfony loads although no other file names them."""

from brownfield.languages.php.composer import Package

_EVERYWHERE = {
    "index.php": "a front controller, which every request goes through",
    "public/index.php": "a front controller, which every request goes through",
}
_BY_FRAMEWORK = {
    "laravel/framework": {
        "routes/": "a Laravel routes file, which every request goes through",
        "bootstrap/": "Laravel's start-up code",
        "config/": "Laravel configuration, which is read at start-up",
        "app/Providers/": "a Laravel service provider, which runs at start-up",
        "app/Http/Middleware/": "Laravel middleware, which runs on each request",
        "app/Console/": "a Laravel command",
        "app/Listeners/": "a Laravel listener, which is discovered by its folder",
        "app/Policies/": "a Laravel policy, which is discovered by its name",
        "app/View/Components/": "a Blade component, which views name",
        "database/": "a database script that Laravel runs",
        "resources/views/": "a view, which Laravel loads by name",
        "resources/lang/": "a translation, which Laravel loads by name",
        "lang/": "a translation, which Laravel loads by name",
    },
    "symfony/framework-bundle": {
        "config/": "Symfony configuration, which is read at start-up",
        "src/Kernel.php": "Symfony's kernel, which runs at start-up",
        "src/Controller/": "a Symfony controller, which routes reach",
        "src/Command/": "a Symfony command",
        "src/EventListener/": "a Symfony listener, which may run on each request",
        "src/EventSubscriber/": "a Symfony subscriber, which may run on each request",
        "src/MessageHandler/": "a Symfony message handler",
        "src/Twig/": "a Twig extension, which templates call",
        "migrations/": "a migration that Doctrine runs",
    },
}


def convention(package: Package, path: str) -> str:
    """Why `path`, which is relative to its package, is loaded; empty if it is not."""
    tables = (_EVERYWHERE, *(table for framework, table in _BY_FRAMEWORK.items() if framework in package.requires))
    return next((reason for table in tables for start, reason in table.items() if path.startswith(start)), "")
