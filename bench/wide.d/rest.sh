# shellcheck shell=bash disable=SC2154 # The variables are those of bench/wide.
# One round through the REST API. It leaves the server much as it found it.

# Each {name} in the path takes the next argument after the body.
rest() {
  local path=$2 value
  for value in "${@:4}"; do path=$(sed -E "s#\{[a-z_]+\}#$value#" <<<"$path"); done
  call "$1 $2" -X "$1" ${3:+--data-binary "$3"} "$CRONIQ_URL$path"
}
get() { rest GET "$1" '' "${@:2}"; }
post() { rest POST "$1" "${2:-{\}}" "${@:3}"; }
delete() { rest DELETE "$1" '' "${@:2}"; }

rest_reads() {
  local path filter
  for path in $(endpoints | awk '$1 == "GET" { print $2 }' | grep -vE 'stream$|users/me'); do
    case $path in
      *ping-url | *alert-ack) ;;
      '/v1/jobs/{job_key}'*) get "$path" "$job" ;;
      '/v1/executions/{id}'* | '/v1/dead-letters/{id}') get "$path" "$(dead_letter)" ;;
      *'{'*) ;;
      *) get "$path" ;;
    esac
  done
  for filter in "job_key=$job" job_key_contains=TEAM3 state=failed runner_id=r3 limit=1000 "job_key=$job&state=dead" \
    'job_key_contains=team1&state=failed&runner_id=r2' 'job_key_contains=job1&state=dead' 'runner_id=r3&state=cancelled'; do
    get "/v1/executions?$filter"
  done
  get "/v1/audit?target_id=$job"
  get '/v1/audit?action=user.delete&actor_id=nobody'
  get '/v1/insights/runtime?window=30d'
  call 'GET /metrics' "http://127.0.0.1:$((port + 1))/metrics"
}

rest_definitions() {
  local id
  post /v1/jobs '{"job_key": "api:made"}'
  rest PUT '/v1/jobs/{job_key}' '{"timeout": "1m"}' api:made
  post /v1/jobs/register '{"job_key": "api:registered", "schedule": "1h"}'
  post '/v1/jobs/{job_key}/deactivate' '' "$job"
  post '/v1/jobs/{job_key}/activate' '' "$job"
  post /v1/schedules '{"job_key": "api:made", "cron_expression": "0 4 * * *"}'
  id=$(answer '.trigger_id | @uri')
  get '/v1/schedules/{id}' "$id"
  rest PUT '/v1/schedules/{id}' '{"cron_expression": "0 5 * * *"}' "$id"
  delete '/v1/schedules/{id}' "$id"
  delete '/v1/jobs/{job_key}' api:made
  post /v1/calendars '{"name": "made", "rules": "exclude annual 12-25"}'
  id=$(answer .calendar_id)
  get '/v1/calendars/{id}' "$id"
  get '/v1/calendars/{id}/days' "$id"
  rest PUT '/v1/calendars/{id}' '{"rules": "exclude annual 01-01"}' "$id"
  delete '/v1/calendars/{id}' "$id"
  post /v1/schedules/preview '{"schedule": "every weekday at 09:00"}'
  post /v1/schedules/convert '{"expression": "0 9 * * 1-5"}'
  jq -Rs '{text: .}' Croniqfile >text.json
  post /v1/croniqfile/validate @text.json
  post /v1/croniqfile/format @text.json
  post /v1/admin/reload-config
  rest PUT /v1/maintenance '{"manual_active": false}'
}

