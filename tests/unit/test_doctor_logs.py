import textwrap
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plugins.module_utils._base import processes
from plugins.module_utils._base.download import checksum_error
from plugins.module_utils._base.errors import UserError
from plugins.plugin_utils._ansible.background import _FAILURES
from plugins.plugin_utils._doctor import log
from plugins.plugin_utils._doctor.evidence import of_failure, of_log
from plugins.plugin_utils._doctor.rules.table import RULES
from tests import worlds
from tests.patients import Patient, elsewhere, evidence_of, faults
from tests.worlds import diagnose, finding, ids

# One message for each rule that has signs, in other words than the rule's own.
MESSAGES = {
    "rocm_files_missing": '  File "rocm_sdk/__init__.py", line 52, in find_libraries\n    py_root = Path(py_module.__file__).parent\nTypeError: expected str, bytes or os.PathLike object, not NoneType',
    "rocm_wheels_mismatch": "ModuleNotFoundError: No module named 'rocm_sdk'",
    "torch_cuda_build": "RuntimeError: Found no NVIDIA driver on your system. Please check that you have a GPU",
    "torch_cpu_build": "AssertionError: Torch not compiled with CUDA enabled",
    "torch_not_installed": "ModuleNotFoundError: No module named 'torch'",
    "gpu_kernels_missing": "torch.AcceleratorError: HIP error: invalid device function",
    "torchvision_mismatch": "RuntimeError: operator torchvision::roi_align does not exist",
    "numpy_too_new": "A module that was compiled using NumPy 1.x cannot be run in NumPy 2.4.1 as it may crash.",
    "libstdcxx_old": "ImportError: /e/lib/libstdc++.so.6: version `GLIBCXX_3.4.32' not found (required by /opt/x.so)",
    "executable_stack": "ImportError: libhiprtc.so: cannot enable executable stack as shared object requires",
    "import_hangs": "rocSHMEM Could not open libnuma. Returning subprocess.TimeoutExpired: Command",
    "probe_crashed_at_exit": "Every result is right, but Python crashed while exiting. [probe_crashed_at_exit]",
    "override_malformed": "HSA_OVERRIDE_GFX_VERSION gfx1030 is invalid",
    "wsl_gpu_unsupported": "ROCR: unsupported GPU",
    "release_too_old_for_gpu": "No WDDM adapters found.",
    "wsl_runtime_renamed": "cp: cannot stat '/opt/rocm/lib/libhsa-runtime64.so.1.2': No such file or directory",
    "wsl_native_packages": "/mnt/c/src$ rocminfo ROCk module is NOT loaded, possibly no GPU devices",
    "release_not_for_wsl": "E: 无法定位软件包 hsa-runtime-rocr4wsl-amdgpu",
    "wsl_dkms_installed": "Building for 6.6.87.2-microsoft-standard-WSL2 WARNING: amdgpu dkms failed for running kernel",
    "wsl_bridge_missing": "python: symbol lookup error: libhsa-runtime64.so.1: undefined symbol: hsaKmtOpenKFD",
    "wsl_nvidia_adapter": "wddm.cpp:12: bool QueryAdapterInfo(D3DKMT_HANDLE): Assertion `ret == STATUS_SUCCESS' failed.",
    "windows_too_old": "[GetSegmentId] Failed to get segment id for type 1",
    "wsl_no_dxg": "ls: cannot access '/dev/dxg': No such file or directory",
    "wsl_profiler_abort": "agent.cpp:1093] Found 0 rocprofiler agents and 12 HSA agents. Aborting",
    "wslconfig_invalid": "wsl: Unknown key 'wsl2.memmory' in C:\\Users\\x\\.wslconfig:2",
    "user_not_in_group": 'someone is not member of "video" group, the default DRM access group.',
    "driver_secure_boot": "modprobe: ERROR: could not insert 'amdgpu': Key was rejected by service",
    "dkms_build_failed": "Error! Bad return status for module build on kernel: 7.0.0-9-generic (x86_64)",
    "driver_missing": "Linux 6.8.0-1-generic (x86_64) ROCk module is NOT loaded, possibly no GPU devices",
    "pcie_atomics_missing": "kfd kfd: amdgpu: skipped device 1002:73ff, PCI rejects atomics 109<145",
    "apt_source_dead": "E: The repository 'https://repo.radeon.com/rocm/apt/9 noble Release' does not have a Release file.",
    "apt_source_moving": "E: Failed to fetch Packages.gz  File has unexpected size (7 != 8). Mirror sync in progress?",
    "distribution_rocm_shadows": " rocm : Depends: rocminfo (= 1.0.0.60401-83~24.04) but 5.7.1-3build1 is to be installed",
    "apt_locked": "E: Could not get lock /var/lib/dpkg/lock-frontend. It is held by process 812 (unattended-upgr)",
    "apt_key_missing": "The following signatures couldn't be verified: NO_PUBKEY 9386B48A1A693C5C",
    "ray_needs_hip_selector": "RuntimeError: Please use HIP_VISIBLE_DEVICES instead of ROCR_VISIBLE_DEVICES",
    "triton_lacks_gpu": "k.py:4:1: error: unsupported target: 'gfx1030'\nRuntimeError: PassManager::run failed",
    "rocm_libraries_missing": "ImportError: libroctx64.so.4: cannot open shared object file: No such file or directory",
    "c_compiler_missing": "/tmp/tmp1/hip_utils.c:5:10: fatal error: Python.h: No such file or directory",
    "cxx_headers_missing": "/tmp/comgr-1/include/miopen_type_traits.hpp:1:10: fatal error: 'type_traits' file not found",
    "disk_full": "ERROR: Could not install packages due to an OSError: [Errno 28] Plus d'espace disponible",
    "miopen_cache_damaged": "MIOpen Error: Internal error while accessing SQLite database: file is not a database",
    "miopen_cache_unwritable": "Internal error while accessing SQLite database: attempt to write a readonly database",
    "miopen_cache_shared": "MIOpen Error: Internal error while accessing SQLite database: locking protocol",
    "torch_held": "The conflict is caused by: The user requested (constraint) torch==2.14.0+rocm10.1.0",
    "zluda_cublas_lt": "ZLUDA RuntimeError: CUDA error: CUBLAS_STATUS_NOT_SUPPORTED when calling `cublasLtMatmulAlgoGetHeuristic(",
    "sudo_password_needed": 'fatal: [pc]: FAILED! => {"msg": "Missing sudo password"}',
    "gpu_out_of_memory": "torch.OutOfMemoryError: HIP out of memory. Tried to allocate 2.00 GiB.",
    "host_out_of_memory": "./train.sh: line 4:  8812 Killed  python train.py",
    "gpu_not_visible": "RuntimeError: No HIP GPUs are available",
    "gpu_fault": "HW Exception by GPU node-1 (Agent handle: 0x55) reason :GPU Hang",
    "program_crashed": "段错误 (核心已转储)",
    "attention_kernel_missing": "RuntimeError: No available kernel. Aborting execution.",
    "bitsandbytes_library_missing": "RuntimeError: CUDA Setup failed despite GPU being available.",
    "container_cdi_missing": "Error: setting up CDI devices: unresolvable CDI devices amd.com/gpu=all",
    "container_device_missing": "Error: stat /dev/kfd: no such file or directory",
    "container_groups": "Error: looking up supplemental groups for container 1f: Unable to find group render",
    "container_nvidia_runtime": 'Error response from daemon: could not select device driver "" with capabilities: [[gpu]].',
    "container_selinux": 'avc:  denied  { map } for  pid=4 comm="python" path="/dev/kfd" dev="devtmpfs"',
    "data_type_unsupported": "RuntimeError: \"addmm_cuda\" not implemented for 'Float8_e4m3fn'",
    "driver_firmware_missing": "amdgpu 0000:03:00.0: Direct firmware load for amdgpu/gc_12_0_1_pfp.bin failed with error -2",
    "driver_start_failed": "amdgpu 0000:03:00.0: amdgpu: Fatal error during GPU init",
    "flash_attention_backend_missing": "ModuleNotFoundError: No module named 'flash_attn_2_cuda'",
    "gpu_assertion": "RuntimeError: HIP error: device-side assert triggered",
    "gpu_job_timeout": "[drm:amdgpu_job_timedout [amdgpu]] *ERROR* ring gfx_0.0.0 timeout, signaled seq=1, emitted seq=3",
    "gpu_off_bus": "amdgpu 0000:03:00.0: amdgpu: device lost from bus!",
    "gpu_number_invalid": "RuntimeError: CUDA error: invalid device ordinal",
    "gpu_page_fault": "amdgpu: [gfxhub0] no-retry page fault (src_id:0 ring:24 vmid:8 pasid:32769)",
    "gpu_scheduler_hang": "amdgpu: MES might be in unrecoverable state, issue a GPU reset",
    "iommu_fault": "amdgpu 0000:03:00.0: AMD-Vi: Event logged [IO_PAGE_FAULT domain=0x0012]",
    "miopen_failed": "RuntimeError: miopenStatusUnknownError",
    "numbers_not_finite": "step 12 loss=nan",
    "package_cuda_build": "pynvml.NVMLError_LibraryNotFound: NVML Shared Library Not Found",
    "package_needs_cuda": "OSError: CUDA_HOME environment variable is not set. Please set it to your CUDA install root.",
    "package_torch_mismatch": "RuntimeError: Detected that PyTorch and TorchAudio were compiled with different CUDA versions.",
    "program_kernels_missing": 'level=WARN msg="amdgpu too old gfx803" gpu=0',
    "program_on_cpu": "warning: no usable GPU found, --gpu-layers option will be ignored",
    "program_rocm_mismatch": 'msg="unable to verify rocm library: no suitable rocm found, falling back to CPU"',
    "rocm_devel_missing": "clang: error: cannot find ROCm device library; provide its path via '--rocm-path'",
    "shared_memory_small": "ERROR: Unexpected bus error encountered in worker. This might be caused by insufficient shared memory (shm).",
    "torch_distributed_missing": "RuntimeError: Distributed package doesn't have NCCL built in",
    "triton_unusable": "RuntimeError: 0 active drivers ([]). There should only be one.",
    "vllm_platform_missing": "RuntimeError: Failed to infer device type",
    "windows_app_control": "An Application Control policy has blocked this file. (os error 4551)",
    "windows_build_tools_missing": "error: Microsoft Visual C++ 14.0 or greater is required.",
    "windows_library_missing": "OSError: [WinError 1114] Eine DLL-Initialisierungsroutine ist fehlgeschlagen.",
    "zluda_cudnn": "ZLUDA RuntimeError: cuDNN error: CUDNN_STATUS_INTERNAL_ERROR",
    "zluda_sdk_missing": "ZLUDA RuntimeError: Found no NVIDIA driver on your system.",
    "amdsmi_failed": "amdsmi.amdsmi_exception.AmdSmiLibraryException: Error code: 34",
    "blas_failed": "RuntimeError: CUDA error: HIPBLAS_STATUS_INTERNAL_ERROR when calling `hipblasLtMatmul`",
    "directml_limit": "RuntimeError: Expected all tensors to be on the same device, but found privateuseone:0 and cpu!",
    "framework_backend_missing": "RuntimeError: Unable to initialize backend 'rocm': no plugin",
    "gpus_cannot_communicate": "ncclUnhandledCudaError: Call to CUDA function failed.",
    "rocm_part_not_in_index": "ERROR: No matching distribution found for rocm[libraries]==10.1.0",
    "attention_failed": "in sdpa RuntimeError: HIP error: invalid argument",
    "hipcc_uses_nvcc": "hipcc -c a.hip nvcc fatal   : Unknown option '--offload-arch'",
    "torch_too_old": "AttributeError: module 'torch' has no attribute 'float8_e4m3fn'",
    "rocm_packages_unavailable": "E: Unable to locate package rocm-hip-sdk",
    "model_unreadable": "llama_model_load: error loading model: unknown model architecture: 'qwen9'",
    "windows_launcher_stale": "Fatal error in launcher: Unable to create process using 'python.exe'",
    "package_kernels_missing": "AssertionError: One of GPU archs of ['gfx1151'] is invalid or not supported",
    "apu_memory_limited": "amdgpu: unknown parameter 'gtt_size' ignored",
    "harmless_allocator": "UserWarning: expandable_segments not supported on this platform",
    "igpu_visible": "AMD arch: gfx1036",
    "triton_kernel_unsupported": "OutOfResources: out of resource: shared memory, Required: 81920, Hardware limit: 65536.",
    "harmless_gpu_names": "/opt/amdgpu/share/libdrm/amdgpu.ids: No such file or directory",
    "harmless_attention_fallback": "UserWarning: 1Torch was not compiled with memory efficient attention.",
    "harmless_miopen_search": "MIOpen(HIP): Warning [IsEnoughWorkspace] Solver <GemmFwdRest>, workspace required: 9",
    "harmless_wsl_no_kfd": "ls: cannot access '/dev/kfd': No such file or directory (in WSL2)",
    "harmless_wsl_smi": "ERROR:root:Driver not initialized (amdgpu not found in modules)",
    "harmless_wsl_ioctl": "[ 3.1] misc dxg: dxgk: dxgkio_query_adapter_info: Ioctl failed: -22",
    "harmless_driver_nag": "Warning: Windows driver is old, please update it.",
    "harmless_vamgr": "pid:81 tid:0x7f [~VaMgr] free_list_ size is not 1.",
    "harmless_bridge_loaded": "Load librocdxg.so successully!",
    "harmless_libnuma": "E-001h rocSHMEM Could not open libnuma. Returning",
    "harmless_blas_fallback": "UserWarning: Attempting to use hipBLASLt on an unsupported architecture! "
    "Overriding blas backend to hipblas (Triggered internally at Context.cpp:296.)",
}
# These count only in our own tasks, or where the log names an install of ROCm.
OF_INSTALLS = {
    "folder_not_writable": "EnvironmentNotWritableError: The current user does not have write permissions",
    "certificate_untrusted": "[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: unable to get local issuer",
    "proxy_refused": "Invalid response from proxy: HTTP/1.1 407 Proxy Authentication Required",
    "server_unreachable": "Err:1 https://repo.radeon.com/rocm Temporary failure resolving 'repo.radeon.com'",
    "download_damaged": "ERROR: THESE PACKAGES DO NOT MATCH THE HASHES FROM THE REQUIREMENTS FILE.",
    "download_refused": "Cannot download https://example.org/a.sh: HTTP Error 503: Service Unavailable.",
    "package_not_found": "ERROR: No matching distribution found for trasnformers",
    "wheel_not_found": "ERROR: No matching distribution found for torch==2.9.1+rocm6.4",
}
FORMS = {
    "plain": lambda text: text.encode(),
    "colour": lambda text: " ".join(f"\x1b[1;31m{word}\x1b[0m" for word in text.split(" ")).encode(),
    "wrapped": lambda text: textwrap.fill(text, 30, break_on_hyphens=False).encode(),
    "boxed": lambda text: "".join(f"│ {line:30} │\n" for line in textwrap.wrap(text, 30)).encode(),
    "powershell": lambda text: "\r\n".join(text[n : n + 17] for n in range(0, len(text), 17)).encode("utf-16"),
    "utf16_without_bom": lambda text: f"PS> python train.py\r\n{text}\r\n".encode("utf-16-le"),
    "utf32": lambda text: text.encode("utf-32"),
    "utf16_big_endian_without_bom": lambda text: f"$ python train.py\n{text}".encode("utf-16-be"),
    "among_gbk": lambda text: "错误：無法".encode("gbk") + text.encode() + "。请重试".encode("gbk"),  # noqa: RUF001
    "bom_and_crlf": lambda text: f"{text}\r\n".encode("utf-8-sig"),
    "after_zeros": lambda text: bytes(9001) + text.encode(),
    "after_other_bytes": lambda text: b"Gr\xf6\xdfe 5%\r 9%\r" + text.encode(),
}


