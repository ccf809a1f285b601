"""Rust: the module tree, `use` and paths, macros, and Cargo workspaces."""
