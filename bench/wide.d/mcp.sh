# shellcheck shell=bash disable=SC2154 # The variables are those of bench/wide.
# One round through the MCP tools.

mcp() {
  call "MCP $1" -H 'Content-Type: application/json' -H 'Accept: application/json, text/event-stream' "$CRONIQ_URL/mcp" \
    --data-binary @- <<<"{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"$2\", \"params\": $3}"
}
tool() { mcp "$1" tools/call "{\"name\": \"$1\", \"arguments\": {${2:-}}}"; }

# A field of the last tool's result, as an argument for the next.
passed_on() { echo "\"$1\": $(answer ".result.content[0].text | fromjson | .${2:-$1} | tojson")"; }

mcp_tools() {
  local name id of_job="\"job_key\": \"$job\"" made='"job_key": "mcp:made"'
  mcp tools/list tools/list '{}'
  answer '.result.tools[] | "MCP " + .name' >tools
  for name in list_{jobs,schedules,calendars,executions,dead_letters,runners} dashboard_forecast queue_status; do tool "$name"; done
  for name in get_job explain_job get_chain list_backfills deactivate_job activate_job job_trigger enqueue_job; do tool $name "$of_job"; done
  id=$(passed_on execution_id)
  for name in get_execution get_execution_logs cancel_execution; do tool $name "$id"; done
  tool create_job "$made"
  tool update_job "$made, \"timeout\": \"1m\""
  tool create_schedule "$made, \"cron_expression\": \"0 4 * * *\""
  id=$(passed_on trigger_id)
  tool get_schedule "$id"
  tool update_schedule "$id, \"cron_expression\": \"0 5 * * *\""
  tool delete_schedule "$id"
  tool delete_job "$made"
  tool create_calendar '"name": "made", "rules": "exclude annual 12-25"'
  id=$(passed_on calendar_id)
  tool get_calendar "$id"
  tool update_calendar "$id, \"rules\": \"exclude annual 01-01\""
  tool delete_calendar "$id"
  tool preview_schedule '"schedule": "every weekday at 09:00"'
  tool validate_croniqfile "\"text\": $(jq -Rs . Croniqfile)"
  tool start_backfill "$of_job, $past"
  tool cancel_backfill "$(passed_on backfill_id id)"
  for name in get_dead_letter dlq_retry delete_dead_letter; do tool $name "\"dead_letter_id\": \"$(dead_letter)\""; done
  api -o reply -d '{"runner_id": "agent", "max_inflight": 0}' "$CRONIQ_URL/v1/work/poll"
  for name in get_runner drain_runner resume_runner delete_runner; do tool $name '"runner_id": "agent"'; done
}
