"""An APU's share of the machine's memory: what is observed, and what is planned."""

import pytest

from plugins.module_utils._formats.wish_file import APU_MEMORY
from plugins.module_utils._system.initramfs import DUE
from tests import worlds
from tests.lab.cache import write
from tests.worlds import finding, ids

APU, KIB, HALF = "AMD Radeon(TM) 8060S Graphics", 130_485_000, 16_310_625
SIZES = {"96GB": 96, "96 gb": 96, " 96GiB": 96, "96G": 96, "75%": 93, "90 %": 111, "1.5GB": 1.5}


@pytest.fixture
def machine(tmp_path):
    def build(files=(), cards=(APU,), driver="in-tree", limit=HALF):
        root = worlds.native_root(tmp_path / str(len(list(tmp_path.iterdir()))), cards=list(cards), driver=driver)
        module = "amdttm" if driver == "dkms" else "ttm"
        usual = {"proc/meminfo": f"MemTotal:       {KIB} kB\n", f"sys/module/{module}/parameters/pages_limit": limit}
        for name, text in (usual | dict(files)).items():
            write(root / name.lstrip("/"), f"{text}")
        return worlds.as_fresh(worlds.look(root))

    return build


def written(facts, value):
    planned = worlds.decision(facts, driver_apu_memory=value)
    assert (planned.plan["verdict"], planned.plan["needs_reboot"]) == ("ready", False)
    return planned.steps["driver"]["apu_memory"]["files"][-1]["content"]


@pytest.mark.parametrize("value", SIZES)
def test_a_size_or_a_share(machine, value):
    assert written(machine(), value).splitlines()[-1] == f"options ttm pages_limit={int(SIZES[value] * 262144)}"


def test_amds_own_driver_has_another_name_for_the_module(machine):
    assert "options amdttm pages_limit=25165824" in written(machine(driver="dkms"), "96GB")


@pytest.mark.parametrize("value", ["112GB", "91%", "100%", "128GB", 96, "96", "96MB", "lots", "-5GB", "0%", True])
def test_too_much_or_an_unclear_value_is_refused(machine, value):
    assert ids(worlds.plan(machine(), driver_apu_memory=value), "blocker") == ["setting_invalid"]


@pytest.mark.parametrize(
    ("name", "text", "evidence"),
    [
        ("etc/modprobe.d/ttm.conf", "#\noptions ttm pages_limit=26214400\n", "/etc/modprobe.d/ttm.conf, line 2"),
        ("proc/cmdline", "ro ttm.pages_limit=1 quiet", "the kernel argument ttm.pages_limit=1"),
        ("proc/cmdline", "amdgpu.gttsize=126976", "the kernel argument amdgpu.gttsize=126976"),
    ],
)
def test_somebody_elses_limit_is_left_alone(machine, name, text, evidence):
    plan = worlds.plan(machine({name: text}), driver_apu_memory="96GB")
    assert (plan["verdict"], finding(plan, "apu_memory_set_elsewhere")["evidence"]) == ("blocked", evidence)


def test_the_plan_mentions_it_only_where_the_gpu_gets_half(machine):
    assert "62.2 GB of 124.4 GB" in finding(worlds.plan(machine()), "apu_memory_half")["evidence"]
    beside_a_card = machine(cards=["AMD Radeon(TM) Graphics", "AMD Radeon RX 7900 XTX"])
    for facts in (machine(limit=25165824), beside_a_card):
        assert "apu_memory_half" not in ids(worlds.plan(facts))
    planned = worlds.decision(beside_a_card, driver_apu_memory="75%")
    assert ("setting_ignored" in ids(planned.plan), planned.steps["driver"]["apu_memory"]) == (True, None)


def test_the_reboot_is_reported_until_the_limit_holds_and_a_cut_rebuild_is_finished(machine):
    text = written(machine(), "96GB")

    def planned(limit, **more):
        plan = worlds.plan(machine({APU_MEMORY: text, **more}, limit=limit), driver_apu_memory="96GB")
        own = [each for each in plan["actions"] if "APU" in each or "initramfs" in each]
        return "apu_memory_reboot" in ids(plan), own

    assert [planned(HALF), planned(25165824)] == [(True, []), (False, [])]
    assert planned(HALF, **{DUE: ""}) == (True, ["finish rebuilding the initramfs"])
