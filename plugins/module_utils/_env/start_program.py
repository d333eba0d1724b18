"""Start an application's command: start.py APPLICATION COMMAND [OPTIONS].

gfxlab.rocm copies this file into an environment, beside a JSON file for each application. So it stands alone.
"""

# This runs outside Ansible.
# pylint: disable=ansible-bad-function

from __future__ import annotations

import json
import os
import subprocess
import sys
import sysconfig

_INTERRUPTED = 130


def prepare(app: str, command: str, data: str = "") -> tuple[list[str], dict[str, str]]:
    """Create the application's data folders for this user. Return the command line and variables to start it with."""
    here = os.path.dirname(os.path.abspath(__file__))
    with open(os.path.join(here, f"{app}.json"), encoding="utf-8") as stream:
        known = json.load(stream)
    data, files = data or os.path.expanduser(known["data"]), os.path.join(here, app)
    for folder in known["folders"]:
        os.makedirs(os.path.join(data, folder), exist_ok=True)
    argv = known["commands"][command]
    for name, value in (("{python}", sys.executable), ("{apps}", here), ("{files}", files), ("{data}", data)):
        argv = [word.replace(name, value) for word in argv]
    variables = dict(os.environ)
    if variables.get("HF_HUB_DISABLE_IMPLICIT_TOKEN") == "1":  # llama.cpp does not read that, and sends the token
        variables.pop("HF_TOKEN", None)
    if known["libraries"]:
        folders = [os.path.join(sysconfig.get_path("purelib"), each) for each in known["libraries"]]
        variables["LD_LIBRARY_PATH"] = ":".join(filter(None, (*folders, variables.get("LD_LIBRARY_PATH"))))
    return argv, variables


def main() -> int | str:
    try:
        argv, variables = prepare(*sys.argv[1:3])
        if os.name != "nt":
            os.execvpe(argv[0], [*argv, *sys.argv[3:]], variables)
        return subprocess.call([*argv, *sys.argv[3:]], env=variables)
    except OSError as error:
        return f"{sys.argv[2]} cannot start: {error}. Check that path, or run setup again."
    except KeyboardInterrupt:
        return _INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
