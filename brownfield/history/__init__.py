"""What the commit log says."""
