"""conda_env with real micromamba and real packages in a local channel, and conda_install with small installers."""

import hashlib

import pytest

from plugins.module_utils._base.errors import UserError
from plugins.module_utils._formats.conda_spec import Spec
from plugins.module_utils._observe.env.contents import conda_packages
from tests.lab import supplies
from tests.lab.cache import write
from tests.worlds import module


@pytest.mark.parametrize(
    ("spec", "version", "met"),
    [
        ("python=3.12", "3.12.4", True),
        ("python=3.1", "3.12.4", False),
        ("python==3.12", "3.12.4", False),
        ("python==3.12.*", "3.12.4", True),
        ("python >=3.9, <4", "3.12.4", True),
        ("python<3.9", "3.12.4", False),
        ("pip", "3.12.4", False),
        ("python=9e", "9e", True),
        ("python=3.12.4=h0_cpython", "3.12.4", None),
        ("python!=3.11", "3.12.4", None),
        ("python ~= 3.12", "3.12.4", None),
        ("python 3.12.*", "3.12.4", None),
        ("conda-forge::python", "3.12.4", None),
        ("conda-forge::pip", "3.12.4", False),
        ("python>=164", "1!164.3095", None),
        ("python>=1!164", "1!164.3095", None),
    ],
)
def test_specs(spec, version, met):
    assert Spec.parse(spec).met_by({"python": version}) == met


@pytest.mark.parametrize("text", ["", "--offline", "numpy>=", "numpy; rm", "::numpy", "https://u:p@host/a::numpy"])
def test_what_is_no_spec_never_reaches_conda(text):
    with pytest.raises(UserError, match="Cannot read the package"):
        Spec.parse(text)


def test_conda_is_asked_once_about_a_spec_that_only_it_can_judge(tmp_path):
    path, env = tmp_path / "env", {"HOME": str(tmp_path), "MAMBA_ROOT_PREFIX": str(tmp_path / "mamba")}

    def run(*packages, executable="/bin/false", check=False):
        options = {"executable": executable, "channels": [supplies.conda_channel().as_uri()]}
        return module("conda_env", check, env, path=path, packages=list(packages), **options)

    wanted = ("libzlib!=0.1", "libzlib~=1.0", "tzdata>=2020a")
    assert run(*wanted, executable=supplies.micromamba())["changed"]
    assert [run(*wanted, check=check)["changed"] for check in (True, False)] == [False, False]
    assert run("libzlib~=99.0", executable=supplies.micromamba())["failed"]
    assert run("libzlib~=99.0", check=True)["changed"]
    record = next(path.glob("conda-meta/libzlib-*.json"))
    record.rename(record.with_name("libzlib-0.1-0.json"))
    assert run(*wanted, check=True)["changed"]


def test_create_extend_and_remove(tmp_path):
    path = tmp_path / "my env"
    path.mkdir()

    def run(check=False, executable=None, **options):
        env = {"HOME": str(tmp_path), "MAMBA_ROOT_PREFIX": str(tmp_path / "mamba")}
        options |= {"executable": executable or supplies.micromamba(), "channels": [supplies.conda_channel().as_uri()]}
        return module("conda_env", check, env, path=path, **options)

    assert (run(check=True, packages=["tzdata"])["changed"], list(path.iterdir())) == (True, [])
    assert run(packages=["tzdata"])["changed"]
    assert run(packages=["tzdata"], executable="/bin/false")["changed"] is False
    assert "libzlib 1." in run(packages=["tzdata", "libzlib>=1"])["diff"]["after"]
    assert {"tzdata", "libzlib"} <= set(conda_packages(path))
    assert [run(absent=["tzdata"])["changed"] for _ in range(2)] == [True, False]
    assert "libzlib" in conda_packages(path)
    assert "no-such-package" in run(packages=["no-such-package"])["msg"]


def test_a_folder_of_the_users_is_refused(tmp_path):
    write(tmp_path / "thesis.tex", "")
    assert "not a conda environment" in module("conda_env", path=tmp_path, executable="conda", packages=["pip"])["msg"]


@pytest.mark.parametrize(("accept", "expected"), [(False, "//"), (True, "//yes")])
def test_terms_are_never_accepted_for_the_user(tmp_path, accept, expected):
    conda = write(tmp_path / "conda", '#!/bin/sh\necho "seen:/$CI/$CONDA_PLUGINS_AUTO_ACCEPT_TOS: $*"; exit 1', 0o755)
    options = {"path": tmp_path / "env", "executable": conda, "packages": ["pip"], "accept_terms": accept}
    message = module("conda_env", env={"CI": "true", "HOME": str(tmp_path)}, **options)["msg"]
    assert f"seen:{expected}:" in message
    assert "--override-channels --channel=conda-forge" in message


@pytest.fixture
def install(tmp_path):
    def run(script, sha256=None, check=False):
        url = write(tmp_path / "installer", script).as_uri()
        sha256 = sha256 or hashlib.sha256(script.encode()).hexdigest()
        return module(
            "conda_install", check, {"HOME": str(tmp_path)}, prefix=tmp_path / "forge", url=url, sha256=sha256
        )

    return run


WORKS = 'test ! -e "$3" && mkdir -p "$3/bin" && touch "$3/bin/conda"'


def test_an_installer_with_another_checksum_is_not_run(install, tmp_path):
    assert "was refused" in install(WORKS, "0" * 64)["msg"]
    assert install(WORKS, check=True)["changed"]
    assert not (tmp_path / "forge").exists()


def test_an_interrupted_install_is_redone(install):
    assert "disk full" in install(f"{WORKS}; echo disk full; exit 1")["msg"]
    assert [install(WORKS)["changed"] for _ in range(2)] == [True, False]


def test_the_installer_deletes_no_folder_of_the_users(install, tmp_path):
    notes = write(tmp_path / "forge/notes", "mine")
    assert "has no conda" in install(WORKS)["msg"]
    assert notes.read_text() == "mine"
