---
# In the collection's folder:
#   ansible-galaxy collection build --output-path examples
#   ansible-builder build --file examples/execution-environment.yml --tag gfxlab-rocm
# It is based on Debian, because the playbook collect needs apt.
version: 3
images:
  base_image:
    name: docker.io/library/python:3.13-slim
dependencies:
  python_interpreter:
    python_path: /usr/local/bin/python3
  ansible_core:
    package_pip: ansible-core>=2.19
  ansible_runner:
    package_pip: ansible-runner
  galaxy:
    collections:
      - name: collection/gfxlab-rocm-0.3.0.tar.gz
        type: file
additional_build_files:
  - src: gfxlab-rocm-0.3.0.tar.gz
    dest: collection
additional_build_steps:
  prepend_base:
    - RUN apt-get update && apt-get install --yes --no-install-recommends openssh-client sshpass
options:
  package_manager_path: /usr/bin/apt-get
