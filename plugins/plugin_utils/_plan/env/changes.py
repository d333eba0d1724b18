"""What becomes of the packages that an environment already has."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from typing import Literal

from ....module_utils._base.errors import UserError
from ....module_utils._base.findings import listed
from ....module_utils._formats import requirements
from ....module_utils._formats.conda_spec import Spec
from ....module_utils._formats.facts import EnvFacts
from ....module_utils._formats.parts import is_part
from ....module_utils._observe.env.listing import name_in
from ..context import Context
from ..model import Action, Planning
from ..steps import Steps
from .versions import Target

_SHOWN = 8


def plan(ctx: Context, steps: Steps, target: Target) -> Planning[bool]:
    """Returns whether a package may be installed. Of a URL, or of extras, only the installer can tell."""
    pip, conda = _versions(target.env, "pip"), _versions(target.env, "conda")
    calls = (steps.conda.conda, steps.packages.conda) if conda or target.is_upgrade else ()
    specs = list(_specs(text for call in calls if call for text in call.packages))
    lines = [line.partition(" --")[0] for each in steps.packages.pip for line in each.requirements if line[0] != "-"]
    versions, builds = ({name: text.split("=")[part] for name, text in conda.items()} for part in (0, 1))
    platform = requirements.platform_of(target.env["python_version"] or "", is_windows=ctx.request.side == "windows")
    needs = [each for each in map(requirements.parse, lines) if each and each.applies(platform, "")]
    unmet = {spec.name: spec.text for spec in specs if spec.met_by(versions, builds) is False}
    replaced = {name: f"{name} {versions[name]} by {text}" for name, text in unmet.items() if name in versions}
    for need in (need for need in needs if not is_part(need.name)):
        if need.name not in pip:
            unmet[need.name] = need.name
        elif not need.accepts(pip[need.name]):
            replaced[need.name] = f"{need.name} {pip[need.name]} by {need.name}{need.wanted}"
    for name in list(replaced)[:_SHOWN]:
        yield Action("replace_package", name, f"replace {replaced[name]}")
    if more := list(replaced)[_SHOWN:]:
        yield Action("replace_package", " ".join(more), f"replace {len(more)} more packages by other versions")

    if target.is_upgrade and (old := target.current.get("listing")):
        coming = {*pip, *conda, *(spec.name for spec in specs), *map(name_in, lines)}
        coming |= {name_in(line) for line in (*steps.pytorch.audio.conda, *steps.pytorch.audio.pip)}
        if own := [name for name in old.get("by_hand", "").split() if name not in coming]:
            yield Action("carry", " ".join(own), f"bring along {listed(own)}, which you have installed")
        if lost := [name for name in old["wanted"].split() if name not in (*coming, *own)]:
            text = f"remove {listed(lost)}, which the settings do not ask for"
            text += ", unless an extra in brackets does" * any("[" in line for line in lines)
            yield Action("leave_behind", " ".join(lost), text)
    is_unknown = len(needs) < len(lines) or any(sign in line for line in lines for sign in "@[/")
    return bool(unmet or replaced or is_unknown or any(spec.met_by(versions, builds) is None for spec in specs))


def to_keep(ctx: Context, steps: Steps, target: Target, *, may_change: bool) -> Literal["nothing", "packages", "build"]:
    """A first setup is undone by uninstall, and a new version by a switch back. A Windows drive is too slow for it."""
    kit = target.env.get("kit")
    is_the_users = ctx.settings.env_type == "existing" and target.env["python_version"]
    if not ((kit and kit["check"]) or is_the_users) or target.version or ctx.env_is_on_windows_drive:
        return "nothing"
    if steps.pytorch.build.pending:
        return "packages" if ctx.settings.upgrade == "in_place" else "build"
    return "packages" if may_change or target.env.get("is_changing") else "nothing"


def _versions(env: EnvFacts, kind: str) -> dict[str, str]:
    listing = env.get("listing")
    words = (listing["pip"] if kind == "pip" else listing["conda"]).split() if listing else ()
    return {name: rest for name, _sign, rest in (word.partition("=") for word in words)}


def _specs(texts: Iterable[str]) -> Iterator[Spec]:
    for text in texts:
        with contextlib.suppress(UserError):  # the module that gets it will say so
            yield Spec.parse(text)
