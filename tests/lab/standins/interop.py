#!/usr/bin/python3
"""A stand-in for WSL's interop: runs a Windows program under Wine, with only the variables that WSLENV names."""

import os
import subprocess
import sys
import threading

env = {"WINEPREFIX": "/mnt/wine", "WINEDEBUG": "-all", "LANG": "C.UTF-8", "PATH": "/usr/bin:/bin", "HOME": "/mnt"}
env["WINEDLLOVERRIDES"] = "explorer.exe=d"  # after a crash, Wine's desktop would keep the pipes open for ever
for name, _, flags in (entry.partition("/") for entry in os.environ.get("WSLENV", "").split(":")):
    if name in os.environ:
        env[name] = "Z:" * (flags == "p") + os.environ[name]
program = "C:" + os.path.abspath(sys.argv[1]).removeprefix("/mnt/c").replace("/", "\\")
pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)  # as WSL has
child = subprocess.Popen(["wine", program, *sys.argv[2:]], env=env, **pipes)
child.stdin.close()


def pass_on(source, target):
    while data := source.read1():
        target.buffer.write(data)
        target.buffer.flush()


errors = threading.Thread(target=pass_on, args=(child.stderr, sys.stderr))
errors.start()
pass_on(child.stdout, sys.stdout)
errors.join()
sys.exit(child.wait())