def read(path):
    evidence = of_log(str(path))
    return diagnose(worlds.native("NVIDIA GeForce RTX 4070"), None, {}, evidence).public


def test_every_rule_with_signs_has_a_message_here():
    assert sorted(MESSAGES | OF_INSTALLS) == sorted(rule.id for rule in RULES if rule.signs or rule.proofs)
    assert len({rule.id for rule in RULES}) == len(RULES)


@pytest.mark.parametrize("id", MESSAGES)
def test_a_pasted_message_is_known_however_it_was_saved(tmp_path, id):
    for name, form in FORMS.items():
        (tmp_path / name).write_bytes(form(MESSAGES[id]))
        result = read(tmp_path / name)
        assert (name, result["findings"][0]["id"]) == (name, id)
        assert not id.startswith("harmless") or faults(result) == []


def of_task(text):
    return diagnose(worlds.wsl(), None, {}, of_failure({"msg": text})).public


@pytest.mark.parametrize("id", OF_INSTALLS)
def test_a_rule_about_installs_applies_only_to_ours(id):
    text = (
        OF_INSTALLS[id].replace("repo.radeon.com", "data.test").replace("+rocm6.4", "").replace("Cannot download", "")
    )
    assert [(each["id"], each["severity"]) for each in of_task(text)["findings"]] == [(id, "blocker")]
    assert faults(elsewhere(text)) == []


