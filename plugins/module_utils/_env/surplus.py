"""The packages and applications that setup has installed, and that the settings no longer ask for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .._base.findings import some
from .._base.resource import Difference, Resource
from .._base.workspace import workspace
from .._formats import parts
from .._formats.conda_spec import Spec
from .._formats.requirement_lines import is_option, package_in
from .._observe.env import listing
from .._observe.env.build import Build, Root
from .._observe.env.contents import conda_packages, conda_records, prefix_of, read_text, versions_in
from . import application, pack_marks, removal
from .conda import CondaEnv
from .installers.base import Source
from .installers.choose import wheel_installer


@dataclass(frozen=True)
class Surplus(Resource):
    python: Path
    requirements: Sequence[str]  # these three stay, with all that they need
    conda_packages: Sequence[str]
    apps: Sequence[str]
    conda: str | None = None
    timeout: float = 0

    @property
    def prefix(self) -> Path:
        return prefix_of(self.python)

    def differences(self) -> list[Difference]:
        build = Build(self.prefix)
        needed = self._needed(build)
        found = {
            "surplus_app": [name for name in listing.apps(self.prefix) if name not in self.apps],
            "surplus_pip": sorted(self._ours(build) - needed),
            "surplus_conda": self._of_conda(build, needed) if self.conda else [],
        }
        return [
            Difference(kind, " ".join(names), f"remove {'the files of ' if 'app' in kind else ''}{some(names)}", True)
            for kind, names in found.items()
            if names
        ]

    def apply(self, found: Sequence[Difference]) -> None:
        names = {each.kind: each.subject.split() for each in found}
        for app in names.get("surplus_app", ()):
            application.remove(self.prefix, app, check_mode=False)
        if "surplus_pip" in names:
            with workspace() as scratch:
                wheel_installer(self.python, scratch, self.timeout, Source()).uninstall(names["surplus_pip"])
        if "surplus_conda" in names:
            CondaEnv(self.prefix, str(self.conda), (), names["surplus_conda"], timeout=self.timeout).install()
        removal.drop_requested(self.prefix, [*names.get("surplus_pip", ()), *names.get("surplus_conda", ())])

    def listing(self) -> Mapping[str, str]:
        return {**conda_packages(self.prefix), **versions_in(self.prefix)}

    def _ours(self, build: Build) -> set[str]:
        """Return the pip packages that a line of the settings has brought, and that nobody has installed again."""
        names = set(read_text(self.prefix / listing.REQUESTED).split()) & build.known.keys()
        return {
            name
            for name in names - {"pip"}
            if pack_marks.is_marked(build.known[name].folder) and not parts.is_part(name)
        }

    def _needed(self, build: Build) -> set[str]:
        """Return the pip packages that the lines, the build or the user's own packages may need."""
        ours, asked = self._ours(build), [package_in(line) for line in self.requirements if _names_packages(line)]
        if None in asked:  # a line such as -r FILE may ask for any of them
            return set(build.known)
        roots: list[Root] = [(each[0].name, extra) for each in asked if each for extra in ("", *each[0].extras)]
        by_hand = listing.observe(self.prefix).get("by_hand", "").split()
        has_sources = any(each and each[1] for each in asked)
        for name, each in build.known.items():
            # A folder or a repository need not have its package's name. The user's own extras are not on record.
            has_extras = name in by_hand or (has_sources and _is_from_source(each.folder))
            if has_extras or name not in ours:
                roots += [(name, extra) for extra in ("", *(build.extras(name) if has_extras else ()))]
        return build.may_need(roots)

    def _of_conda(self, build: Build, needed: Iterable[str]) -> list[str]:
        """Return the conda packages that only those need which the settings once named."""
        records = {each["name"]: each for each in conda_records(self.prefix) if "name" in each}

        def closure(names: Iterable[str]) -> set[str]:
            found, queue = set(), list(names)
            while queue:
                if (name := queue.pop()) in records and name not in found:
                    found.add(name)
                    queue += [line.split()[0] for line in records[name].get("depends", ())]
            return found

        asked = listing.asked_of_conda(self.prefix)
        dropped = asked & set(read_text(self.prefix / listing.REQUESTED).split())
        dropped -= {"python", "pip", *(Spec.parse(text).name for text in self.conda_packages)}
        # pip's packages may import one of conda's.
        from_pip = [name for name in needed if name in build.known and build.is_from_pip(name)]
        named = (each[0].name for line in self.requirements if (each := package_in(line)))
        used = build.may_need((name, "") for name in (*from_pip, *named))
        lists = {f"{build.known[name].folder.name}/METADATA" for name in used if name in build.known}
        providers = (
            name for name, each in records.items() if any(_last_two(path) in lists for path in each.get("files", ()))
        )
        going = closure(dropped)
        return sorted(going - closure([*(asked - dropped), *(records.keys() - going), *providers]))


def _names_packages(line: str) -> bool:
    return not is_option(line) or line.startswith(("-r", "--req"))


def _is_from_source(folder: Path) -> bool:
    return any(sign in read_text(folder / "direct_url.json") for sign in ('"vcs_info"', '"dir_info"'))


def _last_two(path: str) -> str:
    return "/".join(path.split("/")[-2:])
