"""The judge, on made-up events. No PyTorch is run."""

import math

import pytest

from plugins.module_utils._base.processes import Outcome
from plugins.module_utils._probe import checks, command, failures
from plugins.module_utils._probe.expectation import Expected, Subject
from plugins.module_utils._probe.verdict import count, judge
from tests.worlds import finding, ids

BUILD = {"version": "2.15.0+rocm10.2.0", "hip": "7.2", "cuda": None, "path": "/env/torch.py", "prefix": "/env"}
ROCR, HIP, OVERRIDE = "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "HSA_OVERRIDE_GFX_VERSION"
NO_VISION = "ModuleNotFoundError: No module named 'torchvision'"
DONE, HUNG = Outcome(0), Outcome(-9, timed_out=True)


def events(results=None, gpus=("gfx1100",), depth="normal", kind="gpu", dtypes=checks.ALL, **build):
    """A result is a score, the text of an error, or None for none. Its key is a name, or a name and a dtype."""
    results = results or {}
    names = ["cpu"] if kind == "cpu" else [f"cuda:{n}" for n in range(len(gpus))]
    devices = [{"device": name, "name": "Card", "gfx": gpus[n], "dtypes": dtypes} for n, name in enumerate(names)]
    steps = [{"name": "import", "value": {**BUILD, **build}}, {"name": "devices", "value": devices}]
    for device in names:
        for dtype in dtypes:
            for name, _ in checks.for_dtype(dtype, kind, depth):
                if (result := results.get((name, dtype), results.get(name, 0.0))) is not None:
                    key = "error" if isinstance(result, str) else "value"
                    steps.append({"name": name, "device": device, "dtype": dtype, key: result})
    for check, device, _ in checks.together(names, depth):
        if (result := results.get(check.name, 0.0)) is not None:
            key = "error" if isinstance(result, str) else "value"
            steps.append({"name": check.name, "device": device, "dtype": "fp32", key: result})
    return [*({"event": each, **step} for step in steps for each in ("begin", "step")), {"event": "end"}]


def judged(results=None, expected=None, outcome=DONE, kind="gpu", depth="normal", windows=False, **machine):
    found = events(results, kind=kind, depth=depth, **machine)
    plan = dict(expected or {})
    found.insert(0, {"event": "variables", "values": plan.pop("in_force", {})})
    return judge(found, outcome, kind, Expected(**plan), Subject(is_windows=windows), depth=depth)


def brief(result):
    return result["status"], *ids(result)


def test_findings_name_the_framework_and_the_command_for_windows():
    subject = Subject("tensorflow", "TensorFlow", is_windows=True)
    (cpu_build,) = judge(events(hip=None), DONE, "gpu", subject=subject)["findings"]
    assert ("of TensorFlow" in cpu_build["summary"], "set-up for Windows" in cpu_build["remedy"]) == (True, True)
    (no_gpu,) = judge(events(gpus=()), DONE, "gpu", subject=subject)["findings"]
    assert "/dev/kfd" not in no_gpu["remedy"]


def test_copies_between_gpus_are_due_and_an_all_reduce_that_hangs_limits():
    two = {"gpus": ("gfx1100", "gfx1100"), "depth": "deep"}
    assert brief(judged({"copy_to_cuda:1": None}, **two)) == ("failed", "probe_incomplete")
    assert brief(judged({"all_reduce": 1.0}, **two)) == ("failed", "result_wrong")
    assert brief(judged({"all_reduce": "TimeoutError: late"}, **two)) == ("limited", "kernel_family_unavailable")


def test_a_hang_says_where_for_the_doctor():
    assert "stuck_in=import" in judge(events()[:1], HUNG, "gpu")["findings"][0]["evidence"]


def cards(*targets, ordered=True):
    rows = [{"gfx": gfx, "name": "Card", "index": n if ordered else None} for n, gfx in enumerate(targets)]
    return {"gpus": rows, "targets": [gfx for gfx in targets if gfx]}