@pytest.mark.parametrize(
    "id",
    ["download_damaged", "download_stalled", "server_refuses", "disk_full", "torch_held", "package_not_found"],
)
def test_an_error_of_our_own_is_known_by_its_id_whatever_its_words(id):
    assert faults(of_task(str(UserError("Any cause.", "Any remedy.", id=id, output="more")))) == [id]


@pytest.mark.parametrize(
    "text",
    [
        "ERROR: Could not find a version (from versions: none)\nERROR: No matching distribution found for pandsa",
        "Because pandsa was not found in the package registry and you require pandsa, we can conclude",
        "PackagesNotFoundError: The following packages are not available from current channels:\n\n  - pandsa\n",
        "The following package could not be installed\n└─ pandsa =* * does not exist (perhaps a typo or a missing channel).",
    ],
)
def test_a_mistyped_package_is_named_unless_the_network_is_down(text):
    found = of_task(text)
    assert (faults(found), "pandsa" in found["findings"][0]["remedy"]) == (["package_not_found"], True)
    assert faults(of_task(f"{OF_INSTALLS['server_unreachable']}\n{text}")) == ["server_unreachable"]


def test_a_failed_task_gets_only_its_own_cause_whichever_program_it_names():
    facts = worlds.wsl()
    for disk in facts["disks"].values():
        disk["free_gb"] = 0.1
    for program in ("python", "ollama"):
        found = diagnose(facts, None, {}, of_failure({"msg": f"{program}: {MESSAGES['apt_locked']}"})).public
        assert faults(found) == ["apt_locked"]


