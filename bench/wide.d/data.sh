# shellcheck shell=bash disable=SC2154 # The variables are those of bench/wide.
# The Croniqfile and the history that bench/wide measures on.

write_jobs() {
  awk -v jobs="$jobs" -v shift="$1" 'BEGIN {
    split("UTC Europe/Vienna America/New_York Asia/Kolkata", zones, " ")
    for (i = 0; i < jobs; i++) {
      minute = (i + shift) % 60
      if (i % 3 == 0) schedule = sprintf("cron \"%d */6 * * mon-fri\"", minute)
      else if (i % 3 == 1) schedule = sprintf("every day at %02d:%02d", i % 24, minute)
      else schedule = sprintf("every %d hours", 2 + minute % 20)
      printf "job team%d:job%d { %s; timezone %s; tags t%d; max_queue_depth 10000 }\n", i % 10, i, schedule, zones[i % 4 + 1], i % 7
    }
    print "job host:backup { every day at 02:00; timezone UTC; external { grace 10m } }"
    print "alerts { channel ops { shell \"true\" }; rule failures { when job_failed; channels ops } }"
  }' >Croniqfile
}

# Thirty days of history, 5% of it failed or dead, with its statistics and an audit event for every tenth run.
# An id starts with the six bytes of its time.
fill() {
  local id='' index
  for bits in 40 32 24 16 8 0; do id+="substr(x'$(printf '%02x' {0..255})', (at >> $bits & 255) + 1, 1) || "; done
  index=$(sqlite3 .data/croniq.db "SELECT sql FROM sqlite_schema WHERE name = 'executions_by_job'")
  sqlite3 .data/croniq.db >/dev/null <<SQL
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000;
DROP INDEX executions_by_job;
INSERT INTO executions (id, job_key, origin, fire_at, attempt, state, runner_id, claimed_at, ended_at, duration_ms)
SELECT CAST($id x'70008000000000000000' AS BLOB), 'team' || (job % 10) || ':job' || job, 0, at, 1,
  CASE WHEN n % 101 = 0 THEN 4 WHEN n % 101 < 5 THEN 3 ELSE 2 END, 'r' || (n % 7), at + 3, at + 203, 200
FROM (SELECT value AS n, value % $jobs AS job, $(now) - 2592060000 + value * (2592000000 / $executions) AS at
  FROM generate_series(0, $executions - 1));
$index;
INSERT INTO dead_letters (id, job_key) SELECT id, job_key FROM executions WHERE state = 4;
INSERT INTO audit_events SELECT id, 'api_key', 'ci', 'job.trigger', 'job', job_key, NULL FROM executions WHERE fire_at / 7 % 10 = 0;
$(tallies 900000 "''") $(tallies 3600000 job_key) $(tallies 86400000 job_key)
INSERT INTO last_results SELECT job_key, max(start_at), NULL FROM tallies WHERE span_ms = 86400000 GROUP BY job_key;
SQL
}

tallies() {
  echo "INSERT INTO tallies SELECT $1, ended_at / $1 * $1, $2, sum(state = 2), sum(state = 3), sum(state = 4),
    sum(duration_ms), sum(duration_ms * (state > 2)) FROM executions GROUP BY 2, 3;"
}
