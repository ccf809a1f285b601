"""PHP: namespaces, Composer and includes with a fixed path."""
