"""What torchaudio needs beside its wheel, so that its load and save work."""

from __future__ import annotations

from dataclasses import replace

from ....module_utils._base.findings import info
from ....module_utils._base.versions import numbers
from ....module_utils._catalog import audio
from ....module_utils._formats.pins import Pin
from .. import bundled
from ..context import Context
from ..model import Action, Environment, Planning
from ..steps import Audio, Build


def may_add_ffmpeg(ctx: Context) -> bool:
    """Tell whether conda may install FFmpeg: only in our own Linux conda environment, without a lock or a bundle."""
    is_free = not (ctx.lock or ctx.settings.bundle)
    return is_free and ctx.settings.env_type == "conda" and ctx.request.side == "linux"


def plan(ctx: Context, env: Environment, build: Build, *, for_apps: bool) -> Planning[Audio]:
    """Return what is missing, and whether sound files will then work. ``for_apps`` asks for FFmpeg in any case."""
    reader, facts = _reader(env, build) or _reader_beside_conda(ctx, build), ctx.facts["env"]
    name = reader.partition("==")[0]
    from_conda = may_add_ffmpeg(ctx) and (for_apps or name == "torchcodec")
    if gets_ffmpeg := from_conda and not facts.get("has_ffmpeg"):
        size, on_disk = audio.FFMPEG_DOWNLOAD_GB, audio.FFMPEG_DISK_GB
        yield Action(
            "packages",
            "ffmpeg",
            "install conda's FFmpeg, for sound files",
            download_gb=size,
            disk_gb=on_disk,
            replaces=False,
        )
    step = Audio(conda=[audio.FFMPEG] if gets_ffmpeg else [])
    if not reader:
        return replace(
            step, works="torchaudio" in build.conda_present
        )  # from torch 2.9, conda's brings all that it needs
    if not (name in facts["packages"] or ctx.lock or (yield from bundled.has_wheel(ctx, name))):
        yield info(
            "bundle_lacks_audio",
            "With this bundle, torchaudio cannot load or save files.",
            evidence=f"The bundle has no {name}.",
            remedy="If you work with sound, run gfxlab collect again where the general index can be reached.",
        )
        return step
    locked = {entry["name"] for entry in (*ctx.lock["pip"], *ctx.lock["conda"])} if ctx.lock else set()
    has_ffmpeg = from_conda or "ffmpeg" in locked or ctx.facts["has_ffmpeg"] or facts.get("has_ffmpeg", False)
    works = has_ffmpeg or name != "torchcodec"
    if ctx.lock:
        return replace(step, reader=reader, works=works and name in locked)
    there = f"{name}=={facts['packages'][name]}" if name in facts["packages"] else None
    # A version of the user's own choice stays. One of ours for another torch does not.
    if gets_reader := there is None or (there != reader and there in audio.READERS.values()):
        yield Action(
            "packages", name, f"install {reader}, with which torchaudio reads and writes files", replaces=bool(there)
        )
    if not works:
        yield info(
            "audio_needs_ffmpeg",
            "torchaudio cannot load or save files here until FFmpeg is installed.",
            evidence="Setup adds FFmpeg only to a conda environment that it has made, and not from a bundle.",
            remedy="If you work with sound, install the system's package ffmpeg.",
        )
    return replace(step, reader=reader, works=works, pip=[reader] if gets_reader else [])


def _reader(env: Environment, build: Build) -> str:
    """Return the requirement for the package that torchaudio reads files with, or nothing if pip installs none."""
    lines = build.wheels.requirements if build.wheels else ()
    if not any("torchaudio" in line for line in lines) or numbers(env.python_version)[:2] > numbers(audio.LAST_PYTHON):
        return ""
    torch = numbers(Pin.parse(lines[0]).version) or (99,)  # a nightly has no number
    return next(line for since, line in audio.READERS.items() if torch >= numbers(since))


def _reader_beside_conda(ctx: Context, build: Build) -> str:
    """Return soundfile for conda's torchaudio before 2.9, which brings nothing that its load and save could use."""
    locked = (entry["version"] for entry in (ctx.lock["conda"] if ctx.lock else ()) if entry["name"] == "pytorch")
    version = next(locked, ctx.settings.torch_version) or ctx.facts["env"]["packages"].get("torch", "")
    is_old = "torchaudio" in build.conda_present and (0,) < numbers(version) < (2, 9)
    return audio.READERS["0"] if is_old else ""
