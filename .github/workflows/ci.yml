name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: ["20", "lts/*"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: ${{ matrix.node }}
          cache: npm

      # Ubuntu keeps user namespaces, which bubblewrap and unshare need, from ordinary users.
      - name: Allow user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      # Left to .ci/run, this would include Chromium, which the runner has and Ubuntu ships only as a snap.
      - name: Install the programs that the tests drive
        if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq bubblewrap fish zsh
      - uses: mamba-org/setup-micromamba@v3
        if: runner.os == 'Linux'
      - name: Every check
        if: runner.os == 'Linux'
        run: .ci/run

      # vitest.config.ts says which tests these are.
      - name: The portable tests
        if: runner.os != 'Linux'
        shell: bash
        run: |
          npm ci --engine-strict --no-audit --no-fund
          npm test
