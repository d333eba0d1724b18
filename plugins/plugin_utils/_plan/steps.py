"""What each role is to do. A role sees the fields of its step beside those of TaskOptions.

Every field is there on every route, and the defaults mean that there is nothing to do. tests/unit/test_contract.py ties
these types to the roles.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...module_utils._base.findings import Finding
from ...module_utils._formats.facts import DeviceFacts
from ...module_utils._uninstall.wishes import Wishes
from .windows_step import WindowsStep

Change = Mapping[str, Any]  # for the module rocm_record


@dataclass(frozen=True, kw_only=True)
class Bundles:
    """The value of the modules' option ``bundle`` for each kind of download."""

    system: Mapping[str, str] | None = None
    installer: Mapping[str, str] | None = None
    conda: Mapping[str, str] | None = None
    cpu: Mapping[str, str] | None = None
    wheels: Mapping[str, str] | None = None
    audio: Mapping[str, str] | None = None
    apps: Mapping[str, str] | None = None
    extra_conda: Mapping[str, str] | None = None
    packages: Mapping[str, str] | None = None


@dataclass(frozen=True, kw_only=True)
class TaskOptions:
    user: str | None  # who owns the environment
    become: bool  # whether it takes root to act as that user
    timeout: int
    async_timeout: int  # longer than the modules' own limits, so that their message comes first; 0 in check mode
    bundles: Bundles = Bundles()
    checksums: Mapping[str, str] = field(default_factory=dict)  # of a lock's files, by their names
    dry_run: bool = False
    is_controller: bool = False
    network: Mapping[str, Any] | None = None
    run: str = ""  # the name of this run, which is the same for all its hosts


@dataclass(frozen=True, kw_only=True)
class File:
    path: str
    content: str
    mode: str = "0644"


@dataclass(frozen=True, kw_only=True)
class Edit:
    path: str
    regexp: str
    replace: str


@dataclass(frozen=True, kw_only=True)
class MirrorStep:
    edits: Sequence[Edit] = ()
    record: Sequence[Change] = ()


@dataclass(frozen=True, kw_only=True)
class SigningKey:
    url: str
    fingerprint: str
    path: str


@dataclass(frozen=True, kw_only=True)
class RepoStep:
    pending: bool = False
    first: Sequence[str] = ()  # packages that add another repository, which this one needs
    key: SigningKey | None = None
    files: Sequence[File] = ()
    record: Sequence[Change] = ()


@dataclass(frozen=True, kw_only=True)
class ApuMemoryStep:
    files: Sequence[File] = ()
    rebuilds: bool = False  # the initramfs, where that holds the memory manager
    wishes: Wishes | None = None
    record: Sequence[Change] = ()


@dataclass(frozen=True, kw_only=True)
class DriverStep:
    apu_memory: ApuMemoryStep | None = None
    packages: Sequence[str] = ()
    absent: Sequence[str] = ()
    exact: Mapping[str, Any] | None = None  # that option of system_packages
    source: RepoStep = RepoStep()
    build_for: Sequence[str] = ()  # kernels that lack the module
    needs_reboot: bool = False
    may_reboot: bool = False
    earlier: DriverStep | None = None  # what to install again if the new driver fails; without packages, none
    gpu_waits: bool = False  # it cannot be used, or only with the old driver, before that reboot


@dataclass(frozen=True, kw_only=True)
class RuntimeStep:
    remove: Sequence[str] = ()
    packages: Sequence[str] = ()
    compiler: Sequence[str] = ()  # packages that torch can do without
    deb: Mapping[str, str] | None = None
    installer: Sequence[str] = ()  # a command
    receipt: File | None = None
    installs: bool = False
    files: Sequence[File] = ()
    ldconfig: bool = False
    wishes: Wishes | None = None
    record: Sequence[Change] = ()

    @property
    def pending(self) -> bool:
        return self.installs or bool(self.remove)


@dataclass(frozen=True, kw_only=True)
class Member:
    user: str
    groups: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class AccessStep:
    members: Sequence[Member] = ()
    groups: Sequence[str] = ()
    rule: File | None = None
    wishes: Wishes | None = None
    restricted_devices: Sequence[DeviceFacts] = ()  # those that only their group may open
    record: Sequence[Change] = ()


@dataclass(frozen=True, kw_only=True)
class WslFile:
    path: str | None
    settings: Mapping[str, Any]
    defaults: Mapping[str, Any]
    system: bool
    record: Sequence[Change]


@dataclass(frozen=True, kw_only=True)
class WslStep:
    files: Sequence[WslFile] = ()


