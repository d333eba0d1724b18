---
# yamllint disable rule:line-length
- source: Nerogar/OneTrainer#1716
  cause: Fused attention fails in one release's wheels, and works in the one before.
  first: attention_failed
  log: |
    torch 2.12.0+rocm7.14.1, gfx1200
      File "D:\t\venv\Lib\site-packages\diffusers\models\attention_processor.py", line 2777, in __call__
    torch.AcceleratorError: CUDA error: invalid argument
    Search for `hipErrorInvalidValue` in https://rocm.docs.amd.com/projects/HIP/en/latest/index.html
- source: ostris/ai-toolkit#563
  cause: Importing a torchaudio that does not fit torch aborts.
  first: error_unknown
  log: |
    terminate called after throwing an instance of 'std::bad_alloc'
      what():  std::bad_alloc
- source: Nerogar/OneTrainer#1381
  cause: pytorch.org's ROCm wheels are only for Linux.
  first: wheel_not_found
  says: [gfxlab windows]
  log: |
    × No solution found when resolving dependencies:
    ╰─▶ Because torch==2.9.1+rocm6.3 has no wheels with a matching platform
        tag (e.g., `win_amd64`) and you require torch==2.9.1+rocm6.3, we can
        conclude that your requirements are unsatisfiable.
- source: likelovewant/ollama-for-amd#55
  cause: The Windows driver was too old.
  first: program_crashed
  says: [driver]
  log: |
    msg="inference compute" id=0 library=rocm variant="" compute=gfx1150 driver=6.1 name="AMD Radeon(TM) 890M Graphics" total="14.2 GiB"
    Error: llama runner process has terminated: exit status 2
- source: deepspeedai/DeepSpeed#3091
  cause: Building all of DeepSpeed's operators includes those that are only for CUDA.
  first: package_needs_cuda
  log: |
    DS_BUILD_OPS=1
    Traceback (most recent call last):
      File "/tmp/DeepSpeed/op_builder/builder.py", line 44, in installed_cuda_version
    AssertionError: CUDA_HOME does not exist, unable to compile CUDA op(s)
- source: graphdeco-inria/gaussian-splatting#688
  cause: hipcc took NVIDIA's compiler, on an MI100.
  first: hipcc_uses_nvcc
  log: |
    creating build/temp.linux-x86_64-cpython-39/hip_rasterizer
    nvcc fatal : Unknown option '-fPIC'
- source: ROCm/TheRock#2847
  cause: That nightly's hipBLASLt fails on gfx1102.
  first: blas_failed
  says: [TORCH_BLAS_PREFER_HIPBLASLT=0]
  log: |
    File "C:\ComfyUI\venv\Lib\site-packages\torch\nn\modules\linear.py", line 134, in forward
    RuntimeError: CUDA error: HIPBLAS_STATUS_INVALID_VALUE when calling `hipblasLtMatmulAlgoGetHeuristic( ltHandle, computeDesc.descriptor()

    Prompt executed in 93.84 seconds
- source: pytorch/pytorch#147626
  cause: That wheel lacks gfx1102.
  first: gpu_kernels_missing
  log: |
    PyTorch detects GPU: True
    Traceback (most recent call last):
      File "/home/a/test_gpu.py", line 7, in <module>
    RuntimeError: HIP error: invalid device function
    For debugging consider passing AMD_SERIALIZE_KERNEL=3
- source: ROCm/legacy-rocm-build#5668
  cause: That wheel lacks gfx1151.
  first: gpu_kernels_missing
  says: [gfx1151]
  log: |
    product: Strix Halo [Radeon Graphics / Radeon 8050S Graphics / Radeon 8060S Graphics]
    ROCk module version 6.16.6 is loaded
    RuntimeError: HIP error: invalid device function
- source: ROCm/TheRock#6869
  cause: A nightly for Windows has no working kernels for gfx1150.
  first: gpu_kernels_missing
  says: [device-gfx1150]
  log: |
    Platform: Windows, gfx1150
    :3:hip_device_runtime.cpp   :706 : 1849971489 us: [pid:16704 tid: 0xde175] hipGetDevice: Returned hipSuccess : 0
    CUDA error: device kernel image is invalid
