"""What the users of a shared environment meet: a scheduler's GPUs, their own cache, rocm-venv, Lmod and conda."""

import os
import subprocess
import sys
import venv

import pytest

from plugins.module_utils._observe.env.versions import too_old
from plugins.plugin_utils._fleet.slurm import gres
from tests.lab import supplies, wheels
from tests.lab.cache import sh, write
from tests.worlds import decision, finding, ids, look, module, native, native_root, plan, query, wsl

ROCR, HIP, CUDA = (f"{name}_VISIBLE_DEVICES" for name in ("ROCR", "HIP", "CUDA"))
JOB, BARE = {"SLURM_JOB_ID": "7"}, {"PATH": "/usr/bin:/bin"}
BIG, SMALL = "AMD Radeon RX 7900 XTX", "AMD Radeon(TM) Graphics"
SHOW = "env | grep '^[A-Z]*_VISIBLE' || true"


def chosen(output):
    return dict(line.split("=") for line in output.split())


@pytest.mark.parametrize(
    ("ours", "given", "expected"),
    [
        ({ROCR: "1,2"}, {}, {ROCR: "1,2"}),
        ({ROCR: "1,2"}, {ROCR: "2"}, {ROCR: "2"}),
        ({ROCR: "1,2"}, {ROCR: ""}, {ROCR: ""}),
        ({ROCR: "1,2"}, {HIP: "0"}, {ROCR: "1,2", HIP: "0"}),
        ({ROCR: "1,2"}, {**JOB, CUDA: "2"}, {CUDA: "2"}),
        ({ROCR: "1,2"}, JOB, {ROCR: "1,2"}),
        ({HIP: "0,1"}, {HIP: "1"}, {HIP: "1"}),
        ({HIP: "0,1"}, {CUDA: "1"}, {CUDA: "1"}),
        ({HIP: "1"}, {ROCR: "2"}, {ROCR: "2"}),
        ({ROCR: "1,2", HIP: "1"}, {}, {ROCR: "1,2", HIP: "1"}),
        ({ROCR: None, HIP: "1"}, {ROCR: "2"}, {HIP: "1"}),
        ({ROCR: None}, {**JOB, ROCR: "2"}, {ROCR: "2"}),
    ],
)
def test_the_callers_gpus_are_never_widened(tmp_path, ours, given, expected):
    venv.create(tmp_path, symlinks=True)
    module("env_variables", path=tmp_path, variables=ours)
    env, enter = {**BARE, **given}, '. "$0/bin/activate"'
    assert chosen(sh(tmp_path / "bin/python", "-c", f"import os; os.system({SHOW!r})", env=env)) == expected
    for shell in ("bash", "sh"):
        assert chosen(sh(shell, "-uc", f"{enter}; {enter}; {SHOW}", tmp_path, env=env)) == expected
        assert chosen(sh(shell, "-c", f"{enter}; deactivate; {SHOW}", tmp_path, env=env)) == chosen(
            sh(shell, "-c", SHOW, env=env)
        )


@pytest.mark.parametrize("share", ["2", "1,2"])
def test_a_job_that_was_submitted_from_an_activated_shell_keeps_its_share(tmp_path, share):
    venv.create(tmp_path, symlinks=True)
    module("env_variables", path=tmp_path, variables={ROCR: "1,2"})
    job = f'export SLURM_JOB_ID=7 {ROCR}={share}; . "$0/bin/activate"; {SHOW}; deactivate; {SHOW}'
    assert sh("sh", "-c", f'. "$0/bin/activate"; {job}', tmp_path, env=BARE).split() == [f"{ROCR}={share}"] * 2


def test_the_bare_interpreter_has_the_users_own_cache(tmp_path):
    venv.create(env := tmp_path / "env", symlinks=True, with_pip=True)
    module("env_variables", path=env, variables={}, miopen_cache=tmp_path)
    own, names = tmp_path / f"miopen-{os.geteuid()}", ("MIOPEN_USER_DB_PATH", "MIOPEN_CUSTOM_CACHE_DIR")

    def seen(**given):
        return sh(env / "bin/python", "-c", f"import os; print(*map(os.getenv, {names}))", env=given).split()

    assert module("pip_packages", check=True, python=env / "bin/python", requirements=["timm"])["changed"]
    assert not own.exists()
    assert (seen(), own.stat().st_mode & 0o777) == ([str(own)] * 2, 0o700)
    assert seen(MIOPEN_USER_DB_PATH="/mine", MIOPEN_CUSTOM_CACHE_DIR=f"{tmp_path}/miopen-4711") == ["/mine", str(own)]
    own.rmdir()
    own.symlink_to(env)  # as another user could
    assert seen(MIOPEN_USER_DB_PATH=str(own)) == ["None"] * 2
    module("env_variables", path=env, variables={}, miopen_cache="")
    assert list(env.rglob("_gfxlab_rocm_*.pth")) == []


