"""The shape of ``ansible_facts.rocm``. None means that something could not be found out."""

from __future__ import annotations

from typing import Annotated, Any, Literal, TypedDict, cast

from .cache import NO_CACHE, CacheFacts
from .lock import Lock
from .tuned import Tuned

Platform = Literal["wsl1", "wsl2", "native", "container"]


class GpuFacts(TypedDict):
    gfx: str | None
    name: str
    device_id: str | None
    integrated: bool
    source: str  # kfd, pci, windows, dxcore or rocminfo
    node: int | None  # KFD node
    render_minor: int | None
    pci_address: str | None
    kernel_driver: str | None
    driver_version: str | None  # of the Windows driver


class DistributionFacts(TypedDict):
    id: str
    name: str
    version: str
    codename: str
    base_codename: str  # of the Ubuntu or Debian that a derivative is built on


class _LaterWslFacts(TypedDict, total=False):
    smart_app_control: bool | None  # whether it blocks programs


class WslFacts(_LaterWslFacts):
    dxcore: bool
    interop_error: str | None
    windows_build: int | None
    windows_memory_mib: int | None
    windows_processors: int | None
    windows_free_gb: float | None
    config_path: str | None
    config_newer_than_boot: bool


class DeviceFacts(TypedDict):
    path: str
    group: str
    gid: int
    mode: Annotated[str, "[0-7]{3,4}"]


class GroupFacts(TypedDict):
    name: str
    gid: int
    is_local: bool


class ApuMemoryFacts(TypedDict):
    total_pages: int  # the machine's memory, in pages of 4 KiB
    limit_pages: int | None  # how many of them the running driver lets a GPU use
    set_elsewhere: list[str]  # the files and kernel arguments that set this limit, apart from our own file


class _LaterDriverFacts(TypedDict, total=False):
    apu_memory: ApuMemoryFacts
    without_module: list[str]  # the kernels for which DKMS has built no amdgpu


class DriverFacts(_LaterDriverFacts):
    loaded: bool
    dkms_version: str | None  # of the module that is running
    dkms_newer_than_boot: bool
    nomodeset: bool
    blacklists: list[str]  # file and line, or the kernel's command line
    secure_boot: bool
    iommu_translates: bool
    encrypted_disks: bool
    cpu_nodes: int  # KFD counts them before the GPUs
    kernels: dict[str, bool]  # each installed kernel, and whether it has its headers
    installable: list[str]  # kernel packages that apt or dnf offers; looked for only on request


class UserFacts(TypedDict):
    name: str
    exists: bool
    home: str
    home_readable: bool  # with the record in it. If not, what is said of conda and the environment may be wrong
    is_local: bool  # in /etc/passwd, and not only in a directory such as LDAP
    groups: list[str]  # after a new login
    is_current: bool  # a task without become runs as this user
    login_is_stale: bool  # ... but lacks some of these groups


class CondaFacts(TypedDict):
    executable: str
    base: str | None  # None for a lone binary, such as micromamba


class MambaFacts(TypedDict):
    folder: str  # where it looks for an environment that is given by name
    names: list[str]


class Unmet(TypedDict):
    name: str
    wanted: str  # such as ==10.1.0; empty if any version will do
    found: str | None
    root: str  # the package that needs it, perhaps through others
    extra: str  # ... only with this extra, if not empty


class Lost(TypedDict):
    name: str
    files: list[str]  # the first few, under site-packages


class Pack(TypedDict):
    name: str
    extras: list[str]  # those that bring it, such as device-gfx1100
    state: str  # outdated; ours; or kept, if it is the user's or one of theirs needs it


class _LaterHealth(TypedDict, total=False):
    fixups: list[str]  # those that would change something, whether they are planned or not
    is_interrupted: bool  # an install has not finished


class Health(_LaterHealth):
    unmet: list[Unmet]
    lost: list[Lost]
    packs: list[Pack]


