"""Healthy hosts, the faults that no public report describes, and what repair would do."""

import os
import subprocess

import pytest

from plugins.module_utils._base.findings import blocker, describe
from plugins.module_utils._catalog.catalog import load
from plugins.plugin_utils._doctor.evidence import of_failure
from tests import worlds
from tests.patients import ENV, HOME, Patient, faults
from tests.worlds import diagnose, finding, ids, module

OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"


@pytest.fixture
def host(tmp_path):
    return Patient(tmp_path, native=True).set_up()


@pytest.mark.parametrize(
    ("native", "cards", "settings"),
    [
        *((False, ["AMD Radeon RX 7900 XTX"], {"version": name}) for name in "10.1 10.0 7.14.1 7.2.4".split()),
        (False, ["AMD Radeon(TM) Graphics", "AMD Radeon RX 9070 XT"], {}),
        (True, ["AMD Radeon(TM) Graphics", "AMD Radeon RX 7900 XTX", "AMD Radeon RX 6700 XT"], {}),
        (True, ["AMD Radeon(TM) 8060S Graphics"], {}),
        (True, ["AMD Radeon RX 6600 XT"], {"torch_source": "pytorch"}),
        (True, ["AMD Radeon RX 6600 XT", "AMD Radeon RX 7900 XTX"], {"torch_source": "pytorch", "version": "7.2"}),
        (True, ["AMD Radeon VII"], {"version": "6.3"}),
    ],
)
def test_what_setup_made_is_healthy_without_its_settings(tmp_path, native, cards, settings):
    host = Patient(tmp_path, native, cards).set_up(**settings)
    result = host.doctor()
    limits = ["triton_lacks_gpu"] * ("AMD Radeon VII" in cards)
    assert (host.faults(), result["diagnosis"]["repairs"], result["diagnosis"]["needs_root"]) == (limits, [], False)
    assert ids(diagnose(host.facts, None, {}).public, "blocker") == []


@pytest.mark.parametrize("gfx", sorted(load().gpus))
def test_any_gpu_without_a_torch_gets_an_answer(gfx):
    for facts in (worlds.wsl(), worlds.native()):
        found = diagnose(worlds.with_target(facts, gfx), None, {}).public
        assert "torch_not_installed" in ids(found)
        assert finding(found, "torch_not_installed")["repair"] == []


@pytest.mark.parametrize(
    ("path", "text", "id", "line"),
    [
        (f"{HOME}/.bashrc", f'\n\nexport {OVERRIDE}="10.3.0"  # from a blog\n', "override_harmful", 3),
        (f"{HOME}/.zshrc", f"export {OVERRIDE}=11.0.0", "override_stale", 1),
        (f"{HOME}/.profile", f"export {OVERRIDE}=11.0.0\r\n", "override_malformed", 1),
        ("/etc/environment", f"PATH=/bin\n{OVERRIDE}=gfx1100\n", "override_malformed", 2),
        (f"{HOME}/.config/fish/config.fish", f"set -gx {OVERRIDE} 9.0.0\n", "override_harmful", 1),
        (f"{ENV}/etc/conda/activate.d/z.sh", f"export {OVERRIDE}=\n", "override_malformed", 1),
    ],
)
def test_an_override_is_found_with_its_file_and_line(host, path, text, id, line):
    host.write(path, text)
    assert host.faults() == [id]
    assert f"{path}, line {line}," in finding(host.doctor(), id)["evidence"]
    (edit,) = host.repair_step()["lines"]
    assert edit["become"] == path.startswith("/etc/")
    options = {name: edit[name] for name in ("lines", "containing", "shell")}
    assert module("disable_lines", path=host.path(path), **options)["changed"]
    assert host.faults() == []


@pytest.mark.parametrize(
    "text", [f"# export {OVERRIDE}=9", f"alias x='{OVERRIDE}=9 python'", f"{OVERRIDE}=9 ollama", f"echo {OVERRIDE}=9"]
)
def test_a_line_that_sets_nothing_is_no_fault(host, text):
    host.write(f"{HOME}/.bashrc", text)
    assert host.faults() == []


def test_a_line_that_does_more_is_overruled_and_not_edited(host):
    host.without_our_variables().write(f"{HOME}/.bashrc", f"export {OVERRIDE}=9.0.0 EDITOR=vi\n")
    step = host.repair_step()
    assert (step["lines"], step["variables"]) == ([], {OVERRIDE: None})


