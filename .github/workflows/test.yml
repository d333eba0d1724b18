---
# Linted with actionlint, and not yet run.
name: Test
"on":
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  # The Python decides which ansible-core pip takes: 2.19 for 3.11, and the newest for 3.13.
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

  # .ci/run does this with the ansible-core of the test tools, which is 2.19 or later. This is the oldest one.
  sanity:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: echo 'ansible-core<2.17' > "$RUNNER_TEMP/constraints.txt"
      - run: PIP_CONSTRAINT="$RUNNER_TEMP/constraints.txt" ./run sanity