@pytest.mark.parametrize(
    ("name", "dtype", "limit"),
    [
        *[("matmul", "fp32", 1e-4), ("softmax", "fp16", 1e-2), ("embedding_backward", "bf16", 4e-2)],
        *[("matmul_large", "fp32", 1e-4), ("matmul_large", "fp16", 5e-3), ("matmul_large", "bf16", 2e-2)],
        *[("matmul_exact", "bf16", 0), ("embedding", "fp16", 0), ("random", "fp32", 6), ("training", "fp16", 0.5)],
    ],
)
def test_a_score_passes_up_to_its_limit(name, dtype, limit):
    assert brief(judged({(name, dtype): limit}, depth="deep")) == ("passed",)
    result = judged({(name, dtype): limit + 1e-9}, depth="deep")
    assert brief(result) == ("failed", "training_stalled" if name == "training" else "result_wrong")
    assert "Do not train" in result["findings"][0]["remedy"]
    assert result["findings"][0]["evidence"].startswith(f"{name} ({dtype} on cuda:0): ")
    assert ("loss" in result["findings"][0]["evidence"]) == (name == "training")


@pytest.mark.parametrize("score", [math.nan, math.inf])
def test_a_score_that_is_no_number_fails_in_any_family(score):
    result = judged({"stft": score})
    assert brief(result) == ("failed", "result_not_finite")
    assert [each["score"] for each in result["checks"] if not each["passed"]] == [None]


@pytest.mark.parametrize("score", [1.0, math.nan])
def test_a_healthy_gfx11_card_may_train_though_head_size_512_is_wrong(score):
    result = judged({"attention_wide": score}, gpus=["gfx1151"])
    assert brief(result) == ("limited", "wide_attention_wrong")
    assert "Do not train" not in str(result["findings"])


def test_a_wrong_result_in_tritons_kernel_alone_names_its_variables():
    assert "AMDGCN_USE_BUFFER_OPS=0" in finding(judged({"matmul_outer": 1.0}), "result_wrong")["remedy"]
    assert "Do not train" in finding(judged({"matmul_outer": 1.0, "matmul": 1.0}), "result_wrong")["remedy"]


def test_sound_files_count_where_they_were_planned():
    fault = {"torchaudio_files": "ImportError: TorchCodec is required for load_with_torchcodec."}
    assert brief(judged(fault, {"audio": True})) == ("limited", "kernel_family_unavailable")
    assert brief(judged({"torchaudio_files": None}, {"audio": True})) == ("failed", "probe_incomplete")
    assert [each["name"] for each in judged(fault)["checks"] if each["skipped"]] == ["torchaudio_files"]


def test_a_library_that_jax_cannot_load_is_not_blamed_on_the_driver():
    found = [each for each in events() if "device" not in each and each.get("name") != "devices"]
    found.insert(-1, {"event": "step", "name": "devices", "error": "RuntimeError: Unknown backend rocm"})
    log = "INTERNAL: Failed to open xla_rocm_plugin.so: librocprofiler-sdk.so.1: cannot open shared object"
    result = judge(found, Outcome(0, stderr=log), "gpu", subject=Subject("jax", "JAX"))
    assert brief(result) == ("failed", "rocm_libraries_missing")
    assert "librocprofiler-sdk.so.1" in result["findings"][0]["evidence"]


def test_wrong_wide_attention_fails_elsewhere_and_has_a_way_round():
    assert "head size 512" in finding(judged({"attention_wide": 1.0}, gpus=["gfx1201"]), "result_wrong")["remedy"]
    for others in ({"attention": 1.0}, {"attention_wide": 1.0, "lstm": 1.0}):
        assert "512" not in finding(judged(others), "result_wrong")["remedy"]


