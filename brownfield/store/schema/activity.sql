-- Sums over each source file's history, for the forecast. A row is deleted when its history changes.

CREATE TABLE activity (
    path TEXT PRIMARY KEY,
    position INTEGER NOT NULL,  -- of the last commit that bears on this row
    latest INTEGER NOT NULL,    -- the date of its newest credited commit, at which the sums are taken
    bug_fixes REAL NOT NULL,
    commits REAL NOT NULL,
    authors REAL NOT NULL,
    created INTEGER,            -- as far back as this clone goes
    changed INTEGER,            -- by any commit
    last_fix INTEGER,
    all_fixes INTEGER NOT NULL, -- counted in full, however old
    ahead INTEGER NOT NULL      -- a commit is dated after the head, and was counted at the head's date
) WITHOUT ROWID;
CREATE INDEX activity_by_position ON activity (position);
