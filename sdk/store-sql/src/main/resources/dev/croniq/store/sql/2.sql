-- A commit is one row here, until it is applied to the other tables. A body is JSON: see CommitLog.
CREATE TABLE commit_log (
    seq {serial},
    body {bytes} NOT NULL
);
{uncompressed_log};
