---
bugfixes:
  - Setup stops if it cannot move a file of yours aside, and does not overwrite the file.
  - uninstall - a link of your own at an environment's path stays, also while its disk is not mounted.
  - uninstall - removing one Linux environment no longer undoes the changes to the HIP SDK on Windows.
