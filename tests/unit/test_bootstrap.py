"""run.ps1 and the role rocm_bootstrap under real PowerShell 7, on a stand-in for Windows."""

import base64
import json
import os
import re
import subprocess

import pytest

from plugins.module_utils._base.interop import elevation_script
from tests.lab import supplies
from tests.lab.cache import STANDINS, write
from tests.lab.machines import Wsl
from tools.launcher import playbooks
from tools.launcher.workspace import CHECKOUT

DISTRO = "Ubuntu-24.04"
SCRIPTS = (CHECKOUT / "run.ps1", CHECKOUT / "roles/rocm_bootstrap/files/Initialize-Wsl.ps1")
BARE = {
    **{
        "build": 26200,
        "boots": 0,
        "feature": "off",
        "version": "2.4.0.0",
        "uptime": 600,
        "used": 2**30,
        "run_status": 0,
    },
    **dict.fromkeys(("admin", "virtualisation"), True),
    **dict.fromkeys(("remote", "running", "mistypes", "never_installs"), False),
    **{"adapters": Wsl().windows_answer()["Adapters"], "distros": {}, "calls": []},
}


class Windows:
    def __init__(self, root):
        self.root, self.file, self.profile = root, root / "machine.json", root / "Users/Zoë 李"
        self.file.write_text(json.dumps(BARE))
        (self.profile / "Local").mkdir(parents=True)
        for name in ("wsl.exe", "diskpart.exe"):
            write(root / "Windows/System32" / name, (STANDINS / "wsl.py").read_text(), 0o755)
        folder = supplies.powershell() / "env"
        self.pwsh = [str(folder / "bin/pwsh"), "-NoProfile", "-NonInteractive"]
        write(root / "bin/pwsh", f'#!/bin/sh\nexec {" ".join(self.pwsh)} -File {STANDINS}/windows.ps1 "$@"\n', 0o755)
        self.env = {
            **playbooks.environment(),
            **{"LAB_WINDOWS": self.file, "SystemRoot": root / "Windows", "ProgramFiles": root / "Program Files"},
            **{
                "USERPROFILE": self.profile,
                "LOCALAPPDATA": self.profile / "Local",
                "USERNAME": "Zoë 李",
                "LOGNAME": "root",
            },
            **{
                "DOTNET_ROOT": folder / "lib/dotnet",
                "POWERSHELL_TELEMETRY_OPTOUT": "1",
                "POWERSHELL_UPDATECHECK": "Off",
            },
            "PATH": f"{root}/bin:{os.environ['PATH']}",
        }

    def __getitem__(self, name):
        return json.loads(self.file.read_text())[name]

    def set(self, **fields):
        self.file.write_text(json.dumps({**json.loads(self.file.read_text()), "calls": [], **fields}))

    def reboot(self):
        self.set(boots=self["boots"] + 1, feature="on")

    def call(self, *argv):
        done = subprocess.run(argv, env=self.env, stdin=subprocess.DEVNULL, capture_output=True, timeout=120)
        print(output := (done.stdout + done.stderr).decode(errors="replace"))
        return done.returncode, output

    def run(self, *arguments, script=SCRIPTS[0]):
        return self.call(self.root / "bin/pwsh", script, *arguments)

    def play(self, *arguments, **settings):
        given = {f"rocm_bootstrap_{name}": value for name, value in settings.items()}
        return self.call(
            "ansible-playbook",
            "gfxlab.rocm.bootstrap",
            "-i",
            "here,",
            "-c",
            "local",
            "-e",
            json.dumps(given),
            *arguments,
        )


@pytest.fixture
def windows(tmp_path):
    return Windows(tmp_path)


def test_from_bare_windows_through_the_reboot_to_setup(windows):
    arguments = ("-e", '{"rocm_env_name": "it\'s 课程\\\\"}', "--diff")
    assert "Would enable WSL" in windows.run("-WhatIf")[1]
    assert windows["calls"] == []
    assert [windows.run(*arguments)[0] for _ in range(2)] == [3, 3]
    assert windows["calls"] == [["--install", "--no-distribution"]]

    windows.reboot()
    resume = re.search('-File "(.*)"', windows.file.with_suffix(".json.RunOnce").read_text())[1]
    windows.run(script=resume)
    assert windows["distros"] == {DISTRO: {"flags": 15, "default": "zo", "users": {"zo": "typed"}}}
    handover = ["--distribution", DISTRO, "--cd", str(CHECKOUT), "--exec", "python3", "./run"]
    assert (windows["version"], windows["calls"][-1]) == ("2.7.12.0", [*handover, "setup", *arguments])

    windows.set(run_status=2)
    assert windows.run("doctor")[0] == 1
    assert windows["calls"][1:] == [[*handover, "doctor"]]


