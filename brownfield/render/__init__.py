"""Presents answers. Nothing here computes one."""
