-- Times are milliseconds since the epoch. Ids are time-ordered, so they also serve as the time of creation.
-- The dialect fills in the names in braces. A statement ends with a semicolon at the end of a line.

CREATE TABLE leader (
    term BIGINT NOT NULL,
    node_id TEXT
);
INSERT INTO leader (term) VALUES (0);

CREATE TABLE nodes (
    id {key} PRIMARY KEY,
    details TEXT NOT NULL,
    seen_at BIGINT NOT NULL, -- on the database's clock
    session INTEGER NOT NULL
);

CREATE TABLE documents (
    kind {key} NOT NULL,
    id {key} NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (kind, id)
);

CREATE TABLE cursors (
    schedule_id {key} PRIMARY KEY,
    fingerprint BIGINT NOT NULL,
    reached_at BIGINT NOT NULL,
    fire_count BIGINT NOT NULL,
    last_fired_at BIGINT,
    settled {bytes} NOT NULL -- pairs of times, eight bytes each
) {clustered};

CREATE TABLE executions (
    id {id} PRIMARY KEY,
    job_key {key} NOT NULL,
    origin INTEGER NOT NULL, -- 0 schedule, 1 catch-up, 2 trigger, 3 register, 4 retry, 5 replay, 6 boot, 7 chain, 8 backfill, 9 external
    schedule_id TEXT,
    parent_id {id},
    fire_at BIGINT NOT NULL,
    scheduled_for BIGINT, -- null where it equals fire_at, unless it is a catch-up or a boot
    attempt INTEGER NOT NULL,
    idempotency_key TEXT,
    state INTEGER NOT NULL, -- 0 queued, 1 claimed, 2 completed, 3 failed, 4 dead, 5 cancelled
    runner_id {key},
    claimed_at BIGINT,
    ended_at BIGINT,
    duration_ms BIGINT,
    retry_id {id},
    dead_reason TEXT,
    error TEXT,
    overrides TEXT,
    metadata TEXT
) {clustered};
-- The job index is the only one whose writes are scattered, so it holds nothing that a claim or a result changes.
CREATE INDEX executions_by_job ON executions (job_key, id);
CREATE INDEX executions_by_state ON executions (state, id);
CREATE INDEX executions_by_runner ON executions (runner_id, id) WHERE state >= 2;
-- Only work for an earlier time pays for this one. The id of any other execution tells its planned time well enough.
CREATE INDEX executions_late ON executions (job_key, scheduled_for) WHERE scheduled_for IS NOT NULL;
CREATE INDEX executions_keyed ON executions (id) WHERE idempotency_key IS NOT NULL;

CREATE TABLE dead_letters (
    id {id} PRIMARY KEY,
    job_key {key} NOT NULL,
    expires_at BIGINT
) {clustered};
CREATE INDEX dead_letters_by_job ON dead_letters (job_key, id);
CREATE INDEX dead_letters_by_expiry ON dead_letters (expires_at);

CREATE TABLE skips (
    id {id} PRIMARY KEY,
    job_key {key} NOT NULL,
    schedule_id TEXT NOT NULL,
    from_at BIGINT NOT NULL,
    to_at BIGINT NOT NULL,
    fires BIGINT NOT NULL,
    reason TEXT NOT NULL,
    detail TEXT
) {clustered};
CREATE INDEX skips_by_job ON skips (job_key, from_at, to_at);

CREATE TABLE revisions (
    id {id} PRIMARY KEY,
    job_key {key} NOT NULL,
    removed INTEGER NOT NULL,
    body TEXT NOT NULL
) {clustered};
CREATE INDEX revisions_by_job ON revisions (job_key, id);

CREATE TABLE logs (
    execution_id {id} NOT NULL,
    seq BIGINT NOT NULL,
    logged_at BIGINT NOT NULL,
    level TEXT NOT NULL,
    message TEXT NOT NULL,
    fields TEXT,
    PRIMARY KEY (execution_id, seq)
) {clustered};

CREATE TABLE audit_events (
    id {id} PRIMARY KEY,
    actor_type TEXT NOT NULL,
    actor_id TEXT NOT NULL,
    action TEXT NOT NULL,
    target_type TEXT NOT NULL,
    target_id TEXT NOT NULL,
    diff TEXT
) {clustered};

-- Commits add to this small table alone. Each quarter of an hour, it is emptied into the two below.
CREATE TABLE open_tallies (
    start_at BIGINT NOT NULL,
    job_key {key} NOT NULL,
    completed BIGINT NOT NULL,
    failed BIGINT NOT NULL,
    dead BIGINT NOT NULL,
    total_ms BIGINT NOT NULL,
    failed_ms BIGINT NOT NULL,
    success_at BIGINT,
    failure_at BIGINT,
    PRIMARY KEY (start_at, job_key)
) {clustered};

-- Hours and days for each job, and quarters of an hour for all jobs together, under the empty key.
CREATE TABLE tallies (
    span_ms BIGINT NOT NULL,
    start_at BIGINT NOT NULL,
    job_key {key} NOT NULL,
    completed BIGINT NOT NULL,
    failed BIGINT NOT NULL,
    dead BIGINT NOT NULL,
    total_ms BIGINT NOT NULL,
    failed_ms BIGINT NOT NULL,
    PRIMARY KEY (span_ms, start_at, job_key)
) {clustered};

CREATE TABLE last_results (
    job_key {key} PRIMARY KEY,
    success_at BIGINT,
    failure_at BIGINT
) {clustered};
