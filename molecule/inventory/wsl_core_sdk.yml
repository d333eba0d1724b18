---
wsl_core_sdk:
  hosts:
    # The default route, on a distro without conda, whose user has followed a tutorial's advice on pip.
    fresh:
      ansible_host: 10.89.7.10
      lab_machine:
        cards: [NVIDIA GeForce RTX 4070, AMD Radeon(TM) Graphics, AMD Radeon RX 7900 XTX]
        micromamba: false
        wslconfig: "# mine\r\n[WSL2]\r\nMemory = 12GB # enough\r\nswap=0\r\n"
        prepare: |
          mkdir -p /home/student/.config/pip
          cat > /home/student/.config/pip/pip.conf <<END
          [global]
          extra-index-url = https://index.lab.test/simple
          constraint = /home/student/constraints.txt
          [install]
          user = true
          END
          echo 'torch==2.16.0' > /home/student/constraints.txt
          chown -R student: /home/student
      rocm_wsl_auto_size: true
      rocm_wsl_swap: 8GB
      rocm_wsl_swap_file: 'D:\temp\swap.vhdx'
      rocm_wsl_distro_config: {boot: {systemd: true}}
      lab_expect: {route: core_sdk, rocm_version: 10.1.0, gfx_targets: [gfx1100], environment: {}}
