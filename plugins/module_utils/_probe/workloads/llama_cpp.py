"""Have llama.cpp list its devices, and generate with a tiny model that is written here.

The model's tables make each token follow the one before it, so the right answer is known.
"""

from __future__ import annotations

import array
import os
import random
import re
import struct

from .base import Base, last_words, require, require_right

_WIDTH, _TOKENS, _COUNT = 288, 259, 8  # three special tokens, and one for each byte
_FIRST = 3 + ord("a")
_SOFTWARE = re.compile("llvmpipe|lavapipe|swiftshader|basic render", re.IGNORECASE)


class Workload(Base):
    STEPS = ("devices", "generate")

    def devices(self) -> str:
        output = self.complete("llama-server", "--list-devices")
        self.chosen, self.name = "none", "the CPU"
        if self.kind == "cpu":
            return "llama-server runs"
        listed = re.findall(r"^ +((?:ROCm|Vulkan)[0-9]+): (.*?)(?: \([0-9]+ MiB.*)?\r?$", output, re.MULTILINE)
        gpus = [each for each in listed if re.search("^ROCm|AMD|Radeon|RADV", " ".join(each))]
        gpus = [each for each in gpus if not _SOFTWARE.search(each[1])]
        silent = "llama.cpp lists no AMD GPU, and would use the CPU without a word."
        require(gpus, f"{silent} It printed: {last_words(output)}")
        self.chosen, self.name = gpus[0]
        return f"it lists {self.name} as {self.chosen}"

    def generate(self) -> str:
        path = os.path.join(self.folder, "tiny.gguf")
        with open(path, "wb") as stream:
            stream.write(_model())
        line = self.printed("llama-server -m MODEL.gguf", {"MODEL.gguf": path})
        with self.server([*line, "--device", self.chosen, "--verbose"], "--host", "/health") as api:
            asked = {"prompt": [1, _FIRST], "n_predict": _COUNT, "temperature": 0}
            text, log = api.ask("/completion", asked)["content"], api.output()
        if self.kind == "gpu":
            moved = re.search(r"offloaded ([0-9]+)/([0-9]+) layers", log)
            require(moved and moved[1] == moved[2], f"It used the CPU: {moved[0] if moved else 'no layers offloaded'}.")
        right = bytes(range(ord("b"), ord("b") + _COUNT)).decode()
        require_right(text == right, f"It generated {text!r} on {self.name}, and not {right!r}.")
        return f"it generates the right {_COUNT} tokens on {self.name}"


def _model() -> bytes:
    """Return a tiny model as a GGUF 3 file. Its small random weights run every kernel but do not change the answer."""
    draw = random.Random(0)

    def table(shift: int) -> list[float]:
        return [float(column == row - shift) for row in range(_TOKENS) for column in range(_WIDTH)]

    noise = [draw.gauss(0, 0.002) for _number in range(_WIDTH * _WIDTH)]
    matrices = "attn_q attn_k attn_v attn_output ffn_gate ffn_up ffn_down".split()
    tensors = {
        "token_embd": ((_WIDTH, _TOKENS), table(0)),
        "output": ((_WIDTH, _TOKENS), table(1)),
        **dict.fromkeys(("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"), ((_WIDTH,), [1.0] * _WIDTH)),
        **{f"blk.0.{name}": ((_WIDTH, _WIDTH), noise) for name in matrices},
    }
    sizes = {"context_length": 256, "embedding_length": _WIDTH, "feed_forward_length": _WIDTH, "block_count": 1}
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
    fields = {
        "general.architecture": struct.pack("<I", 8) + _text("llama"),
        **{f"llama.{name}": struct.pack("<II", 4, size) for name, size in sizes.items()},
        "llama.attention.head_count": struct.pack("<II", 4, 3),
        "llama.attention.layer_norm_rms_epsilon": struct.pack("<If", 6, 1e-5),
        "tokenizer.ggml.model": struct.pack("<I", 8) + _text("llama"),
        "tokenizer.ggml.tokens": struct.pack("<IIQ", 9, 8, _TOKENS) + b"".join(map(_text, tokens)),
        "tokenizer.ggml.token_type": struct.pack(f"<IIQ{_TOKENS}i", 9, 5, _TOKENS, 2, 3, 3, *[6] * 256),
    }
    head = b"GGUF" + struct.pack("<IQQ", 3, len(tensors), len(fields))
    head += b"".join(_text(name) + value for name, value in fields.items())
    data = b""
    for name, (shape, values) in tensors.items():  # each is in fp32, and a multiple of 32 bytes long
        head += _text(f"{name}.weight") + struct.pack(f"<I{len(shape)}QIQ", len(shape), *shape, 0, len(data))
        data += array.array("f", values).tobytes()
    return head + bytes(-len(head) % 32) + data


def _text(text: str) -> bytes:
    return struct.pack("<Q", len(text)) + text.encode()