@pytest.mark.parametrize("check", checks.CHECKS, ids=lambda check: check.name)
def test_an_error_says_what_will_not_work_and_never_do_not_train(check):
    result = judged({check.name: "RuntimeError: no\nsecond line"})
    (found,) = result["findings"]
    is_further = check.family in failures.FURTHER
    assert (result["status"], found["severity"]) == (("limited", "warning") if is_further else ("failed", "blocker"))
    assert {**failures.NEEDED, **failures.FURTHER}[check.family] in found["summary"]
    assert ("Do not train" in found["remedy"], "second line" in found["evidence"]) == (False, False)
    assert ("more" in found["evidence"]) == (len(check.dtypes) > 1)


@pytest.mark.parametrize(
    ("name", "error", "id", "cure"),
    [
        ("matmul", "HIP error: invalid device function", "gpu_kernels_missing", "Run setup"),
        ("matmul", "hipErrorInvalidValue", "operation_failed", "driver"),
        ("matmul", "CalledProcessError: gcc", "operation_failed", "driver"),
        ("softmax", "hipErrorInvalidValue", "operation_failed", "driver"),
        ("training", "CalledProcessError: gcc", "operation_failed", "driver"),
        ("batch_norm", "rocrand: miopenStatusUnknownError", "kernel_family_unavailable", "cudnn.enabled"),
        ("attention", "hipErrorInvalidValue", "attention_kernels_missing", "family"),
        ("attention_wide", "hipErrorInvalidValue", "kernel_family_unavailable", "MATH"),
        ("matmul_outer", "RuntimeError: Failed to find C compiler.", "c_compiler_missing", "gcc"),
        ("matmul_outer", "CalledProcessError: Command '['gcc']'", "c_compiler_missing", "python3-dev"),
        ("matmul_outer", "ImportError: triton", "operation_failed", "TORCH_DISABLE_NATIVE_JIT"),
        ("fft", "OutOfMemoryError: HIP out of memory", "gpu_memory_full", "other programs"),
        ("fft", "HIP error: an illegal memory access was encountered", "operation_failed", "rocm_version"),
        ("fft", "HIP error: invalid device function", "kernel_family_unavailable", "Run setup"),
        ("fft", "HIPFFT_INTERNAL_ERROR", "kernel_family_unavailable", "on the CPU"),
        ("batch_norm", "miopenStatusUnknownError", "kernel_family_unavailable", "cudnn.enabled"),
        ("lstm", "'rocrand.h' file not found", "kernel_family_unavailable", "g++"),
        ("lstm_dropout", "miopenStatusUnknownError", "kernel_family_unavailable", "cudnn.enabled"),
        ("lstm_dropout", "'rocrand/rocrand_xorwow.h' file not found", "kernel_family_unavailable", "dropout=0"),
        ("torchvision_nms", "operator torchvision::nms does not exist", "torchvision_broken", "Run setup"),
        ("torchvision_nms", "ModuleNotFoundError: No module named 'PIL'", "torchvision_broken", "Run setup"),
    ],
)
def test_the_cause_and_the_cure_of_an_error(name, error, id, cure):
    result = judged({name: error}, depth="deep")
    assert brief(result) == ("limited" if id == "kernel_family_unavailable" else "failed", id)
    assert cure in result["findings"][0]["remedy"]


def test_miopens_cure_depends_on_the_platform_and_on_what_it_printed():
    fault = dict.fromkeys(("batch_norm", "lstm_dropout"), "miopenStatusUnknownError")
    compiling = Outcome(0, stderr="MIOpen(HIP): Warning [BuildHip] fatal error: 'limits' file not found")
    assert "Visual Studio" in judged(fault, outcome=compiling, windows=True)["findings"][0]["remedy"]
    assert "g++" in judged(fault, outcome=compiling)["findings"][0]["remedy"]
    timing = Outcome(0, stderr="MIOpen(HIP): Error [EvaluateInvokers] Invalid elapsed time detected")
    found = judged(fault, outcome=timing)["findings"][0]
    assert ("Invalid elapsed time" in found["evidence"], "headers" in found["remedy"]) == (True, False)
    assert "dropout=0" in judged(fault, outcome=Outcome(0, stderr="rocrand_xorwow.h"))["findings"][0]["remedy"]


