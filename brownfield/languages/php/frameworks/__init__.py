"""Laravel, Symfony and PHPUnit: how they join files that do not name each other's classes."""
