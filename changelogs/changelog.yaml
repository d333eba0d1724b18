---
ancestor: null
releases:
  0.1.0:
    changes:
      known_issues:
        - Nothing has been run on an AMD GPU or on Windows.
      major_changes:
        - A run that was killed, or that ran out of disk or network, is picked up
          by the next one.
        - An environment guards its ROCm build against pip and uv, sets its variables
          in every process, and has the command ``rocm-check``.
        - An upgrade is built beside the current environment. ``rollback`` goes back,
          and ``uninstall`` undoes what was recorded.
        - For fleets, ``report`` audits, ``setup`` rolls out with canaries and leaves
          busy hosts alone, and ``collect`` downloads once.
        - Further packages, Jupyter, VS Code, several environments, clones, lock files
          (``freeze``), TensorFlow and ONNX Runtime have settings.
        - Proxies, private CAs, mirrors and shared environments have settings.
        - The playbooks ``doctor`` and ``repair`` name and mend the causes of a broken
          set-up. Reports have a form to post, and can be replayed.
        - The playbooks ``plan`` and ``setup`` take Ubuntu in WSL2 to a validated
          PyTorch environment, by any of AMD's three routes.
        - They do the same on native Linux, with three sources of wheels, an optional
          system ROCm and driver, or a container.
        - '``run.ps1`` and ``bootstrap`` get WSL ready. ``windows`` builds an environment
          on Windows, with AMD''s wheels or ZLUDA.'
      release_summary: The first release. Version 1.0.0 waits for a run on real hardware.
    fragments:
      - setup.yml
    modules:
      - description: Install an apt signing key, checked by its fingerprint
        name: apt_signing_key
        namespace: ''
      - description: Read what is needed to resolve a host's packages elsewhere
        name: apt_state
        namespace: ''
      - description: Create a conda environment, or add packages to one
        name: conda_env
        namespace: ''
      - description: Install Miniforge or Miniconda from a checked installer
        name: conda_install
        namespace: ''
      - description: Pull a container image with Docker or Podman
        name: container_image
        namespace: ''
      - description: Turn lines of a file into comments
        name: disable_lines
        namespace: ''
      - description: Guard an environment's ROCm build, and add the command rocm\-check
        name: env_kit
        namespace: ''
      - description: Make one version of an environment the current one
        name: env_switch
        namespace: ''
      - description: Set variables for every process of a Python environment
        name: env_variables
        namespace: ''
      - description: Show that an environment's PyTorch computes correctly
        name: hip_validate
        namespace: ''
      - description: Register an environment as a Jupyter kernel that is shown to
          work
        name: jupyter_kernel
        namespace: ''
      - description: Add packages to an environment, and keep its ROCm build
        name: pip_packages
        namespace: ''
      - description: Compare a host with the state that the settings declare
        name: rocm_audit
        namespace: ''
      - description: Keep other runs off a host, and stay off one that is in use
        name: rocm_claim
        namespace: ''
      - description: Download what a host's plan needs into a bundle on the controller
        name: rocm_collect
        namespace: ''
      - description: Name the causes of a broken set\-up
        name: rocm_diagnose
        namespace: ''
      - description: Find the platform, the AMD GPUs and what is already installed
        name: rocm_facts
        namespace: ''
      - description: Put the audited hosts into one table
        name: rocm_fleet
        namespace: ''
      - description: Write a lock file of the environment on the controller
        name: rocm_freeze
        namespace: ''
      - description: Read what a broken set\-up leaves behind
        name: rocm_inspect
        namespace: ''
      - description: Decide what a host needs
        name: rocm_plan
        namespace: ''
      - description: Note how things are before a role changes them
        name: rocm_record
        namespace: ''
      - description: Save a host's report on the controller
        name: rocm_report
        namespace: ''
      - description: Choose the canaries of a rollout, and hold hosts back until they
          have passed
        name: rocm_rollout
        namespace: ''
      - description: Undo what the collection's roles have recorded
        name: rocm_uninstall
        namespace: ''
      - description: Keep a marked block in a shell's start\-up file
        name: shell_block
        namespace: ''
      - description: Install system packages, and record them for uninstall
        name: system_packages
        namespace: ''
      - description: Install exactly the wanted PyTorch wheels
        name: torch_wheels
        namespace: ''
      - description: Point a project's VS Code settings at an interpreter
        name: vscode_interpreter
        namespace: ''
      - description: Create a Python environment on the Windows side of WSL
        name: windows_env
        namespace: ''
      - description: Install AMD's HIP SDK on the Windows side of WSL
        name: windows_hip_sdk
        namespace: ''
      - description: Run a Windows environment's CUDA build of PyTorch through ZLUDA
        name: windows_zluda
        namespace: ''
      - description: Edit .wslconfig or wsl.conf by WSL's own grammar
        name: wsl_config
        namespace: ''
    plugins:
      callback:
        - description: Show messages, changes and errors as plain text
          name: concise
          namespace: null
      filter:
        - description: Choose the hosts for the collection's playbooks
          name: default_hosts
          namespace: null
        - description: Put a host's report into words
          name: describe
          namespace: null
        - description: Make a plan from facts and settings
          name: plan
          namespace: null
        - description: Assemble a host's report
          name: report
          namespace: null
    release_date: '2026-12-25'
