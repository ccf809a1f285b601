-- The history of the mapped commit.

CREATE TABLE commits (
    position INTEGER PRIMARY KEY,  -- see `ancestry` in history/log.py
    sha TEXT NOT NULL,
    mainline INTEGER NOT NULL,     -- the head or one of its first parents
    boundary INTEGER NOT NULL,     -- the edge of a shallow clone, which only seems to create every file
    authored INTEGER NOT NULL,
    committed INTEGER NOT NULL,
    subject TEXT NOT NULL,
    author INTEGER NOT NULL
);
CREATE INDEX commits_on_mainline ON commits (sha) WHERE mainline;
CREATE INDEX commits_by_author ON commits (author, authored);

-- The commits that came from another repository; see history/subtrees.py.
CREATE TABLE subtree_commits (
    position INTEGER PRIMARY KEY,
    folder TEXT NOT NULL           -- where that repository's root is here
);

CREATE TABLE authors (
    id INTEGER PRIMARY KEY,
    given_name TEXT NOT NULL,      -- as in the commit
    given_email TEXT NOT NULL,
    name TEXT,                     -- after .mailmap
    email TEXT,                    -- after .mailmap, in lower case
    bot INTEGER,
    person INTEGER,                -- shared by the authors who are one person; see history/people.py
    UNIQUE (given_name, given_email)
);
CREATE INDEX authors_by_person ON authors (person);

-- A path means the lineage of its row with the highest position; see history/lineage.py.
CREATE TABLE names (
    path TEXT NOT NULL,
    position INTEGER NOT NULL,
    lineage INTEGER NOT NULL,
    departed_blob TEXT NOT NULL,
    PRIMARY KEY (path, position)
) WITHOUT ROWID;
CREATE INDEX names_by_lineage ON names (lineage);

CREATE TABLE touches (
    lineage INTEGER NOT NULL,
    position INTEGER NOT NULL,
    credit INTEGER NOT NULL,       -- 0 for pure renames, bulk commits and ignored commits
    fix INTEGER NOT NULL,
    PRIMARY KEY (lineage, position)
) WITHOUT ROWID;
CREATE INDEX touches_by_commit ON touches (position, credit);

CREATE VIEW file_lineages AS
SELECT id AS file, path,
       (SELECT lineage FROM names WHERE names.path = files.path ORDER BY position DESC LIMIT 1) AS lineage
FROM files;
