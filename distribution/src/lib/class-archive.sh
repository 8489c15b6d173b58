# shellcheck shell=sh disable=SC2154,SC2034,SC3013 # The variables are the launcher's too, and every sh has -nt.
# Part of bin/croniq. Java starts a third sooner from an archive of the classes that it will load, so a server
# that finds none lists the classes it loads, and a background job makes the archive for all later starts.
# Java checks an archive against itself and each jar, and runs without one that does not fit.

# Sets archive_flag and loads_flag. Needs $home, $java and $command.
use_class_archive() {
  archive_flag='' loads_flag=''
  case "${CRONIQ_JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" in
    *-Xshare* | *SharedArchiveFile*) return 0 ;;
  esac
  # Behind a shim there is no telling when Java changes.
  release=$(readlink -f -- "$(command -v "$java")")
  release=${release%/*/*}/release
  [ -f "$release" ] || return 0
  install=$(printf %s "$home" | cksum)
  version=$({ cat "$release" && wc -c "$home/croniq.jar" "$home"/plugins/*.jar; } 2>/dev/null | cksum)
  prefix=classes-${install%% *}
  name=$prefix-${version%% *}.jsa
  user_cache=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/croniq

  for cache in "$home/cache" "$user_cache"; do
    # An archive is code: outside the installation, only one's own counts.
    if [ "$cache/$name" -nt "$home/croniq.jar" ] && [ -r "$cache/$name" ] &&
      { [ "$cache" = "$home/cache" ] || [ -O "$cache/$name" ]; }; then
      archive_flag=-XX:SharedArchiveFile=$cache/$name
      return
    fi
  done

  case $command in server | quickstart) ;; *) return 0 ;; esac
  # Making one takes some 300 MiB, for which a small container would be killed.
  memory=$(cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes 2>/dev/null) || true
  case $memory in '' | *[!0-9]*) ;; *) [ "$memory" -ge 1000000000 ] || return 0 ;; esac
  for cache in "$home/cache" "$user_cache"; do
    if list=$({ mkdir -p "$cache" && [ -O "$cache" ] && mktemp "$cache/list.XXXXXX"; } 2>/dev/null); then
      archive_flag=-XX:DumpLoadedClassList=$list
      # Later versions list the classes of plugins themselves.
      if grep -q '^JAVA_VERSION="17[."]' "$release"; then
        loads_flag="-Xlog:class+load=debug:file=\"$list.loads\":none:filecount=0"
      fi
      (make_class_archive </dev/null >/dev/null 2>&1 &)
      return
    fi
  done
}

make_class_archive() {
  trap 'rm -f "$list" "$list".*' EXIT
  trap exit HUP INT TERM
  # A server that stops this soon may not have loaded much.
  for _ in 1 2 3 4 5 6 7 8 9 10; do
    sleep 1
    kill -0 $$ || exit
  done
  [ "$cache/$name" -nt "$home/croniq.jar" ] && exit
  # What a killed job left.
  find "$cache" -name 'list.*' -mmin +60 -exec rm -f {} +
  # The last line may be half written.
  if [ -n "$loads_flag" ]; then
    sed '$d' "$list.loads" | awk -f "$home/lib/plugin-classes.awk"
    # A lambda that names picocli would keep its old class files out of the archive.
    sed -n '$d; /picocli/d; /^@/p' "$list"
  else
    sed '$d' "$list"
  fi >"$list.whole"
  # shellcheck disable=SC2016 # Short of memory, the system should end this process rather than the server.
  JAVA_TOOL_OPTIONS='' JDK_JAVA_OPTIONS='' nice sh -c 'echo 1000 >/proc/self/oom_score_adj; exec "$@"' sh \
    "$java" -Xshare:dump -XX:SharedClassListFile="$list.whole" -XX:SharedArchiveFile="$list.jsa" -cp "$home/croniq.jar"
  # It gets its name only once it is whole and on disk.
  sync "$list.jsa"
  rm -f "$cache/$prefix"-*.jsa
  mv "$list.jsa" "$cache/$name"
}
