---
- name: Take the steps
  ansible.builtin.import_playbook: ../shared/steps.yml
  vars:
    lab_steps:
      - {stage: first, run: "setup -e rocm_version=10.0"}
      - stage: own_package
        hosts: upgraded
        shell: >-
          runuser -u student -- sh -c 'cd ~/.conda/envs/rocm-pytorch/lib/python3.12/site-packages &&
          mkdir mine-1.0.dist-info && echo Name: mine > mine-1.0.dist-info/METADATA &&
          touch mine-1.0.dist-info/RECORD && ls mine-1.0.dist-info/* > mine-1.0.dist-info/RECORD'
      # A second run meets the first, which is then killed while it builds.
      - stage: interrupted
        shell: |
          set -m
          play setup -e rocm_version=10.1 > killed.log &
          until podman exec upgraded test -e /home/student/.conda/envs/rocm-pytorch.versions/2; do kill -0 $!; sleep 0.3; done
          kill -STOP -- -$!
          play setup -e rocm_version=10.1
          kill -KILL -- -$!
      - stage: after_interruption
        hosts: upgraded
        shell: &works >-
          runuser -u student -- /home/student/.conda/envs/rocm-pytorch/bin/python
          -c 'import torch; print(torch.__version__, torch.ones(8).to("cuda").sum().item())'
      - {stage: failed, run: "setup -e rocm_version=10.1 -e rocm_validate_timeout=1", status: 2}
      - {stage: after_failure, hosts: upgraded, shell: *works}
      - {stage: new, run: setup}
      - {stage: after_upgrade, hosts: upgraded, shell: *works}
      - {stage: requests, shell: wc -l < /run/lab/log/requests}
      - {stage: back, run: rollback}
      - {stage: after_rollback, hosts: upgraded, shell: *works}
      - {stage: back_again, run: rollback}
      - {stage: forward, run: setup}
