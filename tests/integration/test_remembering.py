"""An environment over months, through ./run on the student's own machine."""

import shutil

import pytest

from tests.integration.test_journeys import clone  # noqa: F401  # pylint: disable=unused-import
from tests.lab.site import site

ENV = "/home/student/.conda/envs/course"
NAME, QUICK = "-e rocm_env_name=course", "-e rocm_validate_enabled=false"
KERNEL = f"""
{ENV}/bin/python -m ipykernel_launcher -f /tmp/kernel.json > /dev/null 2>&1 < /dev/null &
echo $! > /tmp/kernel.pid; until test -s /tmp/kernel.json; do sleep 1; done; sleep 5
"""


@pytest.mark.long
def test_settings_stay_and_each_change_can_be_undone(lab, clone):  # noqa: F811
    lab.start("student")
    shutil.copy(site() / "settings.json", clone / "lab.json")
    lab.run("podman", "cp", clone, "student:/home/student/rocm")

    def shell(script, status=0):
        done = lab.run(*lab.ssh(f"cd rocm; {script}"), check=False)
        print(f"$ {script}\n{done.stdout}")
        assert (done.returncode, "WARNING]" in done.stdout) == (status, False)
        return " ".join(done.stdout.split())

    def state():
        code = "import os, plain, importlib.metadata as m; print(m.version('torch'), plain.VERSION, os.getenv('A'))"
        return shell(f'{ENV}/bin/python -c "{code}"')

    first = """-e rocm_version=10.2 -e rocm_pip_packages=plain==1.0,ipykernel -e '{"rocm_variables": {"A": "1"}}'"""
    assert "saved in /home/student/.config/gfxlab-rocm/course.yml" in shell(f"./run setup -e @lab.json {NAME} {first}")
    assert "changed: " not in shell(f"./run setup {NAME} {QUICK}")
    assert f"Existing {ENV} for that one, add --name course" in shell("./run plan --name cuorse")
    listed = shell("./run status")
    assert all(text in listed for text in ("ROCm 10.2.0", "7900 XTX", "passed on", "rocm_version: '10.2'", "activate"))
    assert shell(f"env -i {ENV}/bin/python -c \"import shutil; print(shutil.which('rocm-check'))\"").startswith(ENV)

    shell(KERNEL)
    more = "-e rocm_pip_packages=plain==1.0,ipykernel,needs-torch -e rocm_conda_packages=tiny"
    assert "changed: Add conda packages" in shell(f"./run setup {NAME} {QUICK} {more}")
    other = """-e rocm_pip_packages=plain==2.0 -e '{"rocm_variables": {"A": "2"}}'"""
    skipped = shell(f"./run setup {NAME} {QUICK} {other}", status=2)
    assert all(text in skipped for text in ("replace plain 1.0 by plain==2.0", "replace A=1 by A=2", "[host_busy]"))
    shell("kill $(cat /tmp/kernel.pid)")
    shell(f"./run setup {NAME} {QUICK} {other}")
    assert state() == "2.15.0+rocm10.2.0 2.0 2"

    shell("./run forget version")
    assert "replace torch" not in shell(f"./run plan {NAME}")
    downgrade = shell(f"./run setup {NAME} {QUICK} -e rocm_version=10.1")
    assert "replace torch 2.15.0+rocm10.2.0 by torch 2.14.0+rocm10.1.0" in downgrade
    assert "remove ipykernel and needs-torch" in downgrade

    requests = lab.run("cat", "/run/lab/log/requests").stdout
    assert "replace torch 2.14.0+rocm10.1.0 by torch 2.15.0+rocm10.2.0" in shell(f"./run rollback {QUICK}")
    assert "replace plain 2.0 by plain 1.0" in shell(f"./run rollback {QUICK}")
    assert state() == "2.15.0+rocm10.2.0 1.0 1"
    undone = shell("./run rollback")
    assert all(text in undone for text in ("remove needs-torch 1.0 and tiny 1.0", "Validation passed"))
    assert "changed: " not in shell(f"./run setup {NAME} {QUICK}")
    assert lab.run("cat", "/run/lab/log/requests").stdout == requests

    assert "Kept" not in shell("./run uninstall")
    assert shell("ls -d ~/.conda/envs ~/.config/gfxlab-rocm 2> /dev/null", status=2) == ""
