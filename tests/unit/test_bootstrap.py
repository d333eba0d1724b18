"""run.ps1 and the role rocm_bootstrap under real PowerShell 7, on a stand-in for Windows."""

import base64
import os
import re

import pytest

from plugins.module_utils._base.interop import elevation_script
from tests.lab.bare_windows import DISTRO, MSI, bare_windows, distro
from tests.lab.cache import write
from tests.lab.machines import Wsl
from tools.launcher.workspace import CHECKOUT

SCRIPTS = (CHECKOUT / "run.ps1", *CHECKOUT.glob("roles/rocm_bootstrap/**/*.ps1"), *CHECKOUT.glob("tools/**/*.ps1"))


@pytest.fixture
def windows(tmp_path):
    with bare_windows(tmp_path) as machine:
        yield machine


def test_from_bare_windows_through_the_reboot_to_setup(windows):
    arguments = ("-e", '{"rocm_env_name": "it\'s 课程\\\\"}', "--diff")
    assert "Would enable Virtual Machine Platform" in windows.run("-WhatIf")[1]
    assert (windows["calls"], windows.requests, windows.own.exists()) == ([], [], False)
    assert [windows.run(*arguments)[0] for _ in range(2)] == [3, 3]
    assert ([call[0] for call in windows["calls"]], windows.requests) == (["msiexec", "dism"], [MSI])

    windows.reboot()
    resume = re.search('-File "(.*)"', windows.file.with_suffix(".json.RunOnce").read_text())[1]
    windows.run(script=resume)
    made = windows["distros"][DISTRO]
    assert (made["flags"], made["default"], made["users"]) == (15, "zo", {"zo": "typed"})
    handover = ["--distribution", DISTRO, "--cd", str(windows.checkout), "--exec", "python3", "./run", "--install"]
    assert windows["calls"][-1] == [*handover, "setup", *arguments]
    assert [path.name for path in windows.own.rglob("*") if path.is_file()] == ["resume.ps1"]

    windows.set(run_status=2)
    assert windows.run("doctor")[0] == 1
    assert windows["calls"][1:] == [[*handover, "doctor"]]


@pytest.mark.parametrize("feature", ["off", pytest.param("pending", marks=pytest.mark.long)])
def test_a_reboot_is_asked_for_once(windows, feature):
    write(windows.own / "reboot-asked", "639028224000000000\r\n")  # as release 0.1.0 wrote it, in the first boot
    assert (windows.run()[0], windows["calls"]) == (3, [])
    windows.reboot(feature)
    status, output = windows.run()
    assert (status, "[wsl_feature_missing]" in output, r"Logs\DISM\dism.log" in output) == (1, True, True)
    assert windows["calls"] == []


def test_an_install_that_exits_with_0_and_installs_nothing(windows):
    windows.with_wsl(never_installs=True)
    status, output = windows.run()
    assert (status, f"did not install {DISTRO}" in output) == (1, True)


def test_an_existing_distro_gets_a_user_only_if_one_is_named(windows):
    windows.with_wsl(distros={DISTRO: distro()}, running=[DISTRO])
    write(windows.own / "needs-user-{removed-since}", "1")
    mine = write(windows.own / "reboot-asked", "my own notes")
    status, output = windows.run("doctor")
    assert (status, "[wsl_root_only]" in output, mine.exists()) == (0, True, True)
    assert (windows["distros"], windows["running"]) == ({DISTRO: distro()}, [DISTRO])
    assert "--manage" not in [call[0] for call in windows["calls"]]

    assert windows.run("-e", "rocm_bootstrap_user=ada")[0] == 0
    assert windows["distros"][DISTRO]["default"] == "ada"


def test_a_named_user_does_not_displace_the_one_that_is_there(windows):
    windows.with_wsl(distros={DISTRO: distro("root", "bob")})
    assert "[setting_ignored]" in windows.run("-User", "ada")[1]
    assert windows["distros"] == {DISTRO: distro("root", "bob")}


def test_a_mistyped_password_is_asked_for_again_and_a_later_choice_of_root_stays(windows):
    windows.env["USERNAME"] = "Admin"  # Ubuntu has a group of that name
    windows.with_wsl(mistypes=True)
    assert windows.run()[0] == 1
    windows.set(mistypes=False)
    assert windows.run()[0] == 0
    assert windows["distros"][DISTRO]["users"] == {"student": "typed"}

    windows.set(distros={DISTRO: {**windows["distros"][DISTRO], "default": "root"}})
    assert (windows.run()[0], windows["distros"][DISTRO]["default"]) == (0, "root")


