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
        - The playbooks ``doctor`` and ``repair`` name and fix the causes of a broken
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
    objects:
      playbook:
        - description: Get WSL ready on a fleet's Windows hosts; on one machine, use run.ps1
          name: bootstrap
          namespace: null
        - description: Download what the hosts need, once, for an install without internet
          name: collect
          namespace: null
        - description: Name what is wrong with a set-up or an error, and change nothing
          name: doctor
          namespace: null
        - description: Write a lock file, from which setup builds the same environment elsewhere
          name: freeze
          namespace: null
        - description: Say what setup would do, and change nothing
          name: plan
          namespace: null
        - description: Fix what doctor finds, where that is safe, and validate
          name: repair
          namespace: null
        - description: Audit many hosts, and write a page and a spreadsheet
          name: report
          namespace: null
        - description: Go back to the environment from before the last upgrade
          name: rollback
          namespace: null
        - description: Set up PyTorch for this machine's AMD GPU, and validate it
          name: setup
          namespace: null
        - description: Remove what setup has installed, and restore what it has changed
          name: uninstall
          namespace: null
        - description: 'In WSL: set up PyTorch on Windows itself, for cards that WSL does not support'
          name: windows
          namespace: null
      role:
        - description: Let users open the GPU's device files
          name: rocm_access
          namespace: null
        - description: Compare the hosts with the settings, and write fleet.csv and fleet.html
          name: rocm_audit
          namespace: null
        - description: On a Windows host, get WSL and a distro ready, and set rocm_bootstrap_result
          name: rocm_bootstrap
          namespace: null
        - description: Download what the hosts' plans need into rocm_bundle_dir
          name: rocm_collect
          namespace: null
        - description: Create the Python environment, and install conda if there is none
          name: rocm_conda
          namespace: null
        - description: Pull AMD's PyTorch image, write a launcher and a compose file, and validate
            inside
          name: rocm_container
          namespace: null
        - description: Name what is wrong with the host and with rocm_error_log, and set rocm_doctor_result
          name: rocm_doctor
          namespace: null
        - description: Check the kernel driver of a native host, and install AMD's DKMS driver on
            request
          name: rocm_driver
          namespace: null
        - description: Write a lock file of the environment on the controller
          name: rocm_freeze
          namespace: null
        - description: Claim the host unless a job or another run has it, and set rocm_run_result
          name: rocm_guard
          namespace: null
        - description: Point the distribution's apt sources at a mirror
          name: rocm_mirror
          namespace: null
        - description: Add build tools, further packages and those of a lock, and keep the ROCm
            build
          name: rocm_packages
          namespace: null
        - description: Show the plan, and fail on a blocked host before anything is changed
          name: rocm_preflight
          namespace: null
        - description: Install PyTorch into the environment, with its variables, its guard and rocm-check
          name: rocm_pytorch
          namespace: null
        - description: Add AMD's apt repository, with its key checked by fingerprint and its pin
          name: rocm_repo
          namespace: null
        - description: Save the host's report in rocm_report_dir
          name: rocm_report
          namespace: null
        - description: Make the environment's previous version the current one, and validate it
          name: rocm_rollback
          namespace: null
        - description: Install the system packages of the planned route, with their repository
          name: rocm_runtime
          namespace: null
        - description: Claim the host, run the planned roles, and leave the outcome in rocm_run_result
          name: rocm_setup
          namespace: null
        - description: Register a Jupyter kernel, point VS Code and shells at the environment, and
            create folders
          name: rocm_tools
          namespace: null
        - description: Remove what the roles have installed, and restore what they have changed
          name: rocm_uninstall
          namespace: null
        - description: Show that PyTorch computes correctly, and set rocm_validate_result
          name: rocm_validate
          namespace: null
        - description: From WSL, build and validate an environment on Windows, with AMD's wheels
            or ZLUDA
          name: rocm_windows
          namespace: null
        - description: Edit .wslconfig and /etc/wsl.conf, and set rocm_wsl_restart_required
          name: rocm_wsl
          namespace: null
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
