"""Acts on a pull request: its comment, labels and reviewers."""
