"""Causes that only a log can show, and what can be said of a message whose cause was not found."""

from __future__ import annotations

from collections.abc import Iterator
from signal import SIGSEGV

from ....module_utils._formats import parts
from .. import values
from ..rule import Clue, Rule
from ..scene import Scene
from ..symptoms import CRASH, GPU_FAULT, NO_GPU, WINDOWS_CRASH

_OF_PROGRAM = (
    "Try the program's newest official build, and its Vulkan build. On Windows, update AMD's driver. If the "
    "processor has an integrated GPU beside the card, hide it with HIP_VISIBLE_DEVICES."
)
_THERE = "Run doctor on that machine with the program's environment activated. Then run repair to validate it."

_NOT_IN_INDEX = (
    "[package_not_found]", "No matching distribution found for *", "was not found in the package registry",
    "PackagesNotFoundError", "does not exist (perhaps a typo",
)  # fmt: skip
_UNREACHABLE = (
    "Temporary failure resolving", "Temporary failure in name resolution", "Name or service not known",
    "Could not resolve host", "Failed to establish a new connection", "Cannot connect to proxy",
    "HTTP 000 CONNECTION FAILED", "Could not connect to server", "Failed to fetch*Could not connect",
    "<url* error [Errno", "ReadTimeoutError", "We couldn't connect to",
)  # fmt: skip
_UNTRUSTED = (
    "certificate verify failed", "Certificate verification failed", "CondaSSLError", "SSL certificate problem",
)  # fmt: skip
_PARTS = tuple(
    f"{words} {name}*"
    for words in ("No matching distribution found for", "there is no version of")
    for name in ("pytorch-triton-rocm", "triton-rocm", "rocm[", "rocm-sdk", "amd-torch")
)
_NO_NETWORK = ("Retrying (Retry(", "Could not fetch URL")


def _of_program(scene: Scene) -> str:
    beside = " Windows loads the driver's amdhip64 DLL before that on PATH: copy your ROCm's beside the program."
    return _OF_PROGRAM + beside * (scene.platform == "windows") if scene.program else ""


def _only_processors(scene: Scene) -> Iterator[Clue]:
    line = scene.place(values.LISTED)
    if line and {match[1] for _each, match in scene.matches(values.AGENT)} == {"CPU"} and not scene.targets:
        yield line, "rocminfo lists only the processor."


def _is_ordinary_package(scene: Scene) -> bool:
    """Tell whether pip's missing package is no part of the build, and no network error explains the message."""
    name = parts.normalise(scene.first(values.UNKNOWN_PACKAGE))
    return not (parts.is_part(name) or scene.find(*_PARTS) or scene.find(*_NO_NETWORK, *_UNREACHABLE, *_UNTRUSTED))


def _unknown_package(scene: Scene) -> str:
    name = scene.first(values.UNKNOWN_PACKAGE)
    return f"Check the spelling of {name}, and that the version asked for exists for this Python." if name else ""


