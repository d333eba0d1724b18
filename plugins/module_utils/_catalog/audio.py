"""What torchaudio reads and writes files with. AMD has no torchcodec, and PyPI's is for CUDA from 0.14."""

from __future__ import annotations

# By the first torch that needs it, the newest first. These builds of torchcodec are for the CPU.
READERS = {"2.11": "torchcodec==0.13.0", "2.10": "torchcodec==0.10.0", "2.9": "torchcodec==0.9.1", "0": "soundfile"}
LAST_PYTHON = "3.14"  # for which those have wheels
FFMPEG = "ffmpeg<9"  # for conda. torchcodec loads the libraries of FFmpeg 4 to 8
FFMPEG_DOWNLOAD_GB, FFMPEG_DISK_GB = 0.2, 0.6
