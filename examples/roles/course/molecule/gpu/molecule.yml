---
prerun: false
ansible:
  playbooks:
    destroy: ../default/destroy.yml
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/inventory
verifier:
  name: testinfra
  options:
    ansible-inventory: ${MOLECULE_SCENARIO_DIRECTORY}/inventory
    hosts: ansible://classroom
scenario:
  test_sequence: [prepare, converge, idempotence, verify, cleanup, destroy]
