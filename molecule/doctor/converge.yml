---
# Only setup is told the release. Doctor and repair have to find it out.
- name: Make working hosts
  ansible.builtin.import_playbook: gfxlab.rocm.setup
  vars:
    rocm_version: "{{ lab_version }}"

- name: Look at them
  ansible.builtin.import_playbook: gfxlab.rocm.doctor
  vars:
    lab_stage: healthy

- name: Break them
  hosts: doctor
  gather_facts: false
  tasks:
    - name: Do what tutorials and other installers do # noqa: command-instead-of-shell
      ansible.builtin.shell: "{{ item.value }}"
      environment:
        ENV: "{{ ansible_facts.rocm_plan.env.path }}"
        SITE: "{{ ansible_facts.rocm_plan.env.path }}/lib/python3.12/site-packages"
      loop: "{{ lab_faults | dict2items }}"
      changed_when: true

    - name: Log in again
      ansible.builtin.meta: reset_connection

    - name: Note the state of the disk
      ansible.builtin.shell: /opt/lab/standins/snapshot.sh > /run/broken-snapshot
      become: true
      changed_when: true

- name: Diagnose them
  ansible.builtin.import_playbook: gfxlab.rocm.doctor
  vars:
    lab_stage: broken

- name: Preview the repair
  hosts: doctor
  gather_facts: false
  tasks:
    - name: Run the repair in check mode
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_doctor
        tasks_from: repair
      check_mode: true
      diff: true

    - name: Show that neither doctor nor the preview has changed a file
      ansible.builtin.shell: set -o pipefail; /opt/lab/standins/snapshot.sh | diff /run/broken-snapshot -
      args:
        executable: /bin/bash
      become: true
      changed_when: false

- name: Repair them
  ansible.builtin.import_playbook: gfxlab.rocm.repair
  vars:
    lab_stage: repaired

- name: Diagnose them again
  ansible.builtin.import_playbook: gfxlab.rocm.doctor
  vars:
    lab_stage: again
