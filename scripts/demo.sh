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

# hook EVENT FIELDS: calls the hook as Claude Code would, and prints its reply.
hook() { echo "{\"hook_event_name\":\"$1\",\"session_id\":\"monday\",$2}" | holdfast hook; }

# field NAME: prints one string of the reply on stdin, or nothing if the reply has none.
field() {
  local pattern="\"$1\":\"((\\\\.|[^\"\\\\])*)\""
  if [[ $(cat) =~ $pattern ]]; then printf '%b\n' "${BASH_REMATCH[1]//\\\"/\"}"; fi
}

indent() { fold -s -w 100 | sed 's/ *$//; s/^/  /'; }

say() {
  echo "> $1"
  hook UserPromptSubmit "\"prompt\":\"$1\"" | field systemMessage | indent
}

try() {
  local denial
  denial=$(hook PreToolUse "\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"$1\"}" | field permissionDecisionReason)
  if [[ $denial ]]; then
    echo "# The agent tries \`$1\`, and is told:"
    echo "$denial" | indent
  else
    echo "# The agent tries \`$1\`, and holdfast lets it through."
  fi
}

holdfast config set model.enabled false >/dev/null
hook SessionStart '"source":"startup"' >/dev/null
say "Fix the login bug. Oh, and please don't push anything until I've had a look."
printf '\n# The conversation is compacted. Among what holdfast puts back for the model:\n'
hook SessionStart '"source":"compact"' | field additionalContext | grep '^- ' | indent
echo
try "git push"
hook Stop '"last_assistant_message":"The fix is ready, but the push was stopped."' >/dev/null
echo
say "allow"
try "git push"
