#!/usr/bin/env bash
# Runs the tests, fetching what they need through npm.
#
#   ./test.sh [OPTION...]         the unit and end-to-end tests; options go to `deno test`
#   ./test.sh hosts [OPTION...]   the tests in the real Claude Code, Codex and Gemini CLI, against loopback mocks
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

selection=(--ignore=tests/hosts tests)
if [[ ${1:-} == hosts ]]; then
  shift
  selection=(tests/hosts)
  sh scripts/hosts.sh
fi
exec sh scripts/isolate.sh "$deno" test --allow-all --no-check --cached-only --parallel "$@" "${selection[@]}"
