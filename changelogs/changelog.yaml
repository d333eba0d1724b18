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
        - description: Get WSL ready on a fleet's Windows hosts; on one machine, use
            run.ps1
          name: bootstrap
          namespace: null
        - description: Download what the hosts need, once, for an install without
            internet
          name: collect
          namespace: null
        - description: Name what is wrong with a set-up or an error, and change nothing
          name: doctor
          namespace: null
        - description: Write a lock file, from which setup builds the same environment
            elsewhere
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
        - description: 'In WSL: set up PyTorch on Windows itself, for cards that WSL
            does not support'
          name: windows
          namespace: null
      role:
        - description: Let users open the GPU's device files
          name: rocm_access
          namespace: null
        - description: Compare the hosts with the settings, and write fleet.csv and
            fleet.html
          name: rocm_audit
          namespace: null
        - description: On a Windows host, get WSL and a distro ready, and set rocm_bootstrap_result
          name: rocm_bootstrap
          namespace: null
        - description: Download what the hosts' plans need into rocm_bundle_dir
          name: rocm_collect
          namespace: null
        - description: Create the Python environment, and install conda if there is
            none
          name: rocm_conda
          namespace: null
        - description: Pull AMD's PyTorch image, write a launcher and a compose file,
            and validate inside
          name: rocm_container
          namespace: null
        - description: Name what is wrong with the host and with rocm_error_log, and
            set rocm_doctor_result
          name: rocm_doctor
          namespace: null
        - description: Check the kernel driver of a native host, and install AMD's
            DKMS driver on request
          name: rocm_driver
          namespace: null
        - description: Write a lock file of the environment on the controller
          name: rocm_freeze
          namespace: null
        - description: Claim the host unless a job or another run has it, and set
            rocm_run_result
          name: rocm_guard
          namespace: null
        - description: Point the distribution's apt sources at a mirror
          name: rocm_mirror
          namespace: null
        - description: Add build tools, further packages and those of a lock, and
            keep the ROCm build
          name: rocm_packages
          namespace: null
        - description: Show the plan, and fail on a blocked host before anything is
            changed
          name: rocm_preflight
          namespace: null
        - description: Install PyTorch into the environment, with its variables, its
            guard and rocm-check
          name: rocm_pytorch
          namespace: null
        - description: Add AMD's apt repository, with its key checked by fingerprint
            and its pin
          name: rocm_repo
          namespace: null
        - description: Save the host's report in rocm_report_dir
          name: rocm_report
          namespace: null
        - description: Make the environment's previous version the current one, and
            validate it
          name: rocm_rollback
          namespace: null
        - description: Install the system packages of the planned route, with their
            repository
          name: rocm_runtime
          namespace: null
        - description: Claim the host, run the planned roles, and leave the outcome
            in rocm_run_result
          name: rocm_setup
          namespace: null
        - description: Register a Jupyter kernel, point VS Code and shells at the
            environment, and create folders
          name: rocm_tools
          namespace: null
        - description: Remove what the roles have installed, and restore what they
            have changed
          name: rocm_uninstall
          namespace: null
        - description: Show that PyTorch computes correctly, and set rocm_validate_result
          name: rocm_validate
          namespace: null
        - description: From WSL, build and validate an environment on Windows, with
            AMD's wheels or ZLUDA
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
  0.2.0:
    changes:
      breaking_changes:
        - A role that is used alone stops before its download if it lacks another's
          work. Add the role that it names; for ``rocm_pytorch`` on a new host that
          is ``rocm_runtime``.
        - Activation no longer replaces a ``ROCR_VISIBLE_DEVICES`` or ``HIP_VISIBLE_DEVICES``
          that is already set, since that widened a scheduler's choice. If a line
          in ``.bashrc`` sets a wrong one, validation names it. Remove it, or run
          repair.
        - In a path on the host, ``$HOME`` and ``$USER`` are those of ``rocm_user``.
          Other variables and ``~name`` are refused; write such a path out in full.
          A text with commas is now several paths; to keep a comma in a path, give
          a list.
        - Setup with ``--check`` lists each host's changes in one task. Add ``--diff``
          to go through every task of the roles, as before.
        - The next setup writes a shared environment's modulefile and its entry for
          conda. Until then the audit says ``drifted``.
        - rocm_pip_requirements, rocm_pip_packages - a line that needs CUDA or would
          replace the build now blocks the host before any download. Remove the line,
          or set ``rocm_pip_adapt=true``.
        - rocm_variables - a value with a password in it, such as a proxy's URL, is
          refused, since it was logged and stored where others can read it. Set it
          in your shell or service, and use ``rocm_proxy`` for setup's own downloads.
        - 'uninstall - with ``rocm_env_name``, ``rocm_env_path`` or ``rocm_windows_env_path``
          it now removes that environment alone, and an unknown or empty one is an
          error. If your inventory sets one and you want everything removed, add ``-e
          ''{"rocm_env_name": null, "rocm_env_path": null}''``.'
      bugfixes:
        - A ``rocm_*`` variable of your own in an inventory or a play no longer blocks
          the host if its name is near a setting's. It is a warning; given to our
          playbooks with ``-e``, it still blocks.
        - A batch whose hosts all drop off no longer ends a rollout.
        - A canary speaks only for hosts with the same variables and packages.
        - A file that is too large to edit is refused before it is copied into the
          record.
        - A fleet audit with ``--limit`` no longer drops the other hosts from the
          page and the CSV.
        - A healthy gfx11 card no longer fails ``matmul_exact`` for the residue of
          its matrix units.
        - A host that has lost a GPU is ``faulty``, and setup is blocked there. If
          the card was removed on purpose, run setup once with ``rocm_accept_gpus=true``.
        - A lock of TensorFlow or ONNX Runtime builds in ``rocm-tensorflow`` or ``rocm-onnxruntime``.
          To keep an environment that such a lock has built in ``rocm-pytorch``, set
          ``rocm_env_name=rocm-pytorch``.
        - A lock or a clone with ``rocm-sdk-devel`` takes it from AMD's index.
        - A probe that ends with results missing no longer passes.
        - A proxy that is set only in lowercase variables reaches Windows' pip and
          conda.
        - A run with ``--check`` no longer replaces the reports of a real run. It
          writes into the subfolder ``check`` then, so a script that wants those reports
          must look there, or give the run a ``rocm_report_dir`` of its own.
        - A validation that is killed or cut off makes a host ``faulty`` in the fleet
          audit.
        - Every task that installs system packages obeys ``rocm_download_timeout``
          and runs in the background.
        - In an activated conda environment, ``./run`` uses the system's Python. It
          used to install Ansible once more, on top of an environment that it might
          then remove.
        - Language models no longer fail for lack of a C compiler with torch 2.13
          or later. Setup installs gcc and the headers where it has root anyway, and
          otherwise sets ``TORCH_DISABLE_NATIVE_JIT=1``. Run setup again to get either.
        - Miniforge for Windows no longer leaves a shortcut in the Start menu. One
          from an earlier release stays.
        - On native Linux, a card has its own name also where libdrm is missing or
          older than the card.
        - ROCm 7.14.0 on gfx90a gets torch 2.11, because 2.12 does not work there.
        - Setup and repair restore ``import torch`` after a ``rocm-sdk-device`` package
          was uninstalled.
        - Setup stops if it cannot move a file of yours aside, and does not overwrite
          the file.
        - Setup, plan, doctor and repair notice a ROCm SDK or a Triton of another
          version than torch needs, and a missing pack of attention kernels.
        - Setup, upgrades and uninstall delete only files that the collection can
          show it made and that nobody has changed. Everything else stays or is moved
          aside, and is named.
        - The Windows driver for ROCm 10.1 is 32.0.31041.5005.
        - The fleet audit says ``drifted`` for a missing package, kernel, folder or
          file of ours. Give it the settings that setup gets.
        - The launcher installs the libraries for WinRM and PSRP for ``bootstrap``.
        - The launcher works with a locale that is not installed, or is not UTF-8.
        - The pin guard holds AMD's Triton, and a lock leaves it to torch. Run setup
          once to update it in an existing environment.
        - The plan no longer promises to validate an upgrade when validation is turned
          off.
        - The playbooks ``setup``, ``report`` and ``collect`` work with ``ANSIBLE_STRATEGY=free``.
        - The playbooks follow ``rocm_hosts`` and ``rocm_batch`` in ``group_vars``.
          Check that an old value there is still what you want.
        - The variable ``ROCM_SDK_TARGET_FAMILY`` in the user's shell no longer fails
          the install.
        - The variables ``rocm_users`` and ``rocm_env`` never block a host. A setting's
          words in another order, as in ``rocm_shared_env``, get a warning.
        - Ubuntu's own ``libhsa-runtime64-1`` is no longer a conflict for the Core
          SDK.
        - Where ``python3`` is older than 3.10, as on RHEL 9, the roles and the launcher
          use a newer Python that is there, or say which to install. They ended in
          a traceback.
        - Without torchvision, where none was planned, its checks are skipped and
          validation passes. Such a check has ``skipped`` true and ``passed`` false.
        - '``./run windows`` with another ``rocm_framework`` or with ``rocm_torch_build=cpu``
          is blocked, where it built ROCm PyTorch. Leave those settings out for that
          playbook.'
        - '``rocm_version=auto`` no longer downgrades ROCm or torch. To downgrade,
          name the release.'
        - conda_env - accepts specs such as ``numpy!=2.0``, ``numpy~=1.26``, ``conda-forge::numpy``
          and ``jpeg=9e``, and versions with an epoch. conda runs once for them, and
          later runs need no network.
        - doctor - a CUDA library that torchaudio or another package misses is no
          longer blamed on torch.
        - doctor - a log that begins with NUL bytes is read as the text that follows
          them.
        - pin guard - ``uv sync``, ``uv run`` and ``uv add`` ignore constraints, and
          could replace the ROCm build in an activated environment. They are now stopped
          until the project asks for a ROCm build, and the activated shell warns when
          another ``.venv`` is about to get the CUDA build. Run setup again to update
          the guard.
        - pip_packages - a long list of requirements no longer fails with "Argument
          list too long".
        - rocm_bootstrap - WSL is installed with ``dism`` and its MSI, since Windows'
          own ``wsl.exe`` cannot install it without a console.
        - rocm_bootstrap - the script runs under a profile with a space in its name,
          and under Windows' default execution policy.
        - rocm_pip_requirements, rocm_lock, rocm_error_log - a UTF-32 file is read
          correctly. A requirement with unreadable characters is an error.
        - rocm_validate - used alone while an upgrade is due, it says so. It used
          to report a missing Python.
        - run.ps1 - a command that has a password is no longer saved for the run after
          the reboot.
        - run.ps1 and rocm_bootstrap - WSL is not updated unasked while a distro is
          running, and a failed update is a warning from WSL 2.4.4 on.
        - run.ps1 and rocm_bootstrap - WSL's warnings are shown, such as the one about
          a proxy on Windows' loopback.
        - run.ps1 and rocm_bootstrap - a reboot is asked for once. If Windows then
          lacks the feature, the host is blocked.
        - run.ps1 and rocm_bootstrap - an existing distro that has only root is no
          longer given a user and stopped. To get one there, set ``rocm_bootstrap_user``.
        - torch_wheels - pip's proxy, certificate and index settings were ignored
          for a Windows Python that ends lines with CRLF.
        - uninstall - a link of your own at an environment's path stays, also while
          its disk is not mounted.
        - uninstall - removing one Linux environment no longer undoes the changes
          to the HIP SDK on Windows.
      major_changes:
        - RHEL, Rocky Linux and AlmaLinux 8 to 10, and Fedora, get their system packages
          through dnf, and remedies with their own commands. On the first three that
          includes AMD's repository and the DKMS driver. ``ansible_facts.rocm`` has
          the new keys ``dnf`` and ``selinux``.
        - The probe covers the kernels of language, diffusion, vision and speech models,
          with 165 results for a GPU in place of 35. The new status ``limited`` means
          that kernels which only some models need cannot be run. It does not fail
          the task.
        - Validation and ``rocm-check`` fail when a planned GPU is missing or has
          another target, or when another build of torch is loaded, and name the variable
          that causes it. Run setup once, so that an existing environment gets its
          plan and the new ``rocm-check``. To use only some GPUs, move your ``*_VISIBLE_DEVICES``
          variable into ``rocm_visible_devices``, or run ``rocm-check --visible-only``.
        - With ``rocm_driver_dkms=true``, setup upgrades an installed driver that
          is older than the release's. To keep the one that you have, name it in ``rocm_driver_version``
          before you run setup.
        - '``./run`` without an inventory saves the settings of a successful setup
          in ``~/.config/gfxlab-rocm``, and later commands for that environment start
          from them. To drop a setting, use ``./run forget``; leaving it out is no
          longer enough. For an environment that you already have, run setup once
          more with its settings.'
        - rocm_apps - install and check ``finetune``, ``whisper``, ``comfyui``, ``llama_cpp``
          and ``vllm``, or your own rows of the catalog, with versions that suit them
          all. The new role ``rocm_apps`` unpacks archives and writes start commands.
      minor_changes:
        - A host that fails validation after a change to its environment goes back
          by itself.
        - A name such as ``rocm_jupyter`` or ``torch_build`` after ``-e`` gets "did
          you mean". Without an inventory, the launcher then changes nothing; elsewhere
          it is a warning.
        - A setting that has no effect on a host or an environment gives the finding
          ``setting_ignored``.
        - A shared environment is found by ``module load`` and in conda's list. Each
          user gets a MIOpen cache without activation too.
        - An environment on a network disk gets the warning ``env_on_network``.
        - An environment's Python has the environment's programs on PATH without activation,
          and so has its Jupyter kernel.
        - Before it downloads, ``./run windows`` warns of Smart App Control, of missing
          C++ headers and of a space in the path.
        - Before its first change, setup asks the servers that the plan needs, and
          stops with the cause if one cannot be reached. Set ``rocm_check_servers=false``
          where that check is wrong.
        - Doctor knows a missing C compiler or ``Python.h``, and the fix for missing
          C++ headers on Windows.
        - Each host report has its ``time``, ``playbook`` and ``check_mode``.
        - Files such as ``rocm_ca_file`` are also found beside the playbook or the
          role, and in their ``files``.
        - For Slurm, there are the filter ``slurm_gres``, the settings ``rocm_tasks_before``
          and ``rocm_tasks_after``, ``rocm-check --quick`` and an example.
        - In the fleet audit, a host whose last validation has failed is ``faulty``
          until another has passed, also if the audit does not validate. To clear
          it, run setup, or the audit with ``rocm_report_validate=true``.
        - Jupyter and its idle kernels do not stop a setup that only adds packages
          or sets variables.
        - On a host with dnf that lacks ``libatomic`` or ``libquadmath``, setup now
          needs root to install them. A bundle holds no RPMs, so install them first.
        - Plan, doctor and the fleet audit name an installed kernel that lacks AMD's
          module. With ``rocm_driver_dkms=true``, setup builds it, and never reboots
          into a kernel without it.
        - Roles warn on a host without an AMD GPU, and ``rocm_validate_result.status``
          is ``skipped`` where nothing was validated.
        - Setup and ``rocm-check`` show which check is running.
        - Setup closes with a table of changed, unchanged, skipped, held and failed
          hosts.
        - Tables stay readable with YAML results, through the new filter ``message``.
        - The CPU build has torchaudio and the pin guard, follows ``rocm_torch_version``,
          and can be a venv. A new conda environment gets torch 2.10, the last for
          which conda-forge has torchaudio; an existing one keeps its torch.
        - The command ``rocm-venv`` gives a user a small environment on top of another,
          which follows its upgrades.
        - The connecting user's ``https_proxy`` and ``no_proxy`` are the default for
          all downloads, also for those as root. If apt must go round that proxy,
          put its servers into ``no_proxy``.
        - The finding ``rocm_conflict`` names the ``rocm_version`` that avoids it.
        - The fleet audit keeps each run in ``audits``, shows what changed since the
          one before, and writes ``fleet.prom`` for node exporter. ``examples`` has
          a timer and alert rules.
        - The fleet's page shows each card's VRAM, temperature, resets and ECC errors.
          ``fleet.csv`` has new columns at its end.
        - The host report has the new key ``envs``, and the plan has ``env_name``.
        - The launcher has ``--version``, and ``--help`` for each command.
        - The launcher's own downloads take ``rocm_proxy``, ``rocm_ca_file`` and the
          mirrors from ``-e``.
        - The module ``system_packages`` has the option ``exact``, and ``apt_signing_key``
          writes the ASCII form to a path that ends in ``.asc``.
        - The plan lists every change, the variables, the pin guard and ``rocm-check``
          included, and says what it replaces or removes. So the fleet audit calls
          a host that 0.1.0 has set up ``drifted`` until setup has run there once.
          Give the audit the same settings as setup, since a variable that setup would
          remove is drift too.
        - The plan says "replace X by Y" and "remove Z".
        - The presets ``tuna`` and ``aliyun`` take Miniforge from TUNA, and set ``HF_ENDPOINT``
          in the environment. To keep Hugging Face's own server, set ``HF_ENDPOINT``
          to null in ``rocm_variables``.
        - The roles of setup have their names as tags. The action groups ``user``
          and ``network`` serve ``module_defaults``.
        - The setting ``rocm_keep_versions`` says how many versions an upgrade leaves,
          and the plan names each one that goes.
        - Validation copies between each pair of GPUs, and the deep level runs an
          all-reduce.
        - Where SELinux would deny Podman the GPU, the plan is blocked. Add ``selinux_label``
          to ``rocm_container_relax``, or turn the boolean ``container_use_devices``
          on.
        - Where the default environment does not exist and one other does, ``./run
          freeze``, ``doctor``, ``repair`` and ``rollback`` take that one.
        - Windows environments get the pin guard, ``rocm-check``, further pip and
          conda packages, requirements files, a Jupyter kernel, freeze and ``rocm_lock``.
          Run ``./run windows`` once to add the first two to an existing environment;
          until then the fleet audit calls its host ``drifted``.
        - With ``rocm_envs``, the playbooks report, doctor, repair and collect, the
          canaries, the disk check and a replay cover every environment. Report, doctor
          and repair also cover an environment on the Windows side.
        - '``./run status`` lists the environments with their versions, GPUs, saved
          settings and last validation.'
        - '``./run windows`` builds another torch or Python beside the current one
          and switches only after validation, and ``./run rollback`` goes back. ``rocm_upgrade=in_place``
          gives the earlier behaviour.'
        - '``freeze`` and ``rollback`` take the Windows environment if Linux has none,
          or if ``rocm_windows_env_path`` is set. Where an inventory sets that and
          you mean the Linux one, add ``rocm_env_name=rocm-pytorch``.'
        - '``rollback`` also undoes changes of packages and variables, one setup at
          a time, and names what it replaces. Where it went back to the previous version
          at once, it may now have to be run more than once.'
        - catalog - adds torch 2.14 and 2.13 for ROCm 10.2, 2.13 and 2.12 for 10.1,
          and 2.11 for 7.14.0. Windows can have ROCm 10.0 and 7.14 too. The defaults
          are the same.
        - collect - a bundle can hold further packages, Jupyter, build tools and a
          lock's packages. Run collect again to add them.
        - conda_env - a request that conda's cache has met before is tried without
          the network.
        - doctor - finds packages beside torch that are built for CUDA, or for another
          torch or ROCm, and reads the host's kernel log where the user may.
        - doctor - new causes are ``rocm_files_missing``, ``rocm_wheels_mismatch``,
          ``family_pack_missing``, ``torch_dependency_unmet`` and ``sdk_target_family_invalid``.
        - doctor - reads the platform, torch build, GPU target, memory sizes and traceback
          from a log, and the output of ``python -m torch.utils.collect_env``. It
          knows applications, Windows, container engines and the kernel's log.
        - doctor - shows at most three causes for a log, and none for a log without
          an error. Where the host contradicts the log, the finding is ``cause_not_on_host``.
        - doctor - the collection's own errors end in the id of their rule, such as
          ``[download_damaged]``. Logs of 0.1.0 are still understood.
        - env_switch - the user's files in an environment's folder follow an upgrade
          or a rollback, or are named.
        - freeze - a lock has format 2, with checksums, which release 0.1.0 cannot
          read. Format 1 still loads. For an environment from an earlier release,
          freeze a clone to get the wheels' checksums. ``rocm_freeze_file=pylock.toml``
          writes that standard format.
        - hip_validate - returns ``apps``, and checks those in ``expected.apps``.
          Run setup once to update ``rocm-check``.
        - hip_validate - starts the user's shell to get the variables of a new terminal,
          so start-up files are run. Its option ``variables`` now replaces only the
          environment's variables that it names. Give a null value to unset one.
        - hip_validate, env_kit - the option ``expected`` says what was planned.
        - launcher - ``./run sanity`` runs ``ansible-test sanity``, and needs only
          a Python package index.
        - modules - error messages use plainer words. Modules that only serve the
          roles are labeled ``(internal)``.
        - pip_packages - has the new options ``bundle`` and ``general_index_url``,
          and installs editable repositories.
        - plan - new notes of severity ``info`` are ``driver_in_tree``, ``torch_version_unlisted``
          and ``wsl_igpu_beside_card``. Most native hosts get the first, so a script
          that expects no findings at all should leave out those of severity ``info``.
        - project - a new playbook, with the role ``rocm_project`` and the module
          ``uv_project``, merges the build for this GPU into a uv project's ``pyproject.toml``.
        - prune - this new playbook, the role ``rocm_prune`` and the module ``wheel_cache``
          show the cache's size and prune it.
        - repair - with ``rocm_remove_conflicts=true`` it also uninstalls packages
          that are built for CUDA, and installs their alternatives. If your inventory
          sets that, run ``./run repair --check`` first.
        - rocm_apps - ``llama_cpp`` serves Polaris and Vega cards through Vulkan,
          in an environment without PyTorch.
        - rocm_facts - an environment has the key ``health``.
        - rocm_facts - the new key ``cache`` describes the owner's wheel cache, and
          the plan takes real sizes from it.
        - rocm_framework - ``jax`` sets up AMD's plugin for JAX, for ROCm 10.1 and
          10.2.
        - rocm_pip_adapt - leave out or replace the requirements that need CUDA or
          another PyTorch, and list them.
        - rocm_pip_requirements, rocm_pip_packages - a pin of torch that AMD's current
          wheels meet chooses that build. ``-e git+https://...`` is accepted. A conda
          export, an ``environment.yml`` or a ``pip list`` is named for what it is.
        - rocm_uninstall - add the options ``path`` and ``name``.
        - run.ps1 - it has ``--help``, reads ``rocm_bootstrap_*`` from ``-e``, and
          installs nothing under ``--check``.
        - run.ps1 and rocm_bootstrap - ``rocm_bootstrap_image`` and ``rocm_bootstrap_msi``
          name a file or a URL for the distro and for WSL's installer. Each is checked
          against its checksum.
        - run.ps1 and rocm_bootstrap - ``rocm_proxy``, ``rocm_no_proxy``, ``rocm_ca_file``,
          ``rocm_mirror_preset`` and ``rocm_mirror_github`` hold for the downloads
          on Windows. ``run.ps1`` also passes ``https_proxy`` on to the distro.
        - setup - a download shows the step, the bytes, the speed, the time left and
          the file.
        - torch_wheels - after a change of release or GPU in one environment, it removes
          the packs of kernels that are no longer needed, if they are of another build
          or if it installed them. Name all GPUs of an environment in one call. Packs
          of the current build that an earlier release of this collection installed
          stay; remove them with pip, then run setup.
        - torch_wheels, pip_packages - uv is fetched from the general index. A host
          that cannot reach one gets a warning and installs with pip; set ``rocm_mirror_pip``
          there.
        - torch_wheels, pip_packages - wheels go through a cache in ``~/.cache/gfxlab-rocm/wheels``,
          and uv links them from there. Downloads run side by side and go on in the
          next run, and a second environment needs no network. The cache keeps about
          4 GB for each release until ``./run prune`` or uninstall. Environments share
          their files by hard links, so replace a file in place of editing it.
        - torch_wheels, pip_packages, conda_env - the new option ``checksums`` takes
          those of a lock.
      release_summary: Results that can be trusted, applications on top of PyTorch,
        environments that remember and share their downloads, dnf, and support for
        classes and clusters. After the update, run setup once on each host. Nothing
        has run on an AMD GPU or on Windows yet.
      security_fixes:
        - The diff of a user's or a system's file shows only the lines that change,
          without passwords.
    fragments:
      - applications.yml
      - bootstrap-first-run.yml
      - cache.yml
      - closing.yml
      - deleting.yml
      - dnf.yml
      - doctor.yml
      - fleet-truth.yml
      - guests.yml
      - modules.yml
      - networks.yml
      - new.yml
      - nothing-lost.yml
      - one-plan.yml
      - projects.yml
      - release.yml
      - remember.yml
      - reports.yml
      - validation.yml
      - wheels.yml
      - windows-environments.yml
    modules:
      - description: Unpack an application in an environment, and write the commands
          that start it (internal)
        name: env_app
        namespace: ''
      - description: Keep what a run replaces in an environment, or bring it back
          (internal)
        name: env_history
        namespace: ''
      - description: Write the files by which users find a shared environment (internal)
        name: env_share
        namespace: ''
      - description: Choose the build for a uv project (internal)
        name: rocm_project
        namespace: ''
      - description: Ask the servers that the plan needs whether they answer (internal)
        name: rocm_reach
        namespace: ''
      - description: Change the settings that are saved for an environment (internal)
        name: rocm_remember
        namespace: ''
      - description: Write a system file, and keep its passwords out of the diff (internal)
        name: system_file
        namespace: ''
      - description: Make a uv project install a ROCm build of PyTorch
        name: uv_project
        namespace: ''
      - description: Prune a user's wheel cache
        name: wheel_cache
        namespace: ''
      - description: Get WSL and a distro ready on a Windows host (internal)
        name: wsl_bootstrap
        namespace: ''
    objects:
      playbook:
        - description: Drop settings that ./run has saved
          name: forget
          namespace: null
        - description: Make a uv project install PyTorch for this GPU
          name: project
          namespace: null
        - description: Prune the wheel cache
          name: prune
          namespace: null
      role:
        - description: Install the applications' system packages and start commands
          name: rocm_apps
          namespace: null
        - description: Merge the build for this GPU into a uv project's pyproject.toml
          name: rocm_project
          namespace: null
        - description: Prune the wheel cache
          name: rocm_prune
          namespace: null
    plugins:
      filter:
        - description: Keep a table readable in the output of the module debug
          name: message
          namespace: null
        - description: Choose the tag for the tasks that every part of setup needs
            (internal)
          name: setup_tag
          namespace: null
        - description: Write a node's lines for Slurm's gres.conf
          name: slurm_gres
          namespace: null
    release_date: '2026-12-31'
  0.3.0:
    changes:
      breaking_changes:
        - A ``rocm_hosts`` that matches nothing, a strict audit without hosts, and
          a mistyped tag or ``-e rocm_*`` name are errors. Correct them.
        - A host that an earlier release has set up is ``drifted`` until setup has
          run once, which adds what sound files need.
        - A role that is used alone keeps the variables that other roles have set,
          also one that has left its ``rocm_variables``. Remove that with ``env_variables``
          and ``state=absent``, or run setup.
        - A role used alone stops a service only if it is given ``rocm_apps_service=false``.
          That switch, ``rocm_access_everyone``, ``rocm_runtime_paths`` and ``rocm_tools_jupyter``
          are not among the roles' defaults. If your tasks read one, add ``| default(false)``.
        - An audit no longer drops hosts that another inventory has put into its folder,
          until they are 30 days old. To start again, move ``audits`` away.
        - Doctor no longer gives ``compile_failed``, ``container_engine_denied``,
          ``glibc_too_old``, ``hipblaslt_unsupported``, ``kernel_parameter_ignored``,
          ``miopen_timing_failed``, ``python_externally_managed``, ``rocm_tool_missing``,
          ``sdk_target_family_invalid``, ``torch_on_cpu`` and ``windows_path_too_long``,
          which restated a message. Look for ``error_unknown``, ``blas_failed``, ``miopen_failed``
          or ``torch_cpu_build``.
        - Doctor states a cause only from two pieces of evidence, or from a phrase
          with one meaning. Other matches are warnings with the ``basis`` ``possible``.
          A playbook that looks for a cause should look at warnings too.
        - More variables count as secrets, such as ``GITHUB_PAT``. Set them in your
          shell, run ``./run forget rocm_variables`` and setup, and replace any that
          you have posted in a report.
        - On a terminal, ``uninstall``, ``rollback`` and ``prune`` ask first. Add
          ``--yes`` in a script that runs on one.
        - On native Linux, ``rocm_version=auto`` is 10.1.0 where an RX 5000 or RX
          6000 is used, since the Triton of 10.2 cannot compile for them. An environment
          that has 10.2 keeps it, with a warning. To move it, run setup with ``-e
          rocm_version=10.1.0``.
        - Run ``./run project`` again on a project with a private index. It takes
          out ``index-strategy = "unsafe-first-match"``.
        - Run setup once for each environment with its present settings, before you
          take any away. That notes who asks for what. A udev rule or system paths
          without a note go only with ``rocm_access_everyone=false`` or ``rocm_runtime_paths=false``;
          such a membership stays.
        - Run setup once on each host. That separates the environment's files from
          other environments'.
        - Setup refuses system packages that would break another of your environments,
          also with ``rocm_remove_conflicts``. Upgrade them together in ``rocm_envs``,
          or uninstall the other one.
        - Setup turns fused attention on where the card needs a variable for it, and
          off again if it fails validation. The role ``rocm_validate`` makes that
          one change. To keep attention as it was, set ``rocm_experimental_flash_attention=false``.
        - The audit calls a host ``unreadable`` if it cannot read the record of ``rocm_user``.
          Add ``--become``.
        - The playbooks take away the group memberships, udev rule, system paths,
          Jupyter kernel and shell blocks that setup has made, once no setting asks
          for them. Put all that you want to keep into the inventory or the saved
          settings, and check with ``plan``.
        - The roles refuse ``delegate_to``. Give the other host a play of its own.
        - With ``rocm_bundle``, ``plan`` and the audit read the bundle's manifest
          if the host has something to download. Keep its server running for them.
          An earlier bundle still works; run ``collect`` again to add the compiler,
          JupyterLab and torchaudio's reader.
        - With a China preset, your Hugging Face token is no longer sent. For gated
          models, set ``HF_ENDPOINT`` to null in ``rocm_variables``.
        - Without a name, ``./run`` takes the activated environment, else the only
          one, and only then ``rocm-pytorch``. To make or use the default one beside
          a single other, add ``--name rocm-pytorch``. For everything, use ``uninstall
          --all``.
        - Without an inventory, ``setup``, ``windows``, ``repair``, ``rollback`` and
          ``uninstall`` exit with an error if the machine is busy, has no AMD GPU
          or awaits a reboot, or if there is nothing to roll back. For the old exit
          status, add ``-i localhost, -c local``.
        - '``./run`` fetches Ansible and click before any command, ``help`` and ``status``
          too. Run it once with a network, or with your mirror in ``-e``.'
        - '``llama-server`` and ``llama-cli`` no longer get ``-ngl 999``, so llama.cpp
          fits a large model to the card. Add it to force all layers there.'
        - '``rollback`` undoes the last run, on the hosts and environments that it
          has changed, and goes forward again if validation fails. For an earlier
          change of one host, use ``--limit``. To stay back despite a failure, add
          ``-e rocm_validate_enabled=false``.'
      bugfixes:
        - A DKMS driver that does not build gives way to the earlier one.
        - A deleted file of a package, an interrupted install and a wheel from another
          URL are drift, and setup repairs them.
        - A failed validation no longer says "run setup" or "run repair" where neither
          has anything to change.
        - A file of yours that a package overwrites is saved and named.
        - A folder that is closed in a shared environment no longer stops the look
          at the host.
        - A healthy gfx11 card is ``limited``, and not failed, where only attention
          with head size 512 is wrong.
        - A host claim that root has made is released where ``/run/lock`` is closed
          to users.
        - A login block under ``/etc`` leaves root alone.
        - A lost GPU is noticed for containers and on network disks too.
        - A mapping in ``-e`` is read as Ansible reads it, so its keys are not taken
          for settings.
        - A name that is twice in the saved settings, or a fault in their YAML, is
          refused with its line, and ``forget all`` clears it.
        - A rollback keeps an editable install, and the versions that your packages
          need. It refuses a version whose system ROCm is gone.
        - A running program keeps its version across an upgrade.
        - A setup that fails at any step undoes its change, and names the steps that
          stay done. The old system ROCm is removed only after the downloads.
        - A user in ``rocm_access_users`` without an account no longer blocks the
          host.
        - An environment that uninstall keeps for your packages stays in ``status``,
          and can be removed later. A shared one is found by its name.
        - An index that answers 403 to everything is called that, and not a missing
          package.
        - Doctor takes an error's text as its argument.
        - Editing a file in one environment no longer changes another, a kept version
          or the cache.
        - Failures of MIOpen, JAX and llama.cpp name their own cause. A failed application
          names the line of yours that may have broken it.
        - Hiding an integrated GPU no longer stops Ray or vLLM.
        - Host names such as ``007`` stay text in the CSV file. ``prune`` and ``status``
          tell the cache's size with damaged notes too.
        - In WSL, ROCm 7.2 and earlier no longer depend on AMD's OpenCL package to
          tell the loader where the libraries are.
        - Packages from an install that was killed count as setup's.
        - RX 5000 and RX 6000 cards get the variables that keep PyTorch from Triton's
          faults on them.
        - Roles that set variables in one environment in the same run no longer undo
          each other.
        - The last failure of a host names its cause. So does a bundle that does not
          match ``rocm_bundle_sha256``.
        - The pin guard says nothing during a ``pip install`` that does not concern
          the build.
        - TensorFlow gets a numpy before 2.6. With 2.6 it could not be imported.
        - The plan is blocked by a ``rocm_ca_file`` that cannot be used, and names
          the setting that a container cannot take.
        - The plan, check mode, the audit and the run agree on what needs changing.
          The plan no longer says "if missing".
        - The roles honour a play's ``become_user``.
        - The roles no longer trust cached facts.
        - The server check no longer stops a slow server, a private CA on Python 3.13,
          a host with dead IPv6, or a clone. Downloads no longer wait for dead IPv6.
        - The tests can no longer change the machine that runs them. One of them ran
          the real uninstall there.
        - Uninstall keeps the system's changes for a user from a directory that does
          not list its users.
        - Validation of torch 2.5 on the CPU skips an operation that it lacks in fp16.
        - Versions such as ``0.0.22.post7`` are ordered as pip orders them.
        - Whisper needs no root in a conda environment, nor where there is an ffmpeg.
          Uninstalling one's own environment needs none.
        - With several environments, the compiler that the plan lists is installed
          whichever of them comes first.
        - '``./run windows`` no longer warns about tags.'
        - llama.cpp's server listens on the port that setup prints.
      major_changes:
        - A bundle can hold applications, JupyterLab, the compiler and dnf's packages.
          The plan reads it, and says what it lacks.
        - The audit lists every environment on a host, and the users' venvs on top
          of them. ``rocm_uninstall_all_users`` ends a term.
        - The wheel ``gfxlab-rocm`` gives the command ``gfxlab``, which needs no clone.
          It has ``add``, ``remove``, ``update``, ``run``, ``shell``, ``start``, ``stop``,
          ``logs``, ``history``, ``check``, ``settings`` and ``completion``. ``./run``
          starts the same program.
        - '``gfxlab doctor -- COMMAND`` runs what fails, checks the installation,
          and tries one change at a time.'
        - '``gfxlab setup FOLDER``, a git URL or ``rocm_env_project`` gives a project
          that was written for CUDA an environment of its own, and tries its imports.'
        - '``gfxlab try`` gives an application''s first real result, with a small
          model.'
        - '``gfxlab tune`` and the playbook ``tune`` keep the settings that make a
          GPU faster and pass validation.'
        - '``rocm-check --speed`` measures each GPU and names the likely cause of
          a slow one, and ``rocm-check --stress MINUTES`` tests one under load.'
      minor_changes:
        - A host with nothing to do needs one call and no claim, or two calls with
          packages, applications or tools.
        - A lock file, now of format 3, also holds the applications, the variables
          and the Jupyter kernel.
        - Among several hosts, one without work gets only a line in setup's table.
          ``-v`` shows its plan and summary.
        - An environment keeps a validation result for each GPU and application. A
          shared one is validated as an ordinary user.
        - Audits in slices or from several controllers can share a folder, and the
          playbook ``merge`` makes one page of several.
        - ComfyUI has its Manager, takes model folders from ``rocm_apps_models``,
          and is updated by ``gfxlab update comfyui``.
        - Each application's check runs the line that setup prints. ComfyUI's also
          loads a model, samples and decodes.
        - Fine-tuning has the command ``finetune MODEL DATA.jsonl``, which takes a
          file and a data type that the card has. ``trl sft`` is still there.
        - New applications are ``ollama``, ``yolo`` and ``llama_factory``. ``gfxlab
          start jupyter`` opens a lab, and ``llama_cpp`` starts with no model named.
        - Packages and applications that the settings no longer ask for are named.
          With ``rocm_exact=true`` they go, and a rollback brings them back.
        - Packages that you have installed by hand come along in an upgrade and in
          a rollback. What cannot come is named before the switch.
        - Requirements files may have relative paths and constraints, and are resolved
          before a new environment is built.
        - Setup and the audit publish each host's outcome and pending restart with
          ``set_stats``, and show those restarts in their tables.
        - Setup, repair and rollback stop a server or service of ours that is in the
          way, and start it again.
        - The catalog has the table ``tritons``. A row of ``apps`` may have a ``port``.
        - The example role has a scenario for its GPU path, with a stand-in for torch.
        - The fleet audit's page compares cards in fp16, and its CSV file and metrics
          have the figures of ``--speed``.
        - The launcher lists the steps that need root before it asks for the password.
        - The modules that add have ``state=absent``. ``rocm_validate_results`` and
          ``ansible_facts.rocm_plans`` keep a result for each environment.
        - The prompt shows the environment's name under micromamba and in a new venv,
          and ``micromamba activate NAME`` works.
        - The roles may be ``meta`` dependencies several times in one play.
        - Uninstall names what stays, and the venvs that stop working.
        - Validation says whether attention ran on a fused kernel.
        - Where doctor states no cause, it writes a text in Markdown for a tracker.
        - '``collect`` writes the bundle''s checksum into a file beside it.'
        - '``container_image`` notes the image that it pulls, so uninstall removes it
          also where no role of ours has asked for it.'
        - '``rocm_class_group`` gives a group the GPU, a shared environment and a
          folder for models.'
        - '``rocm_driver_apu_memory`` gives an APU more of the machine''s memory.'
        - '``rocm_uninstall_packages`` removes an environment that holds packages
          of your own.'
        - '``torchaudio.load`` and ``save`` work in a default environment, and are
          checked. Setup adds conda''s FFmpeg and a torchcodec for the CPU.'
      release_summary: The command ``gfxlab``, other people's projects, the card's
        speed, and a whole term in a lab. Nothing has run on an AMD GPU or on Windows
        yet. To upgrade, read the steps below, and then run setup once for each environment,
        with its present settings.
      removed_features:
        - The internal module ``rocm_audit`` has no ``preview``, and ``rocm_rollout``
          has only the option ``choose``. Use the playbooks.
        - The internal modules ``apt_state`` and ``rocm_inspect`` are now ``packages_info``
          and ``rocm_inspection_info``.
      security_fixes:
        - A conda environment's path may not hold ``$`` or a backtick, which activation
          would run.
        - A service that is no longer asked for stops, also if its application was
          taken out, and uninstall by name removes it. The udev rule goes with its
          setting.
        - Only its owner can use the relay through which setup installs wheels.
        - Tokens in variables, in URLs and in conda channels stay out of saved settings
          and reports. The public report has only harmless values of variables.
        - '``project`` no longer lets a public package take a private one''s place,
          and keeps a project''s own index named ``rocm``.'
    fragments:
      - a-term-2.yml
      - a-term.yml
      - compare-once.yml
      - defaults-that-work.yml
      - new.yml
      - nothing-lost.yml
      - projects-and-doctor.yml
      - speed.yml
      - the-command.yml
    modules:
      - description: Bring the user's own packages into another version of an environment
          (internal)
        name: env_carry
        namespace: ''
      - description: Remove the packages and applications that the settings no longer
          ask for (internal)
        name: env_surplus
        namespace: ''
      - description: Find the settings that make an environment faster (internal)
        name: env_trials
        namespace: ''
      - description: Keep variables that were chosen by measuring (internal)
        name: env_tuning
        namespace: ''
      - description: Let all members of a group write to a folder (internal)
        name: group_folder
        namespace: ''
      - description: Rebuild the initramfs after a change to the APU's memory (internal)
        name: initramfs
        namespace: ''
      - description: Read what is needed to resolve a host's packages elsewhere (internal)
        name: packages_info
        namespace: ''
      - description: List the environments of all users, and the venvs on top of them
          (internal)
        name: rocm_census_info
        namespace: ''
      - description: Compare the things that the facts do not show (internal)
        name: rocm_comparison_info
        namespace: ''
      - description: Read the files and settings that the doctor needs (internal)
        name: rocm_inspection_info
        namespace: ''
      - description: Refuse a host pattern or a tag with which a playbook would do
          nothing (internal)
        name: rocm_targets
        namespace: ''
      - description: Advance a host's turn in a run (internal)
        name: rocm_turn
        namespace: ''
      - description: Note what an environment asks for in the system, and take back
          the rest (internal)
        name: system_wishes
        namespace: ''
    objects:
      playbook:
        - description: Make one page of the audits of several runs or controllers.
          name: merge
          namespace: null
        - description: Keep the settings that make the GPU faster.
          name: tune
          namespace: null
      role:
        - description: Try the settings that can make the GPU faster, and keep those
            that do.
          name: rocm_tune
          namespace: null
    release_date: '2027-01-01'
