"""A build that somebody has changed: what plan, doctor and the module make of it. Real pip, stand-in wheels."""

import json
import shutil
import subprocess
import venv

import pytest

from plugins.module_utils._base.host import Host
from plugins.module_utils._env import guard
from plugins.module_utils._observe.detect import python
from plugins.module_utils._observe.env import freeze
from plugins.module_utils._observe.env.contents import installed, site_packages
from plugins.plugin_utils._report import replay
from tests import worlds
from tests.lab import vendor, wheels
from tests.lab.cache import sh
from tests.patients import Patient
from tests.worlds import decide, diagnose, ids, module

PYTHONS = "311 312 313 314 315"
BUILDS = [("10.1.0", "2.14.0", "0.29.0a0", "2.11.0.3", PYTHONS), ("7.14.0", "2.12.0", "0.27.0", "2.11.0", PYTHONS)]
NEW, OLD = BUILDS
PACKS = ("amd-torch-device", "amd-torchvision-device", "rocm-sdk-device")


def trio(*targets, build=NEW):
    extras, (rocm, torch, vision, audio, _) = ",".join(f"device-{each}" for each in targets or ["gfx1100"]), build
    pins = (f"torch[{extras}]=={torch}", f"torchvision[{extras}]=={vision}", f"torchaudio=={audio}")
    return [f"{pin}+rocm{rocm}" for pin in pins]


class Env:
    def __init__(self, path, servers):
        self.path, self.servers = path, servers
        venv.create(path, symlinks=True, with_pip=not (servers / "env/lib").exists())
        self.site = site_packages(path)

    def ensure(self, requirements=None, check=False, variables=None, **options):
        options = {"index_url": (self.servers / "amd").as_uri(), "compile": False, **options}
        environment = {"HOME": str(self.path.parent), **(variables or {})}
        options |= {"python": self.path / "bin/python", "requirements": requirements or trio()}
        result = module("torch_wheels", check, environment, **options)
        assert not result.get("failed"), result["msg"]
        return result

    def pip(self, command, *arguments, index="amd"):
        source = ["--no-compile", "--index-url", (self.servers / index).as_uri()] if command == "install" else ["--yes"]
        python = (self.path / "bin/python", "-m", "pip", "--isolated", "--disable-pip-version-check")
        sh(*python, command, *source, *arguments, env={"PIP_CONFIG_FILE": "/dev/null"})

    @property
    def versions(self):
        return {name: each.version for name, each in installed(self.path).items()}

    @property
    def packs(self):
        return {name for name in self.versions if "-device-" in name}

    def finds_libraries(self):
        code = "import rocm_sdk; rocm_sdk.find_libraries('core', 'libraries')"
        return subprocess.run([self.path / "bin/python", "-c", code], capture_output=True).returncode == 0

    def as_patient(self):
        """A WSL host whose environment has these packages."""
        host = Patient(self.path.with_name(f"host{len(list(self.path.parent.iterdir()))}")).set_up()
        for folder in host.path(host.site).glob("*.dist-info"):
            shutil.rmtree(folder)
        shutil.copytree(self.site, host.path(host.site), dirs_exist_ok=True, ignore=shutil.ignore_patterns("pip"))
        return host


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("upkeep")
    wheels.amd_index(folder / "amd", BUILDS, ["gfx1100", "gfx1101", "gfx1201"])
    wheels.general_index(folder / "general")
    # An old guide's value, with which the package rocm cannot be built.
    Env(folder / "env", folder).ensure(variables={"ROCM_SDK_TARGET_FAMILY": "gfx110X-all"})
    return folder


@pytest.fixture
def env(servers, tmp_path):
    env = Env(tmp_path / "env", servers)
    shutil.copytree(site_packages(servers / "env"), env.site, dirs_exist_ok=True)
    return env


def packs_of(target, family):
    return {f"amd-torch-device-{family}", *(f"{pack}-{target}" for pack in PACKS)}


def actions(host, **settings):
    """Those that concern the environment."""
    planned = worlds.decision(host.look()[0], **settings).host.actions
    return " ".join(each.text for each in planned if each.kind in ("build", "wheels"))


def test_a_sound_build_is_left_alone(env):
    assert (env.packs, env.finds_libraries()) == (packs_of("gfx1100", "gfx110x"), True)
    assert [env.ensure(check=check, index_url="file:///nowhere")["changed"] for check in (True, False)] == [False] * 2
    host = env.as_patient()
    assert (host.faults(), actions(host)) == ([], "")


