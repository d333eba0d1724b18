---
# yamllint disable rule:line-length
- source: lllyasviel/stable-diffusion-webui-forge#436
  cause: The CUDA build on an AMD machine. A browser has translated the log.
  first: torch_cuda_build
  says: [gfxlab windows]
  log: |
    Python 3.10.6 [MSC v.1932 64 位 （AMD64）]
    设备：cpu
    警告：捕获异常“在您的系统上找不到 NVIDIA 驱动程序。请检查您是否拥有 NVIDIA GPU 并安装了 http://www.nvidia.com/Download/index.aspx' 的驱动程序，内存监视器已禁用
- source: lemonade-sdk/vllm-rocm#10
  cause: vLLM's extension was compiled for another torch.
  first: package_torch_mismatch
  says: [vllm]
  log: |
    WARNING: Failed to import from vllm._C with ImportError('.../_C.abi3.so: undefined symbol: _ZN3c103hip19getCurrentHIPStreamEa')
    AttributeError: '_OpNamespace' '_C' object has no attribute 'silu_and_mul'
    RuntimeError: Engine core initialization failed. See root cause above.
- source: beecave-homelab/insanely-fast-whisper-rocm#9
  cause: A nightly torch, whose Triton is not in the index that pip was given.
  first: rocm_part_not_in_index
  log: |
    #23 48.82 INFO: pip is looking at multiple versions of torch to determine which version is compatible with other requirements.
    #23 48.82 ERROR: No matching distribution found for pytorch-triton-rocm==3.2.0+git0d4682f0; platform_system == "Linux"
- source: C0untFloyd/roop-unleashed#740
  cause: onnxruntime-rocm was built for a later MIOpen than the one that is loaded.
  first: package_torch_mismatch
  says: [onnxruntime]
  never: [built for CUDA]
  log: |
    [E:onnxruntime:Default, provider_bridge_ort.cc:1536 TryGetProviderInfo_ROCM] [ONNXRuntimeError] : 1 : FAIL : Failed to load library libonnxruntime_providers_rocm.so with error: /home/a/envs/r/lib/python3.10/site-packages/onnxruntime/capi/libonnxruntime_providers_rocm.so: undefined symbol: miopenGetConvolutionSpatialDim, version MIOPEN_HIP_1
- source: microsoft/onnxruntime#5959
  cause: onnxruntime-gpu is for CUDA.
  first: package_cuda_build
  says: [rocm_framework=onnxruntime]
  log: |
    Traceback (most recent call last):
      File "/home/a/lib/python3.7/site-packages/onnxruntime/capi/_ld_preload.py", line 12, in <module>
        _libcublas = CDLL("libcublas.so.10", mode=RTLD_GLOBAL)
      File "/home/a/lib/python3.7/ctypes/__init__.py", line 356, in __init__
    OSError: libcublas.so.10: cannot open shared object file: No such file or directory
- source: pytorch/pytorch#188454
  cause: That build of torch does not find the ROCm that its wheels bring.
  first: rocm_libraries_missing
  log: |
    File "/e/lib/python3.12/site-packages/torch/__init__.py", line 444, in <module>
      from torch._C import *
    ImportError: librocm_sysdeps_liblzma.so.5: cannot open shared object file
- source: ROCm/TheRock#7027
  cause: A nightly for Windows lacks libraries that torch_hip.dll needs.
  first: windows_library_missing
  log: |
    OSError: [WinError 126] The specified module could not be found.
    Error loading ".../torch/lib/torch_hip.dll" or one of its dependencies.
- source: ROCm/TheRock#1552
  cause: A nightly for Windows cannot load its own ROCm.
  first: windows_library_missing
  log: |
    +++ Sanity checking installed torch
    Failed to load amdhip64.dll: amdhip64.dll: Can't open: The specified module could not be found.  (0x7E)
- source: ROCm/rccl#1454
  cause: RCCL cannot share memory between the GPUs.
  first: gpus_cannot_communicate
  log: |
    pc:19402:19419 [0] NCCL INFO NET/Plugin : Plugin load (librccl-net.so) returned 2 : librccl-net.so: cannot open shared object file: No such file or directory
    pc:19402:19419 [0] /usr/src/debug/rccl/build/hipify/src/transport/p2p.cc:237 NCCL WARN Cuda failure 'invalid argument'
    pc:19402:19419 [0] NCCL INFO /usr/src/debug/rccl/build/hipify/src/transport/p2p.cc:646 -> 1
- source: ROCm/tensorflow-upstream#2524
  cause: That TensorFlow's list of targets lacks a comma; a later one is right.
  first: program_kernels_missing
  says: [TensorFlow]
  never: [Vulkan]
  log: |
    2024-05-04 09:45:04.334204: I tensorflow/core/common_runtime/gpu/gpu_device.cc:2266] Ignoring visible gpu device (device: 0, name: Radeon RX 7900 XTX, pci bus id: 0000:03:00.0) with AMDGPU version : gfx1100. The supported AMDGPU versions are gfx1030gfx1100, gfx900, gfx906, gfx908, gfx90a, gfx940, gfx941, gfx942.
