# shellcheck shell=bash disable=SC2154 # The variables are those of bench/wide.
# Each command once, but for those that run until they are stopped.

# The report shows only the first argument, which is split into words.
cli() {
  # shellcheck disable=SC2086
  timed "croniq $1" "$croniq" $1 "${@:2}"
}

commands() {
  local command password='a password for timing'
  cp Croniqfile before
  write_jobs 1
  for command in --version help 'completion' plugins validate compile 'fmt before' 'diff before Croniqfile' "next $job" \
    reload status jobs "explain $job" "pause $job" "resume $job" executions "logs $job" dead-letters list-runners doctor \
    'ping-url host:backup' alerts 'alerts test ops' 'alerts deliveries' 'alerts snooze --for 1h' users api-clients api-keys \
    'api-clients create --name cli --scopes jobs:read' 'api-keys create --client cli' 'api-clients delete cli'; do
    cli "$command"
  done
  cli convert '0 9 * * 1-5'
  cli trigger "$job"
  cli cancel "$(api "$CRONIQ_URL/v1/executions?limit=1&state=queued" | jq -r '.[0].id')"
  cli backfill "$job" --from "$from" --to "$to" --detach
  for command in inspect replay delete; do cli "dead-letters $command" "$(dead_letter)"; done
  cli 'users create cli' --password "$password"
  cli 'users update cli --role operator'
  cli 'reset-password --username cli' --password "$password too"
  cli 'users delete cli'
  cli 'init --data-dir fresh' --password "$password"
  seq "$jobs" | awk '{ printf "%d %d * * * /usr/local/bin/task-%d\n", $1 % 60, $1 % 24, $1 }' >lines
  cli migrate lines --user app --host web1 --timezone UTC
  cli backup copy.db
  cli copy-store --from sqlite:copy.db --to sqlite:second.db
  rm copy.db* second.db*
}
