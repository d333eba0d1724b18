"""The kinds of row in the catalog.

Every row names its ``source`` (a key of ``sources.SOURCES``) and its ``confidence``: ``primary`` for the vendor's
documents or code, ``secondary`` for public scripts and reports, ``inferred`` for reasoning from those. No row was
checked on hardware.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Row:
    name: str
    source: str = "user"
    confidence: str = "secondary"


@dataclass(frozen=True, kw_only=True)
class Gpu(Row):
    """One gfx target, named like ``gfx1100``."""

    device_ids: tuple[str, ...] = ()  # PCI ids under vendor 1002, like "0x744c"
    products: tuple[str, ...] = ()
    integrated: bool = False
    wsl_since: str = ""  # the first release that drives it in WSL; empty if none does
    wsl_refused_ids: tuple[str, ...] = ()  # cards of this target that WSL's bridge does not list
    wsl_caveat: str = ""
    windows_wheels: bool = False  # AMD's PyTorch for native Windows has kernels for it
    hip_sdks: tuple[str, ...] = ()  # those with which users report that ZLUDA drives it
    runs_as: str = ""  # a target whose kernels are known to work for it, under HSA_OVERRIDE_GFX_VERSION
    lacks_bf16: bool = False  # it has no arithmetic in bf16, so applications are given fp16
    triton_variables: tuple[str, ...] = ()  # NAME=value, without which Triton's kernels go wrong on it
    attention_on_request: str = ""  # the ROCm releases, such as "<10", whose fused attention may need its variable
    kernels: tuple[str, ...] = ()  # the first Linux that drives it well, then older series with a backport


@dataclass(frozen=True, kw_only=True)
class Release(Row):
    """One ROCm release, named like ``10.1.0``."""

    repository: str = ""  # the apt repository that holds it; empty if it cannot be installed system-wide
    directory: str = ""  # its folder in the legacy repository and under amdgpu-install/
    companion: str = ""  # the legacy repository's second source
    installer: str = ""  # the version in the file name of amdgpu-install
    distributions: tuple[str, ...] = ()
    drivers: tuple[str, ...] = ()  # DKMS drivers that serve it, best first
    expects_dkms: bool = False  # AMD lists the distribution's driver for APUs only
    caveat: str = ""  # a known problem on native Linux ...
    caveat_targets: tuple[str, ...] = ()  # ... with these GPUs
    wsl_route: str = ""  # core_sdk, rocdxg or amdgpu_install; empty if it does not work in WSL
    wsl_instead: str = ""  # the release that is meant when this one is asked for in WSL
    wsl_distributions: tuple[str, ...] = ()
    wsl_caveat: str = ""
    wsl_needs_dxg_variable: bool = False
    wsl_links_hsa_runtime: bool = False  # torch needs a link to the system's runtime where its own copy was
    windows_driver: str = ""  # DriverVersion, four integers
    windows_driver_name: str = ""


@dataclass(frozen=True, kw_only=True)
class WheelSet(Row):
    """A torch with the companions that were built for it."""

    origin: str = "amd"  # a value of rocm_torch_source, or "image" for a container image
    rocm: str  # a release, or a series such as "6.2"
    url: str  # an index, a plain folder when ``is_index`` is false, or the name of the image
    is_index: bool = True
    pins: tuple[str, ...]  # "name==version", with the local tag; bare names for a nightly
    nightly_tag: str = ""  # the local tag of the nightly builds
    pythons: tuple[str, ...]
    targets: tuple[str, ...]  # what it has kernels for
    targets_confirmed: bool = True
    broken_targets: tuple[str, ...] = ()  # those of them on which it is known not to work
    caveat: str = ""  # a known problem ...
    caveat_targets: tuple[str, ...] = ()  # ... with these GPUs
    listed_targets: tuple[str, ...] = ()  # if AMD's guide offers it for only some of them
    device_packs: bool = False  # kernels come with the extra device-<target>
    needs_system_rocm: bool = False
    windows_pythons: tuple[str, ...] = ()  # empty unless it is also built for Windows
    triton: str = ""  # the row of the Triton that comes with it on Linux; empty where none can be asked
    numpy: str = ""  # a requirement, for builds that predate NumPy 2
    download_gb: float = 0.0  # sizes are estimates
    disk_gb: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Triton(Row):
    """A series of Triton, named like ``3.8``."""

    lacks: tuple[str, ...] = ()  # targets for which it compiles nothing
    fails_in_bf16: tuple[str, ...] = ()  # targets for which it aborts the process at a product in bf16


@dataclass(frozen=True, kw_only=True)
class Framework(Row):
    """Wheels from one index that a framework other than PyTorch needs. Its rows are installed in order."""

    framework: str  # a value of rocm_framework
    rocm: str
    url: str  # used beside the general index, which the pins' local tags keep from displacing them
    pins: tuple[str, ...]
    pythons: tuple[str, ...]
    targets: tuple[str, ...]  # those that AMD lists
    libraries: tuple[str, ...] = ()  # folders under site-packages that the loader must search
    fixups: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()  # packages that would overwrite its files
    limits: tuple[str, ...] = ()  # on packages that it needs, where its own metadata allows too much


@dataclass(frozen=True, kw_only=True)
class App(Row):
    """One build of an application. Of those for one name in rocm_apps, the first that fits is taken.

    docs/guide/applications.md explains the fields, and the words in braces that they may hold.
    """

    build_of: str = ""  # the name in rocm_apps, if it is not the row's own
    title: str = ""
    check: str  # a file in _probe/workloads, or Python code
    start: str  # what the user types
    port: str = ""  # on which it serves
    packages: tuple[str, ...] = ()  # for pip
    index_url: str = ""  # used beside the general index
    overrides: tuple[str, ...] = ()  # pins that win over what any package asks for
    system_packages: tuple[str, ...] = ()  # by apt's names
    variables: tuple[str, ...] = ()  # NAME=value
    needs_torch: bool = True
    needs_compiler: bool = False  # it runs Triton kernels on a GPU in Linux
    is_alone: bool = False  # it shares its environment with no other application
    torch: str = ""  # like ">=2.7,<2.15"
    rocm: str = ""  # the same. A row without torch gets ROCm's libraries only if it has this
    origins: tuple[str, ...] = ()  # values of rocm_torch_source; empty for all
    pythons: tuple[str, ...] = ()  # empty for all
    platforms: tuple[str, ...] = ("linux", "wsl", "windows", "cpu")
    unconfirmed: tuple[str, ...] = ()  # those of them for which no source shows that it works
    targets: tuple[str, ...] = ()  # empty for all
    glibc: str = ""  # the oldest
    url: str = ""  # an archive to unpack in the environment
    sha256: str = ""  # empty where none is published
    overlays: tuple[str, ...] = ()  # the names of archives beside it, to unpack over it
    sha256_list: str = ""  # the name of a file beside it, with the checksums that are not given here
    left_out: tuple[str, ...] = ()  # patterns for files of the archives that are not needed
    requirements: tuple[
        str, ...
    ] = ()  # the files of a newer release that list its packages. With them, it can be updated
    per_model_folder: str = ""  # an entry of the file {models}, for each of rocm_apps_models
    licence: str = ""  # what a user has to know about it
    model: str = ""  # the row of the model that gfxlab try takes
    sizes: tuple[str, ...] = ()  # GB=what fits into that much memory, the smallest first
    commands: tuple[str, ...] = ()  # name=program and options
    folders: tuple[str, ...] = ()  # those that a command makes in the data folder
    libraries: tuple[str, ...] = ()  # folders under site-packages that the loader must search
    service: str = ""  # the command that rocm_apps_service runs
    download_gb: float = 0.0  # sizes are estimates
    disk_gb: float = 0.0

    @property
    def app(self) -> str:
        return self.build_of or self.name

    @property
    def label(self) -> str:
        return self.title or self.name


@dataclass(frozen=True, kw_only=True)
class Model(Row):
    """A small model on Hugging Face, for a first result."""

    repository: str
    revision: str = "main"
    files: tuple[str, ...]  # the weights first
    sha256: str  # of the weights
    megabytes: float
    licence: str


@dataclass(frozen=True, kw_only=True)
class Repository(Row):
    """An apt repository of ROCm packages."""

    layout: str = "core_sdk"  # core_sdk: a folder for each distribution; legacy: a folder for each release
    url: str
    key: str
    path: str  # the file that AMD's instructions use, so that a source added by hand is replaced and not doubled
    download_gb: float = 0.0  # for core_sdk, of one target
    disk_gb: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Key(Row):
    url: str
    fingerprint: str
    path: str


@dataclass(frozen=True, kw_only=True)
class Download(Row):
    url: str
    sha256: str = ""  # empty where none is published
    version: str = ""
    download_gb: float = 0.0
    disk_gb: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Distribution(Row):
    """A distribution that has ROCm packages, named as AMD's folders are."""

    title: str
    manager: str = "apt"  # or dnf
    codename: str
    suite: str = ""  # its suite at repo.radeon.com
    own_rocm: tuple[str, ...] = ()  # its own packages of the ROCm runtime
    own_dev_tools: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Driver(Row):
    """A release of amdgpu-dkms, named as its folder at repo.radeon.com is."""

    suites: tuple[str, ...]  # Ubuntu's codenames; el8, el10, and point releases such as el9.6
    newest_kernel: str  # the last series that it is known to build for


@dataclass(frozen=True, kw_only=True)
class HipSdk(Row):
    """A HIP SDK for Windows, named as its folder is."""

    tag: str  # the part of its installer's name that tells it from the others
    sha256: str = ""
    zluda: str = ""  # the build that fits it, if there is one


@dataclass(frozen=True, kw_only=True)
class Zluda(Row):
    """A build of ZLUDA, with the CUDA build of PyTorch that it can run."""

    url: str
    sha256: str = ""
    index_url: str
    pins: tuple[str, ...]
    pythons: tuple[str, ...]
    download_gb: float = 2.8
    disk_gb: float = 6.0


@dataclass(frozen=True, kw_only=True)
class Tuning(Row):
    """One value of a variable that gfxlab tune tries."""

    variable: str
    value: str
    measurements: tuple[str, ...]  # those of rocm-check --speed that it may change
    native_only: bool = False  # it breaks something in WSL or on Windows
