---
ansible_user: student
ansible_ssh_private_key_file: /run/lab/key
ansible_ssh_common_args: -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=ERROR
rocm_catalog_extra: "{{ (lookup('ansible.builtin.file', '/run/lab/site/settings.json') | from_json).rocm_catalog_extra }}"
rocm_report_dir: "{{ lookup('ansible.builtin.env', 'LAB_REPORTS') }}/{{ lab_stage | default(lab_run) }}"
lab_run: "{{ 'second' if 'molecule-idempotence-notest' in ansible_skip_tags else 'first' }}"
# Validation is the slowest step when the GPU is a CPU. Only single_roles repeats it.
rocm_validate_enabled: "{{ lab_validate | default(lab_run == 'first') }}"
