---
upgrade:
  hosts:
    upgraded:
      ansible_host: 10.89.7.10
      lab_machine: {native: true, prepare: "usermod -aG video,render student"}
      rocm_validate_enabled: "{{ lab_stage in ['failed', 'new', 'back'] }}"
