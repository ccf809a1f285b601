"""The schema of the map's database, and the queries on it."""