def test_torchvision_is_skipped_only_where_it_is_absent_and_unplanned():
    absent = dict.fromkeys(("torchvision_nms", "torchvision_roi_align"), NO_VISION)
    result, total = judged(absent), len(judged()["checks"])
    assert brief(result) == ("passed",)
    assert count(result["checks"]) == f"{total - 2} of {total - 2} checks, 2 skipped"
    assert [(each["passed"], each["error"]) for each in result["checks"] if each["skipped"]] == [(False, None)] * 2
    assert "torchvision_nms             skipped" in "\n".join(command.table({**result, "seconds": 1}, "PyTorch"))
    assert brief(judged(absent, {"torchvision": True})) == ("failed", "torchvision_broken")
    assert count([{"passed": True}, {"passed": False}]) == "1 of 2 checks"


@pytest.mark.parametrize(
    ("version", "kind", "dtype", "status"),
    [
        *[("2.0.1", "gpu", "bf16", "passed"), ("2.5.1", "cpu", "fp16", "passed"), ("2.0.1", "gpu", "fp16", "failed")],
        *[("2.5", "gpu", "bf16", "failed"), ("2.6.0", "cpu", "bf16", "failed")],
    ],
)
def test_only_an_old_torch_may_lack_a_dtype(version, kind, dtype, status):
    result = judged({("selection", dtype): "\"tril\" not implemented for 'BFloat16'"}, version=version, kind=kind)
    assert result["status"] == status
    assert judged({("selection", dtype): "other"}, version=version, kind=kind)["status"] == "failed"


def test_a_missing_result_is_never_a_pass():
    for name in ("copy", "matmul_backward", ("random", "bf16"), "torchvision_nms"):
        assert brief(judged({name: None})) == ("failed", "probe_incomplete")
    assert "The first is copy (fp32 on cuda:0)" in judged({"copy": None})["findings"][0]["evidence"]
    assert "probe_incomplete" in ids(judged({"copy": None, "fft": "no"}), "blocker")
    assert brief(judge(events(), DONE, "gpu", depth="deep")) == ("failed", "probe_incomplete")
    assert brief(judge(events(kind="cpu"), DONE, "cpu", depth="deep")) == ("failed", "probe_incomplete")
    assert brief(judged(dtypes=())) == ("failed", "probe_incomplete")
    for kept in (0, 2, 4):
        assert brief(judge([*events()[:kept], {"event": "end"}], DONE, "gpu")) == ("failed", "probe_incomplete")
    second_is_silent = [each for each in events(gpus=["gfx1100"] * 2) if each.get("device") != "cuda:1"]
    assert brief(judge(second_is_silent, DONE, "gpu")) == ("failed", "probe_incomplete")


@pytest.mark.parametrize("framework", ["tensorflow", "onnxruntime"])
def test_other_frameworks_owe_two_results(framework):
    def of(*names):
        kept = [each for each in events(dtypes=["fp32"]) if "device" not in each or each["name"] in names]
        return judge(kept, DONE, "gpu", subject=Subject(framework))["status"]

    assert (of("matmul", "convolution"), of("matmul")) == ("passed", "failed")


@pytest.mark.parametrize(
    ("kept", "outcome", "expected"),
    [
        (0, Outcome(127), ("failed", "python_missing")),
        (0, Outcome(1), ("crashed", "probe_crashed")),
        (0, Outcome(139), ("crashed", "probe_crashed")),
        (5, Outcome(127), ("crashed", "probe_crashed")),
        (-1, DONE, ("crashed", "probe_crashed")),
        (5, HUNG, ("timed_out", "probe_timed_out")),
        (5, Outcome(None, timed_out=True), ("timed_out", "probe_timed_out", "probe_unkillable")),
        (None, Outcome(-11), ("crashed_at_exit", "probe_crashed_at_exit")),
        (None, HUNG, ("hung_at_exit", "probe_hung_at_exit")),
        (None, Outcome(0, "noise"), ("passed", "probe_stray_output")),
    ],
)
def test_endings(kept, outcome, expected):
    result = judge(events()[:kept], outcome, "gpu")
    assert brief(result) == expected
    assert ("hung" in result["findings"][0]["summary"]) == outcome.timed_out
    assert kept != 5 or "copy (fp32 on cuda:0)" in result["findings"][0]["summary"]


