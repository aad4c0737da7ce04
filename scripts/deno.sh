#!/bin/sh
# Prints the path of a Deno to use: the one on PATH if it is 2.7 or later, else the pinned one, fetched once through npm.
set -eu
pinned=2.9.6
cache=$(cd "$(dirname "$0")/.." && pwd)/.cache/deno-$pinned

case $(deno --version 2>/dev/null | head -n 1) in
  "deno 2."[7-9].* | "deno 2."[1-9][0-9].*) command -v deno; exit ;;
esac
find_fetched() { find "$cache/node_modules/@deno" -type f \( -name deno -o -name deno.exe \) 2>/dev/null | grep -m 1 .; }
find_fetched && exit
command -v npm >/dev/null || { echo "holdfast is built with Deno 2.7 or later: install Deno, or npm to fetch it" >&2; exit 1; }
echo "Fetching Deno $pinned through npm" >&2
rm -rf "$cache" "$cache.new"
mkdir -p "$cache.new"
npm install --prefix "$cache.new" --silent --no-audit --no-fund --ignore-scripts "deno@$pinned" >&2
mv "$cache.new" "$cache"
find_fetched || { echo "npm has no Deno for this system" >&2; exit 1; }
