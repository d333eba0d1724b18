"""A stand-in for torchaudio's load and save, for WAV files. From 2.9 the real ones only call torchcodec."""

import array
import importlib
import wave

import torch


def _require_backend():
    if tuple(map(int, torch.__version__.split(".")[:2])) < (2, 9):
        importlib.import_module("soundfile")
        return
    try:
        importlib.import_module("torchcodec")
    except ModuleNotFoundError as error:
        raise ImportError("TorchCodec is required for load_with_torchcodec. Please install torchcodec.") from error


def save(path, sound, rate):
    _require_backend()
    with wave.open(path, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(array.array("h", (sound[0] * 32768).round().int().tolist()).tobytes())


def load(path):
    _require_backend()
    with wave.open(path) as file:
        return torch.tensor(
            [array.array("h", file.readframes(file.getnframes())).tolist()]
        ) / 32768, file.getframerate()