@pytest.mark.parametrize(
    ("damage", "index", "named", "found"),
    [
        ("install --no-deps rocm-sdk-core==7.14.0", "amd", "rocm-sdk-core", ["rocm_wheels_mismatch"]),
        ("install --upgrade triton", "general", "triton", ["rocm_wheels_mismatch"]),
        ("uninstall amd-torch-device-gfx110x", "", "amd-torch-device-gfx110x", ["family_pack_missing"]),
        ("uninstall rocm-bootstrap", "", "rocm-bootstrap", ["torch_dependency_unmet"]),
        ("uninstall rocm-sdk-device-gfx1100", "", "rocm-sdk-device", ["rocm_files_missing", "rocm_wheels_mismatch"]),
    ],
)
def test_a_changed_part_is_seen_and_put_right(env, damage, index, named, found):
    sound = env.versions
    env.pip(*damage.split(), index=index)
    host, damaged = env.as_patient(), env.versions
    assert (host.faults(), host.repair_step()["roles"], named in actions(host)) == (found, ["rocm_pytorch"], True)
    preview = env.ensure(check=True)
    assert (preview["changed"], named in preview["diff"]["after"], env.versions) == (True, True, damaged)
    assert env.ensure()["changed"]
    assert (env.versions, env.finds_libraries()) == (sound, True)


def test_the_file_that_another_cards_pack_takes_along_comes_back_without_a_download(env):
    env.pip("install", "rocm-sdk-device-gfx1201==10.1.0")
    env.pip("uninstall", "rocm-sdk-device-gfx1201")
    host = env.as_patient()
    assert (host.faults(), "restore the missing files" in actions(host)) == (["rocm_files_missing"], True)
    assert (env.ensure(check=True)["changed"], env.finds_libraries()) == (True, False)
    assert [env.ensure(index_url="file:///nowhere")["changed"] for _ in range(2)] == [True, False]
    assert env.finds_libraries()
    env.ensure(["rocm-sdk-device-gfx1100"], state="absent")
    assert env.finds_libraries()


def test_a_build_that_the_catalog_lacks_is_not_replaced_for_that_file_or_for_a_library(env):
    for name in ("torch", "amd-torch-device-gfx1100"):
        folder = installed(env.path)[name].folder
        folder.rename(folder.with_name(folder.name.replace("2.14.0", "2.14.7")))
    (env.site / wheels.SHARED_FILE).unlink()
    shutil.rmtree(installed(env.path)["rocm-bootstrap"].folder)
    step = env.as_patient().repair_step()
    assert (step["roles"], step["requirements"]) == ([], ["rocm-sdk-libraries"])
    assert (env.ensure(step["requirements"], index_url=None)["changed"], env.finds_libraries()) == (True, True)


def test_a_report_keeps_what_was_seen_and_a_damaged_list_of_files_is_no_obstacle(env, tmp_path):
    shutil.rmtree(installed(env.path)["amd-torch-device-gfx110x"].folder)
    (installed(env.path)["rocm-sdk-device-gfx1100"].folder / "RECORD").write_bytes(b'\0\0/a,,\n"\xff' * 9)
    (tmp_path / "report.json").write_text(json.dumps(env.as_patient().doctor()))
    saved = replay.read(tmp_path / "report.json")
    assert ids(diagnose(saved.facts, saved.inspection, {}).public) == ["family_pack_missing"]


def test_another_framework_gets_rocm_alone_and_loses_its_old_pack(env):
    env.pip("uninstall", *(name for name in env.versions if "torch" in name))
    step = worlds.decision(env.as_patient().look()[0], framework="tensorflow", gfx_targets=["gfx1201"])
    assert "remove rocm-sdk-device-gfx1100, which no planned GPU needs" in step.plan["actions"]
    assert env.ensure(step.steps["pytorch"]["build"]["sdk"]["requirements"])["changed"]
    assert (env.packs, env.finds_libraries()) == ({"rocm-sdk-device-gfx1201"}, True)


def test_lost_kernels_are_installed_again(env):
    (kernels := env.site / "torch/lib/aotriton.images/gfx1100").unlink()
    assert env.ensure()["changed"]
    assert kernels.exists()
    removal = env.ensure(trio("gfx1201"), check=True)["diff"]["after"].partition("\nremove ")[2]
    assert "amd-torch-device-gfx110x" in removal  # still ours


def test_another_target_takes_our_packs_and_leaves_the_users(env):
    env.pip("install", "amd-torch-device-gfx1101==2.14.0+rocm10.1.0")
    theirs = {"amd-torch-device-gfx1101", "rocm-sdk-device-gfx1101", "amd-torch-device-gfx110x"}
    assert not env.ensure()["changed"]
    assert not env.ensure(["numpy", "torch==2.14.0+rocm10.1.0"])["changed"]
    text = actions(env.as_patient(), gfx_targets=["gfx1201"])
    assert "remove amd-torch-device-gfx1100, amd-torchvision-device-gfx1100 and rocm-sdk-device-gfx1100," in text
    assert [env.ensure(trio("gfx1201"))["changed"] for _ in range(2)] == [True, False]
    assert (env.packs, env.finds_libraries()) == (packs_of("gfx1201", "gfx12-0") | theirs, True)


