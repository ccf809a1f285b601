-- What is known of each blob, whichever snapshot it came from. These tables are in the blob cache, not in the map.

CREATE TABLE facts (
    key TEXT PRIMARY KEY,        -- blob id, a dot, and the extension, which decides the grammar
    lines INTEGER NOT NULL,      -- that are not blank
    skipped TEXT,                -- why it was not parsed
    generated INTEGER NOT NULL,  -- it is minified, or its header says that a tool wrote it
    declarations BLOB NOT NULL,  -- MessagePack; apart, because resolving other files needs only these
    body BLOB NOT NULL,          -- MessagePack: the rest of Facts
    offers BLOB NOT NULL,        -- MessagePack, or empty: the notes of frameworks that other files look for
    notes BLOB NOT NULL          -- MessagePack, or empty: all notes
);

-- The packages and namespaces in which each blob declares something, and the keys of its offers.
CREATE TABLE scopes (
    scope TEXT NOT NULL,
    key TEXT NOT NULL,
    PRIMARY KEY (scope, key)
) WITHOUT ROWID;

-- The symbols and uses in a blob. Only the blobs that a question has needed are here.
CREATE TABLE outlines (
    key TEXT PRIMARY KEY,  -- as in `facts`
    outline BLOB NOT NULL  -- MessagePack
);

-- Answers that are slow to work out; see store/answers.py.
CREATE TABLE answers (
    kind TEXT NOT NULL,
    question TEXT NOT NULL,
    basis TEXT NOT NULL,  -- the state that it holds for, which is usually the map's fingerprint
    answer BLOB NOT NULL,  -- MessagePack
    PRIMARY KEY (kind, question)
);

-- The result of parsing a blob in full, where mapping parsed only a part. Only those that were asked about are here.
CREATE TABLE syntax_checks (
    key TEXT PRIMARY KEY,        -- as in `facts`
    error_line INTEGER NOT NULL  -- of the first syntax error; 0 for none
) WITHOUT ROWID;