def test_a_wait_for_apts_lock_is_no_stalled_download():
    waiting = processes.Outcome(-9, f"Waiting for cache lock: {MESSAGES['apt_locked'][3:]}\n", timed_out=True)
    with pytest.raises(UserError) as error:
        processes.require_download(waiting, "apt-get install")
    assert faults(of_task(str(error.value))) == ["apt_locked"]


def test_our_errors_carry_their_ids():
    with pytest.raises(UserError) as stalled:
        processes.require_download(processes.Outcome(-9, timed_out=True), "podman pull")
    errors = {"download_stalled": stalled.value, "download_damaged": checksum_error("a", "0", "1", "")}
    errors |= {"step_killed": _FAILURES["killed"], "disk_full": _FAILURES["unsaved"]}
    assert [faults(of_task(str(error)))[0] for error in errors.values()] == list(errors)


def test_one_message_has_other_causes_in_wsl_than_on_native_linux(tmp_path):
    wsl, native = Patient(tmp_path / "a").set_up(), Patient(tmp_path / "b", native=True, driver=None)
    error = "ERROR:root:Driver not initialized (amdgpu not found in modules)"
    assert (ids(wsl.doctor(error)), ids(native.doctor(error))[0]) == (["harmless_wsl_smi"], "driver_missing")


