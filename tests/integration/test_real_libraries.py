"""What setup does for torchaudio and for Ray, with the real ones on the CPU."""

import subprocess

import pytest

from plugins.module_utils._catalog.audio import READERS
from plugins.module_utils._probe.expectation import Expected
from plugins.module_utils._probe.runner import validate
from tests.lab import real_parts, supplies
from tests.lab.cache import sh
from tests.worlds import decision, module, native

pytestmark = pytest.mark.long
ASK_RAY = """
import os
from ray._private.accelerators.amd_gpu import AMDGPUAcceleratorManager as amd
print(amd.get_current_process_visible_accelerator_ids())
"""


@pytest.mark.parametrize(("reader", "status"), [(READERS["2.11"], "passed"), ("torchcodec", "limited")])
def test_torchaudio_loads_and_saves_with_our_torchcodec_and_not_with_the_newest(reader, status):
    supplies.system_packages("ffmpeg")
    variables = {"PYTHONPATH": real_parts.torchaudio(reader)}
    result = validate([str(real_parts.python())], "cpu", variables, 900, expected=Expected(audio=True))
    (check,) = (each for each in result["checks"] if each["name"] == "torchaudio_files")
    assert (result["status"], check["passed"]) == (status, status == "passed"), check


@pytest.mark.parametrize(("cards", "ids"), [(1, "['0']"), (2, "['0', '1']")])
def test_ray_takes_the_cards_beside_a_hidden_integrated_gpu(tmp_path, cards, ids):
    sh(real_parts.python(), "-m", "venv", "--without-pip", tmp_path)
    ask, env = (tmp_path / "bin/python", "-c", ASK_RAY), {"PYTHONPATH": str(real_parts.ray())}
    alone = subprocess.run(ask, env={**env, "ROCR_VISIBLE_DEVICES": "1"}, capture_output=True, text=True)
    assert "use HIP_VISIBLE_DEVICES instead of ROCR_VISIBLE_DEVICES" in alone.stderr

    facts = native("AMD Radeon(TM) Graphics", *["AMD Radeon RX 7900 XTX"] * cards)
    module("env_variables", path=tmp_path, variables=decision(facts).steps["pytorch"]["build"]["variables"])
    assert sh(*ask, env=env).strip() == ids
