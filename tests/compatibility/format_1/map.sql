BEGIN TRANSACTION;
CREATE TABLE activity (
    path TEXT PRIMARY KEY,
    position INTEGER NOT NULL,  -- of the last commit that bears on this row
    latest INTEGER NOT NULL,    -- the date of its newest credited commit, at which the sums are taken
    bug_fixes REAL NOT NULL,
    commits REAL NOT NULL,
    authors REAL NOT NULL,
    created INTEGER,            -- as far back as this clone goes
    last_fix INTEGER,
    ahead INTEGER NOT NULL      -- a commit is dated after the head, and was counted at the head's date
) WITHOUT ROWID;
INSERT INTO "activity" VALUES('shop/cart.py',1,1700000000,0.0,1.0,1.0,1700000000,NULL,0);
INSERT INTO "activity" VALUES('shop/prices.py',2,1700000000,1.0,2.0,1.0,1700000000,1700000000,0);
CREATE TABLE authors (
    id INTEGER PRIMARY KEY,
    given_name TEXT NOT NULL,      -- as in the commit
    given_email TEXT NOT NULL,
    name TEXT,                     -- after .mailmap
    email TEXT,                    -- after .mailmap, in lower case
    bot INTEGER,
    UNIQUE (given_name, given_email)
);
INSERT INTO "authors" VALUES(1,'Author-A','a@example.com','Author-A','a@example.com',0);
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
INSERT INTO "commits" VALUES(1,'ac609c507ca1b2d30366e058e9dd75a78d41efba',1,0,1700000000,1700000000,'Start',1);
INSERT INTO "commits" VALUES(2,'229e033eb5153b1aeb5f2744853f41d1d8f6b2fd',1,0,1700000000,1700000000,'Fix the tax',1);
CREATE TABLE coverage (
    path TEXT PRIMARY KEY,
    report TEXT NOT NULL,  -- the oldest that measures it
    measurable INTEGER,    -- NULL where the statements that coverage.py's data needs could not be told
    covered INTEGER,
    percent REAL,
    missed BLOB,           -- the first and last line of each stretch that no test ran
    tally BLOB             -- what the reports gave, kept only where the rest comes from the file's source
);
INSERT INTO "coverage" VALUES('shop/prices.py','out/unit.info',1,1,100.0,X'90',NULL);
CREATE TABLE edges (
    source INTEGER NOT NULL,
    target INTEGER NOT NULL,
    kind TEXT NOT NULL,
    line INTEGER NOT NULL,
    by_tests INTEGER NOT NULL,  -- only the source's inline tests make it
    PRIMARY KEY (source, target)
) WITHOUT ROWID;
INSERT INTO "edges" VALUES(2,3,'import',1,0);
CREATE TABLE facts (
    key TEXT PRIMARY KEY,        -- blob id, a dot, and the extension, which decides the grammar
    lines INTEGER NOT NULL,      -- that are not blank
    skipped TEXT,                -- why it was not parsed
    generated INTEGER NOT NULL,  -- it is minified, or its header says that a tool wrote it
    declarations BLOB NOT NULL,  -- MessagePack; apart, because resolving other files needs only these
    body BLOB NOT NULL           -- MessagePack: the rest of Facts
);
INSERT INTO "facts" VALUES('d6eff17ee907c37a9f3367118447271c8921497d.py',1,NULL,0,X'9197A473686F70A6696D706F7274C0A473686F70A000C2',X'969198AB73686F702E70726963657301A6696D706F727490A0A0A0C29090A09000');
INSERT INTO "facts" VALUES('ec18ed55ee5dcd814f706c608974ad2d09cb6925.py',1,NULL,0,X'9197A3544158A87661726961626C65C0A0A000C3',X'96909090A09000');
INSERT INTO "facts" VALUES('867abf2b357aacc52f8da40a5629ac5ee47d8af5.py',1,NULL,0,X'9197A3544158A87661726961626C65C0A0A000C3',X'96909090A09000');
CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    blob TEXT NOT NULL,               -- empty where it could not be read, so that the next update tries again
    language TEXT,
    role TEXT NOT NULL,
    subject TEXT,                     -- the name that a source file and its tests share
    lines INTEGER NOT NULL,
    skipped TEXT,                     -- why code was not parsed
    error_line INTEGER NOT NULL DEFAULT 0,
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
INSERT INTO "files" VALUES(1,'out/unit.info','e93188403ce5b969069bd1a902622a0d0aefc1c6',NULL,'other',NULL,0,NULL,0,'','',0,0,0,NULL,NULL,NULL,NULL);
INSERT INTO "files" VALUES(2,'shop/cart.py','d6eff17ee907c37a9f3367118447271c8921497d','python','source','cart',1,NULL,0,'','',1,0,0,NULL,NULL,15,NULL);
INSERT INTO "files" VALUES(3,'shop/prices.py','ec18ed55ee5dcd814f706c608974ad2d09cb6925','python','source','prices',1,NULL,0,'','',0,1,0,NULL,100.0,1,NULL);
CREATE TABLE gaps (
    source INTEGER NOT NULL,
    line INTEGER NOT NULL,
    name TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (source, line, name, reason)
) WITHOUT ROWID;
CREATE TABLE marks (
    source INTEGER NOT NULL,
    target INTEGER NOT NULL,
    kind TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (source, target, kind)
) WITHOUT ROWID;
CREATE TABLE meta (key TEXT PRIMARY KEY, value BLOB NOT NULL);
INSERT INTO "meta" VALUES('identity',CAST('"1:e516cb4d:d5922fd7"' AS BLOB));
INSERT INTO "meta" VALUES('named reports',CAST('{"root":"''/projects/shop''","names":["out/unit.info"]}' AS BLOB));
INSERT INTO "meta" VALUES('graph rules',CAST('"(''((), ())'', (), ())"' AS BLOB));
INSERT INTO "meta" VALUES('history rules',CAST('"(''((), ())'', None, ([], []))"' AS BLOB));
INSERT INTO "meta" VALUES('history',CAST('{"status":"complete","caveat":"","head":"229e033eb5153b1aeb5f2744853f41d1d8f6b2fd","head_time":1700000000,"commits":2}' AS BLOB));
INSERT INTO "meta" VALUES('mailmap',CAST('""' AS BLOB));
INSERT INTO "meta" VALUES('reported names',CAST('["prices.py"]' AS BLOB));
INSERT INTO "meta" VALUES('reports',CAST('[{"name":"out/unit.info","modified":1798912990336399517,"stamp":"39:1798912990336399517:6987996","may_be_foreign":false}]' AS BLOB));
INSERT INTO "meta" VALUES('coverage',CAST('{"reports":["out/unit.info"],"unread":{},"measured_files":1,"percent":100.0,"stray_paths":0}' AS BLOB));
INSERT INTO "meta" VALUES('committed reports',CAST('{"out/unit.info":1}' AS BLOB));
INSERT INTO "meta" VALUES('settings',CAST('{"exclude":[],"tests":[],"source-roots":[],"public-contracts":[],"sensitive-paths":[],"coverage":[],"bug-fix-pattern":null,"review":{"high-risk-paths":[],"medium-risk-paths":[],"high-risk-file-lines":null,"medium-risk-file-lines":null,"high-risk-patterns":[],"medium-risk-patterns":[],"triage-lines":1000,"required-reviewers":{},"handles":{},"codeowners":null}}' AS BLOB));
INSERT INTO "meta" VALUES('codeowners',CAST('{"path":null,"dialect":"github","text":""}' AS BLOB));
INSERT INTO "meta" VALUES('mailmap of activity',CAST('""' AS BLOB));
INSERT INTO "meta" VALUES('calibration',CAST('{"offset":-4.6,"caveat":"history is too thin (under 10 commits or 90 days)"}' AS BLOB));
INSERT INTO "meta" VALUES('with history',CAST('true' AS BLOB));
INSERT INTO "meta" VALUES('fingerprint',CAST('"(''8456fe587d7fe5cb57802c3ac21d5719b74d68d4'', ''229e033eb5153b1aeb5f2744853f41d1d8f6b2fd'', [])"' AS BLOB));
INSERT INTO "meta" VALUES('stamps',CAST('{}' AS BLOB));
CREATE TABLE names (
    path TEXT NOT NULL,
    position INTEGER NOT NULL,
    lineage INTEGER NOT NULL,
    departed_blob TEXT NOT NULL,
    PRIMARY KEY (path, position)
) WITHOUT ROWID;
INSERT INTO "names" VALUES('out/unit.info',1,1,'');
INSERT INTO "names" VALUES('shop/cart.py',1,2,'');
INSERT INTO "names" VALUES('shop/prices.py',1,3,'');
CREATE TABLE scopes (
    scope TEXT NOT NULL,
    key TEXT NOT NULL,
    PRIMARY KEY (scope, key)
) WITHOUT ROWID;
CREATE TABLE stray_paths (
    report TEXT NOT NULL,
    path TEXT NOT NULL,
    name TEXT NOT NULL,    -- its last part, in lower case
    reason TEXT NOT NULL,
    candidates BLOB NOT NULL
);
CREATE TABLE touches (
    lineage INTEGER NOT NULL,
    position INTEGER NOT NULL,
    credit INTEGER NOT NULL,       -- 0 for pure renames, bulk commits and ignored commits
    fix INTEGER NOT NULL,
    PRIMARY KEY (lineage, position)
) WITHOUT ROWID;
INSERT INTO "touches" VALUES(1,1,1,0);
INSERT INTO "touches" VALUES(2,1,1,0);
INSERT INTO "touches" VALUES(3,1,1,0);
INSERT INTO "touches" VALUES(3,2,1,1);
CREATE TABLE trace_groups (
    name TEXT PRIMARY KEY,
    keys BLOB NOT NULL
);
CREATE TABLE traces (
    source INTEGER PRIMARY KEY,
    keys BLOB NOT NULL
);
INSERT INTO "traces" VALUES(2,X'00E6FEAA877F26748A5519750A5BD3D28C12029B1497AFAD1BA3BA591FFC7B0422B0286AA3DB8318A58054DB2871F860AD32B60FB08AB07DB5278692B8741917C44564B3C6BD5B2148385D714A583BE7D26DC798D4245BD5D81921B85953C5085FEA48F16279DEFC62FD300FE491C35C6599AC4BE442298E6B48E34BEF5F3A00F0E0925B73823DEC7B0323E0');
INSERT INTO "traces" VALUES(3,X'00E6FEAA877F26748A5519750A5BD3D28C12029B1497AFAD1FFC7B0422B0286A2871F860B08AB07D31D29B07B5278692B8741917C44564B34A583BE7D26DC7985953C5085FEA48F16279DEFCE491C35C6599AC4BE442298E6B48E34BEF5F3A00F0E0925B73823DEC');
CREATE INDEX activity_by_position ON activity (position);
CREATE INDEX ambiguous_paths ON stray_paths (name) WHERE reason = 'ambiguous';
CREATE INDEX files_by_score ON files (role, score);
CREATE INDEX files_by_subject ON files (subject) WHERE subject IS NOT NULL;
CREATE INDEX files_by_cycle ON files (cycle) WHERE cycle IS NOT NULL;
CREATE INDEX edges_by_target ON edges (target, kind, by_tests);
CREATE INDEX marks_by_target ON marks (target);
CREATE INDEX commits_on_mainline ON commits (sha) WHERE mainline;
CREATE INDEX commits_by_author ON commits (author, authored);
CREATE INDEX authors_by_name ON authors (name);
CREATE INDEX authors_by_email ON authors (email);
CREATE INDEX names_by_lineage ON names (lineage);
CREATE INDEX touches_by_commit ON touches (position, credit);
CREATE VIEW file_lineages AS
SELECT id AS file, path,
       (SELECT lineage FROM names WHERE names.path = files.path ORDER BY position DESC LIMIT 1) AS lineage
FROM files;
COMMIT;