class Layout(TypedDict):
    """What the texts of our files in an environment depend on, and the checksums of those that are there."""

    prefix: str  # the real folder
    site: str  # site-packages in it; empty without a Python
    windows_python: str  # likewise; empty in Linux
    url: str  # of the folder, as its pip reads it
    has_zluda: bool
    hooked: list[str] | None  # our scripts that a venv's bin/activate calls; None if it is no venv
    files: str  # one line for each: see _observe/env/kit.py


class KitFacts(TypedDict):
    variables: dict[str, str | None]
    miopen_cache: str
    guard: bool
    check: str  # the version of rocm-check; empty without one
    expected: dict[str, Any]  # what that is to find


class _LaterListing(TypedDict, total=False):
    by_hand: str  # those of the wanted ones that no setting has asked for
    apps: str  # the applications whose files are there
    conda_damaged: str  # those that conda was asked for, and of which files are gone
    conda_accepted: str  # the lines of listing.CONDA_SPECS


class Listing(_LaterListing):
    """An environment's packages. Each field is one text with spaces, since Ansible is slow to pass long lists."""

    pip: str  # name=version
    conda: str  # name=version=build
    wanted: str  # the names of those that were added for their own sake


class _LaterEnvFacts(TypedDict, total=False):
    health: Health  # not where there is no environment, nor in reports of earlier releases
    kit: KitFacts
    tuned: Tuned | None
    layout: Layout
    listing: Listing
    is_changing: bool  # a run has begun a change that can be rolled back, and has not finished it
    image: str  # of a container's launcher
    has_ffmpeg: bool  # among its programs


class EnvFacts(_LaterEnvFacts):
    path: str
    kind: str  # absent, conda, venv or other
    python_version: str | None
    packages: dict[str, str]  # of the torch family, by normalised name
    conda_packages: list[str]  # those of them that conda installed, and pip


class VersionFacts(TypedDict):
    """The versions of an environment that is a link to one of them, or that does not exist yet."""

    current: str | None
    previous: str | None
    envs: dict[str, EnvFacts]  # by number


class _LaterJobFacts(TypedDict, total=False):
    idle: bool  # Jupyter itself, or a kernel that is running no cell
    service: str  # the one of ours that it belongs to, if any


class JobFacts(_LaterJobFacts):
    pid: int
    user: str
    command: str
    uses: list[str]  # gpu, env


class BuildFacts(TypedDict):
    path: str
    packages: dict[str, str]  # those that tell its release of ROCm


class CardFacts(TypedDict):
    path: str
    gpus: list[dict[str, Any]]  # each with gfx and name


class ToolFacts(TypedDict):
    path: str  # of a Jupyter kernel or a start-up file
    python: str  # the one that it leads to


class Wish(TypedDict):
    thing: str  # the path of a system file, or "USER in GROUP"
    envs: list[str]  # the environments that ask for it
    is_ours: bool


class _LaterRecordFacts(TypedDict, total=False):
    tools: list[ToolFacts]  # the kernels and shell blocks that we have written, and that nobody has changed
    wishes: list[Wish]
    cards: list[CardFacts]  # this host's at the last setup, for environments that cannot hold that note themselves
    builds: list[BuildFacts]  # the recorded environments in Linux that have ROCm
    made: list[str]  # those of the prefixes that setup has created


class RecordFacts(_LaterRecordFacts):
    system: bool  # whether there is a record of changes to the system
    prefixes: list[str]  # the environments in the user's record


class PythonFacts(TypedDict):
    path: str
    version: str
    can_make_venv: bool


class DiskFacts(TypedDict):
    mount: str
    type: str
    free_gb: float


class OtherEnvFacts(TypedDict):
    asked: str  # the path as the query gave it
    env: EnvFacts
    versions: VersionFacts | None
    disk: DiskFacts


class LockFacts(TypedDict):
    asked: str
    lock: Lock | None


class WindowsEnvFacts(EnvFacts):
    zluda: str  # absent, swapped, or undone


class WindowsPythonFacts(TypedDict):
    path: str
    version: str


