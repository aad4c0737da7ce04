name: Test and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: ./compile.sh

      - name: Every check, on the self-unpacking build
        if: runner.os == 'Linux'
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run

      - name: The tests, on the compiled build
        if: runner.os != 'Windows'
        run: HOLDFAST_BIN=dist/holdfast ./test.sh

      # The end-to-end tests need a POSIX system.
      - name: The unit tests, and an install in a scratch home
        if: runner.os == 'Windows'
        run: |
          deno test --allow-all --no-check tests/*_test.ts
          export USERPROFILE="$RUNNER_TEMP/home" LOCALAPPDATA="$RUNNER_TEMP/local"
          dist/holdfast.exe --install
          dist/holdfast.exe add "Prefer rebase to merge"
          echo '{}' | dist/holdfast.exe hook | grep "Prefer rebase"
          dist/holdfast.exe --uninstall

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: ./compile.sh --all
      - name: The tag names this version
        run: |
          tar -xzf dist/holdfast-linux-x64.tar.gz -C "$RUNNER_TEMP"
          test "$("$RUNNER_TEMP/holdfast" --version)" = "holdfast ${GITHUB_REF_NAME#v}"
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes dist/holdfast-* dist/SHA256SUMS install.sh
        env:
          GH_TOKEN: ${{ github.token }}
