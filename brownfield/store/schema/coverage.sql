-- What the coverage reports say. `files.coverage` holds each file's percentage.

CREATE TABLE coverage (
    path TEXT PRIMARY KEY,
    report TEXT NOT NULL,  -- the oldest that measures it
    measurable INTEGER,    -- NULL where the statements that coverage.py's data needs could not be told
    covered INTEGER,
    percent REAL,
    missed BLOB,           -- the first and last line of each stretch that no test ran
    lines BLOB,            -- the measurable lines, in four bytes each
    tally BLOB             -- what the reports gave, kept only where the rest comes from the file's source
);

-- Paths in reports that match no file, or several.
CREATE TABLE stray_paths (
    report TEXT NOT NULL,
    path TEXT NOT NULL,
    name TEXT NOT NULL,    -- its last part, in lower case
    reason TEXT NOT NULL,
    candidates BLOB NOT NULL
);
CREATE INDEX ambiguous_paths ON stray_paths (name) WHERE reason = 'ambiguous';