class Base:
    """An environment with versions, whose torch is a stand-in that only knows its version."""

    def __init__(self, folder):
        self.link, self.index = folder / "shared env", folder / "index"
        wheels.wheel(self.index, "torch", "2.16.0", files={"torch.py": "VERSION = 'cuda'"})
        wheels.wheel(self.index, "needs-torch", "1.0", requires=["torch>=2"], files={"mine.py": ""})
        wheels.wheel(self.index, "needs-newest", "1.0", requires=["torch>=2.16"])

    def build(self, number, torch, keep=2, python=sys.executable):
        sh(python, "-m", "venv", prefix := self.link.with_name("shared env.versions") / number)
        site = next(prefix.glob("lib/*/site-packages"))
        write(site / f"torch-{torch}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {torch}\n")
        write(site / "torch.py", f"VERSION = {torch!r}")
        write(prefix / "bin/launch", f"#!{prefix}/bin/python\nimport mine, sys; print(sys.argv[1])\n", 0o755)
        module("env_kit", path=prefix, guard=True)
        module("env_variables", path=prefix, variables={"A": number})
        assert module("env_switch", path=self.link, version=number, keep=keep)["changed"]

    def make(self, folder):
        return subprocess.run([self.link / "bin/rocm-venv", folder], capture_output=True, text=True)


def test_a_users_venv_has_no_torch_is_guarded_and_follows_upgrades(tmp_path):
    (base := Base(tmp_path)).build("1", "2.14.0+rocm10.1.0")
    own = tmp_path / "我的 it's"
    assert "bin/activate" in base.make(own).stdout
    pip = [own / "bin/pip", "install", "--no-index", "--find-links", base.index]
    sh(*pip, "needs-torch")
    assert (
        "keeps torch 2.14.0+rocm10.1.0" in subprocess.run([*pip, "needs-newest"], capture_output=True, text=True).stderr
    )
    assert (list(own.rglob("torch*")), sh(own / "bin/launch", "a b")) == ([], "a b\n")

    state = "import mine, os, shutil, torch; print(torch.VERSION, os.environ['A'], shutil.which('rocm-venv'))"
    for number, torch in (("2", "2.15.0+rocm10.2.0"), ("3", "2.15.1+rocm10.2.0")):
        base.build(number, torch)
        assert sh(own / "bin/python", "-c", state, env=BARE) == f"{torch} {number} {base.link}/bin/rocm-venv\n"
    assert base.make(own).returncode == 0
    assert sh(own / "bin/python", "-c", state, env=BARE).startswith("2.15.1")

    uv = [os.path.join(os.path.dirname(sys.executable), "uv"), "pip", "install", "--offline", "--no-cache", "torch"]
    assert "underneath" in subprocess.run([*uv, "--python", own / "bin/python"], capture_output=True, text=True).stderr

    write(tmp_path / "thesis/notes.txt", "mine")
    for folder, reason in (("thesis", "other files"), ("thesis/notes.txt", "other files"), ("a$b", "'$'")):
        assert reason in base.make(tmp_path / folder).stderr
    assert "an upgrade replaces" in base.make(base.link / "mine").stderr
    assert (os.listdir(tmp_path / "thesis"), (tmp_path / "a$b").exists()) == (["notes.txt"], False)


