# shellcheck shell=sh
# Reads "+ PID:EXECUTION" and "- PID:EXECUTION" as commands start and end. When its input ends, the runner is gone,
# and it ends the commands that are left. It finds their processes as ProcessGroup does.
trap '' HUP INT TERM PIPE

running=' '
while read -r change command; do
  case $change$running in
    +*) running="$running$command " ;;
    -*" $command "*) running="${running%%" $command "*} ${running#*" $command "}" ;;
  esac
done
[ "$running" != ' ' ] || exit 0

# A command with no process left is dropped, so that its id is not mistaken for a newer process's.
find_processes() {
  processes='' left=''
  for command in $running; do
    pid=${command%%:*} execution=${command#*:}
    if [ -e /proc/self/stat ]; then
      found=$(
        {
          grep -lsE "\) [^Z] [0-9]+ [0-9]+ $pid " /proc/[0-9]*/stat
          grep -ls "CRONIQ_EXECUTION_ID=$execution" /proc/[0-9]*/environ
        } | cut -d/ -f3
        cat "$CGROUPS$execution/cgroup.procs" 2>/dev/null
      )
    else
      found=$(ps -Ao pid=,ppid= | awk -v root="$pid" '{ parent[$1] = $2 }
        END { for (p in parent) for (up = p; up > 1; up = parent[up]) if (up == root) print p }')
    fi
    if [ -n "$found" ]; then
      processes="$processes $found" left="$left $command"
    else
      rmdir "$CGROUPS$execution" 2>/dev/null
    fi
  done
  running=$left
}

signal() {
  # shellcheck disable=SC2046,SC2086 # A list of ids, each of which gets the signal once.
  kill "-$1" $(printf '%s\n' $processes | sort -u) 2>/dev/null
}

find_processes
signal TERM
echo "The runner is gone, so its commands are ended (process:execution):$running" >&2
waited=0
while [ -n "$processes" ] && [ "$waited" -lt $((GRACE + 5)) ]; do
  sleep 1
  waited=$((waited + 1))
  find_processes
  [ "$waited" -lt "$GRACE" ] || signal KILL
done
