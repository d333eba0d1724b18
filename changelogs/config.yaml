---
title: gfxlab.rocm
changes_file: changelog.yaml
changes_format: combined
notesdir: fragments
sections:
  - [breaking_changes, Upgrade Steps and Breaking Changes]
  - [major_changes, Major Changes]
  - [minor_changes, Minor Changes]
  - [deprecated_features, Deprecated Features]
  - [removed_features, Removed Features]
  - [security_fixes, Security Fixes]
  - [bugfixes, Bugfixes]
  - [known_issues, Known Issues]
keep_fragments: false
changelog_nice_yaml: true
changelog_filename_template: ../CHANGELOG.rst
changelog_filename_version_depth: 0
