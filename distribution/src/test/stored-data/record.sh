#!/bin/bash
# Usage: record.sh sqlite | URL-OF-AN-EMPTY-POSTGRESQL-DATABASE
# Writes a data set beside it, which StoredDataIT opens, by using target/croniq (or $CRONIQ) as a user would.
# It needs curl, jq, psql, pg_dump and sqlite3. Once a schema is released, its sets are never written again.
set -euo pipefail
cd "$(dirname "$0")"
database=$1
croniq=${CRONIQ:-../../../../target/croniq/bin/croniq}
work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$work"' EXIT
cp Croniqfile "$work"
export CRONIQ_CONFIG=$work/Croniqfile CRONIQ_DATA_DIR=$work CRONIQ_ADMIN_PASSWORD='stored password'

start() {
  : >"$work/log"
  "$croniq" server --db "$database" --listen 127.0.0.1:0 >"$work/log" 2>&1 &
  server=$!
  until url=$(grep -o 'listening on http[^ ,]*[0-9]' "$work/log"); do kill -0 "$server" && sleep 0.1; done
  url=${url##* }
}
stop() { kill "$server" && wait "$server" && server=; }
sql() { if [ "$database" = sqlite ]; then sqlite3 "$work/croniq.db" "$1"; else psql -XAtq "$database" -c "$1"; fi; }
api() { curl -sS --fail-with-body -X "$1" -H "Authorization: Bearer ${key:-}" "$url/v1$2" ${3:+-d "$3"} | tee "$work/last"; }
send() { api "$@" >/dev/null || { cat "$work/last" >&2 && exit 1; }; }
trigger() { send POST /trigger "{\"job_key\": \"$1\"${2:+, $2}}"; }
take() { api POST /work/poll "{\"runner_id\": \"one\", \"job_keys\": [\"$1\"]}" | jq -er '.work[0].execution_id'; }
finish() { send POST /work/ack "{\"runner_id\": \"one\", \"execution_id\": \"$1\", $2}"; }

# Accounts.
start
key=$(api POST /auth/login '{"username": "admin", "password": "stored password"}' | jq -r .access_token)
personal_token=$(api POST /users/me/tokens '{"name": "laptop", "scopes": ["jobs:read"]}' | jq -r '.. | strings | select(test("^croniq_pat_.{20}"))')
client=$(api POST /api-clients '{"name": "deploy", "scopes": ["admin"]}' | jq -r .client_id)
key=$(api POST /api-keys "{\"client_id\": \"$client\"}" | jq -r .raw_key)

# Jobs from the API: one with state and a calendar, and one that skips fires.
send POST /calendars '{"name": "open-days", "rules": "include weekly monday friday\nexclude annual 12-25"}'
send POST /jobs/register '{"job_key": "feed:sync", "schedule": "0 4 1 * *", "calendar": "open-days", "state": {"cursor": "0"}}'
send POST /jobs/feed:sync/deactivate
send POST /jobs '{"job_key": "feed:full", "max_queue_depth": 1}'
schedule=$(api POST /schedules '{"job_key": "feed:full", "cron_expression": "every 1 second"}' | jq -r .trigger_id)
until api GET /jobs/feed:full/skips | jq -e '.[0]' >/dev/null; do sleep 0.2; done
send DELETE "/schedules/$schedule"

# A retry, a dead letter and an alert.
trigger billing:yearly '"metadata": {"note": "it'\''s \"quoted\""}, "idempotency_key": "close-2026"'
for _ in 1 2; do
  id=$(take billing:yearly)
  send POST "/work/$id/events" '[{"level": "error", "message": "Größe: 日本\tend", "fields": {"disk": "sda"}}]'
  finish "$id" '"status": "failure", "error": "disk full", "duration_ms": 1200'
done
send POST /jobs/billing:yearly/alert-ack '{"note": "looking"}'
send POST /alerts/rules/failures/throttle '{"throttle": "1h"}'
send POST /alerts/mutes '{"until": "2120-01-01T00:00:00Z", "job_key": "feed:*"}'

