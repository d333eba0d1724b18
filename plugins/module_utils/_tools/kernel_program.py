"""Run a cell through a registered Jupyter kernel, and print what it printed.

This file is run by the environment's own Python, so it stands alone.
Usage: python -c SOURCE KERNELS_FOLDER NAME CELL
"""

# This runs outside Ansible, where there is no module to log or exit with.
# pylint: disable=ansible-bad-function

from __future__ import annotations

import sys


def main(folder: str, name: str, cell: str) -> None:
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import KernelManager

    manager = KernelManager(kernel_name=name, kernel_spec_manager=KernelSpecManager(kernel_dirs=[folder]))
    manager.start_kernel()
    client = manager.blocking_client()
    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        reply = client.execute_interactive(cell, allow_stdin=False, store_history=False)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    sys.exit(reply["content"]["status"] != "ok")


if __name__ == "__main__":
    main(*sys.argv[1:])
