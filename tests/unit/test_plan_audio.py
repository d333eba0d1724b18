"""What an environment gets so that torchaudio loads and saves files, and where Whisper's ffmpeg comes from."""

import pytest

from tests.patients import Patient
from tests.worlds import decision, ids, native, plan, wsl


@pytest.mark.parametrize(
    ("settings", "conda", "pip", "works"),
    [
        ({}, ["ffmpeg<9"], ["torchcodec==0.13.0"], True),
        ({"version": "7.2"}, ["ffmpeg<9"], ["torchcodec==0.9.1"], True),
        ({"version": "7.2.4"}, ["ffmpeg<9"], ["torchcodec==0.10.0"], True),
        ({"version": "6.4.1"}, [], ["soundfile"], True),
        ({"env_type": "venv"}, [], ["torchcodec==0.13.0"], False),
        ({"torch_build": "cpu"}, [], [], True),
        ({"torch_build": "cpu", "torch_version": "2.8"}, [], ["soundfile"], True),
        ({"torch_build": "cpu", "torch_version": "2.9"}, [], [], True),
        ({"bundle": "/srv/bundle"}, [], ["torchcodec==0.13.0"], False),
        ({"framework": "jax"}, [], [], False),
    ],
)
def test_the_reader_fits_the_torch_and_validation_expects_what_can_work(settings, conda, pip, works):
    step = decision(wsl(), **settings).steps["pytorch"]
    assert (step["audio"]["conda"], step["audio"]["pip"], "audio" in step["expected"]) == (conda, pip, works)


def test_a_venv_uses_the_systems_ffmpeg_or_says_that_it_lacks_one():
    assert "audio_needs_ffmpeg" in ids(plan(wsl(), env_type="venv"))
    assert decision({**wsl(), "has_ffmpeg": True}, env_type="venv").steps["pytorch"]["expected"]["audio"]


@pytest.mark.parametrize(("version", "is_replaced"), [("0.13.0", False), ("0.16.0+cpu", False), ("0.10.0", True)])
def test_only_our_own_reader_for_another_torch_is_replaced(tmp_path, version, is_replaced):
    facts = Patient(tmp_path, native=True).set_up().install("torchcodec", version).look()[0]
    assert decision(facts).steps["pytorch"]["audio"]["pip"] == ["torchcodec==0.13.0"] * is_replaced


def test_a_projects_line_is_met_by_ours_or_cannot_replace_it():
    assert ids(plan(wsl(), pip_packages=["torchcodec>=0.7"])) == []
    assert ids(plan(wsl(), pip_packages=["torchcodec==1.0.0"])) == ["requirement_replaces_build"]
    adapted = decision(wsl(), pip_packages=["torchcodec==1.0.0"], pip_adapt=True).steps
    assert (adapted["packages"]["pip"], adapted["pytorch"]["audio"]["pip"]) == ([], ["torchcodec==0.13.0"])


def test_whisper_needs_root_only_where_nothing_else_gives_it_ffmpeg():
    facts = native("NVIDIA GeForce RTX 4070")
    facts["system_python"]["can_make_venv"] = True
    settings = {"torch_build": "cpu", "apps": "whisper"}
    assert plan(facts, **settings)["root_steps"] == []
    assert decision(facts, **settings).steps["pytorch"]["audio"]["conda"] == ["ffmpeg<9"]
    assert plan(facts, env_type="venv", **settings)["root_steps"] == ["install ffmpeg"]
    facts["env"] |= {"kind": "venv", "python_version": "3.12", "packages": {"pip": "25"}, "has_ffmpeg": True}
    assert plan(facts, env_type="existing", env_path="~/own", **settings)["root_steps"] == []
