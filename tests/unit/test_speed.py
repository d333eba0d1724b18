"""rocm-check --speed. No test depends on a clock: the stand-in GPU has a pretend one, and the rest are recordings."""

import copy
import json
import os
import subprocess

import pytest

from plugins.module_utils._base.host import Host
from plugins.module_utils._base.processes import Outcome
from plugins.module_utils._env.kit import SOURCES
from plugins.module_utils._observe.inspect import card
from plugins.module_utils._probe.runner import Runner
from plugins.module_utils._probe.speed import kept, machine, measure, text
from plugins.module_utils._probe.speed.timing_program import MEASURED
from tests.lab import sysfs
from tests.lab.cache import write
from tests.unit.test_hip_validate import PRELUDE, python
from tests.worlds import finding, ids
from tools.launcher.workspace import CHECKOUT

ADDRESS, GIB = "0000:03:00.0", 2**30
# Twenty runs of the program on the real CPU build, on two cores that a test suite was using.
BUSY = json.loads((CHECKOUT / "tests/timings/busy-cpu.json").read_text())


def lay_out(root, lanes=16, gigatransfers=16.0, **files):
    """An RX 7900 XTX in sysfs, behind the switch that it has on board."""
    slot = root / "sys/devices/pci0000:00/0000:00:01.1/0000:01:00.0"
    own = slot / f"0000:02:00.0/{ADDRESS}"
    for folder, width, speed in ((slot, lanes, gigatransfers), (own, 16, 16.0)):
        write(folder / "current_link_width", f"{width}\n")
        write(folder / "current_link_speed", f"{speed} GT/s PCIe\n")
    monitor = {"temp2_label": "junction", "temp2_input": 78000, "temp2_crit": 110000, "freq1_input": 2_400_000_000}
    monitor |= {"power1_cap": 303_000_000, "power1_cap_default": 303_000_000}
    usual = {"power_dpm_force_performance_level": "auto", "gpu_busy_percent": 3, "mem_info_gtt_used": 2**25}
    for name, value in (monitor | usual | files).items():
        write(own / ("hwmon/hwmon2" if name in monitor else "") / name, f"{value}\n")
    if not (root / "sys/class").exists():
        (root / "sys/bus/pci/devices").mkdir(parents=True)
        (root / "sys/bus/pci/devices" / ADDRESS).symlink_to(own)
        sysfs.kfd(root, [(3, 0x744C, "gfx1100")])
        properties = root / sysfs.TOPOLOGY / "nodes/1/properties"
        lines = properties.read_text().replace("simd_count 96", "simd_count 192")
        write(properties, f"{lines}max_engine_clk_fcompute 2500\n")
    return Host(root)


def stand_in(folder, fault="", **pace):
    write(folder / "sitecustomize.py", PRELUDE.format(fault))
    return Runner([python()], "gpu", {"PYTHONPATH": str(folder), "LAB_GPU": json.dumps({"": pace})})


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    return measure.record(stand_in(folder), lay_out(folder / "root"), MEASURED, 600)


@pytest.fixture
def judged(sound, tmp_path):
    def run(slower=(), device=(), torch="2.14.0+rocm10.1.0", before=None, earlier=(), **files):
        """Judge the sound recording with some measurements slower by a factor, on a machine with other files."""
        recording = copy.deepcopy(sound)
        recording.value("devices")[0].update(device)
        recording.value("import")["version"] = torch
        for name, factor in dict(slower).items():
            timing = recording.value(name)
            timing["seconds"] = [each * factor for each in timing["seconds"]]
        idle = card.state(lay_out(tmp_path, **(files if before is None else before)), ADDRESS)
        state = card.state(lay_out(tmp_path, **{**files, "gpu_busy_percent": 100}), ADDRESS)
        recording.states = {ADDRESS: {"idle": [idle], **{name: [state] for name in MEASURED}}}
        return measure.judge(recording, earlier)

    return run


def test_the_program_gives_back_the_stand_ins_pace(sound):
    result = measure.judge(sound)
    (found,) = result["devices"]
    expected = {"fp16_tflops": 70, "bf16_tflops": 70, "fp32_tflops": 9, "thin_tflops": 9.6, "memory_gb_s": 800}
    expected |= {"copy_gb_s": 24, "attention_ms": 1, "convolution_ms": 1.5, "first_convolution_ms": 800}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert (result["status"], found["peak_tflops"], found["address"]) == ("measured", 122.9, ADDRESS)
    assert "  Product in fp16           70 TFLOPS  57% of the peak, 123" in text.of_speed(found)


def test_the_card_is_read_before_and_during_a_measurement(tmp_path):
    class Replay(Runner):
        def run(self, *_arguments, watch, **_options):
            devices = {"event": "step", "name": "devices", "value": [{"device": "cuda:0", "gfx": "gfx1100"}]}
            for events in ([], [devices], [devices, {"event": "begin", "name": "copy", "device": "cuda:0"}]):
                lay_out(tmp_path, gpu_busy_percent=40 * len(events))
                assert not watch(events)
            return events, Outcome(0)

    states = measure.record(Replay([], "gpu", {}), lay_out(tmp_path), MEASURED, 600).states[ADDRESS]
    assert {name: [each["busy_percent"] for each in states[name]] for name in states} == {"idle": [0], "copy": [80]}


