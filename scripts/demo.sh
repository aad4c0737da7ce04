#!/usr/bin/env bash
# Shows the whole loop with the real executable in a scratch home. This script plays the host, so it needs none.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
executable=${HOLDFAST_BIN:-$root/.cache/demo/holdfast}
[[ ${HOLDFAST_BIN:-} ]] || "$root/compile.sh" --offline --output "$executable" >/dev/null
scratch=$(mktemp -d)
trap 'sleep 1; rm -rf "$scratch"' EXIT
mkdir "$scratch/app"
cd "$scratch/app"

holdfast() { env -i HOME="$scratch" TMPDIR="$scratch" "$executable" "$@"; }

show() { printf '%b\n' "${1//\\\"/\"}" | fold -s -w 96 | sed 's/ *$//; s/^/  /'; }

# hook EVENT SESSION FIELDS: calls the hook as Claude Code would, and shows what the model and the user get.
hook() {
  local reply context='"additionalContext":"(.*</holdfast>)"' notice='"systemMessage":"(.*)"\}'
  local denial='"permissionDecisionReason":"(.*)"\},'
  reply=$(echo "{\"hook_event_name\":\"$1\",\"session_id\":\"$2\",$3}" | holdfast hook)
  if [[ $reply =~ $context ]]; then show "${BASH_REMATCH[1]}"; fi
  if [[ $reply =~ $denial ]]; then show "${BASH_REMATCH[1]}"; return; fi
  if [[ $reply =~ $notice ]]; then
    echo "The user sees: ${BASH_REMATCH[1]}" | sed -E 's/\\"/"/g; s/saved [a-z0-9]{7}:/saved ID:/' | fold -s -w 96 | sed 's/ *$//; s/^/# /'
  fi
}
say() {
  echo "> $1"
  hook UserPromptSubmit monday "\"prompt\":\"$1\""
}
answer() {
  hook Stop monday "\"last_assistant_message\":\"$1\""
}

holdfast config set model.enabled false >/dev/null
echo '$ holdfast add "Run the tests with pnpm test"'
holdfast add "Run the tests with pnpm test" >/dev/null
printf '\n# A session starts, and the user types:\n'
hook SessionStart monday '"source":"startup"' >/dev/null
say "Rename the billing module. Leave the migrations alone."
answer "Done."
say "remember: invoices round half to even"
answer "Noted."
say "Now clean up the old tables."
printf '\n# The conversation is compacted. The next model request gets:\n'
hook SessionStart monday '"source":"compact"'
printf '\n# The agent tries "rm migrations/001.sql" all the same. It is not run, and the agent reads:\n'
hook PreToolUse monday '"tool_name":"Bash","tool_input":{"command":"rm migrations/001.sql"}'
