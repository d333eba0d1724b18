---
major_changes:
  - The wheel ``gfxlab-rocm`` gives the command ``gfxlab``, which needs no clone. It has ``add``, ``remove``, ``update``, ``run``, ``shell``,
    ``start``, ``stop``, ``logs``, ``history``, ``check``, ``settings`` and ``completion``. ``./run`` starts the same program.
minor_changes:
  - A lock file, now of format 3, also holds the applications, the variables and the Jupyter kernel.
  - Setup, repair and rollback stop a server or service of ours that is in the way, and start it again.
  - "``rocm_uninstall_packages`` removes an environment that holds packages of your own."
  - The prompt shows the environment's name under micromamba and in a new venv, and ``micromamba activate NAME`` works.
breaking_changes:
  - Without a name, ``./run`` takes the activated environment, else the only one, and only then ``rocm-pytorch``. To make
    or use the default one beside a single other, add ``--name rocm-pytorch``. For everything, use ``uninstall --all``.
  - On a terminal, ``uninstall``, ``rollback`` and ``prune`` ask first. Add ``--yes`` in a script that runs on one.
  - "``./run`` fetches Ansible and click before any command, ``help`` and ``status`` too. Run it once with a network, or with your mirror in ``-e``."
bugfixes:
  - A mapping in ``-e`` is read as Ansible reads it, so its keys are not taken for settings.
  - An environment that uninstall keeps for your packages stays in ``status``, and can be removed later. A shared one is found by its name.
  - A name that is twice in the saved settings, or a fault in their YAML, is refused with its line, and ``forget all`` clears it.
  - The pin guard says nothing during a ``pip install`` that does not concern the build.
  - Doctor takes an error's text as its argument.
