"""Which lines the tests ran, from the reports of each ecosystem's tools. Start at `measure.py`."""