def test_away_from_the_host_a_shared_message_states_no_cause_and_lists_what_to_look_at():
    (found,) = elsewhere("File /mnt/c/src/train.py\nRuntimeError: No HIP GPUs are available")["findings"]
    assert (found["basis"], found["severity"], "Windows has" in found["remedy"]) == ("possible", "warning", True)


def test_an_unknown_error_is_called_unknown_even_beside_a_harmless_one():
    result = elsewhere("Load librocdxg.so successully!\nKeyError: 'learning_rate'\n")
    assert ids(result) == ["error_unknown", "harmless_bridge_loaded"]
    assert finding(result, "error_unknown")["evidence"] == "Line 2 of the log: KeyError: 'learning_rate'"


def test_100_mb_take_little_memory(tmp_path):
    with open(tmp_path / "log", "w") as stream:
        for _ in range(100):
            stream.write(f"step 1, error rate 0.25 {'=' * 75}\n" * 10_000)
        stream.write(f"{MESSAGES['gpu_out_of_memory']}\ndone\n")
    tracemalloc.start()
    result = read(tmp_path / "log")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert result["findings"][0]["evidence"].startswith("Line 1000001 of the log: torch.OutOfMemoryError")
    assert peak < 40 * 2**20


@pytest.mark.parametrize("filler", ["x\n", "x "])
@pytest.mark.parametrize("before_the_edge", [20, 4020])
def test_a_message_across_the_edge_of_a_piece(filler, before_the_edge):
    text = filler * ((2**20 - before_the_edge) // 2) + MESSAGES["torch_cuda_build"] + " " + filler * 9000
    assert faults(elsewhere(text)) == ["torch_cuda_build"]


@pytest.mark.parametrize(
    ("content", "advice"),
    [(None, "no such file"), (b" \n", "2>&1"), (b"\x89PNG\r\n", "picture"), (log.SIZE_LIMIT + 1, "tail -n")],
)
def test_a_log_that_cannot_be_used_is_refused_with_the_next_step(tmp_path, content, advice):
    if content:
        with open(tmp_path / "log", "wb") as stream:
            stream.truncate(content) if isinstance(content, int) else stream.write(content)
    assert advice in finding(read(tmp_path / "log"), "setting_invalid")["remedy"]


@given(st.lists(st.text(max_size=30) | st.sampled_from(list(MESSAGES.values())), max_size=5).map("".join))
def test_any_text_gives_short_excerpts_without_control_characters(text):
    for excerpt in evidence_of(text).excerpts:
        assert len(excerpt["text"]) < 1000
        assert not {"\x1b", "\0", "\r"} & set(excerpt["text"])


def test_a_failed_loop_is_explained_from_its_items():
    result = {"msg": "One or more items failed", "results": [{"failed": True, "stderr": MESSAGES["apt_locked"]}]}
    assert faults(diagnose(worlds.wsl(), None, {}, of_failure(result)).public) == ["apt_locked"]