@pytest.mark.parametrize(("version", "updated"), [("2.4.4.0", False), ("2.4.3.0", True)])
def test_no_update_stops_another_distro_unasked(windows, version, updated):
    windows.with_wsl(version, distros={"docker-desktop": distro()}, running=["docker-desktop"])
    status, output = windows.run()
    assert (status, "[wsl_update_needed]" in output) == (int(updated), updated)
    assert (windows["version"], "docker-desktop" in windows["running"]) == (version, True)
    if updated:
        assert (windows.run("-e", "rocm_bootstrap_update=yes")[0], windows["version"]) == (0, "2.7.12.0")


@pytest.mark.parametrize(
    ("machine", "arguments", "id"),
    [
        ({"build": 19045}, (), "windows_too_old"),
        ({"virtualisation": False}, (), "virtualisation_off"),
        ({}, ("-User", "a; reboot"), "setting_invalid"),
        ({"feature": "on", "distros": {DISTRO: {"flags": 7}}}, (), "wsl1"),
        ({"admin": False}, (), "wsl_command_failed"),
    ],
)
def test_a_blocked_machine_is_left_alone(windows, machine, arguments, id):
    windows.set(**machine)
    status, output = windows.run(*arguments)
    assert (status, f"[{id}]" in output, windows["calls"]) == (1, True, [])


@pytest.mark.parametrize("arguments", [("--help",), ("setup", "--help"), ("setup", "--check")])
def test_help_and_a_dry_run_install_nothing(windows, arguments):
    status, output = windows.run(*arguments)
    assert (status, "Usage:" in output, windows["calls"], windows.requests) == (0, "--help" in arguments, [], [])


def test_microsofts_basic_driver_is_noticed(windows):
    windows.set(adapters=Wsl(windows_driver="10.0.26100.1").windows_answer()["Adapters"])
    assert "[windows_driver_old]" in windows.run("-WhatIf")[1]


def test_the_role_on_a_remote_windows(windows):
    windows.set(remote=True, admin=False, loopback_proxy=True)
    assert "It needs an administrator" in windows.play()[1]
    windows.set(admin=True)
    assert ("enable Virtual Machine Platform" in windows.play("--check")[1], windows["calls"]) == (True, [])
    assert "reboot Windows" in windows.play()[1]
    assert windows.requests == [MSI]  # kept from the first try

    windows.reboot()
    status, output = windows.play(user="ada")
    assert (status, windows["distros"][DISTRO]["default"], "不支持 localhost 代理" in output) == (0, "ada", True)

    write(windows.profile / ".wslconfig", "[wsl2]\n")
    os.truncate(disk := write(windows.profile / "Local/ext4.vhdx", ""), 6 * 2**30)
    assert "changed" not in windows.play(restart="false", compact="false")[1]
    assert "shut WSL down" in windows.play(restart=True, compact=True, update=True)[1]
    assert (disk.stat().st_size, windows["version"]) == (2**30, "2.7.14.0")
    os.utime(windows.profile / ".wslconfig", (0, 0))
    assert "changed" not in windows.play(restart=True, compact=True, update=True)[1]


def test_ssh_without_a_shell_type_is_told_what_to_set(windows):
    status, output = windows.play("-cssh")
    assert (status, "set ansible_shell_type" in output) == (2, True)


def test_the_scripts_keep_to_what_powershell_5_1_has(windows):
    code = f"""
        foreach ($script in {", ".join(f"'{script}'" for script in SCRIPTS)}) {{
            $tokens = $errors = $null
            $tree = [Management.Automation.Language.Parser]::ParseFile($script, [ref] $tokens, [ref] $errors)
            $errors | Format-List; $tokens.Kind
        }}
    """
    status, output = windows.call(*windows.pwsh, "-Command", code)
    later = set("QuestionMark QuestionQuestion QuestionQuestionEquals QuestionDot AndAnd OrOr Clean ErrorId".split())
    assert (status, output.count("EndOfInput"), later & set(output.split())) == (0, len(SCRIPTS), set())
    source = "".join(script.read_text() for script in SCRIPTS)
    assert source.isascii()
    assert not re.search(r"-AsHashtable|\$IsWindows|ArgumentList\.Add|-AsByteStream|`[eu]", source)


def test_paths_reach_an_elevated_program_as_text(windows):
    program, path = "C:\\it's \u2019$(x)\\a.exe", "C:\\Zoë 李\\$env:X.log"
    stand_in = "function Start-Process { [Console]::WriteLine($args -join '|'); @{ ExitCode = 7 } }; "
    script = stand_in.encode("utf-16-le") + base64.b64decode(elevation_script(program, "-log", path))
    seen = windows.call(*windows.pwsh, "-EncodedCommand", base64.b64encode(script))
    assert seen == (7, f'-FilePath|{program}|-ArgumentList|-log "{path}"|-Verb|RunAs|-Wait|-PassThru\n')
