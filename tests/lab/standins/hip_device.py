"""Present real CPU PyTorch as a ROCm build with HIP devices. Every number is computed on the CPU."""

import types

import torch


def present(version, find_gpus, has_kernels=lambda gfx: True, tamper=lambda name, result: result):
    """``find_gpus`` returns (name, gfx) pairs or raises. ``tamper`` may spoil the result of any operation."""

    class HipTensor(torch.Tensor):
        @classmethod
        def __torch_function__(cls, function, classes, args=(), kwargs=None):
            name = getattr(function, "__name__", "")
            if name == "cpu":
                return args[0].as_subclass(torch.Tensor)
            if any(type(arg) is torch.Tensor and arg.dim() for arg in args):
                raise RuntimeError("Expected all tensors to be on the same device, but found cuda:0 and cpu!")
            if name == "matmul" and args[0].dtype != torch.float32:  # as a GPU does it, and far faster on a CPU
                return torch.matmul(args[0].float(), args[1].float()).to(args[0].dtype)
            return tamper(name, super().__torch_function__(function, classes, args, kwargs))

    def to(tensor, *args, **kwargs):
        if not (args and str(args[0]).startswith("cuda")):
            return plain_to(tensor, *args, **kwargs)
        _, gfx = find_gpus()[int(str(args[0]).partition(":")[2] or 0)]
        if not has_kernels(gfx):
            raise RuntimeError("HIP error: device kernel image is invalid\nSearch for `hipErrorInvalidImage'")
        return tamper("to", tensor.clone().as_subclass(HipTensor))

    def count():
        try:
            return len(find_gpus())
        except RuntimeError:
            return 0

    def properties(index):
        name, gfx = find_gpus()[index]
        return types.SimpleNamespace(name=name, gcnArchName=f"{gfx}:xnack-")

    plain_to, torch.Tensor.to = torch.Tensor.to, to
    torch.__version__, torch.version.hip = version, "7.0.0-stand-in"
    torch.cuda.init = find_gpus
    torch.cuda.device_count = count
    torch.cuda.is_available = lambda: count() > 0
    torch.cuda.get_device_properties = properties
    torch.cuda.set_device = lambda index: None
    torch.cuda.is_bf16_supported = lambda: True
