---
- name: Take the step {{ item.stage }}
  ansible.builtin.shell:
    executable: /bin/bash
    cmd: |
      set -euo pipefail
      mkdir -p "$LAB_REPORTS" && cd "$LAB_REPORTS"
      play() { ansible-playbook "gfxlab.rocm.$1" -e "rocm_hosts=$MOLECULE_SCENARIO_NAME lab_stage={{ item.stage }}" "${@:2}"; }
      {
      {% if item.run is defined %}
      play {{ item.run }}
      {% elif item.hosts is defined %}
      for host in {{ item.hosts }}; do podman exec "$host" bash -euc {{ item.shell | quote }}; done
      {% else %}
      {{ item.shell }}
      {% endif %}
      } 2>&1 | tee {{ item.stage }}.log
  register: step
  changed_when: true
  failed_when: step.rc != item.status | default(0)