# Make those results a quarter of an hour old, so that the next one moves them into the lasting statistics.
stop
sql 'UPDATE open_tallies SET start_at = start_at - 900000'
start

# New state, half of a chain, a boot, a backfill, work that runs, work that waits, and maintenance.
send POST /jobs/feed:sync/activate
trigger feed:sync
finish "$(take feed:sync)" '"status": "success", "state": {"cursor": "42"}'
send POST /jobs/feed:sync/deactivate
trigger etl:extract
finish "$(take etl:extract)" '"status": "success"'
id=$(api POST /work/poll '{"runner_id": "two", "job_keys": ["host:*"], "capabilities": ["boots"], "boot_id": "b1", "uptime_ms": 0}' | jq -er '.work[0].execution_id')
send POST /work/ack "{\"runner_id\": \"two\", \"execution_id\": \"$id\", \"status\": \"success\"}"
send POST /jobs/billing:yearly/backfill '{"from": "2020-01-01T00:00:00Z", "to": "2023-06-01T00:00:00Z"}'
send POST /work/poll '{"runner_id": "two", "job_keys": ["feed:full"]}'
trigger etl:rates
trigger feed:sync '"run_at": "2120-01-01T00:00:00Z", "timeout": "9m"'
send PUT /maintenance '{"manual_active": true, "note": "upgrading"}'

# What the API says now, less wording and what changes with time or with use.
failed=$(api GET /dead-letters | jq -r '.[0].execution_id')
for path in /jobs /jobs/states /schedules /calendars /executions /dead-letters "/executions/$failed/logs" /jobs/feed:full/skips \
  /jobs/billing:yearly/backfills /maintenance /alerts/mutes /users /api-clients /api-keys /audit; do
  api GET "$path" | jq -c --arg path "/v1$path" '{$path, answer: walk(if type == "object" then with_entries(
    select(.value != null and (.key | test("^next_|last_used_at|warnings") | not))) else . end)}
    | del(.answer[]? | objects | select(.trigger_id) | .description, (select(.managed_by == "dsl") | .created_at, .updated_at))'
done >"$work/answers.jsonl"
jq -n --arg api_key "$key" --arg personal_token "$personal_token" '{$api_key, $personal_token}' >"$work/credentials.json"

# A crash just after an answer leaves commits in the log, and on PostgreSQL a node and a term too.
send POST /jobs '{"job_key": "feed:late"}'
until
  trigger feed:late '"run_at": "2121-01-01T00:00:00Z"'
  cancelled=$(jq -r .execution_id "$work/last")
  send POST "/executions/$cancelled/cancel"
  trigger feed:late '"run_at": "2121-01-01T00:00:00Z", "metadata": {"only": "in the log, 日本"}'
  kill -9 "$server"
  wait "$server" || server=
  [ "$(sql 'SELECT count(*) FROM commit_log')" != 0 ]
do start; done
jq -c --arg cancelled "$cancelled" '{path: "/v1/executions", answer: [{id: $cancelled, state: "cancelled"},
  {id: .execution_id, state: "queued", metadata: {only: "in the log, 日本"}}]}' "$work/last" >>"$work/answers.jsonl"

store=${database%%:*}
set=schema-$(sql 'SELECT max(version) FROM migrations')/${store%ql}
mkdir -p "$set"
cp "$work/answers.jsonl" "$work/credentials.json" "$set"
if [ "$database" = sqlite ]; then
  sqlite3 "$work/croniq.db" .dump
else
  pg_dump --no-owner --no-privileges --inserts "$database" | grep -Ev '^(--|SET |SELECT pg_catalog.set_config|\\|$)'
fi >"$set/dump.sql"

sed -n 's/^CREATE TABLE \([a-z_.]*\) .*/\1/p' "$set/dump.sql" | while read -r table; do
  [ "$table" = nodes ] || grep -q "^INSERT INTO $table " "$set/dump.sql" || { echo "error: nothing above writes to $table" >&2 && exit 1; }
done
echo "Kinds of document: $(sql 'SELECT DISTINCT kind FROM documents' | xargs)"
