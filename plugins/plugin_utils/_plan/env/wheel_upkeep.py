"""What is left to do to an environment's wheels, beyond installing those that are named."""

from __future__ import annotations

from collections.abc import Sequence

from ....module_utils._base.findings import listed
from ....module_utils._formats.facts import EnvFacts
from ....module_utils._formats.pins import Pin
from ....module_utils._observe.env import health
from ..context import Action, Context


def plan(ctx: Context, env: EnvFacts | None, pins: Sequence[Pin]) -> bool:
    """Adds the actions, and tells whether there are any."""
    state, versions = (env.get("health", health.SOUND), env["packages"]) if env else (health.SOUND, {})
    texts = []
    if not any(pin.shortfall(versions) for pin in pins):  # or else the install covers these
        if unmet := health.unmet_for(state, pins):
            texts.append(f"install {listed(map(health.describe, unmet))}, which {unmet[0]['root']} needs")
        if lost := health.lost_for(state, pins):
            texts.append(f"restore the missing files of {listed(each['name'] for each in lost)}")
    if surplus := health.surplus_for(state, pins, versions):
        texts.append(f"remove {listed(surplus)}, which no planned GPU needs")
    ctx.actions += [Action(text, disk="env") for text in texts]
    return bool(texts)
