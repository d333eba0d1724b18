"""The manual's commands and files of settings, typed as they stand there. Each must end well."""

import json
import re
import shlex

import pytest

from tests.integration.test_guest_roles import fleet, lab  # noqa: F401  # pylint: disable=unused-import
from tests.integration.test_journeys import clone  # noqa: F401  # pylint: disable=unused-import
from tests.lab.cache import write
from tests.lab.site import site
from tests.manual import example

# ruff: noqa: F811
pytestmark = pytest.mark.long
STAND_INS = {"timm": "plain", "transformers": "needs-torch", "tensorboard": "numpy", "ffmpeg": "tiny"}
FILES = {
    "requirements.txt": "torch==2.8.0+cu128\nxformers\nplain\n",
    "error.txt": "RuntimeError: HIP error: invalid device function\n",
    "train.py": "raise RuntimeError('HIP out of memory. Tried to allocate 2.00 GiB')\n",
}
VENV = "apt-get update -qq; apt-get install -qq python3-venv; runuser -u student -- python3 -m venv ~student/{}"


class Reader:
    """Somebody in a clone. ``command`` makes a program and its arguments of a script."""

    def __init__(self, lab, command):
        self.lab, self.command = lab, command

    def types(self, script, status=0):
        script = re.sub(r"(?<![\w./-])gfxlab ", "./run ", script)  # the same program
        done = self.lab.run(*self.command(script), check=False, env={"ANSIBLE_STDOUT_CALLBACK": "gfxlab.rocm.concise"})
        print(f"$ {script}\n{done.stdout}")
        assert (done.returncode, "WARNING]" in done.stdout) == (status, False), script
        return " ".join(done.stdout.split())

    def follows(self, page, beginning, before=""):
        """What each command prints."""
        lines = re.sub(r" +#.*|\\\n", "", self.text(page, beginning)).splitlines()
        return [self.types(before + line) for line in lines]

    def applies(self, page, beginning, command="setup"):
        return self.types(f"printf %s {shlex.quote(self.text(page, beginning))} > my.yml; ./run {command} -e @my.yml")

    @staticmethod
    def text(page, beginning):
        text = example(page if page.startswith("README") else f"docs/{page}.md", beginning)
        return re.sub("|".join(STAND_INS), lambda name: STAND_INS[name[0]], text)


def student(lab, clone, **machine):
    """The lab's fingerprints lie beside the playbooks. Validation has its own tests."""
    settings = {**json.loads((site() / "settings.json").read_text()), "rocm_validate_enabled": False}
    for name, text in {**FILES, "playbooks/group_vars/all.json": json.dumps(settings)}.items():
        write(clone / name, text)
    lab.start("student", **machine)
    lab.run("podman", "cp", clone, "student:/home/student/rocm")
    lab.run("podman", "exec", "student", "chown", "-R", "student:", "/home/student/rocm")
    return Reader(lab, lambda script: lab.ssh(f"cd rocm; {script}"))


def test_the_readmes_settings_in_wsl(lab, clone):
    reader = student(lab, clone, prepare=VENV.format("course"))
    other, *_, preview = reader.follows("README.md", "gfxlab plan -e rocm_version")
    status, rollback = reader.types("gfxlab status"), reader.types("gfxlab rollback")
    assert ("(amdgpu_install)" in other, "would change" in preview) == (True, False)
    assert ("Versions ROCm 10.1" in status, "remove JupyterLab" in rollback) == (True, True)
    assert "changed: Edit WSL's configuration" in reader.applies("guide/install", "rocm_wsl_auto_size")


def test_the_guides_to_environments_the_cache_doctor_and_uninstall(lab, clone):
    reader = student(lab, clone, native=True)
    _first, _second, status, _forgotten = reader.follows("guide/environments", "gfxlab setup -e rocm_version")
    assert ("ROCm 10.2" in status, "plain" in status) == (True, True)
    activated = "PATH=~/.conda/envs/rocm-pytorch/bin:$PATH; "
    assert all("PASSED" in each for each in reader.follows("guide/environments", "rocm-check", activated))
    reader.types("mkdir ~/course; echo plain > requirements.txt")
    assert "changed: Add conda packages" in reader.applies("guide/environments", "rocm_pip_packages")
    reader.follows("guide/environments", "gfxlab freeze")

    healthy, explained, piped, *_ = reader.follows("guide/doctor", "gfxlab doctor   ", activated)
    assert ("no fault found" in healthy, "gpu_kernels_missing" in explained, "[gpu_out_of_memory]" in piped) == (
        True,
        True,
        True,
    )
    assert "ROCm 7.2" in reader.follows("guide/doctor", "gfxlab doctor -e rocm_report_public")[-1]

    reader.follows("guide/environments", "gfxlab setup -e rocm_env_name=trial")
    assert "has freed" in reader.follows("guide/cache", "gfxlab status")[-1]
    reader.types("~/.conda/envs/trial/bin/python -c 'import torch, plain'")
    reader.follows("guide/install", "gfxlab uninstall --check", activated)
    assert reader.types("ls -d ~/.conda/envs", status=2).endswith("No such file or directory")


def test_the_guides_to_projects_and_own_releases(lab, clone):
    reader = student(lab, clone, native=True, cards=["AMD Radeon RX 9070 XT"], prepare=VENV.format("app/venv"))
    assert "Verdict ready" in reader.applies("reference/support", "rocm_catalog_extra:\n  gpus", "plan")
    own = reader.applies("reference/support", "rocm_catalog_extra:\n  releases", "plan -e rocm_version=10.9.0")
    assert "install torch 2.20.0+rocm10.9.0" in own
    assert "xformers" in reader.follows("guide/projects", "gfxlab plan  -e")[0]
    reader.types("cp requirements.txt ~/app")
    reader.follows("guide/projects", "gfxlab setup -e rocm_env_type=existing")
    reader.types("~/app/venv/bin/python -c 'import torch, plain'")
    reader.types("sudo install -d -o student /data")
    assert "keras" in reader.applies("guide/environments", "rocm_envs")


def test_the_readmes_many_machines(lab, clone):
    hosts = json.loads(fleet(lab, **{"lab-07": {"native": True}, "lab-08": {"native": True}}).read_text())
    settings = {f"rocm_{name}": value for name, value in lab.let_the_controller_download().items()}
    write(clone / "inventory.yml", json.dumps({**hosts, "all": {"vars": {**settings, "rocm_validate_enabled": False}}}))
    # Without a terminal, -K reads the password from the input.
    admin = Reader(lab, lambda script: ["setsid", "--wait", "sh", "-c", f"cd {clone}; echo | {script}"])
    audit, bundle, setup, _rollback, uninstall = admin.follows("README.md", "gfxlab report")
    assert ("drifted" in audit, "rocm_bundle_sha256" in bundle, "2 changed" in setup) == (True, True, True)
    assert "Kept" not in uninstall
