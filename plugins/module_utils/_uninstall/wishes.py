"""What an environment asks for in the system. A thing of ours goes when the last environment stops asking for it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .._base import fileio
from .._base.host import Host
from .._base.owned import rule
from .._base.resource import Difference, Resource
from .._formats import record_file, wish_file
from .._formats.facts import Wish
from .._observe.detect import files
from .undo import undo_part

REMOVAL = "unwanted"  # the kind of difference that takes the thing itself away


@dataclass(frozen=True)
class Wishes(Resource):
    env: str
    wanted: Sequence[str] = ()  # each is the path of a file, or "USER in GROUP"
    unwanted: Sequence[str] = ()

    def compare(self, seen: Sequence[Wish]) -> list[Difference]:
        known, found = {each["thing"]: each for each in seen}, []
        for thing in (each for each in self.wanted if each not in known or self.env not in known[each]["envs"]):
            found.append(Difference("wish", thing, f"note that this environment asks for {thing}"))
        for wish in (known[each] for each in self.unwanted if each in known):
            thing, others = wish["thing"], [each for each in wish["envs"] if each != self.env]
            if wish["is_ours"] and not others:
                text = f"remove {thing}" if thing in wish_file.FILES else f"take {thing.replace(' in ', ' out of ')}"
                later = "; that takes effect at the next reboot" if thing == wish_file.APU_MEMORY else ""
                found.append(Difference(REMOVAL, thing, f"{text}, which the settings no longer ask for{later}", True))
            elif self.env in wish["envs"]:
                reason = (
                    f"goes once {others[0]} does not ask for it either" if wish["is_ours"] else "is not setup's work"
                )
                found.append(Difference("wish", thing, f"stop asking for {thing}, which {reason}"))
        return found

    def differences(self) -> list[Difference]:
        return self.compare(files.wishes(Host(), [self.env]))

    def apply(self, found: Sequence[Difference]) -> None:
        record = record_file.read(record_file.location(system=True))
        made = {*record["files"], *(f"{user} in {group}" for user, group in record["members"])}
        known, going = {each["thing"]: each for each in files.wishes(Host(), [self.env])}, []
        for thing in (each.subject for each in found):
            envs = [each for each in known[thing]["envs"] if each != self.env] if thing in known else []
            envs = [*envs, self.env] if thing in self.wanted else envs
            known[thing] = Wish(thing=thing, envs=envs, is_ours=bool(envs) and thing in made)
            going += [] if envs else [thing]
        rule.notices.extend(f"Kept {text}." for text in undo_part(going, system=True, check_mode=False)["kept"])
        # A file that stays without an environment keeps its note, which says that it is no longer ours.
        notes = [each for thing, each in known.items() if each["envs"] or os.path.lexists(thing)]
        Path(wish_file.PATH).parent.mkdir(parents=True, exist_ok=True)
        fileio.replace(Path(wish_file.PATH), wish_file.encode(notes))