@pytest.mark.parametrize(
    ("gfx", "processors", "simds", "mhz", "published"),
    [
        ("gfx1030", 40, 160, 2310, 47),  # RX 6950 XT
        ("gfx1101", 30, 120, 2430, 75),  # RX 7800 XT
        ("gfx1151", 20, 80, 2900, 59),  # 8060S
        ("gfx1201", 32, 128, 2970, 195),  # RX 9070 XT
        ("gfx90a", 104, 416, 1700, 181),  # MI210
        ("gfx942", 304, 1216, 2100, 1307),  # MI300X
    ],
)
def test_the_peak_is_the_published_one_from_the_driver_and_from_torch(gfx, processors, simds, mhz, published):
    device = {"gfx": gfx, "processors": processors, "khz": 1000 * mhz}
    own = machine.Card(address=ADDRESS, gfx=gfx, simds=simds, mhz=mhz)
    assert [round(machine.peak_tflops(device, each)) for each in (own, None)] == [published] * 2
    assert machine.peak_tflops({**device, "khz": None}, None) is None


def test_a_device_is_matched_to_its_own_card_or_to_none():
    twins = [machine.Card(address=f"0000:0{bus}:00.0", gfx="gfx1100", simds=192, mhz=2500) for bus in (3, 7)]
    assert machine.card_of({"address": "0000:07:00", "gfx": "gfx1100"}, twins) == twins[1]
    assert machine.card_of({"address": None, "gfx": "gfx1100"}, twins) is None
    assert machine.card_of({"device": "cpu", "gfx": None}, twins[:1]) is None


