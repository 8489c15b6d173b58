-- From this version on, every write checks the schema's version. A running node of version 2 does not, so each table
-- that it would write gets a shape that its statements do not fit.
ALTER TABLE commit_log RENAME COLUMN seq TO entry_seq;
DELETE FROM nodes;
-- That node shows the constraint's name as the reason why it is not ready.
ALTER TABLE nodes ADD COLUMN schema_version INTEGER
    CONSTRAINT this_croniq_is_older_than_the_database_so_upgrade_it CHECK (schema_version IS NOT NULL);
ALTER TABLE documents RENAME COLUMN id TO document_id;
ALTER TABLE logs RENAME COLUMN logged_at TO written_at;
-- From now on, a claimed execution's dead_reason holds the number of the poll that took it and the runner's instance.
ALTER TABLE audit_events RENAME COLUMN diff TO diff_json;
-- An ordinary execution is made when it is planned for, so its id tells that time. Only the others pay for this index.
-- The condition lies in the index, not in the rows, so it holds for rows from version 2, its log and its copies as well.
DROP INDEX executions_late;
CREATE INDEX executions_by_plan ON executions (job_key, (coalesce(scheduled_for, fire_at)))
    WHERE scheduled_for IS NOT NULL OR NOT ({made_when_due});
