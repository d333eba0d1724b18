"""An audit's ok, and setup's gate and closing table. tests/integration/test_fleet_hosts.py has them on hosts."""

import pytest

from plugins.filter.default_hosts import default_hosts
from plugins.module_utils._base.errors import UserError
from plugins.module_utils._env.kit import Kit
from plugins.module_utils._env.variables import Variables
from plugins.plugin_utils._fleet.endings import Ending, table
from plugins.plugin_utils._fleet.rollout import Member, batches, order, to_roll_back
from plugins.plugin_utils._fleet.row import row
from plugins.plugin_utils._fleet.turn import Turn
from plugins.plugin_utils._plan import planner
from plugins.plugin_utils._report.host_report import report
from plugins.plugin_utils._request.request import parse
from tests.lab.cache import write
from tests.worlds import decision, finding, ids, native, plan

BIG, OTHER, APU = "AMD Radeon RX 7900 XTX", "AMD Radeon RX 9070 XT", "AMD Radeon(TM) Graphics"


def once_with(cards, facts):
    """The facts of a host whose environment was set up for these cards."""
    expected = decision(native(*cards)).steps["pytorch"]["expected"]
    own = {"variables": {}, "miopen_cache": "", "guard": True, "check": "1", "expected": expected}
    facts["env"] |= {"kind": "conda", "python_version": "3.12", "packages": {"torch": expected["version"]}, "kit": own}
    return facts


def status(facts, run=None, validations=(), **settings):
    run = {"outcome": "audited", "drift": [], "findings": [], **(run or {})}
    return row("host", report({"rocm": facts, "rocm_plan": plan(facts, **settings)}, None, None, run, validations))


@pytest.mark.parametrize(
    ("then", "now"), [([BIG, BIG], [BIG]), ([BIG, OTHER], [OTHER]), ([BIG], []), ([APU, BIG], [APU])]
)
def test_a_host_that_has_lost_a_card_is_faulty_until_that_is_accepted(then, now):
    facts = once_with(then, native(cards=now))
    assert (status(facts)["status"], ids(plan(facts), "blocker")) == ("faulty", ["gpu_lost"])
    assert BIG.split()[-2] in finding(plan(facts), "gpu_lost")["evidence"]
    assert "gpu_lost" not in ids(plan(facts, accept_gpus=True)) + ids(plan(facts, torch_build="cpu"))


@pytest.mark.parametrize(("then", "now"), [([BIG], [OTHER]), ([BIG], [BIG, BIG]), ([APU, BIG], [BIG])])
def test_a_card_that_was_swapped_or_added_is_no_loss(then, now):
    assert plan(once_with(then, native(*now)))["verdict"] == "ready"


def test_an_environment_in_a_network_home_gets_a_warning():
    facts = native()
    assert "env_on_network" not in ids(plan(facts))
    facts["disks"]["env"]["type"] = "nfs4"
    assert ids(plan(facts), "warning") == ["env_on_network"]


@pytest.mark.parametrize(
    "results",
    [
        [],
        [{"item": {"name": "a"}, "unreachable": True, "msg": "Connection closed"}],
        [{"item": {"name": "a"}, "failed": True, "msg": "MODULE FAILURE", "rc": 137}],
    ],
)
def test_a_validation_without_a_result_is_no_pass(results):
    line = status(once_with([BIG], native()), {"validations_due": ["a"]}, results)
    assert (line["status"], line["findings"][0]["id"]) == ("faulty", "validation_lost")


def test_each_file_of_ours_that_is_gone_or_edited_is_a_difference(tmp_path):
    write(tmp_path / "conda-meta/history", "")
    write(tmp_path / "bin/python", "")
    write(tmp_path / "lib/python3.12/site-packages/torch-2.9.0+rocm7.2.dist-info/METADATA", "")
    both, before = (
        (Variables(tmp_path, {"A": "1"}, "/var/tmp"), Kit(tmp_path, True, device="gpu")),
        set(tmp_path.rglob("*")),
    )

    def differs():
        return any(each.differences() for each in both)

    assert all(each.ensure(check_mode=False)["changed"] for each in both)
    ours = [path for path in set(tmp_path.rglob("*")) - before if path.is_file() and path.name != "receipts.json"]
    assert (len(ours) > 20, differs()) == (True, False)
    for path in ours:
        content = path.read_bytes()
        path.unlink()
        assert differs(), path
        path.write_bytes(content + b"#")
        assert differs(), path
        path.write_bytes(content)


