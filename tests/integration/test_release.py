"""What a release is made of: the tarball, its documentation and the workflows."""

import json
import subprocess
import tarfile

import pytest

from tests.lab import supplies
from tests.lab.cache import sh, write
from tools.launcher import program
from tools.launcher.workspace import CHECKOUT, ensure_venv

FOR_USERS = """
CHANGELOG.rst COPYING FILES.json MANIFEST.json README.md README.zh-CN.md
changelogs docs examples meta playbooks plugins roles
"""


def test_the_tarball_has_only_what_users_need_and_passes_galaxys_checks(tmp_path):
    sh("ansible-galaxy", "collection", "build", CHECKOUT, "--output-path", tmp_path)
    with tarfile.open(tarball := tmp_path / "gfxlab-rocm-0.2.0.tar.gz") as archive:
        names = archive.getnames()
    assert sorted({name.split("/")[0] for name in names}) == FOR_USERS.split()
    assert [name for name in names if "__pycache__" in name] == []

    tools = ensure_venv("galaxy-importer", ["galaxy-importer"])
    config = write(tmp_path / "importer.cfg", "[galaxy-importer]\nRUN_ANSIBLE_LINT = False\n")  # ./run lint does that
    env = {"PATH": f"{tools}:/usr/bin:/bin", "HOME": tmp_path, "LANG": "C.UTF-8", "GALAXY_IMPORTER_CONFIG": config}
    command = ["unshare", "--net", tools / "python", "-m", "galaxy_importer.main", tarball]
    done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    print(output := done.stdout + done.stderr)
    assert (done.returncode, "completed successfully" in output, "ERROR" in output, "WARNING" in output) == (
        0,
        True,
        False,
        False,
    )


@pytest.mark.parametrize(
    ("kind", "pattern"),
    [
        ("module", "plugins/modules/*.py"),
        ("filter", "plugins/filter/*.py"),
        ("callback", "plugins/callback/*.py"),
        ("role", "roles/*"),
    ],
)
def test_ansible_doc_renders_everything(kind, pattern):
    names = [f"gfxlab.rocm.{path.stem}" for path in CHECKOUT.glob(pattern)]
    options = {"env": program.environment(), "capture_output": True, "text": True, "stdin": subprocess.DEVNULL}
    text, data = (subprocess.run(["ansible-doc", "-t", kind, *form, *names], **options) for form in ((), ("--json",)))
    assert (text.returncode, text.stderr, sorted(json.loads(data.stdout))) == (0, "", sorted(names))
    assert [name for name in names if name not in text.stdout.lower()] == []


def test_actionlint_accepts_the_workflows():
    workflows = sorted(CHECKOUT.glob(".github/workflows/*.yml"))
    assert workflows
    config = ("-config-file", CHECKOUT / ".github/actionlint.yaml")
    assert sh(supplies.actionlint() / "env/bin/actionlint", *config, *workflows, cwd=CHECKOUT) == ""
