"""One environment and its host, as the rules see it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from ...module_utils._catalog.catalog import Catalog
from ...module_utils._catalog.rows import Release, WheelSet
from ...module_utils._env.startup_variables import overruled
from ...module_utils._formats.facts import Facts, GpuFacts
from ...module_utils._formats.inspection import Assignment, Inspection, Torch
from ...module_utils._formats.parts import is_family_pack
from ...module_utils._formats.pins import same_version
from .._plan.context import installed_packages, set_ones
from .._plan.model import EnvPlan, HostPlan
from .._plan.system.conflicts import DISTRIBUTIONS_LIBRARY, system_release
from .._request.settings import Settings
from . import installed

_PACK = "amd-torch-device-"
_OUR_SCRIPT = "/activate.d/gfxlab-rocm.sh"


@dataclass(frozen=True)
class Case:
    facts: Facts
    seen: Inspection
    settings: Settings  # as the user gave them
    catalog: Catalog
    host_plan: HostPlan  # for this environment alone, as it is installed

    @property
    def plan(self) -> EnvPlan:
        return self.host_plan.envs[0]

    @property
    def has_gpu(self) -> bool:
        """Tell whether an AMD GPU is present or expected, and the settings ask to use it."""
        return self.host_plan.verdict != "skipped" and self.settings.torch_build != "cpu"

    @property
    def debs(self) -> dict[str, str]:
        """Return the installed system packages. Leave out the distribution's runtime where it does no harm."""
        found = installed_packages(self.facts)
        is_core_sdk = any(name.startswith("amdrocm") for name in found)
        return {name: version for name, version in found.items() if not (is_core_sdk and name == DISTRIBUTIONS_LIBRARY)}

    @property
    def packages(self) -> dict[str, str]:
        return self.facts["env"]["packages"]

    @property
    def has_env(self) -> bool:
        return self.facts["env"]["kind"] in ("conda", "venv") and bool(self.facts["env"]["python_version"])

    @property
    def rocm_torch(self) -> Torch | None:
        torch = self.seen["torch"]
        return torch if torch and torch["build"] == "rocm" else None

    @property
    def brings_rocm(self) -> bool:
        return "rocm-sdk-core" in self.packages

    @property
    def has_planned_torch(self) -> bool:
        planned = self.plan.torch
        return bool(planned and self.rocm_torch and same_version(self.packages["torch"], planned.version or ""))

    @property
    def nvidia(self) -> list[str]:
        return [name for name in self.facts["other_adapters"] if "nvidia" in name.lower()]

    @cached_property
    def release(self) -> Release | None:
        """Return the release of the system's ROCm, or None if there is none or torch brings its own."""
        return None if self.brings_rocm else system_release(self.facts, self.catalog)

    @cached_property
    def wheels(self) -> WheelSet | None:
        found = installed.wheel_sets(self.facts, self.catalog, "torch")
        return found[0] if len(found) == 1 else None

    @cached_property
    def gpus(self) -> list[GpuFacts]:
        """Return the GPUs that PyTorch is meant to use."""
        known = [gpu for gpu in self.facts["gpus"] if gpu["gfx"] and gpu["kernel_driver"] != "vfio-pci"]
        planned = [gpu for gpu in known if gpu["gfx"] in self.plan.targets]
        return planned or [gpu for gpu in known if not gpu["integrated"]] or known

    @cached_property
    def kernels(self) -> set[str] | None:
        """Return the GPU targets that the installed torch is built for, or None if they are not known."""
        if not self.rocm_torch:
            return None
        packs = {name.removeprefix(_PACK): version for name, version in self.packages.items() if name.startswith(_PACK)}
        if packs or (self.wheels and self.wheels.device_packs):
            fitting = {target for target, version in packs.items() if version == self.packages["torch"]}
            broken = self.wheels.broken_targets if self.wheels else ()
            return {target for target in fitting if target not in broken and not is_family_pack(_PACK + target)}
        if self.wheels and self.wheels.targets_confirmed:
            return set(self.wheels.targets)
        return set(self.rocm_torch["blas_targets"]) or None

    @cached_property
    def variables(self) -> dict[str, Assignment]:
        """Return the variables that are set after the user logs in and activates the environment."""
        others = {each["name"]: each for each in self.seen["assignments"] if not is_ours(each)}
        ours = {each["name"]: each["value"] for each in self.seen["assignments"] if is_ours(each)}
        left_out = overruled(ours, set_ones({name: each["value"] for name, each in others.items()}))
        in_force = (each for each in self.seen["assignments"] if not (is_ours(each) and each["name"] in left_out))
        last = {each["name"]: each for each in in_force}
        return {name: each for name, each in last.items() if each["value"] is not None}


def is_ours(assignment: Assignment) -> bool:
    return assignment["path"].endswith(_OUR_SCRIPT)


def is_literal(assignment: Assignment) -> bool:
    return not {"$", "`"} & set(assignment["value"] or "")


def origin(assignment: Assignment) -> str:
    path, line = assignment["path"] or "This login (no start-up file was found to do it)", assignment["line"]
    return f"{path}{f', line {line},' if line else ''} sets {assignment['name']}={assignment['value']!r}."