def test_a_canary_speaks_only_for_hosts_with_its_settings():
    plans = {"plain": {}, "first": {"variables": {"A": "1"}}, "second": {"variables": {"A": "1"}}}
    members = {name: Member(native(), plan(native(), **given), None) for name, given in plans.items()}
    assert order(members) == {"canaries": ["plain", "first"], "gates": {"second": ["first"]}}


@pytest.mark.parametrize(
    ("given", "wanted"),
    [([], "00000"), ([2, "2"], "00112"), (["50%"], "00011"), ([[1, 3]], "01112"), ([0], "00000"), (["1%"], "01234")],
)
def test_batches_are_cut_as_ansible_cuts_them(given, wanted):
    assert "".join(map(str, batches("abcde", given, 6).values())) == wanted


@pytest.mark.parametrize("given", [[2, 3], ["ten"], [-1], [[]]])
def test_a_batch_size_that_cannot_be_used_is_named(given):
    with pytest.raises(UserError, match="rocm_batch"):
        batches("abc", given, 3)


def test_rocm_hosts_may_stand_in_any_groups_variables():
    groups = {"all": ["files", "a", "b"]}
    assert default_hosts(groups, [], {"files": {}, "a": {"rocm_hosts": "gpu"}, "b": {"rocm_hosts": ["gpu"]}}) == "gpu"
    with pytest.raises(ValueError, match="several values: a and b"):
        default_hosts(groups, [], {"files": {}, "a": {"rocm_hosts": "a"}, "b": {"rocm_hosts": "b"}})


def test_going_back_is_called_working_only_after_a_validation_that_passed():
    results = [
        {"status": "passed", "findings": []},
        {"msg": "killed"},
        {"status": "failed", "findings": [{"severity": "blocker"}]},
    ]
    assert [Turn(undone=["remove A"]).went_back(each).findings[0]["severity"] for each in results] == [
        "info",
        "warning",
        "warning",
    ]


def test_a_full_disk_does_not_make_the_steps_count_as_done():
    facts = native()
    before = plan(facts)
    for disk in facts["disks"].values():
        disk["free_gb"] = 0.1
    now = planner.plan(facts, parse({}))

    def stays_done(first):
        return Turn().began(first, had_env=True, dry_run=False).took_back([], now, {}).stays_done

    assert (now.verdict, stays_done(before)) == ("blocked", [])
    assert stays_done({**before, "actions": ["write a file", *before["actions"]]}) == ["write a file"]


def test_the_closing_table_has_every_host_with_its_reason():
    ready, evidence = plan(native()), [{"id": "x", "evidence": "train.py runs."}]
    endings = {
        "same": Ending(ready, Turn("done")),
        "new": Ending(ready, Turn("done", changes=["install a"])),
        "busy": Ending(ready, Turn("busy", evidence)),
        "files": Ending(plan(native(cards=[], driver=None))),
        "waiting": Ending(ready, Turn("held", evidence)),
        "dropped": Ending(ready, Turn("claimed"), is_gone=True),
        "off": Ending(is_gone=True),
        "refused": Ending(plan(native(), version="1.0")),
    }
    lines = table(endings, check_mode=False)
    rows = {words[0]: words[1:] for words in (line.split(maxsplit=2) for line in lines[1:-1] if line[0] != " ")}
    assert lines[-1] == "3 failed, 1 held, 2 skipped, 1 changed, 1 unchanged"
    assert (rows["busy"], rows["same"]) == (["skipped", "train.py runs."], ["unchanged"])
    assert "state is not known" in rows["dropped"][1]


def test_a_rollback_is_for_the_hosts_and_environments_of_the_last_run():
    def seen(*runs):
        return [
            {"exists": run is not None, "run": run or "", "item": {"name": str(n), "path": "/e"}}
            for n, run in enumerate(runs)
        ]

    hosts = {"canary": seen("1", "2"), "held": seen("1", "1"), "old": seen("0"), "new": seen(None), "off": []}
    assert [to_roll_back(hosts, name)["envs"] for name in ("canary", "held", "old", "new")] == [["1"], [], [], []]
    with pytest.raises(UserError, match="no environment at /e"):
        to_roll_back({"new": seen(None)}, "new")