def test_after_a_repair_the_old_terminal_is_no_blocker(host):
    host.without_our_variables().write(f"{HOME}/.bashrc", f"export {OVERRIDE}=9.0.0\n")
    host.environ[OVERRIDE] = "9.0.0"
    disabled = host.diagnose().step.disabled_assignments
    host.write(f"{HOME}/.bashrc", "")
    assert host.faults() == ["override_harmful"]
    after = diagnose(*host.look(), {}, None, disabled)
    assert (ids(after.public), after.step.validations[0].variables) == (["terminal_stale"], {OVERRIDE: None})


def test_disabling_a_line_keeps_the_script_valid_and_everything_else_as_it_was(tmp_path):
    script, link = tmp_path / "real", tmp_path / "link"
    before = b"# \xe9\nif true; then\n\texport A=1\nfi\necho ${A-unset}"
    script.write_bytes(before)
    link.symlink_to(script)
    options = {"path": link, "lines": [3], "containing": "A=1", "shell": True}
    assert "disabled by" in module("disable_lines", check=True, **options)["diff"]["after"]
    assert script.read_bytes() == before
    assert "does not have" in module("disable_lines", **{**options, "lines": [2]})["msg"]

    with open(module("disable_lines", **options)["backup_file"], "rb") as backup:
        assert backup.read() == before
    assert link.is_symlink()
    assert script.read_bytes().replace(b": # disabled by gfxlab.rocm: ", b"") == before
    assert subprocess.check_output(["sh", script]) == b"unset\n"
    assert not module("disable_lines", **options)["changed"]


def test_pip_and_conda_mixed(host):
    host.write(f"{ENV}/conda-meta/pytorch-2.9.1-cpu_0.json", "{}")
    assert host.faults() == ["torch_mixed"]


def test_a_missing_device_pack(host):
    host.remove("amd-torch-device-gfx1100")
    assert (host.faults(), host.repair_step()["roles"]) == (["gpu_kernels_missing"], ["rocm_pytorch"])


def test_a_torch_in_the_home_comes_first(host):
    host.write(f"{HOME}/.local/lib/python3.12/site-packages/torch/__init__.py", "")
    assert host.faults() == ["torch_shadowed"]


def test_a_missing_system_library(host):
    del host.debs["libatomic1"]
    assert (host.faults(), host.repair_step()["install"]) == (["rocm_libraries_missing"], ["libatomic1"])


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("a.list", "deb [arch=amd64] https://repo.radeon.com/rocm/apt/10.1 noble main\n", [1]),
        ("a.list", "\ndeb https://me:pw@repo.radeon.com/rocm/apt/6.1.3 noble main\n", [2]),
        ("a.sources", "#\nTypes: deb\nURIs: https://repo.radeon.com/rocm/apt/7.2\nSuites: wilma\n", [2, 3, 4]),
        ("a.sources", "Types: deb\nURIs: https://repo.radeon.com/rocm/apt/7.2\nSuites: wilma\nEnabled: no\n", None),
        ("a.list", "deb https://repo.radeon.com/rocm/apt/7.2 noble main\n", None),
    ],
)
def test_a_dead_apt_source(host, name, text, lines):
    host.write(f"/etc/apt/sources.list.d/{name}", text)
    assert host.faults() == (["apt_source_dead"] if lines else [])
    assert [edit["lines"] for edit in host.repair_step()["lines"]] == ([lines] if lines else [])


def test_a_full_disk(host):
    host.edit = lambda facts, seen: facts["disks"].update(home={"mount": "/home", "type": "ext4", "free_gb": 0.1})
    assert host.faults() == ["disk_full"]


def test_an_unwritable_cache(host, monkeypatch):
    locked = host.write(f"{HOME}/.config/miopen/gfx1100.ufdb.txt", "")
    access = os.access  # root may write anything; the scenario has the real case
    monkeypatch.setattr(os, "access", lambda path, mode: path != locked and access(path, mode))
    assert host.faults() == ["miopen_cache_unwritable"]
    assert [move["path"] for move in host.repair_step()["moves"]] == [f"{HOME}/.config/miopen"]


def test_the_bridge_that_pip_has_unlinked(tmp_path):
    host = Patient(tmp_path).set_up()
    host.path(f"{host.site}/_rocm_sdk_core/lib/librocdxg.so").unlink()
    assert (host.faults(), host.repair_step()["fixups"]) == (["wsl_bridge_missing"], ["bridge_link"])


def test_mistakes_in_wslconfig(tmp_path):
    text = "swap=0\r\n[wsl2]\r\nmemory=16 gigs\r\nprocessors=4\r\nprocessors=8\r\n"
    evidence = finding(Patient(tmp_path, wslconfig=text).set_up().doctor(), "wslconfig_invalid")["evidence"]
    assert [f"Line {number}:" in evidence for number in range(1, 6)] == [True, False, True, False, True]


