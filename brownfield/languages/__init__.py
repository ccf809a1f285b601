"""Per language: extract a file's facts, then resolve them into edges."""
