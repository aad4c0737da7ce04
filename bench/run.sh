#!/usr/bin/env bash
# Builds holdfast and an empty program the same way, and runs the benchmarks. Exits 1 if a target is missed.
#
#   bench/run.sh                  the speed benchmarks: hooks, guards, transcript, store, growth, check and page
#   bench/run.sh NAME [ARG...]    one benchmark: hooks [SIZE...], guards, guard_replay FOLDER, transcript, store, growth, check [CASE], page, recall FOLDER, redaction FOLDER, model OPTION... PART, sessions CLONE...
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
deno=$(sh "$root/scripts/deno.sh")
export HOLDFAST_BIN=$root/.cache/bench/holdfast EMPTY_BIN=$root/.cache/bench/empty
mkdir -p "$root/.cache/bench"
: >"$EMPTY_BIN.ts"
"$root/compile.sh" --output "$HOLDFAST_BIN"
"$root/compile.sh" --entry "$EMPTY_BIN.ts" --output "$EMPTY_BIN" >/dev/null
echo

run() { "$deno" run --allow-all --config "$root/deno.json" "$root/bench/$1.ts" "${@:2}" || status=1; }
status=0
if (($#)); then run "$@"; else for name in hooks guards transcript store growth check page; do run "$name"; done; fi
exit $status
