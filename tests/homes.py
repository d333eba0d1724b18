"""A user's home on which setup's steps for the CPU build run in this process, as the roles would run them.

The planner, the modules' code and micromamba are real. The packages and conda's installer are small stand-ins.
"""

import contextlib
import hashlib
import os
from pathlib import Path
from unittest import mock

from plugins.module_utils._base.errors import UserError
from plugins.module_utils._base.host import Host
from plugins.module_utils._base.owned import rule
from plugins.module_utils._env.conda import CondaEnv
from plugins.module_utils._env.installer import ensure_conda
from plugins.module_utils._env.kit import Kit
from plugins.module_utils._env.switch import ensure_current
from plugins.module_utils._env.variables import Variables
from plugins.module_utils._formats.paths import for_owner
from plugins.module_utils._observe.detect import files, python
from plugins.module_utils._record.note import note
from plugins.module_utils._uninstall.user import undo_user
from tests import worlds
from tests.lab import supplies
from tests.lab.cache import write

# Like constructor's installer, it wants the folder to itself, and writes the history last.
INSTALLER = """\
test ! -e "$3" && mkdir -p "$3/bin" "$3/envs" "$3/conda-meta" && echo installer > "$3/_conda" || exit 1
test -z "$FAIL_INSTALLER" || exit 1
cat > "$3/bin/conda" <<END
#!/bin/sh
test -z "\\$FAIL_CONDA" || {{ mkdir -p "\\$4/conda-meta" "\\$4/lib/half"; echo half > "\\$4/lib/half/file"; exit 1; }}
MAMBA_ROOT_PREFIX="$3" exec {micromamba} "\\$@"
END
chmod +x "$3/bin/conda"
printf '==> today <==\\n# cmd: constructor /build\\n' > "$3/conda-meta/history"
"""


class Home:
    def __init__(self, path, channel):
        self.path, self.channel, self.said = path, channel, []
        self.env, self.conda = path / "course", path / "miniforge3"
        self.installer = write(path.with_name("installer.sh"), INSTALLER.format(micromamba=supplies.micromamba()))
        path.mkdir()

    @contextlib.contextmanager
    def _running(self, **variables):
        """What a module would print goes to ``said``."""
        with mock.patch.dict(os.environ, HOME=str(self.path), XDG_CACHE_HOME=f"{self.path}.cache", **variables):
            try:
                yield
            except UserError as error:
                self.said.append(str(error))
            finally:
                self.said += rule.notices
                rule.notices.clear()

    def _plan(self, **settings):
        facts, host = worlds.wsl(), Host(environ={})
        facts["user"]["home"] = str(self.path)
        path = for_owner(settings["env_path"], facts["user"])
        facts |= {"env": (env := python.environment(host, path)), "versions": python.env_versions(host, env)}
        facts |= {"conda": python.conda(host, str(self.path)), "record": files.records(host, str(self.path), [path])}
        if facts["conda"] and not Path(facts["conda"]["executable"]).is_relative_to(self.path):
            facts["conda"] = None
        return worlds.decision(facts, torch_build="cpu", **settings)

    def setup(self, fail=None, env_path="~/course", **settings):
        """``fail`` is "installer", "offline" or "conda". Returns whether it has succeeded."""
        decision = self._plan(env_path=env_path, **settings)
        if decision.plan["verdict"] != "ready":
            self.said += worlds.ids(decision.plan, "blocker")
            return False
        step, torch = decision.steps["conda"], decision.steps["pytorch"]
        prefix, link = Path(step["path"]), Path(step["link"])
        channel = (self.channel / "missing" if fail == "offline" else self.channel).as_uri()
        with self._running(**{f"FAIL_{fail}".upper(): "1"}):
            note([*step["record"], *torch["record"]], system=False, check_mode=False)
            if step["installer"]:
                sha256 = hashlib.sha256(self.installer.read_bytes()).hexdigest()
                ensure_conda(self.conda, self.installer.as_uri(), sha256, timeout=600, check_mode=False)
            packages = [name for name in torch["build"]["conda_present"] if name != "torchaudio"]  # not in the channel
            conda = CondaEnv(prefix, step["conda"]["executable"], packages, [], [channel], False, 600)
            conda.ensure(check_mode=False)
            Variables(prefix, {"A": "1"}).ensure(check_mode=False)
            Kit(prefix, True, device="cpu").ensure(check_mode=False)
            if step["version"]:
                switched = ensure_current(link, step["version"], replace=step["is_upgrade"], check_mode=False)
                self.said += [*switched["files"], *switched["kept"]]
            return True
        return False

    def rollback(self):
        with self._running():
            self.said += ensure_current(self.env, "previous", replace=True, check_mode=False)["files"]

    def uninstall(self, check=False, **choice):
        with self._running():
            result = undo_user(**choice, check_mode=check)
            self.said += result["kept"]
            return result

    def listing(self):
        """Without the folder that micromamba keeps for itself."""
        names = (str(path.relative_to(self.path)) for path in self.path.rglob("*"))
        return sorted(name for name in names if not name.startswith(".mamba"))

    def holding(self, text):
        """The files that have a text in them."""
        paths = (Path(folder, name) for folder, _, names in os.walk(self.path) for name in names)
        return [path for path in paths if path.is_file() and text.encode() in path.read_bytes()]
