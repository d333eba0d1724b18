---
name: Result from real hardware, good or bad
description: It worked, it failed, or doctor named the wrong cause.
body:
  - type: markdown
    attributes:
      value: |
        This project is developed without an AMD GPU, so a success tells us as much as a failure.

        - If it worked: `gfxlab setup -e rocm_report_public=true`, with the settings that you used.
        - If not: `gfxlab doctor -e rocm_report_public=true`. Add `-e rocm_error_log=error.txt` if you have an error.

        Either writes `public-report-1.json`, without names, addresses, serials or credentials. Read it before you
        attach it.
  - type: dropdown
    id: outcome
    attributes:
      label: Outcome
      options:
        - It worked
        - Setup or repair failed
        - Validation passed, but my program fails
        - The plan or doctor is wrong
    validations:
      required: true
  - type: textarea
    id: report
    attributes:
      label: Report
      description: Drag public-report-1.json here.
    validations:
      required: true
  - type: textarea
    id: story
    attributes:
      label: What you ran, and what helped
  - type: checkboxes
    id: consent
    attributes:
      label: Reuse
      options:
        - label: The report may become a test fixture in this repository.
