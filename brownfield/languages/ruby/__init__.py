"""Ruby: requires, and constants as Ruby and Rails look them up."""
