#!/usr/bin/env bash
# Runs the tests, fetching what they need through npm.
#
#   ./test.sh [OPTION...]          the unit and end-to-end tests; options go to `deno test`
#   ./test.sh hosts [OPTION...]    the tests in the real hosts, against loopback mocks
#   ./test.sh browser [OPTION...]  the page's tests, in the Chromium on PATH
#   ./test.sh stress [OPTION...]   crowds, kills, full disks and a jumping clock
#   ./test.sh fuzz [OPTION...]     the property tests for much longer, from FUZZ_SEED or a new seed
#
# HOLDFAST_BIN names the executable to test. Without it, one is built with `compile.sh --offline`.
set -euo pipefail
[[ ${HOLDFAST_BIN:-/} == /* ]] || HOLDFAST_BIN=$PWD/$HOLDFAST_BIN
cd "$(dirname "$0")"
export DENO_TLS_CA_STORE=${DENO_TLS_CA_STORE:-mozilla,system}
deno=$(sh scripts/deno.sh)
if [[ -z ${HOLDFAST_BIN:-} ]]; then
  HOLDFAST_BIN=$PWD/.cache/test/holdfast
  ./compile.sh --offline --output "$HOLDFAST_BIN"
fi
export HOLDFAST_BIN
"$deno" install --quiet

case ${1:-} in
  hosts) sh scripts/hosts.sh && selection=(tests/hosts) || exit ;;
  browser) selection=(tests/browser) ;;
  stress) selection=(tests/stress tests/e2e/faults_test.ts) ;;
  fuzz)
    export FUZZ_SEED=${FUZZ_SEED:-$RANDOM} FUZZ_RUNS=${FUZZ_RUNS:-20000}
    echo "FUZZ_SEED=$FUZZ_SEED"
    selection=(--filter property: tests/*_test.ts)
    ;;
  *) set -- all "$@" && selection=(tests/*_test.ts tests/e2e) ;;
esac
shift
exec sh scripts/isolate.sh "$deno" test --allow-all --no-check --cached-only --parallel "$@" "${selection[@]}"
