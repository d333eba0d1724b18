"""What the user asks for. The variables are parsed here, once; nothing later sees them."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from enum import IntEnum
from types import MappingProxyType
from typing import Any, Literal

from ...module_utils._base.errors import UserError
from ...module_utils._base.findings import Finding
from ...module_utils._base.versions import series
from ...module_utils._formats.lock import Lock
from ...module_utils._formats.parts import is_rocm_build
from ...module_utils._observe.detect.observe import DEFAULT_ENV_PATH, Query
from ...module_utils._probe.runner import FRAMEWORKS
from . import app_values, environments, files, portable
from .problems import invalid, refused, to_store, unknown
from .settings import NAMES, SWITCHES, Settings, has_role_default
from .spelling import COMMON_NAMES, is_unknown, misspelled, reordered, resembled
from .values import MAPPING

Side = Literal["linux", "windows"]
# What each of rocm_envs may set for itself.
PER_ENV = """
version torch_build torch_source torch_version python_version framework env_type env_path env_clone env_guard lock
env_project apps_models
pip_packages pip_requirements conda_packages visible_devices max_split_size_mb experimental_flash_attention variables
tools_jupyter tools_vscode_folders tools_folders validate_enabled validate_deep upgrade pip_adapt apps apps_dir
apps_listen apps_service keep_versions exact
""".split()
_FIRST_ONLY = ("rocm_tools_shell_files", "rocm_tools_vscode_folders")  # each can name only one environment
_DEFAULT_FOLDERS = {"venv": "~/.venvs", "container": "~"}


class Origin(IntEnum):
    """Where a value came from. A later one wins."""

    DEFAULT = 0
    INSTALLED = 1
    SAVED = 2  # by gfxlab, after an earlier setup
    LOCK = 3
    GIVEN = 4
    ROLE = 5  # repair and rollback keep to the environment that they have found


@dataclass(frozen=True)
class Edit:
    """What the user has typed after gfxlab add, remove or update. The settings hold the lists as they are to be."""

    verb: str = ""
    names: Sequence[str] = ()  # of packages and applications


@dataclass(frozen=True)
class EnvRequest:
    settings: Settings
    origin: Mapping[str, Origin]  # by the setting's field; without those that have their default
    problems: Mapping[str, Finding]  # by variable. A setting that cannot be read keeps its default
    side: Side = "linux"
    only_adds: bool = False  # a role is used alone, so the settings do not tell all that is wanted
    turned_off: Collection[str] = ()  # the switches that were given as false
    edit: Edit = Edit()
    announced: Collection[str] = ()  # the steps for root in the plan with which this run began

    def ends(self, switch: str) -> bool:
        """Tell whether what a switch has turned on is to go."""
        return not getattr(self.settings, switch) and (switch in self.turned_off or not self.only_adds)

    def is_given(self, name: str) -> bool:
        return self.origin.get(name) in (Origin.SAVED, Origin.GIVEN, Origin.ROLE)

    def with_values(self, origin: Origin, **values: Any) -> EnvRequest:
        taken = {name: value for name, value in values.items() if self.origin.get(name, Origin.DEFAULT) <= origin}
        origins = {**self.origin, **dict.fromkeys(taken, origin)}
        return replace(self, settings=replace(self.settings, **taken), origin=origins)

    @property
    def path(self) -> str:
        """Return the environment's folder: the given one, or else one made from its name and type."""
        settings = self.settings
        folder = _DEFAULT_FOLDERS.get(settings.env_type, os.path.dirname(DEFAULT_ENV_PATH))
        own = None if self.is_given("framework") else app_values.own_folder(settings.apps, settings.catalog_extra)
        of_project = settings.env_project and environments.name_for_project(settings.env_project)
        name = settings.env_name or of_project or own or f"rocm-{settings.framework}"
        return settings.env_path or f"{'/opt' if settings.env_shared else folder}/{name}"


