"""./run demo: the real setup playbook against a simulated WSL workstation. Arguments go to ansible-playbook."""

import subprocess
import sys

from .cache import FOLDER
from .namespace import open_lab

BEFORE = """\
SIMULATED: this runs the real setup playbook against a throwaway container that poses as Ubuntu in WSL2
with an RX 7900 XTX. AMD's servers and packages are stand-ins, and the "GPU" is CPU PyTorch, so the sizes
and speeds below are not those of a real set-up. The first run downloads the lab, which takes a few minutes.
"""
AFTER = f"""\
SIMULATED: no GPU was used, and the workstation is gone again.
The lab's downloads are kept for the next run in {FOLDER}; you may delete that folder."""


def main():
    print(BEFORE, flush=True)
    try:
        with open_lab() as lab:
            inventory = lab.start("workstation", micromamba=False, wslconfig="[wsl2]\r\nswap=8GB\r\n")
            options = ("-i", inventory, "-e", "rocm_wsl_auto_size=true", *sys.argv[1:])
            command = lab.command("ansible-playbook", "gfxlab.rocm.setup", *options)
            status = subprocess.run(command, env={**lab.env, "ANSIBLE_STDOUT_CALLBACK": "gfxlab.rocm.concise"})
    except RuntimeError as error:
        return f"The demo could not be set up: {error}"
    except KeyboardInterrupt:
        return 130
    print(AFTER)
    return status.returncode


sys.exit(main())
