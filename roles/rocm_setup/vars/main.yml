---
__rocm_setup_causes: "{{ rocm_run_result.findings | default([]) + rocm_doctor_result.diagnosis.findings | default([]) }}"
