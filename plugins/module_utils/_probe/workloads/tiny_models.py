"""Models that are made on the spot, so that a check downloads nothing."""

from __future__ import annotations

from typing import Any

_UNET, _WIDTH, _TEXT = "model.diffusion_model", 320, 768  # ComfyUI knows Stable Diffusion 1.5 by these widths


def save_llama(path: str, words: int, sizes: dict[str, Any], dtype: str = "float32", *, counts: bool = False) -> None:
    """Save a tiny Llama with ``words`` tokens, such as w3. With ``counts``, it always predicts the next number."""
    import tokenizers
    import torch
    import transformers

    torch.manual_seed(0)
    model = transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=words, **sizes))
    if counts:
        model.model.embed_tokens.weight.data = torch.eye(words)
        model.lm_head.weight.data = torch.eye(words).roll(1, 0)
    model.to(getattr(torch, dtype)).save_pretrained(path)
    names = {"</s>" if number == 2 else f"w{number}": number for number in range(words)}
    table = tokenizers.Tokenizer(tokenizers.models.WordLevel(names, unk_token="w0"))
    table.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    transformers.PreTrainedTokenizerFast(tokenizer_object=table, eos_token="</s>").save_pretrained(path)


def save_diffusion(path: str) -> None:
    """Save 32 MB of random weights that load as Stable Diffusion 1.5: one level of its U-Net, and TAESD as its VAE."""
    import safetensors.torch
    import torch

    draw, tensors = torch.Generator().manual_seed(0), {}
    for name, shape in {**_unet(), **_taesd()}.items():
        is_norm, has_bias = len(shape) == 1, not name.endswith("!")
        name, inputs = name.rstrip("!"), torch.Size(shape[1:]).numel()
        tensors[f"{name}.weight"] = torch.ones(shape) if is_norm else torch.randn(shape, generator=draw) / inputs**0.5
        tensors |= {f"{name}.bias": torch.zeros(shape[0])} if has_bias else {}
    tensors["first_stage_model.taesd_decoder.19.weight"] /= 20  # so that the picture is not all black and white
    tensors["first_stage_model.taesd_decoder.19.bias"] += 0.5
    tensors["first_stage_model.vae_scale"], tensors["first_stage_model.vae_shift"] = (
        torch.tensor(1.0),
        torch.tensor(0.0),
    )
    tensors["cond_stage_model.transformer.text_model.final_layer_norm.weight"] = torch.ones(_TEXT)
    safetensors.torch.save_file({name: each.half() for name, each in tensors.items()}, path)


def _unet() -> dict[str, tuple[int, ...]]:
    """Return the shape of each layer's weight. A name that ends in ! has no bias."""
    wide, time = _WIDTH, 4 * _WIDTH

    def residual(inputs: int) -> dict[str, tuple[int, ...]]:
        layers = {"in_layers.0": (inputs,), "in_layers.2": (wide, inputs, 3, 3), "emb_layers.1": (wide, time)}
        layers |= {"out_layers.0": (wide,), "out_layers.3": (wide, wide, 3, 3)}
        return layers | ({"skip_connection": (wide, inputs, 1, 1)} if inputs != wide else {})

    block: dict[str, tuple[int, ...]] = {"ff.net.0.proj": (8 * wide, wide), "ff.net.2": (wide, 4 * wide)}
    block |= {f"norm{number}": (wide,) for number in (1, 2, 3)}
    for name, inputs in (("attn1", wide), ("attn2", _TEXT)):
        block |= {f"{name}.to_q!": (wide, wide), f"{name}.to_k!": (wide, inputs), f"{name}.to_v!": (wide, inputs)}
        block[f"{name}.to_out.0"] = (wide, wide)
    attention = {"norm": (wide,), "proj_in": (wide, wide, 1, 1), "proj_out": (wide, wide, 1, 1)}
    parts: dict[str, dict[str, Any]] = {
        "": {"time_embed.0": (time, wide), "time_embed.2": (time, time), "out.0": (wide,), "out.2": (4, wide, 3, 3)},
        "input_blocks.0.": {"0": (wide, 4, 3, 3)},
        "input_blocks.1.0.": residual(wide),
        "input_blocks.1.1.": attention,
        "input_blocks.1.1.transformer_blocks.0.": block,
        "output_blocks.0.0.": residual(2 * wide),
        "output_blocks.1.0.": residual(2 * wide),
    }
    return {f"{_UNET}.{start}{name}": shape for start, layers in parts.items() for name, shape in layers.items()}


def _taesd() -> dict[str, tuple[int, ...]]:
    square = (64, 64, 3, 3)
    layers = {f"{block}.conv.{n}": square for block in (3, 4, 5, 8, 9, 10, 13, 14, 15, 18) for n in (0, 2, 4)}
    layers |= {"1": (64, 4, 3, 3), "7!": square, "12!": square, "17!": square, "19": (3, 64, 3, 3)}
    return {f"first_stage_model.taesd_decoder.{name}": shape for name, shape in layers.items()}
