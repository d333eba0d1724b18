---
__rocm_repo_step: "{{ __rocm_repo_plan.step }}"
__rocm_repo_network: "{{ __rocm_repo_source.network | combine({'proxy': rocm_proxy | default(none)}) }}"
