---
# Linted with actionlint, and not yet run.
name: Weekly
"on":
  schedule:
    - cron: 17 3 * * 1
  workflow_dispatch:
permissions:
  contents: read
jobs:
  catalog:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: ./run check-catalog

  # With the faults, and with ansible-core 2.16 and the newest.
  long:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - run: ./run test -m long
      - run: ./run fuzz

  # Set the repository's variable AMD_RUNNER to true once a runner with the label amd-gpu exists.
  hardware:
    if: vars.AMD_RUNNER == 'true'
    runs-on: [self-hosted, amd-gpu]
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - run: ./run setup -e rocm_validate_deep=true -e rocm_report_public=true
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: public-report-*.json
