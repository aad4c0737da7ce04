#!/bin/sh
# holdfast as one file: this header, then a tar of Deno and the bundled program, unpacked on first run.
# compile.sh fills in the words between @ signs.
# shellcheck disable=SC2030,SC2031
is_unpacked() { [ -s "$dir/deno" ] && [ -x "$dir/deno" ] && [ -f "$dir/main.js" ]; }

# Each file is renamed into place, Deno last, so that racing and killed runs leave nothing half-made.
unpack() (
  PATH=$PATH:/usr/bin:/bin
  umask 077
  draft=${dir%/*}/draft-$$
  mkdir -p "$dir" || exit 1
  # Of many first runs one unpacks, and the rest wait for it while it lives, 20 seconds at most.
  # A dead run's lock stays, and the waiters compete for the next number instead. A shell can't test and remove a lock
  # in one step, so a slow waiter would remove the lock that a quicker one has just taken.
  number=0 tries=0 misses=0 lock=$dir/lock-0
  until ln -s $$ "$lock" 2>/dev/null; do
    is_unpacked && exit
    # A lock that can be neither made nor read, time after time, means a folder that takes no links.
    holder=$(readlink "$lock") || misses=$((misses + 1))
    if [ $misses -ge 3 ] || [ $((tries += 1)) -gt 100 ]; then lock='' && break; fi
    # The second look tells a run that died with the lock from one that gave it up and then ended.
    if [ -n "$holder" ] && ! kill -0 "$holder" 2>/dev/null && [ "$(readlink "$lock")" = "$holder" ]; then
      lock=$dir/lock-$((number += 1))
    else
      sleep 0.2
    fi
  done
  trap 'rm -rf "$draft" ${lock:+"$lock"}' EXIT
  is_unpacked && exit
  mkdir -p "$draft" && tail -n +@LINE@ "$0" | tar -xof - -C "$draft" &&
    [ "$(cat "$draft/deno" "$draft"/*.js | cksum)" = "@CKSUM@" ] && "$draft/deno" --version >/dev/null &&
    mv -f "$draft"/*.js "$dir" && mv -f "$draft/deno" "$dir" && cd "${dir%/*}" || exit 1
  rm -f "$dir"/lock-*
  # The build before this one stays, for hooks that are still running it.
  # shellcheck disable=SC2012
  ls -dt build-* | tail -n +3 | xargs rm -rf
  find . -maxdepth 1 -name 'draft-*' -mmin +10 -exec rm -rf {} +
  true
)

# For a home that is read-only, full or missing. Only a folder of our own is trusted there.
unpack_in_tmp() {
  dir=${TMPDIR:-/tmp}/holdfast-$(PATH=$PATH:/usr/bin:/bin id -u)/build-@BUILD@
  PATH=$PATH:/usr/bin:/bin mkdir -m 700 "${dir%/*}" 2>/dev/null
  # shellcheck disable=SC3067
  [ -O "${dir%/*}" ] && [ ! -L "${dir%/*}" ] && { is_unpacked || LC_ALL=C unpack; }
}

# Deno won't start in a folder that has been deleted. A hook is told its folder; a command has no other way to know.
if [ ! -d "${PWD:-}" ] || [ "$PWD" = . ]; then
  case ${1:-hook} in hook) cd / || exit 0 ;; *) echo "holdfast: the working folder has been deleted" >&2 && exit 1 ;; esac
fi
case ${XDG_CACHE_HOME:-} in
  /*) dir=$XDG_CACHE_HOME/holdfast/build-@BUILD@ ;;
  *) dir=${HOME:-/dev/null}/.cache/holdfast/build-@BUILD@ ;;
esac
if ! { is_unpacked || LC_ALL=C unpack 2>/dev/null || unpack_in_tmp; }; then
  echo "holdfast: cannot unpack $0: the file is incomplete, or there is no room in ~/.cache or ${TMPDIR:-/tmp}" >&2
  case ${1:-hook} in hook) exit 0 ;; *) exit 1 ;; esac
fi
unset DENO_V8_FLAGS DENO_COVERAGE_DIR DENO_AUDIT_PERMISSIONS DENO_COMPAT OTEL_DENO
export HOLDFAST_PACKED="$0" DENO_DIR="$dir/cache" DENO_NO_PACKAGE_JSON=1 DENO_NO_UPDATE_CHECK=1
exec "$dir/deno" run @FLAGS@ "$dir/main.js" "$@"
