"""Cards for which a build's Triton cannot compile. test_real_triton.py holds the catalog to the real compilers."""

import pytest

from tests.worlds import decision, finding, ids, native, plan, with_target, wsl

RX_5700, RX_6700, RX_7900, IGPU = (
    f"AMD Radeon{name}" for name in (" RX 5700 XT", " RX 6700 XT", " RX 7900 XTX", "(TM) Graphics")
)
SWITCH, NO_BUFFERS = {"TORCH_DISABLE_NATIVE_JIT": "1"}, {"AMDGCN_USE_BUFFER_OPS": "0"}


@pytest.mark.parametrize(
    ("cards", "settings", "torch", "variables"),
    [
        ([RX_6700], {}, "2.14.0+rocm10.1.0", SWITCH),  # 3.8 aborts at torch's own kernel in bf16
        ([RX_5700], {}, "2.14.0+rocm10.1.0", SWITCH | NO_BUFFERS),
        ([RX_7900, RX_6700], {"apps": "finetune"}, "2.14.0+rocm10.1.0", SWITCH),
        ([RX_6700], {"env_type": "container"}, "2.14.0", SWITCH),
        ([RX_6700], {"torch_source": "pytorch"}, "2.14.1+rocm7.14", SWITCH | {"HSA_OVERRIDE_GFX_VERSION": "10.3.0"}),
        ([RX_5700], {"version": "7.14.1"}, "2.12.0+rocm7.14.1", NO_BUFFERS),
        ([IGPU, RX_7900], {}, "2.15.0+rocm10.2.0", {"ROCR_VISIBLE_DEVICES": "1", "HIP_VISIBLE_DEVICES": "0"}),
    ],
)
def test_auto_takes_a_release_whose_triton_serves_every_card(cards, settings, torch, variables):
    result = plan({**native(*cards), "container_engines": {"podman": "/usr/bin/podman"}}, **settings)
    assert (result["verdict"], result["torch"]["version"], result["environment"]) == ("ready", torch, variables)
    assert "triton_lacks_gpu" not in ids(result)


@pytest.mark.parametrize(
    ("settings", "way_out"),
    [({"version": "10.2"}, "10.1.0."), ({"torch_version": "2.15"}, "10.1.0, and without rocm_torch_version.")],
)
def test_a_build_that_is_asked_for_gets_the_switch_and_a_warning(settings, way_out):
    result = plan(native(RX_6700), **settings)
    assert (result["torch"]["version"], result["environment"]) == ("2.15.0+rocm10.2.0", SWITCH)
    found = finding(result, "triton_lacks_gpu")
    assert (found["severity"], found["remedy"].endswith(way_out)) == ("warning", True)


def test_an_application_that_needs_triton_does_not_fit_it():
    found = finding(plan(native(RX_6700), version="10.2", apps="finetune"), "app_versions_conflict")
    assert "cannot compile for gfx1031" in found["evidence"]
    assert "fit this machine: 10.1.0, " in found["remedy"]
    assert plan(native(RX_6700), version="10.2", apps="comfyui")["verdict"] == "ready"


def test_only_pytorch_on_linux_has_triton():
    assert plan(native(RX_6700), framework="jax")["rocm_version"] == "10.2.0"
    on_windows = decision(wsl(RX_6700), on_windows=True).plan
    assert (on_windows["rocm_version"], on_windows["environment"]) == ("10.2.0", {})
    assert "TORCH_DISABLE_NATIVE_JIT" not in plan(native(RX_6700), variables=dict.fromkeys(SWITCH))["environment"]


@pytest.mark.parametrize("gfx", ["gfx1200", "gfx1201"])
def test_the_caveat_for_rdna4_covers_both_chips(gfx):
    assert (
        "NO_HIP_MEMORY_CACHING"
        in finding(plan(with_target(native(), gfx), version="10.0"), "release_caveat")["evidence"]
    )


def test_a_build_that_is_known_to_get_wide_attention_wrong_says_so_before_the_download():
    assert "head size 512" in finding(plan(native(), version="7.2"), "build_caveat")["evidence"]
    assert "build_caveat" not in ids(plan(native(), version="7.2", torch_version="2.12"))


@pytest.mark.parametrize(
    ("facts", "settings", "dtype"),
    [
        (native(RX_7900), {}, "bfloat16"),
        (native(RX_7900, RX_6700), {}, "float16"),
        (wsl(), {"torch_build": "cpu"}, "float32"),
    ],
)
def test_fine_tuning_gets_a_data_type_that_every_card_has(facts, settings, dtype):
    assert decision(facts, apps="finetune", **settings).steps["apps"]["files"][0]["commands"]["finetune"][-1] == dtype


@pytest.mark.parametrize(("card", "share"), [(RX_7900, "0.8"), ("AMD Radeon(TM) 8060S Graphics", "0.5")])
def test_vllm_leaves_an_integrated_gpu_half_of_the_memory(card, share):
    assert plan(native(card), apps="vllm")["apps"][0]["start"].endswith(f"--gpu-memory-utilization {share}")
