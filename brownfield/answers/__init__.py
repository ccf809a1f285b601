"""One analysis for each question. Each reads the map and returns frozen records."""
