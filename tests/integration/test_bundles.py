"""Hosts without a network get a whole course from a bundle."""

import json

import pytest

from tests.integration.test_applications import with_rows
from tests.integration.test_dnf import ROCKY
from tests.integration.test_roles import shell
from tests.lab import supplies
from tests.lab.namespace import open_lab


def carry(lab, play, host, **settings):
    """Collect for the host, and copy the bundle to it."""
    output = play(host, "collect", env={"HOME": str(lab.scratch)}, bundle_dir="bundle", **settings)
    lab.run("podman", "exec", "student", "rm", "-rf", "/srv/bundle")
    lab.run("podman", "cp", lab.scratch / "bundle", "student:/srv/bundle")
    return output


@pytest.mark.long
def test_a_lock_with_jupyter_and_further_packages_goes_into_a_bundle(lab, play):
    first, second = lab.start("teacher", "10.89.7.11"), lab.start("student", offline=True)
    settings = lab.let_the_controller_download()
    play(first, "setup", pip_packages=["plain==1.0", "needs-torch"], **settings)
    play(first, "freeze")
    assert "cannot hold its" in play(first, "freeze", freeze_file="pylock.toml")
    locked = json.loads((lab.scratch / "rocm-lock.json").read_text())

    settings |= {"lock": "rocm-lock.json", "tools_jupyter": True, "conda_packages": ["tiny"]}
    play(second, "collect", env={"HOME": str(lab.scratch)}, bundle_dir="bundle", **settings)
    lab.run("podman", "cp", lab.scratch / "bundle", "student:/srv/bundle")
    assert "could not check" not in play(second, "setup", bundle="/srv/bundle", **settings)
    play(second, "freeze", freeze_file="second.json")
    got = json.loads((lab.scratch / "second.json").read_text())

    def files(lock):
        return {(each["name"], each["sha256"]) for each in (*lock["pip"], *lock["conda"])}

    assert files(locked) < files(got)
    assert {"ipykernel", "tiny"} <= {name for name, _ in files(got)}
    assert "10.89.7.10 " not in lab.run("cat", "/run/lab/log/requests").stdout


@pytest.mark.long
def test_applications_jupyter_sound_and_the_compiler_come_from_a_bundle(lab, play):
    host = lab.start("student", native=True, offline=True)
    own = {
        "index_url": "https://rocm.frameworks.amd.com/whl-multi-arch/vllm/",
        "overrides": ["triton==3.8.0+git669b31ac"],
    }
    own |= {"packages": ["plain==1.0"], "check": "import plain\nresult = plain.VERSION", "start": "python -m plain"}
    rows = with_rows(lab, comfyui={"packages": ["pillow", "safetensors"]}, mine=own)
    settings = {"catalog_extra": rows, "tools_jupyter": True, **lab.let_the_controller_download()}
    course = {"envs": {"art": {"rocm_apps": ["comfyui", "mine"]}, "chat": {"rocm_apps": ["llama_cpp"]}}, **settings}

    assert "[bundle_unreadable]" in play(host, "plan", bundle="/srv/bundle", **course)
    carry(lab, play, host, **settings)
    lacking = " ".join(play(host, "plan", bundle="/srv/bundle", **course).split())
    assert ("the files of comfyui and mine" in lacking, "Verdict blocked" in lacking) == (True, True)
    carry(lab, play, host, **course)
    shell(lab, "sudo truncate -s 9 /srv/bundle/apps/*/llama-*")
    assert "a whole copy of apps/" in " ".join(play(host, "setup", bundle="/srv/bundle", status=2, **course).split())
    assert "changed" not in carry(lab, play, host, **course)

    output = " ".join(play(host, "setup", bundle="/srv/bundle", validate_enabled=True, **course).split())
    works = ("ComfyUI", "mine works: 1.0", "JupyterLab", "lists AMD Radeon RX 7900 XTX as ROCm0")
    assert ([text for text in works if text not in output], "NATIVE_JIT" in output) == ([], False)
    shell(lab, "gcc --version && ls -d .conda/envs/art/lib/python3.12/site-packages/torchcodec-*")
    assert "10.89.7.10 " not in lab.run("cat", "/run/lab/log/requests").stdout
    shell(lab, "sudo rm -r /srv/bundle")  # a host that is set up needs it no more
    assert "1 ok" in play(host, "report", bundle="/srv/bundle", **course)


class TestWithDnf:
    @pytest.fixture
    def lab(self):
        supplies.system_packages("dnf", "dnf-plugins-core")
        with open_lab(dnf=True) as opened:
            yield opened

    @pytest.mark.long
    def test_amds_packages_and_what_they_need_of_epel_come_from_a_bundle(self, lab, play):
        python = "ln -s /opt/python3.12/bin/python3.12 /usr/bin/python3.12"
        host = lab.start("student", **ROCKY, offline=True, prepare=python)
        settings = {"native_route": "core_sdk", **lab.let_the_controller_download()}
        before = shell(lab, "rpm -qa | sort")
        carry(lab, play, host, **settings)
        assert "changed" not in carry(lab, play, host, **settings)
        assert "system packages make" in " ".join(
            play(host, "plan", bundle="/srv/bundle", build_tools=True, **settings).split()
        )
        play(host, "setup", bundle="/srv/bundle", **settings)
        shell(lab, "rpm -q amdrocm10.2-gfx1100 from-epel from-crb gcc libatomic && ! rpm -q epel-release")
        assert "10.89.7.10 " not in lab.run("cat", "/run/lab/log/requests").stdout
        play(host, "uninstall")
        assert shell(lab, "rpm -qa | sort") == before

        shell(lab, "sudo rm /etc/pki/rpm-gpg/*")
        refused = play(host, "collect", env={"HOME": str(lab.scratch)}, bundle_dir="other", status=2, **settings)
        assert "No key that this host trusts has signed" in refused
