"""The former home of two functions."""

from brownfield.roles.test_names import closest_namesakes, subject_of

__all__ = ["closest_namesakes", "subject_of"]
