"""The probe on real CPU PyTorch: as it is, and presented as a HIP device with one fault at a time."""

import functools
import os
import signal

import pytest

from plugins.module_utils._base import processes
from plugins.module_utils._probe import program, runner
from plugins.module_utils._probe.expectation import Expected
from tests.lab import supplies
from tests.lab.cache import STANDINS, write
from tests.worlds import finding, ids, module

PRELUDE = f"""
import atexit, os, runpy, sys, time, torch
gpus, has_kernels = [("Stand-in", "gfx1100")], lambda gfx: True
def find_gpus(): return gpus
def tamper(name, result): return result
{{}}
runpy.run_path({str(STANDINS / "hip_device.py")!r})["present"]("2.0+rocm", find_gpus, has_kernels, tamper)
"""
# A function of torch, and the checks that must notice when it is wrong.
KERNELS = """
bmm:matmul_batched,matmul_outer mv:matmul_vector _grouped_mm:matmul_experts conv1d:convolution_1d,convolution_grouped
conv3d:convolution_3d conv_transpose1d:convolution_transposed_1d conv_transpose2d:convolution_transposed
layer_norm:layer_norm rms_norm:rms_norm group_norm:group_norm batch_norm:batch_norm,batch_norm_eval silu:activation
_weight_norm:weight_norm softmax:softmax sin:arithmetic var:reduction cumprod:cumsum tril:selection topk:sort
index_select:indexing embedding:embedding index_add:scatter_add bincount:counting multinomial:multinomial
randn_like:random avg_pool2d:pooling interpolate:interpolation grid_sample:grid_sample pad:reflection gru:gru
lstm:lstm,lstm_dropout ctc_loss:ctc_loss fft_irfft:fft stft:stft linalg_solve:solver
"""


@functools.cache
def python():
    return str(supplies.cpu_torch("3.12") / "env/bin/python")


@pytest.fixture(autouse=True)
def _small_products(monkeypatch):
    """The full size for a GPU runs in the scenarios."""
    monkeypatch.setitem(runner._SOURCES, "program", runner._SOURCES["program"].replace('"gpu": 4096', '"gpu": 640'))


@pytest.fixture
def on_gpu(tmp_path):
    def run(fault="", timeout=300, **options):
        write(tmp_path / "sitecustomize.py", PRELUDE.format(fault))
        return runner.validate([python()], "gpu", {"PYTHONPATH": str(tmp_path)}, timeout, **options)

    return run


def spoil(condition, action):
    return f"def tamper(name, result):\n    if {condition}:\n        {action}\n    return result"


def failed(result):
    return {(check["name"], check["dtype"]) for check in result["checks"] if not (check["passed"] or is_audio(check))}


def is_audio(check):
    """This PyTorch comes without torchaudio, so that check is skipped. test_real_audio.py has the real one."""
    return check["name"] == "torchaudio_files" and check["skipped"]


def test_the_module_passes_real_pytorch_on_the_cpu():
    result = module("hip_validate", python=python(), device="cpu")
    assert (result["status"], result["findings"], result["changed"], result.get("failed")) == (
        "passed",
        [],
        False,
        None,
    )
    operations = ("matmul", "linear", "convolution", "attention")
    names = {"copy", "matmul_large", "matmul_exact", *operations, *(f"{name}_backward" for name in operations)}
    expected = {(name, dtype) for name in names for dtype in ("fp32", "fp16", "bf16")}
    assert {(check["name"], check["dtype"]) for check in result["checks"]} > expected
    assert all(check["score"] <= check["limit"] for check in result["checks"] if not is_audio(check))
    assert [device["attention"] for device in result["devices"]] == ["fused"]
    assert all(check["score"] > 0 for check in result["checks"] if check["limit"])  # so two things were compared
    assert result["speed"][0]["gflops"] > 0


def test_the_module_fails_a_cpu_build_and_still_returns_its_result():
    result = module("hip_validate", python=python())
    assert (result["failed"], result["status"], ids(result), result["checks"]) == (
        True,
        "failed",
        ["torch_cpu_build"],
        [],
    )


