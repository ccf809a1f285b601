"""What each file is for: source, test, generated, docs and so on."""
