---
release_summary: The first release. Version 1.0.0 waits for a run on real hardware.
major_changes:
  - The playbooks ``plan`` and ``setup`` take Ubuntu in WSL2 to a validated PyTorch environment, by any of AMD's three routes.
  - They do the same on native Linux, with three sources of wheels, an optional system ROCm and driver, or a container.
  - The playbooks ``doctor`` and ``repair`` name and mend the causes of a broken set-up. Reports have a form to post, and can be replayed.
  - For fleets, ``report`` audits, ``setup`` rolls out with canaries and leaves busy hosts alone, and ``collect`` downloads once.
  - An upgrade is built beside the current environment. ``rollback`` goes back, and ``uninstall`` undoes what was recorded.
  - Proxies, private CAs, mirrors and shared environments have settings.
  - An environment guards its ROCm build against pip and uv, sets its variables in every process, and has the command ``rocm-check``.
  - Further packages, Jupyter, VS Code, several environments, clones, lock files (``freeze``), TensorFlow and ONNX Runtime have settings.
  - "``run.ps1`` and ``bootstrap`` get WSL ready. ``windows`` builds an environment on Windows, with AMD's wheels or ZLUDA."
  - A run that was killed, or that ran out of disk or network, is picked up by the next one.
known_issues:
  - Nothing has been run on an AMD GPU or on Windows.
