---
major_changes:
  - >-
    Validation and ``rocm-check`` fail when a planned GPU is missing or has another target, or when another build of torch
    is loaded, and name the variable that causes it. Run setup once, so that an existing environment gets its plan and the
    new ``rocm-check``. To use only some GPUs, move your ``*_VISIBLE_DEVICES`` variable into ``rocm_visible_devices``, or
    run ``rocm-check --visible-only``.
  - >-
    The probe covers the kernels of language, diffusion, vision and speech models, with 165 results for a GPU in place of
    35. The new status ``limited`` means that kernels which only some models need cannot be run. It does not fail the task.
minor_changes:
  - >-
    hip_validate - starts the user's shell to get the variables of a new terminal, so start-up files are run. Its option
    ``variables`` now replaces only the environment's variables that it names. Give a null value to unset one.
  - hip_validate, env_kit - the option ``expected`` says what was planned.
  - Setup and ``rocm-check`` show which check is running.
  - Doctor knows a missing C compiler or ``Python.h``, and the fix for missing C++ headers on Windows.
bugfixes:
  - A healthy gfx11 card no longer fails ``matmul_exact`` for the residue of its matrix units.
  - >-
    Without torchvision, where none was planned, its checks are skipped and validation passes. Such a check has
    ``skipped`` true and ``passed`` false.
  - A probe that ends with results missing no longer passes.
  - >-
    Language models no longer fail for lack of a C compiler with torch 2.13 or later. Setup installs gcc and the headers
    where it has root anyway, and otherwise sets ``TORCH_DISABLE_NATIVE_JIT=1``. Run setup again to get either.
