---
minor_changes:
  - Packages that you have installed by hand come along in an upgrade and in a rollback. What cannot come is named before the switch.
  - An environment keeps a validation result for each GPU and application. A shared one is validated as an ordinary user.
  - The roles may be ``meta`` dependencies several times in one play.
breaking_changes:
  - Without an inventory, ``setup``, ``windows``, ``repair``, ``rollback`` and ``uninstall`` exit with an error if the machine is busy,
    has no AMD GPU or awaits a reboot, or if there is nothing to roll back. For the old exit status, add ``-i localhost, -c local``.
  - A ``rocm_hosts`` that matches nothing, a strict audit without hosts, and a mistyped tag or ``-e rocm_*`` name are errors. Correct them.
  - "``rollback`` undoes the last run, on the hosts and environments that it has changed, and goes forward again if validation fails.
    For an earlier change of one host, use ``--limit``. To stay back despite a failure, add ``-e rocm_validate_enabled=false``."
  - Setup refuses system packages that would break another of your environments, also with ``rocm_remove_conflicts``.
    Upgrade them together in ``rocm_envs``, or uninstall the other one.
  - More variables count as secrets, such as ``GITHUB_PAT``. Set them in your shell, run ``./run forget rocm_variables`` and setup,
    and replace any that you have posted in a report.
  - With a China preset, your Hugging Face token is no longer sent. For gated models, set ``HF_ENDPOINT`` to null in ``rocm_variables``.
  - The roles refuse ``delegate_to``. Give the other host a play of its own.
  - Run setup once on each host. That separates the environment's files from other environments'.
  - Run ``./run project`` again on a project with a private index. It takes out ``index-strategy = "unsafe-first-match"``.
security_fixes:
  - Only its owner can use the relay through which setup installs wheels.
  - Tokens in variables, in URLs and in conda channels stay out of saved settings and reports. The public report has only harmless values of variables.
  - A service that is no longer asked for stops, also if its application was taken out, and uninstall by name removes it. The udev rule goes with its setting.
  - "``project`` no longer lets a public package take a private one's place, and keeps a project's own index named ``rocm``."
  - A conda environment's path may not hold ``$`` or a backtick, which activation would run.
bugfixes:
  - Editing a file in one environment no longer changes another, a kept version or the cache.
  - A setup that fails at any step undoes its change, and names the steps that stay done. The old system ROCm is removed only after the downloads.
  - A DKMS driver that does not build gives way to the earlier one.
  - A running program keeps its version across an upgrade.
  - A rollback keeps an editable install, and the versions that your packages need. It refuses a version whose system ROCm is gone.
  - A file of yours that a package overwrites is saved and named.
  - Packages from an install that was killed count as setup's.
  - A lost GPU is noticed for containers and on network disks too.
  - The roles no longer trust cached facts.
  - Host names such as ``007`` stay text in the CSV file. ``prune`` and ``status`` tell the cache's size with damaged notes too.
