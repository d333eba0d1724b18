---
minor_changes:
  - Fine-tuning has the command ``finetune MODEL DATA.jsonl``, which takes a file and a data type that the card has. ``trl sft`` is still there.
  - Each application's check runs the line that setup prints. ComfyUI's also loads a model, samples and decodes.
  - "``torchaudio.load`` and ``save`` work in a default environment, and are checked. Setup adds conda's FFmpeg and a torchcodec for the CPU."
  - Validation says whether attention ran on a fused kernel.
  - The launcher lists the steps that need root before it asks for the password.
  - The catalog has the table ``tritons``. A row of ``apps`` may have a ``port``.
breaking_changes:
  - On native Linux, ``rocm_version=auto`` is 10.1.0 where an RX 5000 or RX 6000 is used, since the Triton of 10.2 cannot compile for them.
    An environment that has 10.2 keeps it, with a warning. To move it, run setup with ``-e rocm_version=10.1.0``.
  - A host that an earlier release has set up is ``drifted`` until setup has run once, which adds what sound files need.
  - "``llama-server`` and ``llama-cli`` no longer get ``-ngl 999``, so llama.cpp fits a large model to the card. Add it to force all layers there."
bugfixes:
  - The tests can no longer change the machine that runs them. One of them ran the real uninstall there.
  - In WSL, ROCm 7.2 and earlier no longer depend on AMD's OpenCL package to tell the loader where the libraries are.
  - A failed validation no longer says "run setup" or "run repair" where neither has anything to change.
  - RX 5000 and RX 6000 cards get the variables that keep PyTorch from Triton's faults on them.
  - A healthy gfx11 card is ``limited``, and not failed, where only attention with head size 512 is wrong.
  - Hiding an integrated GPU no longer stops Ray or vLLM.
  - Failures of MIOpen, JAX and llama.cpp name their own cause. A failed application names the line of yours that may have broken it.
  - llama.cpp's server listens on the port that setup prints.
  - The server check no longer stops a slow server, a private CA on Python 3.13, a host with dead IPv6, or a clone. Downloads no longer wait for dead IPv6.
  - An index that answers 403 to everything is called that, and not a missing package.
  - Whisper needs no root in a conda environment, nor where there is an ffmpeg. Uninstalling one's own environment needs none.
  - "``./run windows`` no longer warns about tags."
  - A host claim that root has made is released where ``/run/lock`` is closed to users.
