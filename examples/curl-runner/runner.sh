#!/bin/sh
# Declares a job on a server, and runs it until Ctrl-C.
set -eu
url=${CRONIQ_SERVER_URL:-http://localhost:4000}
key=${CRONIQ_API_KEY:?set it to an API key}

# The key goes through standard input, so that it does not show in the list of processes.
post() { echo "Authorization: ApiKey $key" | curl -fsS -H @- -H 'Content-Type: application/json' "$url$1" -d "$2"; }

post /v1/jobs/register '{"job_key": "demo:curl", "schedule": "every 2 seconds"}' >/dev/null

while true; do
  reply=$(post /v1/work/poll '{"runner_id": "curl", "job_keys": ["demo:curl"]}') || { sleep 1; continue; }
  for id in $(printf %s "$reply" | jq -r '.work[].execution_id'); do
    echo "running $id"
    post "/v1/work/$id/events" '[{"message": "hello from curl"}]' >/dev/null || true
    until post /v1/work/ack '{"runner_id": "curl", "execution_id": "'"$id"'", "status": "success"}' >/dev/null; do
      sleep 1
    done
  done
done
