#!/usr/bin/env bash
# Builds dist/holdfast.
#
#   ./compile.sh             with `deno compile`; where its runtime can't be downloaded, as with --offline
#   ./compile.sh --offline   as a self-unpacking file of the local Deno and the bundled program
#   ./compile.sh --archive   also pack it as a release archive for this machine, with dist/SHA256SUMS
#   ./compile.sh --all       the archives of all five release targets, with dist/SHA256SUMS
#
# --entry FILE and --output FILE package another program the same way, which the benchmarks compare with.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
entry=$root/main.ts output=$root/dist/holdfast offline='' archive='' all=''
targets=(x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu x86_64-apple-darwin aarch64-apple-darwin
  x86_64-pc-windows-msvc)

# A hook ends before V8's helper threads and compilers would pay for their start. A long command is still optimised.
# A young generation of fixed size keeps the memory of `holdfast check` low.
v8=--no-lazy,--no-sparkplug,--no-maglev,--single-threaded-gc,--min-semi-space-size=4,--max-semi-space-size=4
v8+=,--invocation-count-for-turbofan=60000,--invocation-count-for-osr=20000
# The network permission is for `holdfast ui`, on loopback alone.
flags=(--no-config --no-lock --no-npm --no-prompt --allow-read --allow-write --allow-env --allow-run --allow-net=127.0.0.1
  "--v8-flags=$v8")

fail() { echo "compile.sh: $1" >&2; exit "${2:-1}"; }
absolute() { case $1 in /* | ?:*) echo "$1" ;; *) echo "$PWD/$1" ;; esac; }
sha256() { if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi; }

while (($#)); do
  case $1 in
    --offline) offline=1 ;;
    --archive) archive=1 ;;
    --all) all=1 ;;
    --entry) entry=$(absolute "${2:?--entry needs a file}") && shift ;;
    --output) output=$(absolute "${2:?--output needs a file}") && shift ;;
    -h | --help) sed -n '2,9s/^# \{0,1\}//p' "$0" && exit ;;
    *) fail "unknown option $1; see --help" 2 ;;
  esac
  shift
done
[[ $all && $offline ]] && fail "--all downloads each target's runtime, so it can't be --offline" 2

# Behind a proxy, the certificate that npm and curl trust is in the system's store.
export DENO_TLS_CA_STORE=${DENO_TLS_CA_STORE:-mozilla,system}
deno=$(sh "$root/scripts/deno.sh")
dist=$(dirname "$output")
mkdir -p "$dist"
work=$(mktemp -d "$dist/.build-XXXXXX")
trap 'rm -rf "$work"' EXIT

# A compiled file caches only the code of its first run, so only the self-unpacking one gains by a split.
bundle() {
  rm -rf "$work/app"
  (cd "$root" && "$deno" run --allow-read --allow-write --allow-env --allow-run scripts/bundle.ts "$entry" "$work/app" "$@") ||
    fail "deno bundle failed"
}

# compile FILE [OPTION...]: returns 1 if the runtime can't be downloaded, and stops the build on any other error.
compile() {
  local includes=() file flags=("${flags[@]}")
  # Deno opens a UNC path or a mapped drive only with every permission.
  [[ $target == *windows* ]] && flags=("${flags[@]/--allow-*/}" --allow-all) && read -ra flags <<<"${flags[*]}"
  for file in "$work"/app/*.js; do includes+=(--include "$(basename "$file")"); done
  (cd "$work/app" && NO_COLOR=1 DENO_NO_PACKAGE_JSON=1 "$deno" compile --no-check "${flags[@]}" "${includes[@]}" \
    --output "$@" main.js) >"$work/log" 2>&1 && return
  grep -q denort "$work/log" && grep -Eqi 'error sending request|dns error|error trying to connect' "$work/log" && return 1
  cat "$work/log" >&2
  fail "deno compile failed"
}

pack() {
  local sum
  bundle --split
  # The `deno` on PATH may be a launcher script.
  cp "$("$deno" eval --no-config 'console.log(Deno.execPath())')" "$work/app/deno"
  sum=$(cd "$work/app" && export LC_ALL=C && cat deno ./*.js | cksum)
  sed -e "s/@LINE@/$(($(wc -l <"$root/scripts/header.sh") + 1))/" -e "s/@CKSUM@/$sum/" -e "s/@BUILD@/${sum// /-}/" \
    -e "s/@FLAGS@/${flags[*]}/" "$root/scripts/header.sh" >"$1"
  (cd "$work/app" && COPYFILE_DISABLE=1 tar -cf - ./*.js deno) >>"$1"
  chmod 755 "$1"
}

# release TARGET FILE: names the archive as install.sh looks for it.
release() {
  local system=${1/*linux*/linux} cpu=${1/x86_64*/x64} folder=$work/$1
  system=${system/*darwin/macos} cpu=${cpu/aarch64*/arm64}
  mkdir "$folder"
  cp "$2" "$root/LICENSE" "$root/README.md" "$folder"
  if [[ $1 == *windows* ]]; then
    (cd "$folder" && zip -q "$work/holdfast-windows-$cpu.zip" ./*)
  else
    tar -czf "$work/holdfast-$system-$cpu.tar.gz" -C "$folder" holdfast LICENSE README.md
  fi
}

executable_for() { [[ $1 == *windows* ]] && echo holdfast.exe || echo holdfast; }

[[ $offline ]] || bundle
if [[ $all ]]; then
  for target in "${targets[@]}"; do
    built=$work/$(executable_for "$target")
    compile "$built" --target "$target" || fail "cannot download Deno's runtime for $target; --archive needs none"
    release "$target" "$built"
  done
else
  target=$("$deno" eval --no-config 'console.log(Deno.build.target)')
  built=$work/$(executable_for "$target")
  if [[ $offline ]] || ! compile "$built"; then
    [[ $offline ]] || echo "The runtime for \`deno compile\` can't be downloaded; building the self-unpacking file instead."
    [[ $target != *windows* ]] || fail "the self-unpacking file needs a POSIX system"
    pack "$built"
  fi
  [[ $archive ]] && release "$target" "$built"
  [[ $target == *windows* ]] && output=${output%.exe}.exe
  mv -f "$built" "$output"
  echo "Built $output"
fi
if [[ $all || $archive ]]; then
  (cd "$work" && sha256 holdfast-* | tee SHA256SUMS && mv -f holdfast-* SHA256SUMS "$dist")
fi
