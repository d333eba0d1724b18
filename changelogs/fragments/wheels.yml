---
minor_changes:
  - catalog - adds torch 2.14 and 2.13 for ROCm 10.2, 2.13 and 2.12 for 10.1, and 2.11 for 7.14.0. Windows can have ROCm
    10.0 and 7.14 too. The defaults are the same.
  - plan - new notes of severity ``info`` are ``driver_in_tree``, ``torch_version_unlisted`` and
    ``wsl_igpu_beside_card``. Most native hosts get the first, so a script that expects no findings at all should leave
    out those of severity ``info``.
  - doctor - new causes are ``rocm_files_missing``, ``rocm_wheels_mismatch``, ``family_pack_missing``,
    ``torch_dependency_unmet`` and ``sdk_target_family_invalid``.
  - rocm_facts - an environment has the key ``health``.
  - torch_wheels - after a change of release or GPU in one environment, it removes the packs of kernels that are no longer
    needed, if they are of another build or if it installed them. Name all GPUs of an environment in one call. Packs of
    the current build that an earlier release of this collection installed stay; remove them with pip, then run setup.
bugfixes:
  - The pin guard holds AMD's Triton, and a lock leaves it to torch. Run setup once to update it in an existing
    environment.
  - A lock or a clone with ``rocm-sdk-devel`` takes it from AMD's index.
  - Setup, plan, doctor and repair notice a ROCm SDK or a Triton of another version than torch needs, and a missing pack
    of attention kernels.
  - Setup and repair restore ``import torch`` after a ``rocm-sdk-device`` package was uninstalled.
  - The variable ``ROCM_SDK_TARGET_FAMILY`` in the user's shell no longer fails the install.
  - Ubuntu's own ``libhsa-runtime64-1`` is no longer a conflict for the Core SDK.
  - ROCm 7.14.0 on gfx90a gets torch 2.11, because 2.12 does not work there.
  - The Windows driver for ROCm 10.1 is 32.0.31041.5005.
