#!/bin/sh
# Downloads holdfast for this machine, verifies it, and runs `holdfast --install`.
#
#   sh install.sh ADDRESS [OPTION...]
#
# ADDRESS is the folder of a release: the one that holds SHA256SUMS and the archives. Options go to --install.
# All is in functions, so that a download of this script that is cut short runs nothing.
set -eu

fail() {
  echo "install.sh: $1" >&2
  exit "${2:-1}"
}

archive_name() {
  case $(uname -m) in
    x86_64 | amd64) cpu=x64 ;;
    aarch64 | arm64) cpu=arm64 ;;
    *) fail "there is no release for the processor $(uname -m)" ;;
  esac
  case $(uname -s) in
    Linux)
      case $(ldd --version 2>&1) in
        *musl*) fail "this system has musl, as Alpine does, and holdfast needs glibc; nothing was installed" ;;
      esac
      echo "holdfast-linux-$cpu.tar.gz"
      ;;
    Darwin) echo "holdfast-macos-$cpu.tar.gz" ;;
    MINGW* | MSYS* | CYGWIN*) echo holdfast-windows-x64.zip ;;
    *) fail "there is no release for the system $(uname -s)" ;;
  esac
}

download() {
  if command -v curl >/dev/null; then curl -fsSL -o "$work/$1" -- "$address/$1"; else wget -q -t 2 -O "$work/$1" -- "$address/$1"; fi ||
    fail "cannot download $address/$1; nothing was installed"
}

sha256() { if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi; }

main() {
  [ $# -gt 0 ] || fail "usage: sh install.sh ADDRESS [OPTION...]" 2
  address=${1%/}
  shift
  archive=$(archive_name)
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  trap 'exit 130' INT TERM

  download SHA256SUMS
  expected=$(tr -d '\r' <"$work/SHA256SUMS" | sed -n "s/^\([0-9a-f]\{64\}\) [ *]$archive\$/\1/p")
  [ -n "$expected" ] || fail "the release has no $archive"
  download "$archive"
  [ "$(sha256 <"$work/$archive" | cut -c 1-64)" = "$expected" ] ||
    fail "$archive does not match its SHA-256 sum: the download is damaged, and nothing was installed"
  case $archive in
    *.zip) unzip -q "$work/$archive" -d "$work" ;;
    *) tar -xzof "$work/$archive" -C "$work" ;;
  esac
  "$work/holdfast" --install "$@"
}

main "$@"