def test_a_cuda_build(tmp_path):
    write(tmp_path / "sitecustomize.py", "import torch; torch.version.cuda = '13.0'")
    assert ids(runner.validate([python()], "gpu", {"PYTHONPATH": str(tmp_path)}, 300)) == ["torch_cuda_build"]


@pytest.mark.parametrize(("interpreter", "id"), [("/no/python", "python_missing"), (None, "torch_import_failed")])
def test_no_python_or_no_torch(tmp_path, interpreter, id):
    write(tmp_path / "torch.py", "raise ImportError('libamdhip64.so.7: cannot open shared object file')")
    result = runner.validate([interpreter or python()], "gpu", {"PYTHONPATH": str(tmp_path)}, 300)
    assert (result["status"], ids(result)) == ("failed", [id])


def test_every_gpu_is_checked_although_all_are_available(on_gpu):
    result = on_gpu("gpus.append(('Small', 'gfx1036')); has_kernels = lambda gfx: gfx == 'gfx1100'")
    assert (result["status"], ids(result, "blocker")) == ("failed", ["gpu_kernels_missing"])
    alone = [check for check in result["checks"] if not (check["name"].startswith("copy_to") or is_audio(check))]
    assert {(check["device"], check["passed"]) for check in alone} == {("cuda:0", True), ("cuda:1", False)}


def test_no_gpu(on_gpu):
    result = on_gpu("def find_gpus(): raise RuntimeError('No HIP GPUs are available')")
    assert "No HIP GPUs" in finding(result, "gpu_not_visible")["evidence"]


def test_one_wrong_tile_in_any_operation(on_gpu):
    operations = "name in ('matmul', 'linear', 'conv2d', 'scaled_dot_product_attention', 'roi_align')"
    result = on_gpu(spoil(operations, "result.data.view(-1, result.shape[-1])[16:32, :16] = 0"))
    assert (result["status"], ids(result, "blocker")) == ("failed", ["result_wrong"])
    names = ("matmul", "linear", "convolution", "attention", "matmul_large", "matmul_exact")
    assert failed(result) >= {(name, dtype) for name in names for dtype in program.DTYPES}
    assert ("torchvision_roi_align", "fp32") in failed(result)


def test_one_element_off_by_one_and_one_bad_gradient(on_gpu):
    fault = """
def tamper(name, result):
    if name == 'matmul' and len(result) > 512 and result.data.eq(result.data.round()).all():
        result.data[600, 3] += 1
    if name == 'grad' and result[0].dtype == torch.float16 and result[0].shape[-1] == 64:
        result[2].data[1, 2, :16, :16] = 0
    return result
"""
    assert failed(on_gpu(fault)) == {("attention_backward", "fp16"), *(("matmul_exact", d) for d in program.DTYPES)}


def test_nan(on_gpu):
    result = on_gpu(
        spoil(
            "name == 'grad' and result[0].dtype == torch.bfloat16", "result[-1].data[5 % len(result[-1])] = torch.nan"
        )
    )
    assert ids(result, "blocker") == ["result_not_finite"]
    assert {dtype for _, dtype in failed(result)} == {"bf16"}


def test_a_bad_copy(on_gpu):
    assert ("copy", "fp32") in failed(on_gpu(spoil("name == 'to' and len(result) == 1024", "result.data[9, 9] += 1")))


def test_errors_in_one_operation_and_in_torchvision(on_gpu):
    result = on_gpu(
        "sys.modules['torchvision'] = None\n" + spoil("name == 'linear'", "raise RuntimeError('hipBLASLt')"),
        expected=Expected(torchvision=True),
    )
    assert ids(result, "blocker") == ["operation_failed", "torchvision_broken"]
    assert {name for name, _ in failed(result)} == {
        "linear",
        "linear_backward",
        "torchvision_nms",
        "torchvision_roi_align",
    }


def test_a_crash_is_placed_and_earlier_results_are_kept(on_gpu):
    result = on_gpu(spoil("name == 'conv2d'", "os.kill(os.getpid(), 11)"))
    assert (result["status"], len(result["checks"])) == ("crashed", 5)
    assert "convolution (fp32 on cuda:0)" in finding(result, "probe_crashed")["summary"]
    assert "signal 11" in finding(result, "probe_crashed")["evidence"]


