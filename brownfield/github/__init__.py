"""Acts on a pull request: its comment, labels, reviewers and merge check."""
