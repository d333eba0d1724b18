import pytest

from plugins.module_utils._observe.detect.kfd import gfx_name
from tests.lab.cache import write
from tests.worlds import look, module

NODES = "sys/class/kfd/kfd/topology/nodes"


def node(root, number, **properties):
    write(root / NODES / str(number) / "properties", "".join(f"{key} {value}\n" for key, value in properties.items()))


def pci(root, address, kind, vendor, device, revision="c8"):
    for name, value in (("class", kind), ("vendor", vendor), ("device", device), ("revision", revision)):
        write(root / "sys/bus/pci/devices" / address / name, f"0x{value}\n")


@pytest.mark.parametrize(
    ("number", "name"),
    [(80003, "gfx803"), (90010, "gfx90a"), (90012, "gfx90c"), (90402, "gfx942"), (110501, "gfx1151")],
)
def test_target_names(number, name):
    assert gfx_name(number) == name


def test_kfd_comes_first_in_its_own_order_and_pci_adds_the_rest(tmp_path):
    node(tmp_path, 0, cpu_cores_count=16, simd_count=0)
    node(tmp_path, 10, simd_count=4, gfx_target_version=100306, device_id=0x164E, location_id=0x1100)
    node(tmp_path, 2, simd_count=192, gfx_target_version=110000, device_id=0x744C, location_id=0x0300)
    pci(tmp_path, "0000:03:00.0", "030000", "1002", "744c")
    pci(tmp_path, "0000:03:00.1", "040300", "1002", "ab30")  # its sound device
    pci(tmp_path, "0000:05:00.0", "120000", "1002", "74a1")
    pci(tmp_path, "0000:07:00.0", "030000", "10de", "2786")
    write(
        tmp_path / "usr/share/libdrm/amdgpu.ids",
        "744C,\tCC,\tAMD Radeon RX 7900 XT\n744C,\tC8,\tAMD Radeon RX 7900 XTX\n",
    )
    facts = look(tmp_path, {"HSA_OVERRIDE_GFX_VERSION": "10.3.0"})
    assert [(gpu["gfx"], gpu["node"], gpu["integrated"], gpu["source"]) for gpu in facts["gpus"]] == [
        ("gfx1100", 2, False, "kfd"),
        ("gfx1036", 10, True, "kfd"),
        ("gfx942", None, False, "pci"),
    ]
    assert facts["gpus"][0]["name"] == "AMD Radeon RX 7900 XTX"
    assert facts["other_adapters"] == ["NVIDIA [10de:2786]"]


def test_a_container_has_only_the_gpus_that_were_passed_in(tmp_path):
    for number in (1, 2):
        node(tmp_path, number, simd_count=64, gfx_target_version=120001, drm_render_minor=127 + number)
    pci(tmp_path, "0000:05:00.0", "030000", "1002", "7550")
    write(tmp_path / ".dockerenv", "")
    write(tmp_path / "dev/dri/renderD129", "")
    assert [gpu["node"] for gpu in look(tmp_path)["gpus"]] == [2]


def test_rocminfo_supplies_the_target_of_an_unknown_id(tmp_path):
    pci(tmp_path, "0000:03:00.0", "030000", "1002", "7fff")
    assert [gpu["gfx"] for gpu in look(tmp_path)["gpus"]] == [None]
    write(tmp_path / "usr/bin/rocminfo", "#!/bin/sh\nprintf '  Name:  gfx1300\\n  Chip ID:  32767(0x7fff)\\n'\n", 0o755)
    assert [gpu["gfx"] for gpu in look(tmp_path)["gpus"]] == ["gfx1300"]


def test_an_empty_machine_gives_facts_and_no_error(tmp_path):
    facts = look(tmp_path)
    assert (facts["platform"], facts["gpus"], facts["apt"], facts["conda"]) == ("native", [], None, None)


def test_the_module_sets_the_facts_of_this_machine():
    result = module("rocm_facts", check=True, user="nobody-of-that-name")
    assert result["changed"] is False
    assert result["ansible_facts"]["rocm"]["user"]["exists"] is False
    assert result["ansible_facts"]["rocm"]["distribution"]["id"]


def test_packages_come_from_dpkgs_database(tmp_path):
    stanzas = [
        ("rocm-core", "install ok installed"),
        ("rocminfo", "deinstall ok config-files"),
        ("amdgpu-dkms", "install ok half-configured"),
        ("bash", "install ok installed"),
    ]
    text = "\n".join(f"Package: {name}\nStatus: {status}\nVersion: 1.0\n" for name, status in stanzas)
    write(tmp_path / "var/lib/dpkg/status", text)
    apt = look(tmp_path)["apt"]
    assert (apt["packages"], apt["unfinished"]) == ({"rocm-core": "1.0"}, ["amdgpu-dkms"])


def test_conda_is_found_off_the_path_but_not_on_windows_or_half_installed(tmp_path):
    home = look(tmp_path)["user"]["home"]
    environ = {"PATH": "/mnt/c/anaconda/Scripts:/usr/bin"}
    write(tmp_path / "mnt/c/anaconda/Scripts/conda", "", 0o755)
    base = tmp_path / home.lstrip("/") / "miniforge3"
    for name in ("bin/conda", "bin/activate", "conda-meta/history"):
        write(base / name, "", 0o755)
    assert look(tmp_path, environ)["conda"] == {
        "executable": f"{home}/miniforge3/bin/conda",
        "base": f"{home}/miniforge3",
    }
    write(base.with_name("miniforge3.gfxlab-rocm-incomplete"), "")
    assert look(tmp_path, environ)["conda"] is None
