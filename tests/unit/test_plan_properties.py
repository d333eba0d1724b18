"""What holds for every GPU x platform x distribution x release x wheel source. The judge is tests/lab/vendor.py."""

import re

from hypothesis import event, given, settings
from hypothesis import strategies as st

from plugins.module_utils._catalog.catalog import ORIGINS, load
from tests.lab import vendor
from tests.lab.machines import CARDS, SYSTEMS
from tests.worlds import native, plan, with_target, wsl

CATALOG = load()
KNOWN_GOOD = {
    **dict.fromkeys(("gfx1031", "gfx1032", "gfx1034", "gfx1035"), ("10.3.0", "gfx1030")),
    **dict.fromkeys(("gfx1101", "gfx1102"), ("11.0.0", "gfx1100")),
}


def kernels(torch):
    """What the planned build has kernels for; None for AMD's legacy folders, of which nobody knows."""
    index = (torch["index_url"] or "").rstrip("/")
    if "download.pytorch.org" in index:
        version = torch["version"].partition("+")[0].replace("nightly", vendor.UPSTREAM[-1][0])
        names = next(row[-1] for row in vendor.UPSTREAM if row[0] == version)[index.partition("/whl/")[2]]
    elif index.removeprefix("https://") in vendor.AMD_INDEXES:
        return set(re.findall(r"device-(gfx\w+)", torch["requirements"][0])) & set(vendor.TARGETS)
    elif index:
        names = vendor.PREVIEWS[index.rpartition("/")[2]]
    else:
        return None
    return {f"gfx{name}" for name in names.split()}


@settings(max_examples=1500, derandomize=True, database=None, deadline=None)
@given(
    gfx=st.sampled_from(list(CATALOG.gpus)),
    second=st.lists(st.sampled_from(list(CARDS)), max_size=1),
    platform=st.sampled_from(["native", "native", "container", "wsl2"]),
    system=st.sampled_from(list(SYSTEMS)),
    version=st.just("auto") | st.sampled_from(list(CATALOG.releases)),
    source=st.just("auto") | st.sampled_from(ORIGINS),
    route=st.just("auto") | st.sampled_from(["wheels", "core_sdk", "legacy_apt", "amdgpu_install", "distro"]),
)
def test_a_plan_is_sound_or_has_a_remedy(gfx, second, platform, system, version, source, route):
    machine = (wsl if platform == "wsl2" else native)("AMD Radeon RX 7900 XTX", *second, system=system)
    facts = {**with_target(machine, gfx), "platform": platform}
    result = plan(facts, version=version, torch_source=source, native_route=route)
    event(result["verdict"])
    blockers = [finding for finding in result["findings"] if finding["severity"] == "blocker"]
    assert result["verdict"] == ("blocked" if blockers else "ready")
    assert all(finding["summary"] and finding["evidence"] and finding["remedy"] for finding in result["findings"])
    if blockers:
        assert result["actions"] == []
        return

    variables, built = result["environment"], kernels(result["torch"])
    overrides = {name: value for name, value in variables.items() if name.startswith("HSA_OVERRIDE")}
    assert result["gfx_targets"]
    if platform == "wsl2" or built is None:
        assert overrides == {}
        assert set(result["gfx_targets"]) <= (built or set(vendor.TARGETS))
        return
    shown = variables.get("ROCR_VISIBLE_DEVICES")
    visible = [facts["gpus"][int(index)] for index in shown.split(",")] if shown else facts["gpus"]
    assert {gpu["gfx"] for gpu in visible} == set(result["gfx_targets"])
    for gpu in visible:
        override = overrides.get(f"HSA_OVERRIDE_GFX_VERSION_{gpu['node']}", overrides.get("HSA_OVERRIDE_GFX_VERSION"))
        event("override" if override else "own kernels")
        if gpu["gfx"] in built:  # a shared override may name its own target
            assert override is None or gpu["gfx"] == "gfx" + override.replace(".", "")
        else:
            assert override == KNOWN_GOOD[gpu["gfx"]][0]
            assert KNOWN_GOOD[gpu["gfx"]][1] in built
