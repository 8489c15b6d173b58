# shellcheck shell=sh
# For the scripts in this folder: `need` installs a program that is missing, and puts it on the PATH.

tools=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/croniq/tools
# Root's tests run PostgreSQL as another user, who cannot enter root's home.
if [ "$(id -u)" = 0 ]; then tools=/opt/croniq-tools; fi
PATH=$PATH:/usr/sbin:/sbin

# Also looks among what we installed, and where Debian keeps PostgreSQL.
has() {
  command -v "$1" >/dev/null && return
  for folder in "$tools"/*/bin "$tools"/*/sbin "$tools"/*/usr/bin "$tools"/*/usr/sbin /usr/lib/postgresql/*/bin; do
    if [ -x "$folder/$1" ]; then
      PATH=$PATH:$folder
      return
    fi
  done
  return 1
}

# Usage: need PROGRAM WAY:PACKAGE...   It tries the ways in order.
need() {
  program=$1 && shift
  for source; do
    has "$program" || "install_${source%%:*}" "${source#*:}" || true
  done
  if ! has "$program"; then
    echo "error: this needs $program and could not install it; install it, and put it on the PATH" >&2
    exit 1
  fi
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else has sudo && sudo "$@"; fi
}

update_apt() {
  [ -n "${apt_is_updated:-}" ] || { has apt-get && as_root apt-get update -q && apt_is_updated=yes; }
}

install_apt() {
  update_apt && as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "$1"
}

# Only unpacks Debian's package, where installing it would start a server.
install_deb() {
  has apt-get || return
  # Without package lists, as on a fresh machine, it knows no package.
  apt-cache show "$1" >/dev/null 2>&1 || update_apt
  mkdir -p "$tools/$1" &&
    (cd "$tools/$1" && apt-get download -q "$1" && dpkg-deb -x "$1"_*.deb . && rm "$1"_*.deb)
}

install_conda() {
  has micromamba && micromamba create -qy -p "$tools/conda-$1" -c conda-forge "$1"
}