def test_a_bad_ending_does_not_hide_a_fault_or_vouch_for_it():
    assert brief(judged({"copy": 1}, outcome=Outcome(-11))) == ("failed", "result_wrong")
    assert brief(judged({"copy": 1}, outcome=Outcome(0, "noise"))) == ("failed", "result_wrong")
    assert brief(judged({"fft": "no"}, outcome=HUNG)) == ("limited", "probe_hung_at_exit", "kernel_family_unavailable")


def test_speed():
    def timed(device="cuda:0", **fields):
        step = {"event": "step", "name": "speed", "device": device, "dtype": "fp32", **fields}
        return judge([*events()[:-1], step, {"event": "end"}], DONE, "gpu")

    assert timed(value={"cuda:0": 50, "cpu": 8})["speed"][0]["speedup"] == 6.25
    assert brief(timed(value={"cuda:0": 8, "cpu": 8})) == brief(timed("cpu", value={"cpu": 0})) == ("passed",)
    assert brief(timed(value={"cuda:0": 7, "cpu": 8})) == ("passed", "gpu_slower_than_cpu")
    assert brief(timed(value={"cuda:0": 50, "cpu": 8})) == ("passed",)
    assert brief(timed(error="no")) == ("failed", "operation_failed")


def test_builds():
    assert brief(judged(hip=None, expected={"version": "1"})) == ("failed", "torch_cpu_build")
    assert brief(judged(hip=None, cuda="13")) == ("failed", "torch_cuda_build")
    assert brief(judged(path="/home/a/.local/lib/python3.12/torch.py")) == ("passed", "torch_shadowed")
    assert brief(judged(path="/env/.local/lib/python3.12/torch.py")) == ("passed",)
    assert brief(judged(hip=None, kind="cpu", expected={"build": "cpu", **cards("gfx1201", "gfx1201")})) == ("passed",)
    for other in ({}, {"hip": None, "cuda": "13"}):
        assert brief(judged(kind="cpu", expected={"build": "cpu"}, **other)) == ("failed", "torch_build_mismatch")
    broken = [{"event": "step", "name": "import", "error": "ImportError"}, {"event": "end"}]
    assert brief(judge(broken, DONE, "gpu")) == ("failed", "torch_import_failed")


@pytest.mark.parametrize(
    ("found", "planned", "fits"),
    [
        ("2.15.0+rocm10.2.0", "2.15.0+rocm10.2.0", True),
        ("2.14.0+rocm10.2.0", "2.15.0+rocm10.2.0", False),
        ("2.14.0+rocm10.1.0", "2.14.0+rocm10.2.0", False),
        ("2.14.0+rocm10.2.0", "2.14.0+rocm10.1.0", False),
        ("2.9.1+rocm7.2.0.git7e19", "2.9.1+rocm7.2.0.lw.git7e19", True),
        ("2.6.0+git1ded221", "2.6.0+rocm6.4.1.git1ded221d", True),
        ("2.10.0+rocm7.2.0", "2.10.0+rocm7.2", True),
        ("2.16.0.dev20261201+rocm10.0", "nightly+rocm10.0", True),
        ("2.16.0.dev20261201+rocm7.2", "nightly+rocm10.0", False),
    ],
)
def test_the_planned_build(found, planned, fits):
    result = judged(version=found, expected={"build": "rocm", "version": planned})
    assert brief(result) == (("passed",) if fits else ("failed", "torch_build_mismatch"))