@dataclass(frozen=True, kw_only=True)
class CondaInstaller:
    prefix: str
    url: str
    sha256: str


@dataclass(frozen=True, kw_only=True)
class CondaCall:
    executable: str
    channels: Sequence[str]
    accept_terms: bool
    packages: Sequence[str]
    pending: bool = False
    locked: bool = False


@dataclass(frozen=True, kw_only=True)
class Versioned:
    path: str = ""  # the folder to build in
    link: str = ""
    version: str | None = None  # set if the link has to be pointed at it
    is_upgrade: bool = False  # another version is current until this one has passed validation
    record: Sequence[Change] = ()


@dataclass(frozen=True, kw_only=True)
class CondaStep(Versioned):
    installer: CondaInstaller | None = None
    conda: CondaCall | None = None
    system_packages: Sequence[str] = ()
    venv: Sequence[str] = ()  # a command


@dataclass(frozen=True, kw_only=True)
class Wheels:
    requirements: Sequence[str]
    index_url: str | None
    nightly_tag: str = ""


@dataclass(frozen=True, kw_only=True)
class Build:
    """What one framework's planner asks for."""

    pending: bool = False
    pip_absent: Sequence[str] = ()
    conda_present: Sequence[str] = ()
    conda_absent: Sequence[str] = ()
    wheels: Wheels | None = None
    sdk: Wheels | None = None  # ROCm alone, under another framework
    installs: Sequence[Wheels] = ()
    fixups: Sequence[str] = ()
    constraints: Sequence[str] = ()
    variables: Mapping[str, str | None] | None = None  # None where there is no build. A value of None unsets one


@dataclass(frozen=True, kw_only=True)
class Audio:
    """What torchaudio needs to load and save files."""

    reader: str = ""  # pip's line for it
    works: bool = False  # once the step is done
    conda: Sequence[str] = ()  # what is missing
    pip: Sequence[str] = ()

    @property
    def pending(self) -> bool:
        return bool(self.conda or self.pip)


@dataclass(frozen=True, kw_only=True)
class PytorchStep(Versioned):
    build: Build = Build()
    variables: Mapping[str, str | None] | None = None  # to write
    adds_variables: bool = False  # the others stay, except the next
    dropped: Mapping[str, None] = field(default_factory=dict)
    audio: Audio = Audio()
    python: str = ""
    may_switch: bool = False
    keep_versions: int = 2
    conda: str | None = None
    channels: Sequence[str] = ()
    general_index_url: str | None = None
    guard: bool = False
    compile: bool = False
    device: str = "gpu"
    framework: str = "pytorch"
    miopen_cache: str = ""
    expected: Mapping[str, Any] | None = None


@dataclass(frozen=True, kw_only=True)
class PipInstall:
    requirements: Sequence[str]
    dependencies: bool
    isolated: bool = True


@dataclass(frozen=True, kw_only=True)
class Staying:
    """All that the settings ask for, for the module env_surplus."""

    requirements: Sequence[str]
    conda_packages: Sequence[str]
    apps: Sequence[str]
    conda: str | None


@dataclass(frozen=True, kw_only=True)
class PackagesStep:
    path: str = ""
    python: str = ""
    system_packages: Sequence[str] = ()
    conda: CondaCall | None = None
    pip: Sequence[PipInstall] = ()
    constraints: Sequence[str] = ()
    index_url: str | None = None
    only: Staying | None = None  # set if our other packages are to go

    @property
    def wanted(self) -> bool:
        return bool(self.system_packages or self.conda or self.pip or self.only)


@dataclass(frozen=True, kw_only=True)
class AppFiles:
    """One application's files and commands, as options for the module env_app."""

    name: str
    url: str
    sha256: str
    overlays: Sequence[str]
    sha256_list: str
    left_out: Sequence[str]
    models: str
    for_owner: bool
    general_index_url: str | None
    commands: Mapping[str, Sequence[str]]
    data: str
    folders: Sequence[str]
    libraries: Sequence[str]
    overrides: Sequence[str]
    index_url: str | None


@dataclass(frozen=True, kw_only=True)
class Service:
    name: str
    state: str
    files: Sequence[File]


@dataclass(frozen=True, kw_only=True)
class AppsStep:
    python: str = ""
    system_packages: Sequence[str] = ()
    files: Sequence[AppFiles] = ()
    services: Sequence[Service] = ()
    stopping: Sequence[Service] = ()  # those of them that go before the environment changes
    record: Sequence[Change] = ()


@dataclass(frozen=True, kw_only=True)
class ContainerStep:
    path: str = ""
    pending: bool = False
    engine: str = ""
    image: str | None = None
    new_folder: bool = False
    files: Sequence[File] = ()
    wrapper: Sequence[str] = ()
    record: Sequence[Change] = ()


