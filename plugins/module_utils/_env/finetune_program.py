"""The command finetune: TRL's supervised fine-tuning with LoRA, on one GPU and in a data type that it has.

gfxlab.rocm copies this file into an environment, so it stands alone. The command passes the data type first.
"""

# This runs outside Ansible.
# pylint: disable=ansible-bad-function

from __future__ import annotations

import glob
import json
import os
import sys
import tempfile

_USAGE = """\
Usage: finetune MODEL DATA [OPTIONS]

MODEL    a folder, or a name on Hugging Face, such as distilbert/distilgpt2
DATA     a .jsonl file with lines such as {"text": "..."}; a .json, .csv, .txt or .parquet file;
         a folder; or a name on Hugging Face
OPTIONS  those of TRL, such as --output_dir tuned or --num_train_epochs 1. trl sft --help lists them"""
_PRECISIONS = {"bfloat16": ["--bf16"], "float16": ["--fp16"], "float32": ["--use_cpu", "--bf16", "false"]}
_LOADERS = {".jsonl": "json", ".json": "json", ".csv": "csv", ".txt": "text", ".parquet": "parquet"}


def main() -> str | None:
    dtype, *words = sys.argv[1:]
    if {"-h", "--help"} & set(words[:1]):
        print(_USAGE)
        return None
    if len(words) < 2 or any(word.startswith("-") for word in words[:2]):
        return _USAGE
    model, data, *more = words
    loader = None if os.path.isdir(data) else _LOADERS.get(os.path.splitext(data)[1].lower())
    if loader and not (os.path.isfile(data) and os.path.getsize(data)):
        return f"The file {os.path.abspath(data)} is missing or empty. Check its name."
    if dtype != "float32":
        shown = os.environ.get("HIP_VISIBLE_DEVICES", os.environ.get("CUDA_VISIBLE_DEVICES", "0"))
        os.environ["HIP_VISIBLE_DEVICES"] = os.environ["CUDA_VISIBLE_DEVICES"] = shown.partition(",")[0]
    is_chosen = any(word.startswith(("--bf16", "--fp16")) for word in more)
    options = ["--use_peft", "--model_name_or_path", model, *_PRECISIONS[dtype] * (not is_chosen)]

    from datasets.exceptions import DatasetGenerationError
    from trl.scripts import sft

    with tempfile.TemporaryDirectory() as folder:
        config = os.path.join(folder, "data.yaml")  # TRL takes a single file only through its configuration
        with open(config, "w", encoding="utf-8") as stream:
            json.dump({"datasets": [{"path": loader, "data_files": glob.escape(os.path.abspath(data))}]}, stream)
        options += ["--config", config] if loader else ["--dataset_name", data]
        arguments = sft.make_parser(prog="finetune").parse_args_and_config([*options, *more])
    try:
        sft.main(*arguments)
    except DatasetGenerationError as error:
        return f"{data} cannot be read: {error.__cause__}\nSave it as UTF-8, with one example on each line."
    except KeyError as error:
        if error.args != (field := arguments[1].dataset_text_field,):
            raise
        return f"The examples in {data} have no field {field!r}. Name yours with --dataset_text_field."
    return None


if __name__ == "__main__":
    sys.exit(main())
