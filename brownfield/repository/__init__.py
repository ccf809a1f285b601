"""Git, snapshots, and what a path is."""