@dataclass(frozen=True, kw_only=True)
class Retreat:
    """How to turn fused attention off, as options for the module env_tuning."""

    path: str
    subject: str
    variables: Mapping[str, str]
    container: ContainerStep | None = None  # in place of that module, for an image


@dataclass(frozen=True, kw_only=True)
class TuneStep:
    path: str = ""
    python: str = ""
    subject: str = ""  # the build and the cards, for which the result holds
    candidates: Sequence[Mapping[str, Any]] = ()
    command: Sequence[str] = ()
    seconds: int = 0
    obstacle: Finding | None = None


@dataclass(frozen=True, kw_only=True)
class ValidateStep:
    enabled: bool = False
    complete: bool = False  # nothing is left to install, so that check mode can validate too
    name: str = ""
    path: str = ""
    python: str = ""
    wrapper: Sequence[str] = ()
    device: str = "gpu"
    framework: str = "pytorch"
    deep: bool = False
    only_added: bool = False
    retreat: Retreat | None = None  # set if fused attention is on without the user's asking
    variables: Mapping[str, str | None] = field(default_factory=dict)
    expected: Mapping[str, Any] = field(default_factory=dict)
    timeout: int = 0
    user: str | None = None
    shared_by: str | None = None  # in place of the user
    become: bool = False


@dataclass(frozen=True, kw_only=True)
class Kernel:
    name: str
    title: str
    cell: str
    for_all: bool


@dataclass(frozen=True, kw_only=True)
class Sharing:
    files: Mapping[str, str] = field(default_factory=dict)
    links: Mapping[str, str] = field(default_factory=dict)
    commands: Sequence[str] = ()  # with which a user gets into the environment


@dataclass(frozen=True, kw_only=True)
class ToolsStep:
    python: str = ""
    sharing: Sharing = field(default_factory=Sharing)
    kernel: Kernel | None = None
    vscode: Sequence[str] = ()
    shell_files: Sequence[str] = ()
    shell_script: str = ""
    unwanted: Sequence[str] = ()  # the files of a kernel and of shell blocks that are no longer asked for
    folders: Sequence[str] = ()
    gid: int | None = None  # of the group that may write to them
    record: Sequence[Change] = ()


@dataclass(frozen=True, kw_only=True)
class CollectStep:
    needs: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by the fields of Bundles
    obstacle: Finding | None = None


@dataclass(frozen=True, kw_only=True)
class RollbackStep:
    path: str = ""
    windows_path: str | None = None  # set if an environment on Windows is meant
    refusal: str | None = None  # why its previous version cannot work
    conda: str | None = None  # with the next two, for the user's own packages
    channels: Sequence[str] = ()
    index_url: str | None = None


@dataclass(frozen=True, kw_only=True)
class GuardStep:
    env_path: str
    other_env_paths: Sequence[str]
    services: Sequence[str]  # ours, which run in these environments. They are no jobs to wait for
    beside_jobs: bool
    attempts: int
    pause: int
    ended: str | None
    tasks_before: str | None
    tasks_after: str | None


@dataclass(frozen=True, kw_only=True)
class UninstallStep:
    path: str | None
    name: str | None
    system: bool
    everyone: bool
    near: Sequence[str]  # the environment of the settings
    folders: Sequence[str]  # for data, which stay
    with_packages: bool
    services: Sequence[str]  # to stop first
    files: Sequence[str]  # theirs, where the system's record is not undone whole
    wishes: Wishes | None  # likewise
    taken_back: Sequence[str]  # those of them that no other environment has
    error: str | None


@dataclass(frozen=True, kw_only=True)
class Steps:
    """The steps of one environment, by role."""

    mirror: MirrorStep = MirrorStep()
    repo: RepoStep = RepoStep()
    driver: DriverStep = DriverStep()
    runtime: RuntimeStep = RuntimeStep()
    access: AccessStep = AccessStep()
    wsl: WslStep = WslStep()
    container: ContainerStep = ContainerStep()
    conda: CondaStep = CondaStep()
    pytorch: PytorchStep = PytorchStep()
    apps: AppsStep = AppsStep()
    packages: PackagesStep = PackagesStep()
    validate: ValidateStep = field(default_factory=ValidateStep)
    tools: ToolsStep = field(default_factory=ToolsStep)
    windows: WindowsStep | None = None
    collect: CollectStep = field(default_factory=CollectStep)
    rollback: RollbackStep = RollbackStep()
    tune: TuneStep = TuneStep()