TWO, MIXED, IN_WSL = (
    cards("gfx1100", "gfx1100"),
    cards("gfx1100", "gfx1201"),
    cards("gfx1100", "gfx1201", ordered=False),
)
BEHIND_IGPU = {"gpus": [{"gfx": "gfx1100", "index": n} for n in (1, 2)], "targets": ["gfx1100"]}


@pytest.mark.parametrize(
    ("plan", "on_purpose", "stray", "seen", "id"),
    [
        (TWO, {}, {}, "gfx1100 gfx1100", None),
        (TWO, {}, {ROCR: "1,0"}, "gfx1100 gfx1100", None),
        (TWO, {}, {HIP: "0"}, "gfx1100 gfx1100 gfx1036", None),
        (TWO, {}, {HIP: "0"}, "gfx1100 gfx1100", None),
        (TWO, {}, {}, "gfx1100", "gpu_missing"),
        (TWO, {ROCR: "0,1", HIP: "1,7"}, {}, "gfx1100", None),
        (TWO, {}, {ROCR: "1"}, "gfx1100", "gpu_missing"),
        (TWO, {}, {"CUDA_VISIBLE_DEVICES": "0"}, "gfx1100", "gpu_missing"),
        (TWO, {}, {"GPU_DEVICE_ORDINAL": "0"}, "gfx1100", "gpu_missing"),
        (TWO, {HIP: "1"}, {}, "gfx1100", None),
        (TWO, {HIP: "1,7"}, {}, "gfx1100", None),
        (TWO, {HIP: "0"}, {"CUDA_VISIBLE_DEVICES": "1"}, "gfx1100", None),
        (TWO, {"CUDA_VISIBLE_DEVICES": "1"}, {}, "gfx1100", None),
        (TWO, {HIP: "0"}, {ROCR: "1"}, "gfx1100", "gpu_missing"),
        (TWO, {ROCR: "GPU-0123456789abcdef"}, {}, "gfx1100", None),
        (TWO, {ROCR: "GPU-0123456789abcdef,1"}, {}, "gfx1100", "gpu_missing"),
        (TWO, {}, {OVERRIDE: "11.0.1"}, "gfx1101 gfx1101", "gpu_target_mismatch"),
        (TWO, {}, {ROCR: "0,2"}, "gfx1100 gfx1036", "gpu_target_mismatch"),
        (MIXED, {HIP: "1"}, {}, "gfx1201", None),
        (MIXED, {HIP: "1"}, {}, "gfx1100", "gpu_missing"),
        (MIXED, {ROCR: "1,0", HIP: "0,2"}, {}, "gfx1201", None),
        (MIXED, {ROCR: "1,0", HIP: "0"}, {}, "gfx1100", "gpu_missing"),
        (BEHIND_IGPU, {ROCR: "1,2"}, {}, "gfx1100 gfx1100", None),
        (BEHIND_IGPU, {ROCR: "1,2"}, {HIP: "0"}, "gfx1100", "gpu_missing"),
        (IN_WSL, {}, {}, "gfx1201 gfx1100", None),
        (IN_WSL, {}, {}, "gfx1201", "gpu_missing"),
        (IN_WSL, {HIP: "0"}, {}, "gfx1201", None),
        (IN_WSL, {HIP: "0,1,2"}, {}, "gfx1201 gfx1100", None),
        (IN_WSL, {HIP: "0"}, {}, "gfx1036", "gpu_target_mismatch"),
        (IN_WSL, {}, {}, "- -", None),
        (IN_WSL, {}, {}, "-", "gpu_missing"),
        (cards("gfx1031"), {OVERRIDE: "10.3.0"}, {}, "gfx1030", None),
        (cards("gfx90c"), {OVERRIDE: "9.0.10"}, {}, "gfx90a", None),
        (cards("gfx1031"), {OVERRIDE: "10.3"}, {}, "gfx1030", "gpu_target_mismatch"),
        (cards("gfx1030", "gfx1031"), {f"{OVERRIDE}_2": "10.3.0"}, {}, "gfx1030 gfx1030", None),
        (cards("gfx1031", "gfx1030"), {f"{OVERRIDE}_2": "10.3.0"}, {}, "gfx1030 gfx1031", None),
        ({"targets": ["gfx1100", "gfx1201"]}, {}, {}, "gfx1201", None),
        ({"targets": ["gfx1100"]}, {}, {}, "gfx1201", "gpu_target_mismatch"),
        ({"targets": ["gfx1100"]}, {HIP: "0,1"}, {}, "gfx1100", None),
        ({"targets": ["gfx1100"]}, {ROCR: "GPU-1,GPU-2"}, {}, "gfx1201", "gpu_target_mismatch"),
        ({"targets": ["gfx1100"]}, {ROCR: "GPU-1,GPU-2"}, {}, "gfx1100", None),
        (cards("gfx1031"), {OVERRIDE: "10.3.0.0"}, {}, "gfx1030", "gpu_target_mismatch"),
        ({}, {}, {ROCR: "1"}, "gfx1201", None),
    ],
)
def test_the_planned_gpus(plan, on_purpose, stray, seen, id):
    variables = {"variables": on_purpose, "in_force": {"LANG": "C", **on_purpose, **stray}}
    expected = {**plan, **variables, "origins": dict.fromkeys(stray, "in /etc/environment")}
    result = judged(expected=expected, gpus=[None if each == "-" else each for each in seen.split()], dtypes=["fp32"])
    assert brief(result) == (("failed", id) if id else ("passed",))
    for found in result["findings"]:
        named = [name for name in variables["in_force"] if f" {name}=" in found["evidence"]]
        assert (named, "in /etc/environment" in found["evidence"]) == (list(stray), bool(stray))
        assert found["remedy"].startswith("Remove that variable") == bool(stray)


