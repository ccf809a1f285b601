-- The mapped snapshot: its files, the edges between them, and their scores.

CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    blob TEXT NOT NULL,               -- empty where it could not be read, so that the next update tries again
    language TEXT,
    role TEXT NOT NULL,
    subject TEXT,                     -- the name that a source file and its tests share
    lines INTEGER NOT NULL,
    skipped TEXT,                     -- why code was not parsed
    is_example INTEGER NOT NULL,      -- it lies among examples, a playground or fixtures
    error_line INTEGER NOT NULL DEFAULT 0,
    misses INTEGER NOT NULL DEFAULT 0,  -- a digest of its uses that are absent, misplaced or unresolved; 0 for none
    module TEXT NOT NULL DEFAULT '',  -- the folder of its workspace member or build module
    area TEXT NOT NULL DEFAULT '',    -- its first-level folder under that module's source root
    fan_out INTEGER NOT NULL DEFAULT 0,
    fan_in INTEGER NOT NULL DEFAULT 0,
    test_dependents INTEGER NOT NULL DEFAULT 0,
    contract TEXT,                    -- why it is a public contract
    coverage REAL,                    -- percent; NULL where unmeasured
    score INTEGER,                    -- NULL where its language is not analysed
    cycle INTEGER                     -- shared by files that import each other
);
CREATE INDEX files_by_score ON files (role, score, is_example);
CREATE INDEX files_by_subject ON files (subject) WHERE subject IS NOT NULL;
CREATE INDEX files_by_cycle ON files (cycle) WHERE cycle IS NOT NULL;

CREATE TABLE edges (
    source INTEGER NOT NULL,
    target INTEGER NOT NULL,
    kind TEXT NOT NULL,
    line INTEGER NOT NULL,
    by_tests INTEGER NOT NULL,  -- only the source's inline tests make it
    by_dispatch INTEGER NOT NULL,  -- only a call through an interface makes it
    by_pointer INTEGER NOT NULL,  -- only a link, a form or a redirect to one of the target's routes makes it
    how TEXT NOT NULL,          -- the words that `why` puts between the two paths; empty for its kind's own
    PRIMARY KEY (source, target)
) WITHOUT ROWID;
CREATE INDEX edges_by_target ON edges (target, kind, by_tests, by_dispatch, by_pointer, line);

-- What resolving `source` showed of `target`: see `MarkKind` in languages/links.py. Source 0, here and in `traces`,
-- is the repository as a whole.
CREATE TABLE marks (
    source INTEGER NOT NULL,
    target INTEGER NOT NULL,
    kind TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (source, target, kind)
) WITHOUT ROWID;
CREATE INDEX marks_by_target ON marks (target, kind);
CREATE INDEX miswired_files ON marks (reason) WHERE kind = 'miswired';

-- Imports that look local and resolve to nothing. An empty `name` is a problem with a manifest.
CREATE TABLE gaps (
    source INTEGER NOT NULL,
    line INTEGER NOT NULL,
    name TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (source, line, name, reason)
) WITHOUT ROWID;

-- Checksums of the questions that resolving each file asked; see languages/tracing.py.
CREATE TABLE traces (
    source INTEGER PRIMARY KEY,
    keys BLOB NOT NULL
);
CREATE TABLE checkpoints (
    name TEXT NOT NULL PRIMARY KEY,  -- a method and its arguments
    keys BLOB NOT NULL,
    digest BLOB NOT NULL,            -- of its result
    result BLOB                      -- as MessagePack, where it is small
);
CREATE TABLE trace_groups (
    name TEXT PRIMARY KEY,
    keys BLOB NOT NULL
);