def test_an_install_that_exits_with_0_and_installs_nothing(windows):
    windows.set(feature="pending")  # as Windows reports it, the feature is enabled
    assert windows.run()[0] == 3
    windows.reboot()
    windows.set(never_installs=True)
    status, output = windows.run()
    assert (status, "even after a reboot" in output) == (1, True)


def test_a_mistyped_password_is_asked_for_again(windows):
    windows.set(feature="on", mistypes=True)
    assert windows.run("-User", "ada")[0] == 1
    windows.set(mistypes=False)
    assert windows.run("-User", "ada")[0] == 0
    assert windows["distros"][DISTRO]["users"] == {"ada": "typed"}


@pytest.mark.parametrize(
    ("machine", "arguments", "id"),
    [
        ({"build": 19045}, (), "windows_too_old"),
        ({"virtualisation": False}, (), "virtualisation_off"),
        ({}, ("-User", "a; reboot"), "setting_invalid"),
        ({"feature": "on", "distros": {DISTRO: {"flags": 7}}}, (), "wsl1"),
    ],
)
def test_a_blocked_machine_is_left_alone(windows, machine, arguments, id):
    windows.set(**machine)
    status, output = windows.run(*arguments)
    assert (status, f"[{id}]" in output, windows["calls"]) == (1, True, [])


def test_microsofts_basic_driver_is_noticed(windows):
    windows.set(adapters=Wsl(windows_driver="10.0.26100.1").windows_answer()["Adapters"])
    assert "[windows_driver_old]" in windows.run("-WhatIf")[1]


def test_the_role_on_a_remote_windows(windows):
    windows.set(remote=True, admin=False)
    assert "请求的操作需要提升" in windows.play()[1]
    windows.set(admin=True)
    assert ("enable WSL" in windows.play("--check")[1], windows["calls"]) == (True, [])
    assert "reboot Windows" in windows.play()[1]

    windows.reboot()
    assert (windows.play(user="ada")[0], windows["distros"][DISTRO]["default"]) == (0, "ada")

    write(windows.profile / ".wslconfig", "[wsl2]\n")
    os.truncate(disk := write(windows.profile / "Local/ext4.vhdx", ""), 6 * 2**30)
    assert "changed" not in windows.play(restart="false", compact="false")[1]
    assert "shut WSL down" in windows.play(restart=True, compact=True)[1]
    assert disk.stat().st_size == 2**30
    os.utime(windows.profile / ".wslconfig", (0, 0))
    assert "changed" not in windows.play(restart=True, compact=True, update=True)[1]


@pytest.mark.parametrize("script", SCRIPTS)
def test_the_scripts_keep_to_what_powershell_5_1_has(windows, script):
    code = f"""
        $tokens = $errors = $null
        $tree = [Management.Automation.Language.Parser]::ParseFile('{script}', [ref] $tokens, [ref] $errors)
        $errors; $tokens.Kind
    """
    status, output = windows.call(*windows.pwsh, "-Command", code)
    later = {
        "QuestionMark",
        "QuestionQuestion",
        "QuestionQuestionEquals",
        "QuestionDot",
        "AndAnd",
        "OrOr",
        "Clean",
        "ErrorId",
    }
    assert (status, "EndOfInput" in output, later & set(output.split())) == (0, True, set())
    assert script.read_text().isascii()
    assert not re.search(r"-AsHashtable|\$IsWindows|ArgumentList\.Add|-AsByteStream|`[eu]", script.read_text())


def test_paths_reach_an_elevated_program_as_text(windows):
    program, path = "C:\\it's \u2019$(x)\\a.exe", "C:\\Zoë 李\\$env:X.log"
    stand_in = "function Start-Process { [Console]::WriteLine($args -join '|'); @{ ExitCode = 7 } }; "
    script = stand_in.encode("utf-16-le") + base64.b64decode(elevation_script(program, "-log", path))
    seen = windows.call(*windows.pwsh, "-EncodedCommand", base64.b64encode(script))
    assert seen == (7, f'-FilePath|{program}|-ArgumentList|-log "{path}"|-Verb|RunAs|-Wait|-PassThru\n')
