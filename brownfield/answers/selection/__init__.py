"""Which tests to run for some changed files and symbols, and the commands that run them."""