# fmt: off
RULES = (
    Rule(
        id="conda_terms_not_accepted",
        summary="conda is set to use Anaconda's channels, whose terms have not been accepted.",
        remedy="Use conda-forge alone, as setup does, or a venv. Or read the terms and accept them yourself.",
        confirm="conda config --show channels lists defaults.",
        signs=("CondaToS*Error", "Terms of Service have not been accepted"),
    ),
    Rule(
        id="certificate_untrusted",
        summary="A server's certificate is not trusted, usually because a proxy replaces it.",
        remedy="Name your network's CA in rocm_ca_file. Outside setup, set cert for pip, or ssl_verify for conda.",
        confirm="curl -I with the same URL reports the certificate too.",
        signs=_UNTRUSTED,
    ),
    Rule(
        id="proxy_refused",
        summary="The proxy's user name or password is wrong or missing.",
        remedy="Correct them in rocm_proxy. In the password, write @ as %40.",
        confirm="curl -I --proxy with the same proxy and URL is refused too.",
        signs=("Proxy Authentication Required", "Tunnel connection failed: 40*", "CONNECT tunnel failed, response 40*"),
    ),
    Rule(
        id="server_unreachable",
        summary="A download failed because the server could not be reached.",
        remedy="Check the network, DNS and rocm_proxy, and run again. What is already installed is kept.",
        confirm="curl -I with the same URL fails too.",
        signs=_UNREACHABLE,
    ),
    Rule(
        id="server_refuses",
        summary="A package index, or a proxy before it, refuses this network. The packages' names are not at fault.",
        remedy="Choose another mirror, with rocm_mirror_preset, rocm_mirror_pip or rocm_mirror_torch. If the index "
        "is private, give its login in the URL.",
        confirm="curl with the index's URL and pip/ at its end gets the status 403 too.",
        signs=("[server_refuses]",),
    ),
    Rule(
        id="download_damaged",
        summary="A download arrived damaged or incomplete, and was not used.",
        remedy="Run the command again. If the error stays, a proxy or a mirror is changing the file.",
        confirm="curl with the same URL gives another size or checksum each time, or a page of text.",
        signs=(
            "[download_damaged]", "DO NOT MATCH THE HASHES", "incomplete-download", "IncompleteRead",
            "ChecksumMismatchError", "File not valid: ",
            "Transferred a partial file", "Error reading from server", "unexpected eof while reading",
            ".deb Hash Sum mismatch",
        ),
    ),
    Rule(
        id="download_refused",
        summary="The server answered with an error instead of the file.",
        remedy="For 429 and 503, run again later. For 404, check the mirror, or update the collection: files move.",
        confirm="curl -I with the same URL shows the same status.",
        signs=(
            "HTTP Error 404", "HTTP Error 429", "HTTP Error 50*", "too many 50* error responses", "too many 429 error",
            "Failed to fetch*429 ", "Failed to fetch*503 ", "Failed to fetch*.deb*404 ", "Transfer finalized, status: ",
        ),
    ),
    Rule(
        id="download_stalled",
        summary="A download or an install did not finish in time.",
        remedy="Check the network and run the command again. On a slow connection, raise rocm_download_timeout.",
        confirm="curl with the same URL is slow too.",
        signs=("[download_stalled]",),
    ),
    Rule(
        id="step_killed",
        summary="A task was killed on the machine, for example by a restart, wsl --shutdown or too little memory.",
        remedy="Run the command again. It finishes or repeats the task.",
        confirm="uptime shows a restart, or sudo dmesg shows the killed process.",
        signs=("[step_killed]",),
    ),
    Rule(
        id="signing_key_refused",
        summary="The server's signing key is not the vendor's, and was not installed.",
        remedy="Check for a proxy or a login page. If AMD has announced a new key, update the collection.",
        confirm="gpg --show-keys on the file shows another fingerprint than AMD's guide.",
        signs=("[signing_key_refused]",),
    ),
    Rule(
        id="wheel_not_found",
        summary="The index has no such wheel for this Python, or could not be read.",
        remedy="Run plan, which knows the versions of Python that each build exists for.",
        on_windows="pytorch.org has no ROCm build for Windows. gfxlab windows installs AMD's, with a Python that it "
        "has.",
        confirm="python --version does not fit the cp3NN in the names of the index's files.",
        signs=(
            "[wheel_not_found]", "No matching distribution found for torch", "not a supported wheel on this platform",
            "torch==*+rocm*has no wheels with a matching",
        ),
    ),
    Rule(
        id="package_not_found",
        summary="A package's name is mistyped, or the index has no such package or version.",
        remedy="Check the spelling of the name, and that the version asked for exists for this Python.",
        confirm="The index's own search does not find it.",
        signs=_NOT_IN_INDEX, symptoms=_NO_NETWORK, odds=0, given=_is_ordinary_package, advice=_unknown_package,
    ),
    Rule(
        id="rocm_part_not_in_index",
        summary="The ROCm torch needs its own Triton or ROCm packages, and the index that was asked does not have "
        "them.",
        remedy="Install torch with --index-url of the index that it comes from, as setup does. Old nightly builds are "
        "removed from it, so take a release.",
        confirm="That index's page for the package lacks this version, or pip was given only a wheel or another index.",
        signs=_PARTS,
    ),
    Rule(
        id="python_externally_managed",
        summary="pip was run with the system's Python, which the distribution protects.",
        remedy="Activate an environment first. Setup makes one.",
        confirm="which pip shows /usr/bin.",
        signs=("externally-managed-environment",),
    ),
    Rule(
        id="sudo_password_needed",
        summary="A task needs root, and sudo did not get a password that it accepts.",
        remedy="Add -K. With sudo-rs, as in Ubuntu 26.04, also add -e ansible_become_exe=sudo.ws.",
        confirm="sudo -k -n true fails.",
        signs=("Missing sudo password", "Incorrect sudo password", "sudo: a password is required", "escalation prompt"),
    ),
    Rule(
        id="gpu_not_visible", is_vague=True, given=lambda scene: scene.build in ("rocm", ""),
        summary="The ROCm runtime sees no GPU. This message has several causes.",
        remedy=_THERE,
        confirm="rocminfo lists the GPU if the cause is in the environment, and does not if it is in the system.",
        signs=NO_GPU, reads=_only_processors,
    ),
    Rule(
        id="gpu_fault", is_vague=True,
        summary="The GPU faulted or hung. This message has several causes. One is a bug in the program.",
        remedy=f"{_THERE} On native Linux, give doctor the output of sudo dmesg too. If it began with an update, try "
        "another version of torch or of the program.",
        on_windows="Update AMD's driver and the program, and turn overclocking off. Windows resets a GPU that is busy "
        "with one job for two seconds, so try a smaller batch or picture.",
        confirm="If validation passes, the program's own kernels are the more likely cause.",
        signs=GPU_FAULT, advice=_of_program,
    ),
    Rule(
        id="program_crashed", is_vague=True,
        summary="The program crashed. This message has several causes.",
        remedy=_THERE,
        on_windows="Check that the build has kernels for this card: gfxlab windows installs one, and validates it. "
        "Update "
        "AMD's driver. If it crashes while it loads a large model, enlarge the paging file.",
        confirm="python -X faulthandler shows the line.",
        advice=_of_program,
        signs=(*CRASH, *WINDOWS_CRASH, "runner process has terminated", "runner has unexpectedly stopped",
               "ROCm error: *"),
        reads=lambda scene: () if scene.find(*CRASH) else scene.ended_by(SIGSEGV),
    ),
)
