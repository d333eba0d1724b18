"""A stand-in for Start-Process -Verb RunAs, which here runs a stand-in installer. Real PowerShell has a test apart."""

import base64
import re
import subprocess
import sys

script = base64.b64decode(sys.argv[1]).decode("utf-16-le")
program, line = (base64.b64decode(text).decode() for text in re.findall(r"String\('(.*?)'\)", script))
sys.exit(subprocess.run(["sh", "/mnt/c" + program[2:].replace("\\", "/"), line]).returncode)
