"""rocm-check --stress, on real CPU PyTorch presented as a HIP device with one fault at a time."""

import pytest

from plugins.module_utils._base.errors import UserError
from plugins.module_utils._base.host import Host
from plugins.module_utils._observe.inspect import card, kernel
from plugins.module_utils._probe import runner
from plugins.module_utils._probe.speed import stress, text
from tests.unit.test_hip_validate import spoil
from tests.unit.test_speed import ADDRESS, lay_out, stand_in
from tests.worlds import ids

SMALL = {"free": 700 * 2**20, "total": 2**30}


@pytest.fixture(autouse=True)
def _small(monkeypatch):
    monkeypatch.setitem(runner._SOURCES, "program", runner._SOURCES["program"].replace('"gpu": 4096', '"gpu": 640'))
    source = runner._SOURCES["speed.stress_program"].replace("= 1.0, 20", "= 0, 1")
    monkeypatch.setitem(runner._SOURCES, "speed.stress_program", source)


@pytest.fixture
def tested(tmp_path):
    def run(fault="", seconds=0.01, **files):
        return stress.stress(stand_in(tmp_path, fault, **SMALL), lay_out(tmp_path / "root", **files), seconds)

    return run


def test_a_sound_card_passes_and_a_reset_meanwhile_is_counted(tested, monkeypatch):
    reset = f"amdgpu {ADDRESS}: amdgpu: GPU reset begin!"
    logs = [[reset], [reset], [reset], [reset, "amdgpu 0000:09:00.0: GPU reset begin!", reset]]
    monkeypatch.setattr(kernel, "log", lambda host: logs.pop(0))
    result = tested()
    (found,) = result["devices"]
    assert (result["status"], result["findings"], found["resets"]) == ("passed", [], 0)
    assert (found["products"] >= 6, found["memory_passes"] >= 2, found["tested_bytes"]) == (True, True, 2**26)
    assert [line.split()[1:] for line in text.of_stress(found)][3:5] == [["°C", "MHz"], ["78", "2400"]]
    result = tested()
    assert (ids(result), result["devices"][0]["resets"]) == (["stress_reset"], 1)


@pytest.mark.parametrize(
    ("fault", "id"),
    [
        (spoil("name == 'matmul'", "result.data[5, 7] += 1"), "stress_wrong_results"),
        (spoil("name == 'matmul'", "result.data[5, 7] = float('nan')"), "stress_wrong_results"),
        (spoil("name == 'copy_'", "result.data[12345:12346].bitwise_or_(4)"), "stress_memory_errors"),  # a stuck bit
        (spoil("name == 'matmul'", "raise RuntimeError('HIP error: launch failure')"), "stress_error"),
        (spoil("name == 'matmul'", "os.abort()"), "stress_crashed"),
    ],
    ids=["wrong", "nan", "memory", "error", "crash"],
)
def test_each_fault_is_named(tested, fault, id):
    result = tested(fault)
    assert (result["status"], ids(result, "blocker")) == ("failed", [id])


def test_it_stops_at_the_temperature_limit(tested):
    assert ids(tested(seconds=86400, temp2_input=110000), "blocker") == ["stress_too_hot"]


def test_the_watchdog_ends_a_stall(tested, monkeypatch):
    monkeypatch.setattr(stress, "STALL", 0.5)
    assert ids(tested(spoil("name in ('ne', '__ne__')", "time.sleep(86400)")), "blocker") == ["stress_stalled"]


def test_the_watchdog_waits_longer_for_the_first_round(tmp_path):
    watched, state = stress.Watched({"device": "cuda:0"}, ADDRESS), card.state(lay_out(tmp_path), ADDRESS)
    assert [watched.look(state, now, 30) for now in (0, 599)] == [False, False]
    watched.hear({"event": "round", "products": 9, "wrong_elements": 0}, 600)
    assert [watched.look(state, now, 30) for now in (719, 721)] == [False, True]


def test_a_busy_gpu_is_refused(tested, tmp_path):
    with pytest.raises(UserError, match="it is 97% busy"):
        tested(gpu_busy_percent=97)
    with pytest.raises(UserError, match=r"14\.0 GiB of its memory are taken"):  # all that WSL shows
        stress.stress(stand_in(tmp_path, free=10 * 2**30), Host(tmp_path), 1)


def test_an_apu_leaves_the_machine_a_quarter_of_its_free_memory(tmp_path):
    (tmp_path / "proc").mkdir()
    (tmp_path / "proc/meminfo").write_text(f"MemAvailable: {8 * 2**20} kB\n")
    device = {"device": "cuda:0", "free_bytes": 20 * 2**30}
    sizes = [stress._to_test({**device, "integrated": each}, Host(tmp_path)) / 2**30 for each in (True, False)]
    assert sizes == [6, 17.25]