ALL = dict.fromkeys(("fp16", "bf16", "fp32", "thin", "attention", "convolution"), 4)
FAULTS = {
    "slow_link": {"slower": {"copy": 28}, "lanes": 1, "gigatransfers": 8.0},
    "slow_copy": {"slower": {"copy": 28}},
    "slow_heat": {"slower": ALL, "temp2_input": 109000, "freq1_input": 700_000_000},
    "slow_power_limit": {"slower": ALL, "power1_cap": 100_000_000, "freq1_input": 700_000_000},
    "slow_clock": {"slower": ALL, "freq1_input": 500_000_000},
    "slow_clock forced": {"slower": ALL | {"memory": 20}, "power_dpm_force_performance_level": "low"},
    "slow_memory_spill": {"slower": ALL | {"memory": 40, "thin": 40}, "mem_info_gtt_used": GIB, "before": {}},
    "slow_memory_spill full": {"slower": {"memory": 40}, "device": {"free_bytes": 2**28}},
    "slow_gpu_busy": {"slower": ALL, "gpu_busy_percent": 98},
    "slow_old_release": {"slower": {"fp16": 5, "bf16": 5}, "torch": "2.6.0+rocm6.3.4"},
    "slow_old_release thin": {"slower": {"thin": 8}, "torch": "2.9.1+rocm7.2.1.gitff65f5bc"},
    "slow_library": {"slower": {"fp32": 8}},
    "slow_library bf16": {"slower": {"bf16": 4}},
    "slow_unexplained": {"slower": ALL},
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_card_that_is_slow_in_one_way_gives_that_cause_and_no_other(judged, name):
    result = judged(**FAULTS[name])
    assert (result["status"], ids(result, "warning")) == ("slow", [name.split()[0]])
    assert "rests on few reports" in result["findings"][0]["evidence"]


@pytest.mark.parametrize("name", [name for name in FAULTS if name != "slow_gpu_busy"])
def test_the_same_signs_give_nothing_while_the_figures_are_good(judged, name):
    assert judged(**{**FAULTS[name], "slower": ()})["findings"] == []


def test_an_apu_is_not_held_to_a_cards_memory_or_link(judged):
    assert judged({"memory": 20, "thin": 20, "copy": 8}, {"integrated": True})["findings"] == []


def test_the_math_kernel_and_an_integrated_gpu_that_comes_first(tmp_path):
    runner = stand_in(tmp_path, "gpus[:] = [('780M', 'gfx1103'), ('RX 7900 XTX', 'gfx1100')]")
    recording = measure.record(runner, Host(tmp_path), MEASURED, 600)
    assert ids(measure.judge(recording)) == ["slow_attention"]
    assert finding(measure.judge(recording), "slow_attention")["evidence"] == "cuda:0: It takes 12 ms and 1024 MiB."
    recording.value("devices")[0]["integrated"] = True
    assert ids(measure.judge(recording)) == ["slow_attention", "slow_integrated_gpu"]


def without(recording, name, outcome, **error):
    events = [each for each in recording.events if each.get("name") != name]
    events += [{"event": "step", "name": name, "device": "cuda:0", **error}] if error else []
    return measure.judge(measure.Recording(events, outcome, recording.cards, {}, recording.circumstances))


def test_a_missing_figure_is_no_pass(sound):
    result = without(sound, "attention", Outcome(0), error="OutOfMemoryError: HIP out of memory")
    assert (result["status"], ids(result)) == ("failed", ["speed_incomplete"])
    assert ids(without(sound, "convolution", Outcome(-11))) == ["speed_incomplete"]
    assert ids(without(sound, "convolution", Outcome(-9, timed_out=True))) == ["slow_first_convolution"]
    assert ids(without(sound, "devices", Outcome(0))) == ["nothing_measured"]


def as_recording(run):
    steps = {"import": {"version": "2.15.0+cpu", "hip": None}}
    steps["devices"] = [{"device": "cpu", "name": "CPU", "gfx": None, "dtypes": ["fp32", "fp16", "bf16"]}]
    events = [{"event": "step", "name": name, "value": value} for name, value in steps.items()]
    events += [{"event": "step", "name": name, "device": "cpu", "value": value} for name, value in run.items()]
    return measure.Recording(events, circumstances={"driver": "kernel 6", "variables": ""})


def test_twenty_runs_on_a_busy_machine_give_no_warning_beside_a_quiet_one():
    quiet = {
        name: {**timing, "seconds": [min(min(run[name]["seconds"]) for run in BUSY)], "cpu_share": 1}
        for name, timing in BUSY[0].items()
    }
    earlier = measure.judge(as_recording(quiet))["entries"]
    assert (len(BUSY), len(earlier), earlier[0]["figures"]["peak_tflops"]) == (20, 1, None)
    for run in BUSY:
        result = measure.judge(as_recording(run), earlier)
        assert (result["status"], ids(result, "warning")) == ("measured", [])
        earlier += result["entries"]


def test_a_sound_gpu_gives_no_finding_with_the_scatter_of_those_runs(sound):
    earlier = []
    for run in BUSY:
        recording = copy.deepcopy(sound)
        for name in MEASURED:
            noise, timing = run.get(name, run["memory"])["seconds"], recording.value(name)
            timing["seconds"] = [timing["seconds"][0] * each / min(noise) for each in noise]
        result = measure.judge(recording, earlier)
        assert result["findings"] == []
        earlier += result["entries"]


def test_a_loss_is_told_with_what_has_changed_and_does_not_become_normal(judged):
    earlier = [{**each, "driver": "kernel 6.14"} for each in judged()["entries"]]
    for _run in range(7):
        result = judged({"fp16": 1.5}, earlier=earlier)
        assert [each["summary"] for each in result["findings"]] == ["cuda:0 is 33% slower since the driver update."]
        earlier += result["entries"]
    assert "Product in fp16: 46.7 TFLOPS, and 70 before. Until 20" in result["findings"][0]["evidence"]
    assert judged({"fp16": 1.2}, earlier=earlier)["findings"] == []
    assert judged({"fp16": 1.5}, {"name": "another card"}, earlier=earlier)["findings"] == []


def test_results_outlive_a_version_and_a_damaged_line(judged, tmp_path):
    old, new = (tmp_path / f"env.versions/{number}" for number in (1, 2))
    for prefix in (old, new):
        (prefix / kept.FILE).with_name("check").mkdir(parents=True)
    kept.add(old, judged()["entries"])
    with (old / kept.FILE).open("a") as stream:
        stream.write('[]\n{"time": 1e99, "schema": 1}\n{"time": 17')
    kept.add(old, judged()["entries"])
    kept.add(new, judged()["entries"])
    (old / kept.FILE).unlink()
    assert [each["figures"]["fp16_tflops"] for each in kept.read(new)] == [70] * 3


def test_the_command_measures_the_real_cpu_build_and_refuses_wrong_options(tmp_path):
    folder = tmp_path / "share/gfxlab-rocm/check"
    for name, source in SOURCES.items():
        write(folder / name, source)
    start = "import sys; from gfxlab_rocm._probe.command import main; sys.exit(main())"

    def check(*options):
        argv = [python(), "-c", start, "--device=cpu", "--visible-only", *options]
        env = {**os.environ, "OMP_NUM_THREADS": "1"}
        return subprocess.run(argv, cwd=folder, env=env, capture_output=True, text=True)

    done = check("--speed", "--timeout=900")
    assert (done.returncode, "peak" in done.stdout, "Copy to" in done.stdout) == (0, False, False)
    assert all(word in done.stdout for word in ("in bf16", "Memory", "fused kernel", "the first call", "MEASURED"))
    for word in ("0", "ten", "nan", "9999"):
        done = check("--stress", word)
        assert (done.returncode, "give a number of minutes" in done.stderr) == (2, True)
    assert "need PyTorch" in check("--speed", "--framework=jax").stderr
