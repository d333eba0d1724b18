#!/usr/bin/python3
"""A stand-in for WSL's interop: runs a Windows program under Wine, with only the variables that WSLENV names."""

import os
import subprocess
import sys

env = {"WINEPREFIX": "/mnt/wine", "WINEDEBUG": "-all", "LANG": "C.UTF-8", "PATH": "/usr/bin:/bin", "HOME": "/mnt"}
env["WINEDLLOVERRIDES"] = "explorer.exe=d"  # after a crash, Wine's desktop would keep the pipes open for ever
for name, _, flags in (entry.partition("/") for entry in os.environ.get("WSLENV", "").split(":")):
    if name in os.environ:
        env[name] = "Z:" * (flags == "p") + os.environ[name]
program = "C:" + os.path.abspath(sys.argv[1]).removeprefix("/mnt/c").replace("/", "\\")
done = subprocess.run(["wine", program, *sys.argv[2:]], env=env, input=b"", capture_output=True)  # pipes, as WSL has
sys.stdout.buffer.write(done.stdout)
sys.stderr.buffer.write(done.stderr)
sys.exit(done.returncode)
