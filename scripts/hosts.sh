#!/bin/sh
# Installs the pinned host CLIs in .cache/hosts, for the real-host tests.
set -eu
set -- @anthropic-ai/claude-code@2.1.358 claude-old@npm:@anthropic-ai/claude-code@2.0.72 @openai/codex@0.177.3 \
  @google/gemini-cli@0.72.0 opencode-ai@1.19.5 @github/copilot@1.0.102
folder=$(cd "$(dirname "$0")/.." && pwd)/.cache/hosts
[ "$(cat "$folder/pins" 2>/dev/null)" = "$*" ] && exit
mkdir -p "$folder"
npm install --prefix "$folder" --loglevel=error --no-audit --no-fund --ignore-scripts "$@"
# The two install scripts that are needed: each puts a native binary in place.
(cd "$folder/node_modules/@anthropic-ai/claude-code" && node install.cjs)
(cd "$folder/node_modules/opencode-ai" && home=$(mktemp -d) && HOME=$home node postinstall.mjs && rm -r "$home")
echo "$*" >"$folder/pins"
