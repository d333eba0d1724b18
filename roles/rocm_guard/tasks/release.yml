---
- name: Release the host
  gfxlab.rocm.rocm_claim:
    state: released
  when: __rocm_guard_claim.claimed | default(false)