def test_a_crash_only_at_exit(on_gpu):
    result = on_gpu("atexit.register(os.kill, os.getpid(), 11)")
    assert (result["status"], ids(result, "blocker"), failed(result)) == ("crashed_at_exit", [], set())
    assert "probe_crashed_at_exit" in ids(result, "warning")


def test_a_hang_only_at_exit(on_gpu, monkeypatch):
    monkeypatch.setattr(runner, "EXIT_GRACE", 1)
    result = on_gpu("atexit.register(time.sleep, 9999)", timeout=9999)
    assert (result["status"], ids(result, "blocker")) == ("hung_at_exit", [])


def test_stray_output_does_no_harm(on_gpu):
    result = on_gpu(spoil("name == 'linear'", r"""os.write(1, b'{"event": "end"}\xff Load librocdxg.so')"""))
    assert (result["status"], ids(result, "info")) == ("passed", ["probe_stray_output"])
    assert "librocdxg" in result["output"]


def test_a_hang(tmp_path):
    write(tmp_path / "torch.py", "import time; print('rocSHMEM'); time.sleep(9999)")
    result = runner.validate([python()], "gpu", {"PYTHONPATH": str(tmp_path)}, 4)
    assert (result["status"], ids(result), result["output"]) == ("timed_out", ["probe_timed_out"], "rocSHMEM")
    assert "import" in result["findings"][0]["summary"]


def test_a_child_that_cannot_be_killed_is_left_behind(tmp_path, monkeypatch):
    """Uninterruptible sleep cannot be had on demand, so a kill that has no effect stands in for it."""
    write(tmp_path / "torch.py", "import time; print('listing'); time.sleep(9999)")
    survivors = []
    monkeypatch.setattr(processes.os, "killpg", lambda pid, number: survivors.append(pid))
    result = runner.validate([python()], "gpu", {"PYTHONPATH": str(tmp_path)}, 4)
    os.kill(survivors[0], signal.SIGKILL)
    assert (result["status"], ids(result), result["output"]) == (
        "timed_out",
        ["probe_timed_out", "probe_unkillable"],
        "listing",
    )


def test_the_deep_level_notices_a_network_that_does_not_learn(on_gpu):
    assert on_gpu(depth="deep")["status"] == "passed"
    stalled = on_gpu("torch.optim.SGD.step = lambda self: None", depth="deep")
    assert (ids(stalled, "blocker"), failed(stalled)) == (["training_stalled"], {("training", "fp16")})


def test_the_residue_of_gfx11_passes_and_a_missing_torchvision_is_skipped(on_gpu):
    """The stand-in's own residue is negative; this adds one of the other sign to every other row."""
    residue = spoil("name == 'matmul' and len(result) > 512", "result.data[::2] += 2**-16 * result.data[::2].eq(0)")
    result = on_gpu(f"sys.modules['torchvision'] = None\n{residue}")
    assert (result["status"], ids(result, "blocker")) == ("passed", [])
    assert failed(result) == {("torchvision_nms", "fp32"), ("torchvision_roi_align", "fp32")}
    assert {check["skipped"] for check in result["checks"] if not check["passed"]} == {True}


def test_every_check_notices_a_wrong_result_of_its_own_kernel(on_gpu):
    kernels = dict(each.split(":") for each in KERNELS.split())
    fault = f"""
def tamper(name, result):
    if name in {list(kernels)}:
        values = (result[0] if isinstance(result, (tuple, list)) else result).data
        values[: max(len(values) // 4, 1)] = 1 if name in ('multinomial', 'randn_like') else 0
    return result
"""
    result = on_gpu(fault)
    assert ids(result, "blocker") == ["result_wrong"]
    names = {name for names in kernels.values() for name in names.split(",")}
    assert {(each["name"], each["dtype"]) for each in result["checks"] if each["name"] in names} <= failed(result)
    assert not {"matmul", "attention", "convolution", "copy"} & {name for name, _ in failed(result)}


def test_a_failed_launch_is_blamed_on_its_own_check(on_gpu):
    """As on a real card: the result is rubbish, copying it back works, and the next kernel raises."""
    fault = """
pending = []
def tamper(name, result):
    if name == 'scaled_dot_product_attention':
        pending.append(name)
        return result * 0
    if pending and name not in ('to', 'detach', 'mul', '__get__'):
        pending.clear()
        raise RuntimeError('HIP error: invalid argument\\nSearch for `hipErrorInvalidValue')
    return result
"""
    result = on_gpu(fault)
    assert ids(result, "blocker") == ["attention_kernels_missing"]
    assert {name.partition("_")[0] for name, _ in failed(result)} == {"attention"}