@dataclass(frozen=True)
class Request:
    envs: Sequence[EnvRequest]
    stored: Mapping[str, Any]  # the variables as a report keeps them, for a replay
    has_all_envs: bool = False  # the names are those of rocm_envs, and the user has picked none
    is_in_turn: bool = False  # it is one of rocm_envs, which were planned together before
    unclear: Collection[str] = ()  # settings that were given empty, or that a misspelled variable may mean
    mistyped: Collection[str] = ()  # variables from -e that are a letter or two from a setting

    @property
    def settings(self) -> Settings:
        """Return the first environment's settings. Use them for the host's settings, which all share."""
        return self.envs[0].settings

    def only(self, env: EnvRequest) -> Request:
        return replace(self, envs=(env,))

    def on_windows(self) -> Request:
        return self.only(replace(self.envs[0], side="windows"))

    def only_adding(self) -> Request:
        return replace(self, envs=[replace(env, only_adds=True) for env in self.envs])

    def without_validation(self) -> Request:
        return replace(self, envs=[env.with_values(Origin.GIVEN, validate_enabled=False) for env in self.envs])

    def query(self) -> dict[str, Any]:
        """Return the options for the module rocm_facts."""
        settings, clones = self.settings, [env for env in self.envs if env.settings.env_clone]
        query = Query(
            env_path=self.envs[0].path,
            other_env_paths=[env.path for env in self.envs[1:]],
            lock_paths=[path for env in clones for path in (str(env.settings.env_clone), env.path)],
            user=settings.user or ("root" if settings.env_shared else None),
            shared=settings.env_shared,
            windows_env_path=settings.windows_env_path,
            windows_python=settings.windows_python,
            other_users=list(settings.access_users),
            group=settings.access_udev_group,
            conda_executable=settings.conda_executable,
            kernel_packages=settings.driver_dkms,
            system_packages=app_values.system_packages(settings.catalog_extra),
        )
        return asdict(query)


def parse(
    variables: Mapping[str, Any],
    *,
    from_role: Mapping[str, Any] | None = None,
    in_inventory: Collection[str] = (),
    saved: Mapping[str, str] = MappingProxyType({}),
    is_guest: bool = False,
    read_files: bool = False,
    folders: Sequence[str] = (),
) -> Request:
    """Turn the variables into a Request. Open files only with ``read_files``, and look for them in ``folders`` too.

    ``in_inventory`` and ``saved`` name variables not from -e; the latter gives each the advice for a wrong value.
    ``is_guest`` means somebody else's play and variables.
    """
    given = {name: value for name, value in variables.items() if name in NAMES}
    typed = [name for name in variables if name not in in_inventory]
    guesses = {name: misspelled(name, NAMES) or reordered(name, NAMES) for name in variables}
    guesses |= {name: resembled(name, NAMES) for name in typed if not is_guest}
    meant = {name: close for name, close in guesses.items() if close}
    mistyped = [name for name in typed if misspelled(name, NAMES)]
    sure = () if is_guest else [name for name in mistyped if name not in COMMON_NAMES]
    search = folders if read_files else None
    problems = {name: unknown(name, close, is_sure=name in sure) for name, close in meant.items()}
    strange = (name for name in typed if not is_guest and name not in meant and is_unknown(name, NAMES))
    problems |= {name: unknown(name, None, is_sure=False) for name in strange}
    try:
        own = _own_settings(given)
    except UserError as error:
        own, problems["rocm_envs"] = {}, invalid("rocm_envs", "rocm_envs is set.", str(error))
    chosen = {name: each for name, each in own.items() if str(given.get("rocm_env_name") or name) == name}
    common, unread = _load({name: value for name, value in given.items() if name != "rocm_envs"}, search)
    later = {name: value for name, value in common.items() if name not in _FIRST_ONLY}
    envs, loaded = [], {}
    for name, each in chosen.items():
        loaded[name], own_unread = _load(each, search)
        values = {**(common if name == next(iter(own)) else later), **loaded[name], "rocm_env_name": name}
        envs.append(_env(values, from_role or {}, {**problems, **unread, **own_unread}, saved))
    stored = to_store(common) | ({"rocm_envs": {name: to_store(each) for name, each in loaded.items()}} if own else {})
    envs = envs[:1] if "rocm_env_path" in (from_role or {}) else envs  # a role that names a folder means that one alone
    return Request(
        envs or [_env(common, from_role or {}, {**problems, **unread}, saved)],
        stored,
        has_all_envs=bool(own) and not given.get("rocm_env_name"),
        unclear={
            *meant.values(),
            *(name for name, value in given.items() if isinstance(value, str) and not value.strip()),
        },
        mistyped=mistyped,
    )


