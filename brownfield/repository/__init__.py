"""Talks to git, and lists the files of a commit or of the working tree."""
