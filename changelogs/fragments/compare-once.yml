---
minor_changes:
  - A host with nothing to do needs one call and no claim, or two calls with packages, applications or tools.
  - Packages and applications that the settings no longer ask for are named. With ``rocm_exact=true`` they go, and a rollback brings them back.
breaking_changes:
  - The playbooks take away the group memberships, udev rule, system paths, Jupyter kernel and shell blocks that setup has made, once no
    setting asks for them. Put all that you want to keep into the inventory or the saved settings, and check with ``plan``.
  - Run setup once for each environment with its present settings, before you take any away. That notes who asks for what. A udev rule or
    system paths without a note go only with ``rocm_access_everyone=false`` or ``rocm_runtime_paths=false``; such a membership stays.
  - A role used alone stops a service only if it is given ``rocm_apps_service=false``. That switch, ``rocm_access_everyone``,
    ``rocm_runtime_paths`` and ``rocm_tools_jupyter`` are not among the roles' defaults. If your tasks read one, add ``| default(false)``.
  - The audit calls a host ``unreadable`` if it cannot read the record of ``rocm_user``. Add ``--become``.
removed_features:
  - The internal module ``rocm_audit`` has no ``preview``, and ``rocm_rollout`` has only the option ``choose``. Use the playbooks.
bugfixes:
  - The plan, check mode, the audit and the run agree on what needs changing. The plan no longer says "if missing".
  - A deleted file of a package, an interrupted install and a wheel from another URL are drift, and setup repairs them.
  - Versions such as ``0.0.22.post7`` are ordered as pip orders them.
