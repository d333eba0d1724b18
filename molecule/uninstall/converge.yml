---
- name: Take the steps
  ansible.builtin.import_playbook: ../shared/steps.yml
  vars:
    lab_steps:
      - {stage: before, hosts: in_china shared, shell: /opt/lab/standins/contents.sh > /run/contents}
      - {stage: first, run: setup}
      - stage: used
        hosts: shared
        shell: |
          for user in guest student; do runuser -l $user -c '
            source /opt/miniforge3/bin/activate /opt/rocm-pytorch
            python -c "import torch; print(torch.ones(8).to(\"cuda\").sum().item())"
            stat -c "%U %a" "$MIOPEN_USER_DB_PATH" "$MIOPEN_CUSTOM_CACHE_DIR"
            find /opt/rocm-pytorch/ -writable
            rmdir "$MIOPEN_USER_DB_PATH"'
          done
      - stage: lived
        hosts: lived_in
        shell: |
          echo processors=4 | tee -a /mnt/c/Users/*/.wslconfig
          mkdir -p /tmp/p/DEBIAN
          printf 'Package: mine\nVersion: 1\nArchitecture: all\nMaintainer: -\nDepends: libatomic1\nDescription: -\n' \
            > /tmp/p/DEBIAN/control
          dpkg-deb --build /tmp/p && dpkg --install /tmp/p.deb
          runuser -u student -- sh -c 'cd ~/.conda/envs/rocm-pytorch/lib/python3.12/site-packages && touch mine.py &&
            mkdir mine-1.0.dist-info && echo Requires-Dist: numpy > mine-1.0.dist-info/METADATA'
      - {stage: noted, hosts: in_china shared lived_in, shell: /opt/lab/standins/snapshot.sh > /run/set-up}
      - {stage: preview, run: uninstall --check --diff}
      - {stage: previewed, hosts: in_china shared lived_in, shell: /opt/lab/standins/snapshot.sh | diff /run/set-up -}
      - {stage: removed, run: uninstall}
      - {stage: again, run: uninstall}
