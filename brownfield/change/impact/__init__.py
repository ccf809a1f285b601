"""What a change does to the rest of the code, found by comparing the maps of its base and its head."""
