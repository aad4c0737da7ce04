#!/bin/sh
# Prints the path of a Deno to use: the one on PATH if it will do, else the pinned one, fetched once through npm.
set -eu
pinned=2.9.6
cache=$(cd "$(dirname "$0")/.." && pwd)/.cache/deno-$pinned

# SQLite before 3.51.3 can corrupt a database in WAL mode. A test build that brings its own runtime may have one.
has_fixed_sqlite() {
  [ -n "${DENORT_BIN:-}" ] || deno eval --no-config 'import { DatabaseSync } from "node:sqlite";
    const { v } = new DatabaseSync(":memory:").prepare("SELECT sqlite_version() AS v").get();
    Deno.exit(Number(v.localeCompare("3.51.3", "en", { numeric: true }) < 0));' 2>/dev/null
}
case $(deno --version 2>/dev/null | head -n 1) in
  "deno 2."[7-9].* | "deno 2."[1-9][0-9].*) has_fixed_sqlite && command -v deno && exit ;;
esac
find_fetched() { find "$cache/node_modules/@deno" -type f \( -name deno -o -name deno.exe \) 2>/dev/null | grep -m 1 .; }
find_fetched && exit
command -v npm >/dev/null || { echo "holdfast is built with a Deno that has SQLite 3.51.3 or later: install Deno $pinned, or npm to fetch it" >&2; exit 1; }
echo "Fetching Deno $pinned through npm" >&2
rm -rf "$cache" "$cache.new"
mkdir -p "$cache.new"
npm install --prefix "$cache.new" --loglevel=error --no-audit --no-fund --ignore-scripts "deno@$pinned" >&2 ||
  { echo "npm could not fetch Deno $pinned; its reason is above" >&2; exit 1; }
mv "$cache.new" "$cache"
find_fetched || { echo "npm has no Deno for this system" >&2; exit 1; }