def test_a_users_venv_says_what_to_do_when_the_venv_underneath_gets_another_python(tmp_path):
    (base := Base(tmp_path)).build("1", "2.14.0+rocm10.1.0")
    base.make(own := tmp_path / "thesis")
    sh(own / "bin/pip", "install", "--no-index", "--find-links", base.index, "needs-torch")
    other = "3.13" if sys.version_info.minor == 12 else "3.12"
    base.build("2", "2.15.0+rocm10.2.0", python=supplies.cpu_torch(other) / "env/bin/python")

    def start():
        command = [own / "bin/python", "-c", "import torch; print(torch.VERSION)"]
        return subprocess.run(command, capture_output=True, text=True, env=BARE)

    stale = start()
    assert (stale.stdout, f"now has Python {other}" in stale.stderr) == ("2.15.0+rocm10.2.0\n", True)
    assert base.make(own).stdout.endswith("pip install needs-torch\n")
    assert (start().stderr, f"python {other}" in sh(own / "bin/pip", "--version")) == ("", True)


def test_the_versions_that_go():
    assert [too_old(["9", "10", "2"], keep) for keep in (2, 3, 5)] == [["2", "9", "10"], ["2", "9"], []]
    assert "in_place" in finding(plan(wsl(), keep_versions=1), "setting_invalid")["remedy"]


def shared(root, **settings):
    facts = native()
    seen = look(root, **{name: value for name, value in query(env_shared=True, **settings).items() if name != "user"})
    owner = {**facts["user"], "name": settings.get("user", "root")}
    return decision(
        {**facts, "user": owner, "env": seen["env"], "sharing": seen["sharing"]}, env_shared=True, **settings
    )


def test_lmod_and_conda_get_their_files_once_and_a_foreign_one_stays(tmp_path):
    root = native_root(tmp_path)
    assert shared(root).plan["for_users"][0] == "module use /opt/modulefiles && module load rocm-pytorch"
    (root / "etc/lmod/modules").mkdir(parents=True)
    first = shared(root)
    assert first.plan["for_users"] == ["module load rocm-pytorch", "conda activate rocm-pytorch"]
    step = first.steps["tools"]["sharing"]
    for path, text in step["files"].items():
        write(root / path[1:], text)
    for path, target in step["links"].items():
        (root / path[1:]).parent.mkdir(parents=True)
        (root / path[1:]).symlink_to(target)
    assert ("rocm_tools" in first.plan["roles"], "rocm_tools" in shared(root).plan["roles"]) == (True, False)

    write(root / "etc/lmod/modules/rocm-pytorch.lua", "-- mine")
    edited = shared(root).plan
    assert ("rocm_tools" in edited["roles"], edited["for_users"]) == (False, ["conda activate rocm-pytorch"])
    assert finding(edited, "shared_env_file_kept")["evidence"] == "/etc/lmod/modules/rocm-pytorch.lua"

    of_another = shared(root, user="apps", env_path="/apps/torch")
    assert list(of_another.steps["tools"]["sharing"]["files"]) == ["/apps/modulefiles/torch.lua"]
    assert "shared_env_not_listed" in ids(of_another.plan)


def test_uninstall_takes_the_link_only_while_it_is_ours(tmp_path):
    links, env = {str(tmp_path / "envs" / name): "/opt/course" for name in ("ours", "edited")}, {"HOME": str(tmp_path)}
    assert module("env_share", check=True, env=env, links=links)["changed"]
    assert os.listdir(tmp_path) == []
    assert [module("env_share", env=env, links=links)["changed"] for _ in range(2)] == [True, False]
    (tmp_path / "envs/edited").unlink()
    (tmp_path / "envs/edited").symlink_to("/opt/mine")
    assert module("rocm_uninstall", check=True, env=env)["undone"] == [str(tmp_path / "envs/ours")]
    assert len(os.listdir(tmp_path / "envs")) == 2
    module("rocm_uninstall", env=env)
    assert os.listdir(tmp_path / "envs") == ["edited"]


def test_the_lines_for_slurm():
    def lines(*cards):
        return [line.split(maxsplit=1)[1] for line in gres(native(*cards), "node1") if not line.startswith("#")]

    card = "Name=gpu Type=gfx1100 File=/dev/dri/renderD{} Flags=amd_gpu_env".format
    assert lines(BIG, BIG, SMALL) == [card(128), card(129)]
    assert lines(SMALL, BIG) == ["Name=igpu File=/dev/dri/renderD128", card(129)]
    assert lines("AMD Radeon(TM) 8060S Graphics") == [card(128).replace("gfx1100", "gfx1151")]
    assert (gres(wsl(), "node1"), gres(native(driver=None), "node1")) == ([], [])
    with pytest.raises(ValueError, match="NodeName"):
        gres(native(), "node1\nInclude /etc/shadow")
