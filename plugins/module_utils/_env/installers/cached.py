"""Install through the user's wheel cache: with uv, or with pip for what uv cannot do and where it cannot be had."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..._base import progress
from ..._base.errors import UserError
from ..._base.owned import rule
from ..._observe.env.contents import installed
from ..cache import uv_program
from ..cache.links import Link, Release, release_of
from .advice import DAMAGED
from .base import Source
from .pip import Pip
from .session import FROM_CACHE, Session, Wanted, pip_settings
from .uv import GaveUp, Uv


class Cached(Pip):
    """An installer that uses the wheel cache. It leaves removing packages and filling a bundle to plain pip."""

    def install(
        self, wanted: Sequence[str], *, prereleases: bool = False, reinstall: bool = False, dependencies: bool = True
    ) -> None:
        if not self._through_cache(Wanted(wanted, (), prereleases, reinstall, dependencies, is_exact=not prereleases)):
            self._plain().install(wanted, prereleases=prereleases, reinstall=reinstall, dependencies=dependencies)

    def install_lines(
        self, lines: Sequence[str], constraints: Sequence[str], *, dependencies: bool, reinstall: bool = False
    ) -> None:
        if not self._through_cache(Wanted(lines, constraints, reinstall=reinstall, dependencies=dependencies)):
            self._plain().install_lines(lines, constraints, dependencies=dependencies, reinstall=reinstall)

    def _plain(self, source: Source | None = None) -> Pip:
        return Pip(self.python, self.scratch, self.timeout, source or self.source, self.compile)

    def _through_cache(self, wanted: Wanted) -> bool:
        """Install through the wheel cache. Return False if our downloads cannot follow the user's pip settings."""
        self.ensure_pip()
        if (settings := pip_settings(self)) is None:
            return False
        session = Session(self, wanted, settings)
        program = None if session.lines.for_pip else uv_program.find(session.store, session.fetch_tool)
        with session.begun():
            try:
                if program:
                    Uv(program, session).install()
                    return True
            except GaveUp as reason:
                rule.notices.append(str(reason))
            self._with_pip(session)
        return True

    def _with_pip(self, session: Session) -> None:
        """Install with pip through the relay. Try the cache alone first only for a known request: pip fails slowly."""
        if session.is_known and session.cache_is_enough:
            with contextlib.suppress(UserError):
                return self._relayed(session, session.held, is_new=False)
        try:
            return self._relayed(session, session.offer, is_new=True)
        except UserError as failure:
            error = next(iter(session.errors), failure)
            if session.sources.failures:
                with contextlib.suppress(UserError):
                    self._relayed(session, session.held, is_new=False)
                    return rule.notices.append(FROM_CACHE)
            session.store.refuse_damaged(
                {*session.relay.served, *session.direct.values()} if failure.remedy == DAMAGED else ()
            )
            raise error from None

    def _relayed(self, session: Session, offer: Callable[[str], dict[Release, Link]], *, is_new: bool) -> None:
        progress.say("installing with pip")
        relay, wanted, before = session.relay, session.wanted, installed(session.prefix)
        relay.offer, relay.errors = offer, []
        source = replace(self.source, index_url=session.index, with_user_indexes=False, bundle=None, locked={})
        requirements, constraints = session.write_files()
        self._plain(replace(source, relay=session.variables())).install(
            [f"--requirement={requirements}", f"--constraint={constraints}"],
            prereleases=session.prereleases,
            reinstall=wanted.reinstall,
            dependencies=wanted.dependencies,
        )
        after = installed(session.prefix).items()
        new = {release_of(name, each.version) for name, each in after if wanted.reinstall or each != before.get(name)}
        files = [link for link in relay.served if link.release in new]
        session.note_request(files, is_new=is_new)
        session.note_installed([*files, *session.direct.values()])
