"""Under the planned variables, AMD's real runtime must list exactly the GPUs and targets that the plan intends."""

import re

import pytest

from tests.lab import supplies
from tests.lab.cache import STANDINS
from tests.lab.machines import CARDS
from tests.lab.namespace import open_lab
from tests.worlds import as_fresh, look, native_root, plan

IGPU, NVIDIA, MI210 = "AMD Radeon(TM) Graphics", "NVIDIA GeForce RTX 4070", "AMD Instinct MI210"
RX5700, RX6600, RX6700, RX7800 = (f"AMD Radeon RX {model} XT" for model in (5700, 6600, 6700, 7800))
RX7900, RX9070 = "AMD Radeon RX 7900 XTX", "AMD Radeon RX 9070 XT"
UPSTREAM = {"torch_source": "pytorch"}

# The cards, the settings, and each card that is to be listed, with the target that it is to have.
CASES = {
    "one card": ([RX7900], {}, [(RX7900, "gfx1100")]),
    "hexadecimal target": ([MI210, MI210], {}, [(MI210, "gfx90a")] * 2),
    "own kernels": ([RX6600], {}, [(RX6600, "gfx1032")]),
    "override": ([RX6600], UPSTREAM, [(RX6600, "gfx1030")]),
    "igpu alone": ([IGPU], {}, [(IGPU, "gfx1036")]),
    "igpu first": ([IGPU, NVIDIA, RX7900], {}, [(RX7900, "gfx1100")]),
    "igpu between": ([RX7800, IGPU, RX7900], {}, [(RX7800, "gfx1101"), (RX7900, "gfx1100")]),
    "named target": ([RX7800, RX7900], {"gfx_targets": ["gfx1100"]}, [(RX7900, "gfx1100")]),
    "card without kernels": ([RX5700, RX7900], UPSTREAM, [(RX7900, "gfx1100")]),
    "old wheels": ([IGPU, RX6700, RX6600], {"version": "6.1"}, [(RX6700, "gfx1030"), (RX6600, "gfx1030")]),
    "node override": ([RX7900, RX6600], UPSTREAM, [(RX7900, "gfx1100"), (RX6600, "gfx1030")]),
    "node override after a hidden gpu": ([IGPU, RX6600, RX9070], UPSTREAM, [(RX6600, "gfx1030"), (RX9070, "gfx1201")]),
    "node override on 6.3": ([RX6600, RX7800], {"version": "6.3"}, [(RX6600, "gfx1030"), (RX7800, "gfx1101")]),
}


@pytest.fixture(scope="module")
def rocminfo():
    """Run Debian's rocminfo on a pretend machine, with the runtime of ROCm 6.1 or 6.3."""
    rocm, system = supplies.rocm_runtime(), supplies.debian() / "root/usr/lib/x86_64-linux-gnu"

    def run(root, variables, runtime):
        folders = [
            *([rocm / "conda/lib"] if runtime == "6.3" else []),
            rocm / "debian/usr/lib/x86_64-linux-gnu",
            system,
        ]
        loader = [system / "ld-linux-x86-64.so.2", "--library-path", ":".join(map(str, folders))]
        script = f'mount -t tmpfs lab /dev; mkdir /dev/shm; "{STANDINS}/hardware.sh" "$0"; exec "$@"'
        program = [*loader, "--preload", rocm / "kfd.so", rocm / "debian/usr/bin/rocminfo"]
        output = lab.run("unshare", "--mount", "sh", "-ec", script, root, *program, env=variables).stdout
        agents = re.findall(r"^  Name: +(gfx\w+).*?Chip ID: +(\d+)", output, re.MULTILINE | re.DOTALL)
        return [(next(name for name, card in CARDS.items() if card[1] == int(chip)), gfx) for gfx, chip in agents]

    with open_lab() as lab:
        yield run


@pytest.mark.parametrize("cpus", [1, 2])
@pytest.mark.parametrize("case", CASES)
def test_the_runtime_lists_what_the_plan_intends(rocminfo, tmp_path, case, cpus):
    cards, settings, expected = CASES[case]
    facts = as_fresh(look(native_root(tmp_path, cards=cards, cpus=cpus)))
    result = plan(facts, **settings)
    assert result["verdict"] == "ready"
    runtime = "6.1" if result["rocm_version"].startswith("6.1") else "6.3"
    assert rocminfo(tmp_path, result["environment"], runtime) == expected
    assert result["gfx_targets"] == list(dict.fromkeys(CARDS[name][2] for name, _ in expected))
    assert [gfx for _, gfx in rocminfo(tmp_path, {}, runtime)] == [gpu["gfx"] for gpu in facts["gpus"]]


def test_an_older_runtime_ignores_an_override_for_one_node_so_the_plan_refuses_it(rocminfo, tmp_path):
    facts = as_fresh(look(native_root(tmp_path, cards=[RX7900, RX6600])))
    variables = plan(facts, **UPSTREAM)["environment"]
    assert rocminfo(tmp_path, variables, "6.1") == [(RX7900, "gfx1100"), (RX6600, "gfx1032")]
    assert plan(facts, version="6.1")["findings"][0]["id"] == "override_impossible"