class HipSdkFacts(TypedDict):
    version: str
    path: str
    targets: list[str]  # those that its rocBLAS has kernels for


class _LaterWindowsFacts(TypedDict, total=False):
    versions: list[WindowsEnvFacts]  # the earlier and the coming ones, which lie beside the environments
    cxx_headers: bool  # Visual Studio's


class WindowsFacts(_LaterWindowsFacts):
    """What lies on Windows' drives. Paths are those of Linux."""

    drives: dict[str, str]
    profile: str
    pythons: list[WindowsPythonFacts]
    condas: list[str]
    envs: list[WindowsEnvFacts]  # ours, and the one that the query names
    hip_sdks: list[HipSdkFacts]


class AptFacts(TypedDict):
    packages: dict[str, str]  # ROCm's, and those that it needs
    unfinished: list[str]  # packages that dpkg left half installed
    keyrings: dict[str, list[str]]
    mirrors: dict[str, list[str]]  # the URLs of the distribution's public servers, by file


class DnfFacts(TypedDict):
    packages: dict[str, str]  # ROCm's, and those that it needs
    keyrings: dict[str, list[str]]
    has_epel: bool  # enabled or not
    driver_time: int | None  # when amdgpu-dkms was installed


class SelinuxFacts(TypedDict):
    container_use_devices: bool


class Disks(TypedDict):
    system: DiskFacts
    home: DiskFacts
    env: DiskFacts


class SharingFacts(TypedDict):
    module_folder: str | None  # the one that Lmod searches by default
    files: dict[str, str]  # SHA-256 of the text, or of a link's target, at the paths in _formats/sharing.py


class UnitFacts(TypedDict):
    name: str
    env: str
    user: str


class _LaterFacts(TypedDict, total=False):
    units: list[UnitFacts]  # our services
    is_claimed: bool  # by a run
    mamba: MambaFacts | None  # only if the conda is a micromamba
    answers: dict[str, Any]  # what rocm_comparison_info has found, by question
    sharing: SharingFacts | None  # only for a shared environment
    dnf: DnfFacts | None
    selinux: SelinuxFacts | None  # None unless it is enforcing


class Facts(_LaterFacts):
    platform: Platform
    wsl_kernel: bool
    kernel: str
    machine: str
    glibc: str
    distribution: DistributionFacts
    gpus: list[GpuFacts]
    other_adapters: list[str]
    devices: list[DeviceFacts]
    wsl: WslFacts | None
    windows: WindowsFacts | None  # None where Windows cannot be asked
    driver: DriverFacts | None  # None in WSL
    user: UserFacts
    other_users: list[UserFacts]
    group: GroupFacts | None
    container_engines: dict[str, str]  # the paths of docker and podman
    conda: CondaFacts | None
    env: EnvFacts
    versions: VersionFacts | None
    other_envs: list[OtherEnvFacts]
    locks: list[LockFacts]
    jobs: list[JobFacts]
    record: RecordFacts
    system_python: PythonFacts | None
    services: list[str] | None  # those of ours that are running; None without systemd
    build_files: list[str]  # which of gcc, libc6-dev and python3-dev are there, under whatever package's name
    loader_has_rocm: bool  # its cache lists libraries in /opt/rocm
    has_ffmpeg: bool  # the system has the program, under whatever package's name
    cache: CacheFacts  # the owner's wheel cache
    disks: Disks
    apt: AptFacts | None
    variables: dict[str, str]
    files: dict[str, str]  # SHA-256 of the system files that the collection writes
    query: dict[str, Any]


def absent_env(path: str) -> EnvFacts:
    return EnvFacts(path=path, kind="absent", python_version=None, packages={}, conda_packages=[])


def completed(facts: Any) -> Facts:
    """Return the facts with defaults for the keys that an earlier release did not store."""
    later: dict[str, Any] = {"other_envs": [], "locks": [], "windows": None, "build_files": [], "services": None}
    return cast(Facts, {**later, "cache": NO_CACHE, "loader_has_rocm": True, "has_ffmpeg": False, **facts})