def test_a_pack_that_the_user_has_installed_again_is_theirs(env):
    env.pip("install", "--force-reinstall", "--no-deps", "amd-torch-device-gfx1100==2.14.0+rocm10.1.0")
    after = env.ensure(trio("gfx1201"), check=True)["diff"]["after"]
    assert [pack for pack in packs_of("gfx1100", "gfx110x") if pack not in after] == []


def test_another_release_takes_the_old_packs_and_keeps_the_files_that_they_shared(env):
    env.pip("install", "amd-torch-device-gfx1201==2.14.0+rocm10.1.0")
    assert "gfx1201" in env.ensure(trio(build=OLD), check=True)["diff"]["after"].partition("\nremove ")[2]
    assert [env.ensure(trio(build=OLD))["changed"] for _ in range(2)] == [True, False]
    assert (env.packs, env.finds_libraries()) == (packs_of("gfx1100", "gfx11"), True)
    assert (env.site / "torch/lib/aotriton.images/gfx1100").read_text() == "2.12.0+rocm7.14.0"


def test_the_guard_holds_triton(env):
    triton = vendor.triton("10.1.0")
    held = guard.constraints(env.path)
    assert (held[0], {f"triton=={triton}", "rocm==10.1.0"} <= set(held)) == ("torch==2.14.0+rocm10.1.0", True)
    options = {"python": env.path / "bin/python", "index_url": (env.servers / "general").as_uri()}
    assert module("pip_packages", env={"HOME": str(env.path.parent)}, requirements=["triton>=3.10"], **options)[
        "failed"
    ]
    assert env.versions["triton"] == triton


@pytest.mark.parametrize("old_entry", [{}, {"version": "3.10.0"}, {"url": "https://gone.test/triton.whl"}])
def test_a_lock_leaves_triton_rocm_and_the_packs_to_torch(env, old_entry):
    (installed(env.path)["triton"].folder / "direct_url.json").write_text(json.dumps({"url": "file:///triton.whl"}))
    frozen = {**freeze.freeze(env.path), "python": "3.12"}
    (entry,) = (each for each in frozen["pip"] if each["name"] == "triton")
    assert (entry["url"], frozen["local"]) == (None, [])
    entry |= old_entry
    made = worlds.decision(worlds.native("AMD Radeon RX 9070 XT"), lock=frozen)
    names = {line.partition("==")[0] for line in made.steps["packages"]["pip"][0]["requirements"]}
    assert names - {"pip", "setuptools"} == {"numpy", "rocm-bootstrap", "torch", "torchaudio", "torchvision"}


def test_a_locked_part_of_rocm_comes_from_amds_index(env):
    frozen = {**freeze.freeze(env.path), "python": "3.12"}
    frozen["pip"].append({"name": "rocm-sdk-devel", "version": "10.1.0", "url": None})
    steps = worlds.decision(worlds.wsl(), lock=frozen).steps
    assert "rocm-sdk-devel" not in " ".join(steps["packages"]["pip"][0]["requirements"])
    env.ensure(steps["pytorch"]["build"]["wheels"]["requirements"])
    assert env.versions["rocm-sdk-devel"] == "10.1.0"


def test_the_windows_side_is_judged_alike(env, tmp_path):
    env.pip("uninstall", "triton", "amd-torch-device-gfx110x")
    metadata = installed(env.path)["torch"].folder / "METADATA"
    triton = vendor.triton("10.1.0")
    metadata.write_text(metadata.read_text().replace(triton, f'{triton}; platform_system == "Linux"'))
    shutil.copytree(env.site, tmp_path / "win/Lib/site-packages", ignore=shutil.ignore_patterns("pip"))
    for name, text in (("python.exe", ""), ("pyvenv.cfg", "version = 3.12.1")):
        (tmp_path / "win" / name).write_text(text)
    facts = worlds.wsl()
    path = f"{facts['windows']['profile']}/rocm-pytorch"
    facts["windows"]["envs"] = [{**python.environment(Host(), str(tmp_path / "win")), "path": path, "zluda": "absent"}]
    made = decide(facts, {"rocm_version": "10.1"}, on_windows=True)
    assert made.plan["actions"][:-2] == ["install amd-torch-device-gfx110x==2.14.0+rocm10.1.0, which torch needs"]
    assert made.steps["windows"]["pending"]


def test_a_damaged_wheel_is_named_as_such_without_a_hash(env, tmp_path):
    name = "rocm_sdk_core-7.14.0-py3-none-linux_x86_64.whl"
    shutil.copytree(env.servers / "amd", tmp_path / "amd")
    data = (tmp_path / "amd" / name).read_bytes()
    (tmp_path / "amd" / name).write_bytes(data[: len(data) // 2] + data[len(data) // 2 :][::-1])
    options = {"python": env.path / "bin/python", "index_url": (tmp_path / "amd").as_uri()}
    requirement = "rocm-sdk-core==7.14.0"
    assert (
        "was damaged"
        in module("torch_wheels", env={"HOME": str(tmp_path)}, requirements=[requirement], **options)["msg"]
    )