def test_a_variable_that_hides_every_gpu_is_named():
    (found,) = judged(expected={**TWO, "in_force": {HIP: ""}}, gpus=[])["findings"]
    assert (found["id"], f"{HIP}=''" in found["evidence"], "Remove" in found["remedy"]) == (
        "gpu_not_visible",
        True,
        True,
    )
    assert "Remove" not in finding(judged(gpus=[]), "gpu_not_visible")["remedy"]


def test_the_evidence_names_the_first_failure_and_counts_the_rest():
    (found,) = judged({("weight_norm", "fp32"): 1, ("copy", "bf16"): 2})["findings"]
    assert found["evidence"] == "weight_norm (fp32 on cuda:0): score 1, limit 0.0001 (and 1 more, in weight_norm, copy)"
    assert (found["id"], ids(judged({"weight_norm": 1}))) == ("result_wrong", ["result_wrong"])


def test_the_evidence_names_what_was_planned():
    result = judged(expected={"version": "2.1.2", "targets": ["gfx1201"]})
    assert "Planned: 2.1.2." in finding(result, "torch_build_mismatch")["evidence"]
    assert finding(result, "gpu_target_mismatch")["evidence"] == "Planned: a GPU of gfx1201. Seen: Card (gfx1100)."


def test_a_wrong_number_does_not_hide_a_later_error():
    assert brief(judged({"matmul": 1, "fft": "no"})) == ("failed", "result_wrong", "kernel_family_unavailable")


def test_the_quick_form_asks_for_less_and_misses_nothing_of_that():
    two = {"gpus": ("gfx1100", "gfx1100"), "depth": "quick"}
    assert (brief(judged(**two)), len(judged(**two)["checks"])) == (("passed",), 18)
    assert brief(judged({"matmul": 1.0}, **two))[0] == "failed"
    assert brief(judged({"softmax": None}, **two)) == ("failed", "probe_incomplete")
    assert brief(judge(events(depth="quick"), DONE, "gpu")) == ("failed", "probe_incomplete")
