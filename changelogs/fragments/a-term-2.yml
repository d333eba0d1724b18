---
release_summary: >-
  The command ``gfxlab``, other people's projects, the card's speed, and a whole term in a lab. Nothing has run on an AMD GPU or on
  Windows yet. To upgrade, read the steps below, and then run setup once for each environment, with its present settings.
major_changes:
  - A bundle can hold applications, JupyterLab, the compiler and dnf's packages. The plan reads it, and says what it lacks.
  - The audit lists every environment on a host, and the users' venvs on top of them. ``rocm_uninstall_all_users`` ends a term.
minor_changes:
  - Audits in slices or from several controllers can share a folder, and the playbook ``merge`` makes one page of several.
  - Uninstall names what stays, and the venvs that stop working.
  - Among several hosts, one without work gets only a line in setup's table. ``-v`` shows its plan and summary.
  - The modules that add have ``state=absent``. ``rocm_validate_results`` and ``ansible_facts.rocm_plans`` keep a result for each environment.
  - The example role has a scenario for its GPU path, with a stand-in for torch.
breaking_changes:
  - With ``rocm_bundle``, ``plan`` and the audit read the bundle's manifest if the host has something to download. Keep its server running for them.
    An earlier bundle still works; run ``collect`` again to add the compiler, JupyterLab and torchaudio's reader.
  - An audit no longer drops hosts that another inventory has put into its folder, until they are 30 days old. To start again, move ``audits`` away.
removed_features:
  - The internal modules ``apt_state`` and ``rocm_inspect`` are now ``packages_info`` and ``rocm_inspection_info``.
bugfixes:
  - The plan is blocked by a ``rocm_ca_file`` that cannot be used, and names the setting that a container cannot take.
  - Roles that set variables in one environment in the same run no longer undo each other.
  - With several environments, the compiler that the plan lists is installed whichever of them comes first.
  - Uninstall keeps the system's changes for a user from a directory that does not list its users.
  - A folder that is closed in a shared environment no longer stops the look at the host.
