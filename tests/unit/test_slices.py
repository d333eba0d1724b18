"""Audits of parts of a fleet, in one folder or in several."""

import pytest

from plugins.plugin_utils._fleet import history
from plugins.plugin_utils._fleet.history import Inventory
from tests import worlds
from tests.fleets import MADE, audited


def row(host, day=26, machine="", **more):
    census = {"environments": [], "unread": [], "machine": machine}
    return {**audited(host, worlds.native()), "time": f"2026-12-{day:02}T03:00:00+00:00", "census": census, **more}


def after(*runs):
    """Each run is its place, the hosts of its inventory and, after a colon, those of its limit."""
    audit = None
    for place, hosts, *limit in (each.split(":") for each in runs):
        inventory = Inventory(place, frozenset(hosts), bool(limit))
        audit = history.following(audit, list(map(row, limit[0] if limit else hosts)), MADE, inventory)
    return "".join(sorted(each["host"] for each in audit["rows"])), "".join(audit["gone"])


@pytest.mark.parametrize(
    ("runs", "wanted"),
    [
        (["x:abc", "x:ab"], ("ab", "c")),
        (["x:abc", "x:ab:ab"], ("abc", "")),
        (["x:abc", "x:ab:ab", "x:ab"], ("ab", "c")),
        (["x:ab", "x:cd", "x:ab"], ("abcd", "")),
        (["x:ab", "x:cd", "x:a"], ("acd", "b")),
        (["x:ab", "y:bc", "x:ab"], ("abc", "")),
    ],
)
def test_a_run_drops_only_hosts_of_its_own_inventory(runs, wanted):
    assert after(*runs) == wanted


def test_a_host_that_nobody_has_audited_for_a_month_goes():
    first = history.following(None, [row("a", 1), row("b", 26)], MADE, Inventory("x", frozenset("ab")))
    later = {**MADE, "time": "2027-01-02T03:00:00+00:00"}
    assert history.following(first, [row("c")], later, Inventory("y", frozenset("c")))["gone"] == ["a"]


def test_the_newest_row_of_a_machine_counts_and_namesakes_both_stay():
    north = [row("same", 20, "1", status="ok"), row("ws01", 20, "2"), row("off", 20, "4", status="ok")]
    south = [row("same", 21, "1", status="faulty"), row("ws01", 21, "3"), row("off", 21, status="unreachable")]
    audits = {name: history.following(None, rows, MADE, None) for name, rows in (("south", south), ("north", north))}
    assert {each["host"]: each["status"] for each in history.merged(audits, MADE)["rows"]} == {
        "same": "faulty",
        "off": "unreachable",
        "north/ws01": "drifted",
        "south/ws01": "drifted",
    }
