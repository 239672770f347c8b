name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      - run: make test PYTHON=python

  # The parts of `make check`, side by side: in a row they take over half an hour.
  check:
    strategy:
      fail-fast: false
      matrix:
        part: [lint, test-korean, test-data, test-install, test-browser]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      # The install tests make several environments, and the disk is small.
      UV_TORCH_BACKEND: cpu
      PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - if: matrix.part == 'lint'
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$(go env GOPATH)/bin" >>"$GITHUB_PATH"
      - if: matrix.part == 'test-install' || matrix.part == 'test-browser'
        run: make .venv/with-dev && .venv/bin/playwright install --with-deps chromium
      - run: make ${{ matrix.part }}
