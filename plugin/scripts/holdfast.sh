#!/bin/sh
# Runs the holdfast executable for the plugin. Without it, hooks do nothing but tell the user, once.
for executable in "${HOME:-}/.local/bin/holdfast" "${LOCALAPPDATA:-}/Programs/holdfast/holdfast.exe" \
  "$(command -v holdfast)"; do
  # A relative entry of PATH would run a file of the repository's.
  case $executable in /* | ?:*) [ -x "$executable" ] || continue ;; *) continue ;; esac
  if [ "$1" = hook ]; then exec "$executable" hook --host claude --via plugin; else exec "$executable" "$@"; fi
done

advice="The holdfast plugin needs the holdfast executable. Download or build it, and put it at ~/.local/bin/holdfast."
[ "$1" = hook ] || { echo "$advice" >&2; exit 1; }
told=${CLAUDE_PLUGIN_DATA:-${HOME:-}/.cache/holdfast-plugin}/told
case $(cat) in
  *'"SessionStart"'*)
    if mkdir -p "${told%/*}" 2>/dev/null && mkdir "$told" 2>/dev/null; then echo "{\"systemMessage\":\"$advice\"}"; fi
    ;;
esac
exit 0
