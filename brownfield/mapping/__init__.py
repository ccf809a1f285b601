"""Brings the stored map in line with a snapshot."""
