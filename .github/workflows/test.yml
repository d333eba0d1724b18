---
# Linted with actionlint, and not yet run.
name: Test
"on":
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: 43 2 * * 1
permissions:
  contents: read
jobs:
  # The Python decides which pin of ansible-core holds: see tests/pins/tools.txt.
  tests:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-22.04, python: "3.11"}
          - {os: ubuntu-24.04, python: "3.12"}
          - {os: ubuntu-26.04, python: "3.13"}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/run

  # The lab's hosts are Debian. Here Ubuntu itself is the host, with its own Python.
  ubuntu:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-24.04, ubuntu-26.04]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: /usr/bin/python3 run setup -e rocm_torch_build=cpu
      - run: /usr/bin/python3 run report -e rocm_torch_build=cpu -e rocm_report_strict=true
      - run: /usr/bin/python3 run uninstall

  sanity:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {core: "2.16", python: "3.12"}
          - {core: "2.17", python: "3.12"}
          - {core: "2.18", python: "3.12"}
          - {core: "2.19", python: "3.12"}
          - {core: "2.20", python: "3.13"}
          - {core: "2.21", python: "3.13"}
          - {core: "2.22", python: "3.13"}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python run sanity --ansible-core=${{ matrix.core }}
