#!/bin/sh
# Declares a job on a server, and runs it until Ctrl-C.
set -eu
url=${CRONIQ_SERVER_URL:-http://localhost:4000}
key=${CRONIQ_API_KEY:?set it to an API key}

# Calls until the server answers, and fails if it refuses.
post() {
  while true; do
    # The key goes through standard input, so that it does not show in the list of processes.
    answer=$(echo "Authorization: ApiKey $key" |
      curl -sS -m 45 -w '%{http_code}' -H @- -H 'Content-Type: application/json' "$url$1" -d "$2") || answer=000
    case $answer in
      *2??) printf '%s' "${answer%???}" && return ;;
      *4??) echo "$1: $answer" >&2 && return 1 ;;
      *) sleep 1 ;;
    esac
  done
}

post /v1/jobs/register '{"job_key": "demo:curl", "schedule": "every 2 seconds"}' >/dev/null

# The shell lets the held poll end first, so no work is lost on its way here.
stop=
trap 'stop=1' TERM
until [ "$stop" ]; do
  reply=$(post /v1/work/poll '{"runner_id": "curl", "job_keys": ["demo:curl"]}')
  for id in $(printf %s "$reply" | jq -r '.work[].execution_id'); do
    echo "running $id"
    post "/v1/work/$id/events" '[{"message": "hello from curl"}]' >/dev/null || true
    post /v1/work/ack '{"runner_id": "curl", "execution_id": "'"$id"'", "status": "success"}' >/dev/null
  done
done
post /v1/work/poll '{"runner_id": "curl", "max_inflight": 0, "leaving": true}' >/dev/null