def _own_settings(given: Mapping[str, Any]) -> dict[str, Mapping[str, Any]]:
    """Return the settings of each environment in rocm_envs, by name. Raise UserError if they are not allowed."""
    envs = {str(name): own or {} for name, own in MAPPING.read(given.get("rocm_envs") or {}).items()}
    for name, own in envs.items():
        if not isinstance(own, Mapping):
            raise UserError(f"Give {name} a mapping of settings, such as rocm_python_version.")
        if unsupported := [key for key in own if not str(key).startswith("rocm_") or key[5:] not in PER_ENV]:
            raise UserError(f"{name} has {unsupported[0]}. An environment may have: rocm_{', rocm_'.join(PER_ENV)}.")
    if envs and given.get("rocm_env_path"):
        raise UserError("Move rocm_env_path into the environment that it is meant for.")
    if envs and str(given.get("rocm_env_name") or next(iter(envs))) not in envs:
        raise UserError(f"rocm_env_name must be one of its names: {', '.join(envs)}.")
    return envs


def _load(given: Mapping[str, Any], folders: Sequence[str] | None) -> tuple[dict[str, Any], dict[str, Finding]]:
    """Return the settings with files read in, and any problems. The planner and a replay then need no file."""
    loaded, problems = dict(given), {}
    for name in (name for name in files.LOADERS if folders is not None and given.get(name)):
        try:
            if not isinstance(given[name], Mapping):
                loaded[name] = files.LOADERS[name](given[name], folders or ())
        except UserError as error:
            problems[name] = refused(name, loaded.pop(name), error)
    return loaded, problems


def _env(
    given: Mapping[str, Any], from_role: Mapping[str, Any], known: Mapping[str, Finding], saved: Mapping[str, str]
) -> EnvRequest:
    """Read the settings of one environment. Refuse all that a role's argument spec would, or a run stops midway."""
    values, origin, problems = {}, {}, dict(known)
    for name, value in {**given, **from_role}.items():
        setting, default = NAMES[name], NAMES[name].metadata["default"]
        if value in (None, "") and default is None:
            continue
        try:
            values[setting.name] = setting.metadata["kind"].read(value)
        except UserError as error:
            problems[name] = refused(name, value, error)
            continue
        # Ansible does not tell a role's default from a value that the user gave.
        if values[setting.name] != default or not (default == "auto" or has_role_default(name)):
            origin[setting.name] = Origin.ROLE if name in from_role else Origin.SAVED if name in saved else Origin.GIVEN
    for name in (name for name in saved if name in problems and name != "rocm_envs"):
        problems[name] = problems[name].copy()
        problems[name]["remedy"] += f" {saved[name]}"
    env = EnvRequest(Settings(**values), origin, problems, turned_off=[n for n in SWITCHES if values.get(n) is False])
    if group := env.settings.class_group:
        folders = (f"/srv/rocm-models/{re.sub(r'[^a-zA-Z0-9_-]+', '-', group)}",)
        env = env.with_values(Origin.DEFAULT, env_shared=True, access_udev_group=group, tools_folders=folders)
    if not (lock := env.settings.lock):
        return env
    env = env.with_values(Origin.LOCK, **settings_of_lock(lock))
    if "rocm_lock" in saved:  # its settings were saved with it, and the user may have changed them since
        return env
    try:
        own = {name[5:]: NAMES[name].metadata["kind"].read(value) for name, value in portable.in_lock(lock).items()}
    except UserError as error:
        problem = invalid("rocm_lock", "One of the settings in it is wrong.", str(error))
        return replace(env, problems={**problems, "rocm_lock": problem})
    return env.with_values(Origin.LOCK, **{name: value for name, value in own.items() if name not in env.turned_off})


def settings_of_lock(lock: Lock) -> dict[str, Any]:
    """Return the type, Python and framework of a lock. They choose the folder before the host is looked at."""
    builds = {entry["name"] for entry in lock["pip"] if is_rocm_build(entry["version"])}
    framework = next((name for name, each in FRAMEWORKS.items() if each.package in builds), "pytorch")
    framework = "none" if lock.get("settings", {}).get("rocm_framework") == "none" else framework
    return {"env_type": lock["type"], "python_version": series(lock["python"]), "framework": framework}
