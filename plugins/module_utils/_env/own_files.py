"""Files of ours in an environment, compared by their checksums. The facts hold those, so a plan can compare too."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .._base.errors import UserError
from .._base.findings import some
from .._base.owned import receipts
from .._base.resource import Difference, Resource
from .._formats.facts import EnvFacts, KitFacts, Layout
from .._observe.detect.python import with_kit
from .._observe.env import kit
from .._observe.env.contents import windows_python
from . import activation

_NOTHING = KitFacts(variables={}, miopen_cache="", guard=False, check="", expected={})


@dataclass(frozen=True)
class OwnFiles(Resource):
    path: Path

    @abstractmethod
    def texts(self, layout: Layout, env: EnvFacts) -> dict[str, str]:
        """Return each file's text, by its path in the environment. An empty text means that it is not to be there."""

    @abstractmethod
    def explain(self, old: KitFacts) -> Iterator[Difference]:
        """Yield how the options differ from those that the files were written with."""

    def compare(self, env: EnvFacts) -> list[Difference]:
        old = env.get("kit") if env["python_version"] else _NOTHING
        explained = list(self.explain(old)) if old else []
        if (layout := env.get("layout")) is None:  # it is yet to be made, or a saved report does not tell
            return explained
        if not (stale := _stale(layout, self.texts(layout, env))):
            return []
        return explained or [Difference("files", stale[0], f"restore {some(stale, 1)} in the environment")]

    def differences(self) -> list[Difference]:
        return self.compare(with_kit(self.path))

    def diff(self) -> list[dict[str, str]]:
        diffs = receipts.ensure_texts(self.path.resolve(), self._wanted(), check_mode=True)["diff"]
        return [each for each in diffs if not each["after_header"].endswith(".py")]  # those are too long to show

    def apply(self, found: Sequence[Difference]) -> None:
        prefix = self.path.resolve()
        if not ((prefix / "pyvenv.cfg").exists() or (prefix / "conda-meta").is_dir() or windows_python(prefix)):
            cause = f"{prefix} is neither a conda environment nor a venv."
            raise UserError(cause, "Create it first, or correct the path.")
        receipts.ensure_texts(prefix, self._wanted(), check_mode=False)

    def _wanted(self) -> dict[Path, str]:
        env, prefix = with_kit(self.path), self.path.resolve()
        return activation.with_hooks(
            prefix, {prefix / name: text for name, text in self.texts(env["layout"], env).items()}
        )


def _stale(layout: Layout, texts: Mapping[str, str]) -> list[str]:
    """Return the files that are not as wanted. One that only has the name of one of ours is never to be removed."""
    digests, ours = kit.files_in(layout)
    stale = [name for name, text in texts.items() if (digests.get(name) != kit.digest(text) if text else name in ours)]
    scripts = {Path(name).name: bool(text) for name, text in texts.items() if name.startswith(kit.ENTER)}
    is_hooked = layout["hooked"] is None or all((name in layout["hooked"]) == scripts[name] for name in scripts)
    return stale if is_hooked else [*stale, "bin/activate"]
