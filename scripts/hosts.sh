#!/bin/sh
# Installs the pinned host CLIs in .cache/hosts, for the real-host tests.
set -eu
set -- @anthropic-ai/claude-code@2.1.358 claude-old@npm:@anthropic-ai/claude-code@2.0.72 @openai/codex@0.177.3 \
  @google/gemini-cli@0.72.0
folder=$(cd "$(dirname "$0")/.." && pwd)/.cache/hosts
[ "$(cat "$folder/pins" 2>/dev/null)" = "$*" ] && exit
mkdir -p "$folder"
npm install --prefix "$folder" --loglevel=error --no-audit --no-fund --ignore-scripts "$@"
# The one install script that is needed: it puts Claude Code's native binary in place.
(cd "$folder/node_modules/@anthropic-ai/claude-code" && node install.cjs)
echo "$*" >"$folder/pins"