def test_an_environment_on_the_windows_drive_is_found_when_it_is_active(tmp_path):
    host = Patient(tmp_path).set_up()
    host.path(ENV).rename(host.path("/mnt/c/my env"))
    host.write("/proc/mounts", "/dev/sdc / ext4 rw 0 0\nC:\\134 /mnt/c 9p rw,aname=drvfs;path=C:\\ 0 0\n")
    assert host.faults() == ["torch_not_installed"]
    host.environ["CONDA_PREFIX"] = "/mnt/c/my env"
    assert host.faults() == ["env_on_windows_drive"]


def test_a_cuda_environment_beside_an_nvidia_card_is_left_alone(tmp_path):
    host = Patient(tmp_path, True, ["NVIDIA GeForce RTX 4070", "AMD Radeon RX 7900 XTX"])
    host.make_env(f"{HOME}/miniconda3/envs/cuda").install("torch", "2.9.0+cu128")
    assert (host.faults(), host.diagnose().public["repairs"]) == ([], [])
    assert host.repair_step(env_path=host.env)["roles"] == ["rocm_pytorch"]


def test_a_setting_that_hides_the_gpu_is_the_one_cause_of_a_failed_validation(tmp_path):
    variables = {"ROCR_VISIBLE_DEVICES": "7"}
    host = Patient(tmp_path, native=True).set_up(variables=variables)
    unseen = blocker("gpu_not_visible", "No GPU.", evidence="No HIP GPUs are available", remedy="Check the driver.")
    failure = of_failure({"msg": describe([unseen]), "checks": [], "findings": [unseen]})
    found = diagnose(*host.look(), {"rocm_variables": variables}, failure).public
    assert (faults(found), found["repairs"]) == (["gpu_hidden"], [])
    assert "rocm_variables" in finding(found, "gpu_hidden")["remedy"]
    assert "of the log" not in str(found["findings"])


def test_a_line_that_the_environment_no_longer_overrules_is_found_and_disabled(tmp_path):
    host = Patient(tmp_path, native=True, cards=["AMD Radeon(TM) Graphics", "AMD Radeon RX 7900 XTX"]).set_up()
    host.write(f"{HOME}/.bashrc", "export ROCR_VISIBLE_DEVICES=1\n")
    assert host.faults() == []
    host.write(f"{HOME}/.bashrc", "export ROCR_VISIBLE_DEVICES=0\n")
    assert (host.faults(), ".bashrc" in host.diagnose().public["repairs"][0]) == (["gpu_hidden"], True)


def test_nothing_is_repaired_under_a_mistyped_setting(host):
    host.install("torch", "2.16.0")
    assert host.diagnose().public["repairs"]
    assert host.diagnose(verison="7.2").public["repairs"] == []


def test_a_loader_that_does_not_know_rocm_is_found_and_repaired(tmp_path):
    host = Patient(tmp_path, windows_driver="32.0.23017.1001").set_up(version="7.2")
    assert host.faults() == []
    host.write("/etc/ld.so.cache", "")
    assert (host.faults(), host.repair_step()["roles"]) == (["rocm_libraries_missing"], ["rocm_runtime"])
    assert worlds.decision(host.facts, version="7.2").steps["runtime"]["ldconfig"]


def test_a_failed_validation_does_not_send_the_user_to_a_setup_that_has_nothing_to_do(host):
    error = "ImportError: libroctx64.so.4: cannot open shared object file: No such file or directory"
    broken = blocker("torch_import_failed", "No import.", evidence=error, remedy="Run setup again.")
    failure = of_failure({"msg": describe([broken]), "checks": [], "findings": [broken]})

    def remedies():
        found = diagnose(*host.look(), {}, failure).public["findings"]
        return [each["remedy"] for each in found if each["severity"] == "blocker"]

    assert {text.partition(".")[0] for text in remedies()} == {"Setup and repair have nothing left to change here"}
    host.remove("amd-torch-device-gfx1100")
    assert all(text.startswith("Run ") for text in remedies())


def test_a_build_whose_triton_lacks_the_card_is_named_with_the_way_out(tmp_path):
    host = Patient(tmp_path, True, ["AMD Radeon RX 6700 XT"]).set_up(version="10.2")
    for result in (host.doctor(), worlds.plan(host.facts)):
        assert "run setup with -e rocm_version=10.1.0." in finding(result, "triton_lacks_gpu")["remedy"]
    assert "triton_lacks_gpu" not in ids(worlds.plan(host.facts, version="10.1.0"))