rest_runs() {
  local id token poll="{\"runner_id\": \"wide\", \"max_inflight\": 1, \"wait_ms\": 0}"
  post /v1/trigger "{\"job_key\": \"$job\"}"
  post '/v1/executions/{id}/cancel' '' "$(answer .execution_id)"
  post /v1/trigger/batch "$(jq -nc "{triggers: [range(1000) | {job_key: \"$job\"}]}")"
  post /v1/work/poll "$poll"
  id=$(answer '.work[0].execution_id')
  post /v1/work/renew "{\"runner_id\": \"wide\", \"execution_id\": \"$id\"}"
  post '/v1/work/{execution_id}/events' "$(jq -nc '[range(1000) | {level: "info", message: ("a line of output, " * 4)}]')" "$id"
  post /v1/work/ack "{\"runner_id\": \"wide\", \"execution_id\": \"$id\", \"status\": \"success\"}"
  get '/v1/executions/{id}/logs/stream' "$id"
  post /v1/poll "$poll"
  post /v1/complete "{\"runner_id\": \"wide\", \"execution_id\": \"$(answer '.work[0].execution_id')\", \"status\": \"success\"}"
  post '/v1/runners/{id}/drain' '{}' wide
  post '/v1/runners/{id}/resume' '{}' wide
  delete '/v1/runners/{id}' wide
  post '/v1/jobs/{job_key}/backfill' "{$past}" "$job"
  id=$(answer .id)
  get '/v1/backfills/{id}' "$id"
  post '/v1/backfills/{id}/cancel' '' "$id"
  post '/v1/dead-letters/{id}/replay' '{"force": true}' "$(dead_letter)"
  delete '/v1/dead-letters/{id}' "$(dead_letter)"
  post /v1/dead-letters/bulk-replay "$(api "$CRONIQ_URL/v1/dead-letters?limit=100" | jq -c '{ids: map(.id), force: true}')"
  get '/v1/jobs/{job_key}/ping-url' host:backup
  post '/v1/jobs/{job_key}/ping-url/rotate' '' host:backup
  token=$(answer '.path | ltrimstr("/ping/")')
  for method in GET POST; do
    rest $method '/ping/{token}/{signal}' '' "$token" start
    rest $method '/ping/{token}' '' "$token"
  done
}

rest_alerts() {
  local until
  until="\"until\": \"$(date -u -d '1 hour' +%FT%TZ)\""
  post '/v1/alerts/channels/{name}/test' '' ops
  get '/v1/alerts/deliveries/{id}' "$(answer .delivery_id)"
  post '/v1/alerts/rules/{name}/snooze' "{$until}" failures
  post '/v1/alerts/rules/{name}/throttle' '{"throttle": "5m"}' failures
  post '/v1/alerts/rules/{name}/disable' '' failures
  get '/v1/alerts/rules/{name}/override' failures
  delete '/v1/alerts/rules/{name}/override' failures
  post /v1/alerts/mutes "{$until}"
  delete '/v1/alerts/mutes/{id}' "$(answer .id)"
  # Only a job that is failing can be acknowledged.
  api -o reply "$CRONIQ_URL/ping/$(api "$CRONIQ_URL/v1/jobs/host:backup/ping-url" | jq -r '.path | ltrimstr("/ping/")')/fail"
  post '/v1/jobs/{job_key}/alert-ack' "{$until}" host:backup
  get '/v1/jobs/{job_key}/alert-ack' host:backup
  delete '/v1/jobs/{job_key}/alert-ack' host:backup
}

rest_access() {
  local user client account='"username": "wide", "password": "a password for timing"'
  post /v1/api-clients '{"name": "wide", "scopes": ["jobs:read"]}'
  client=$(answer .client_id)
  rest PUT '/v1/api-clients/{id}' '{"scopes": ["jobs:trigger"]}' "$client"
  post '/v1/api-clients/{id}/tokens' '' "$client"
  post /v1/api-keys "{\"client_id\": \"$client\"}"
  delete '/v1/api-keys/{id}' "$(answer .key_id)"
  delete '/v1/api-clients/{id}' "$client"
  post /v1/auth/ticket
  post /v1/users "{$account, \"role\": \"viewer\"}"
  user=$(answer .user_id)
  get '/v1/users/{id}' "$user"
  rest PATCH '/v1/users/{id}' '{"role": "operator"}' "$user"
  post /v1/auth/login "{$account}"
  post /v1/auth/refresh "$(answer '{refresh_token}')"
  authorization="Bearer $(answer .access_token)" rest_own_account "$(answer '{refresh_token}')"
  delete '/v1/users/{id}' "$user"
}

rest_own_account() {
  get /v1/users/me
  rest PATCH /v1/users/me '{"display_name": "Wide"}'
  post /v1/users/me/tokens '{"name": "wide"}'
  delete '/v1/users/me/tokens/{id}' "$(answer .token_id)"
  get /v1/users/me/tokens
  post /v1/users/me/change-password '{"old_password": "a password for timing", "new_password": "another one for timing"}'
  post /v1/auth/logout "$1"
}
