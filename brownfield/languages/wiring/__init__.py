"""Wiring: the dependencies that frameworks, runners and builds make, which no import shows.

A framework reads each file for *notes*: what it offers (a route, a task, a subtype) and what it asks for (a URL, a
template). Notes are cached by blob like other facts, and are joined through the `Project`, so updates stay exact.
"""
