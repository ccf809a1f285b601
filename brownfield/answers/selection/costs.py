"""What each part of a way from a test to the change costs. The cheaper its ways, the higher a test ranks."""

# One call, and one edge of the file graph.
STEP, IMPORT = 1.0, 1.5
# What a caller adds by being doubtful: a use of the name, a use that may be of a namesake, a route or a string that
# leads only to the file, a mere dependency, and a test that may run anything.
PLAIN, POSSIBLE, WIRED, LOOSE, REMOTE = 0.0, 0.7, 1.0, 2.0, 6.0