def test_kernels_that_only_some_models_need(on_gpu):
    condition = "name in ('batch_norm', 'gru') or (name == 'scaled_dot_product_attention' and result.shape[-1] == 512)"
    result = on_gpu(spoil(condition, "raise RuntimeError('miopenStatusUnknownError')"))
    assert (result["status"], ids(result, "blocker")) == ("limited", [])
    assert all(word in finding(result, "kernel_family_unavailable")["summary"] for word in ("VAE", "ResNet", "GRU"))


def test_triton_needs_a_compiler_unless_it_is_turned_off(tmp_path):
    write(tmp_path / "triton-3.8.0.dist-info/METADATA", "Name: triton\nVersion: 3.8.0\n")
    write(tmp_path / "sitecustomize.py", PRELUDE.format("").replace("2.0+rocm", "2.14.0+rocm10.1.0"))
    bare = {"PYTHONPATH": str(tmp_path), "PATH": str(tmp_path), "CC": None}
    result = runner.validate([python()], "gpu", bare, 300)
    assert (ids(result, "blocker"), failed(result)) == (["c_compiler_missing"], {("matmul_outer", "fp32")})
    assert runner.validate([python()], "gpu", {**bare, "TORCH_DISABLE_NATIVE_JIT": "1"}, 300)["status"] == "passed"


def test_a_copy_that_arrives_as_zeros_from_one_card_to_the_other_fails(on_gpu):
    fault = """
gpus *= 2
def tamper(name, result):
    caller = sys._getframe(2).f_locals
    return result * 0 if (caller.get("source"), caller.get("target")) == ("cuda:1", "cuda:0") else result
"""
    result = on_gpu(fault)
    copies = {(each["device"], each["name"]): each["passed"] for each in result["checks"] if "copy_to" in each["name"]}
    assert copies == {("cuda:0", "copy_to_cuda:1"): True, ("cuda:1", "copy_to_cuda:0"): False}
    assert (result["status"], ids(result, "blocker")) == ("failed", ["result_wrong"])


@pytest.mark.parametrize(
    ("fault", "wanted"),
    [
        ("", "0.0"),
        pytest.param("torch.distributed.all_reduce = lambda tensor: None", "2088796.0", marks=pytest.mark.long),
        ("torch.distributed.all_reduce = lambda tensor: time.sleep(999)", "did not finish in 3 seconds"),
    ],
)
def test_a_real_all_reduce_with_gloo_and_one_that_is_wrong_or_hangs(fault, wanted, tmp_path):
    write(tmp_path / "together.py", runner._SOURCES["together"])
    call = f"together.all_reduce(torch, ['cpu', 'cpu'], {3 if 'sleep' in fault else 600})"
    write(tmp_path / "main.py", f"import time, torch, together\n{fault}\nif __name__ == '__main__': print({call})")
    outcome = processes.run([python(), "main.py"], timeout=700, cwd=tmp_path)
    assert outcome.tail(1).endswith(f" {wanted}") or outcome.stdout == f"{wanted}\n"


@pytest.mark.long
def test_the_deep_level_runs_that_all_reduce_on_the_cpu():
    result = module("hip_validate", python=python(), device="cpu", deep=True)
    assert [each["passed"] for each in result["checks"] if each["name"] == "all_reduce"] == [True]


def test_attention_on_the_math_kernel_is_said_and_the_setting_that_is_named_cures_it(on_gpu):
    card = "gpus[:] = [('RX 9060 XT', 'gfx1200')]"
    slow = on_gpu(card)
    assert (slow["status"], slow["devices"][0]["attention"]) == ("passed", "math")
    assert ids(slow, "warning").count("attention_not_fused") == 1
    fast = on_gpu(f"{card}\nimport os; os.environ['TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL'] = '1'")
    assert (fast["devices"][0]["attention"], "attention_not_fused" in ids(fast)) == ("fused", False)
