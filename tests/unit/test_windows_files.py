"""What is deleted on the Windows side, on a plain folder. tests/integration/test_windows.py runs it under Wine."""

import hashlib
import zipfile

import pytest

from plugins.module_utils._base.owned import rule
from plugins.module_utils._observe.env.zluda_files import FOLDER, SWAPS, TORCH_LIBRARIES
from plugins.module_utils._windows import admin, admin_program, hip_sdk, zluda
from tests.lab.cache import write


@pytest.fixture(autouse=True)
def notices(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(rule, "notices", [])
    return rule.notices


def archive(path, files):
    with zipfile.ZipFile(path, "w") as opened:
        for name, text in files.items():
            opened.writestr(name, text)
    return path


def texts(folder):
    return sorted(path.read_text() for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("own", [None, "mine.dll", "nvcuda.dll"])
def test_zluda_goes_and_the_users_file_in_its_folder_is_kept(tmp_path, notices, own):
    prefix = tmp_path / "env"
    write(prefix / "python.exe", "")
    for name in SWAPS.values():
        write(prefix / TORCH_LIBRARIES / name, f"NVIDIA's {name}")
    write(
        prefix / "Lib/site-packages/torch-2.7.1+cu118.dist-info/RECORD",
        "".join(f"torch/lib/{name},,\n" for name in SWAPS.values()),
    )
    before = texts(prefix)
    release = archive(tmp_path / "zluda.zip", {name: f"ZLUDA's {name}" for name in ("nvcuda.dll", "nvml.dll", *SWAPS)})
    zluda._install_release(prefix, release.as_uri(), "")
    zluda._swap(prefix)
    if own:
        write(prefix / FOLDER / own, "mine")
    zluda.remove(prefix)
    assert (texts(prefix), len(notices)) == (sorted([*before, *["mine"] * bool(own)]), bool(own))


@pytest.mark.parametrize("is_added_to", [False, True])
def test_a_rocblas_pack_goes_unless_the_user_has_added_to_it(tmp_path, monkeypatch, notices, is_added_to):
    monkeypatch.setattr(
        admin, "change_files", lambda _, action, *paths: admin_program.main(action, *(str(p or "-") for p in paths))
    )
    python, library = write(tmp_path / "env/python.exe", ""), tmp_path / "sdk/bin/rocblas/library"
    write(library / "gfx1030.dat", "AMD's")
    for version in "12":
        path = archive(tmp_path / "pack.zip", {"library/gfx1031.dat": f"pack {version}"})
        pack = {"path": path, "sha256": hashlib.sha256(path.read_bytes()).hexdigest(), "targets": ["gfx1031"]}
        assert hip_sdk.ensure_pack(python, tmp_path / "sdk", pack, check_mode=False)
    if is_added_to:
        write(library / "gfx1032.dat", "mine")
    record = hip_sdk.record_file.read(hip_sdk.record_file.location(system=False))
    hip_sdk.restore_pack(python, [library], record["windows_files"])
    assert (texts(library), len(notices)) == (["AMD's"], is_added_to)
    assert ("mine" in texts(tmp_path / "sdk"), len(texts(tmp_path / "sdk"))) == (is_added_to, 4 if is_added_to else 1)
