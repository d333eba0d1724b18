---
- name: Take the steps
  ansible.builtin.import_playbook: ../shared/steps.yml
  vars:
    lab_steps:
      - {stage: before, run: report}
      - stage: untouched
        hosts: wsl_laptop busy canary bad follower no_gpu nvidia_only refused
        shell: /opt/lab/standins/snapshot.sh | diff /run/first-snapshot -
      - {stage: gated, run: "setup --limit bad,follower", status: 2}
      - {stage: held, hosts: follower, shell: /opt/lab/standins/snapshot.sh | diff /run/first-snapshot -}
      - {stage: rollout, run: "setup -e rocm_batch=1", status: 4}
      - {stage: after, run: "report -e rocm_report_validate=true -e rocm_report_strict=true", status: 2}
      - {stage: spared, hosts: busy, shell: "pgrep -f ^python3.-e; /opt/lab/standins/snapshot.sh | diff /run/first-snapshot -"}
      - stage: waited
        shell: |
          play setup --limit busy -e 'rocm_when_busy=wait rocm_busy_timeout=90 rocm_validate_enabled=false' &
          until grep -q 'waiting: ' waited.log; do kill -0 $!; sleep 1; done
          podman exec busy sh -c "kill $(head -1 spared.log)"
          wait $!
