---
namespace: gfxlab
name: rocm
version: 0.3.0
readme: README.md
authors:
  - The gfxlab.rocm maintainers
description: Take a machine with an AMD GPU, on WSL2 or native Linux, to a PyTorch environment that is shown to compute correctly.
license:
  - GPL-3.0-or-later
tags: [amd, gpu, linux, pytorch, rocm, tools, wsl]
dependencies: {}
# Galaxy requires one. This is a placeholder, to be replaced when the project is published.
repository: https://example.org/gfxlab/rocm
build_ignore:
  - .*
  - "*.tar.gz"
  - "*/__pycache__"
  - CONTRIBUTING.md
  - changelogs/config.yaml
  - changelogs/fragments
  - molecule
  - dist
  - plugins/_command
  - pyproject.toml
  - run
  - run.ps1
  - tests
  - tools
