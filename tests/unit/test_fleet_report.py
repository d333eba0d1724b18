import csv
import io

import pytest

from plugins.plugin_utils._fleet import metrics, render, speed
from tests import worlds
from tests.fleets import audited, fleet, page
from tests.worlds import ids


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "7.10"])
def test_a_spreadsheet_takes_a_hosts_text_as_text(text):
    sheet = render.sheet([audited(text, worlds.wsl()), audited('李, "a"\nb', worlds.wsl())]).decode("utf-8-sig")
    assert [row["host"] for row in csv.DictReader(io.StringIO(sheet))] == [f"'{text}", '李, "a"\nb']


def test_the_page_and_the_terminal_take_it_as_text():
    facts = worlds.native()
    facts["gpus"][0]["name"] = "</td><img src=x>{{ 6 * 7 }}"
    rows = [audited("\x1b[2J<b>", facts, 100)]
    text = page(rows).decode()
    assert ("<img" in text, "<b>" in text, text.count("&lt;img src=x&gt;{{ 6 * 7 }}")) == (False, False, 3)
    assert "\x1b" not in "".join(render.table(rows))


@pytest.mark.parametrize(
    ("values", "slow"), [([100], []), ([100, 85], []), ([100, 70], ["1"]), ([50, 100, 101, 300], ["0"])]
)
def test_a_card_is_slow_only_beside_others_of_its_model(values, slow):
    rows = [audited(str(number), worlds.native(), value) for number, value in enumerate(values)]
    rows.append(audited("other model", worlds.native("AMD Radeon RX 7600"), 10))
    assert [row["host"] for row in speed.with_slow_cards(rows) if "gpu_slower_than_peers" in ids(row)] == slow


def test_the_sheet_and_the_metrics_have_the_figures_as_numbers():
    rows = [audited("a", worlds.native(), 61.5)]
    (cells,) = csv.DictReader(io.StringIO(render.sheet(rows).decode("utf-8-sig")))
    assert (cells["fp16_tflops"], cells["share_of_peak"]) == ("61.5", "0.5")
    line = 'rocm_gpu_product_flops{host="a",gpu="0000:20:00.0",kind="fp16"} 61500000000000.0'
    assert line in metrics.text(rows, rows[0]["time"]).decode().splitlines()


def test_the_worst_come_first_and_each_has_its_reason():
    rows = fleet(12)
    assert [(row["host"], row["status"]) for row in rows[:3]] == [
        ("lab-5", "blocked"),
        ("lab-11", "blocked"),
        ("lab-9", "drifted"),
    ]
    assert all(row["reason"] for row in rows if row["status"] != "ok")
    assert "NVIDIA" in rows[-1]["reason"]
    assert render.table(rows)[-1] == "2 blocked, 1 drifted, 7 ok, 2 no AMD GPU"
