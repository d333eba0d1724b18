---
__rocm_setup_roles: "{{ ansible_facts.rocm_plan.roles }}"
