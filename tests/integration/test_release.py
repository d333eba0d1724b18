"""What a release is made of: the tarball, its documentation and the workflows."""

import json
import shutil
import subprocess
import tarfile

import pytest

from tests.lab import pins, supplies
from tests.lab.cache import sh, write
from tools.launcher import program
from tools.launcher.workspace import CHECKOUT, ensure_venv

FOR_USERS = """
CHANGELOG.rst COPYING FILES.json MANIFEST.json README.md README.zh-CN.md
changelogs docs examples meta playbooks plugins roles
"""


@pytest.fixture
def tarball(tmp_path):
    sh("ansible-galaxy", "collection", "build", CHECKOUT, "--output-path", tmp_path)
    return next(tmp_path.glob("gfxlab-rocm-*.tar.gz"))


@pytest.fixture
def tools():
    return ensure_venv("publishing", pins.of_pip("publishing"))


def installed(tmp_path, tarball, tools):
    """Install the tarball, and return the collection's folder and the variables with which Ansible finds it."""
    env = {"PATH": f"{tools}:/usr/bin:/bin", "HOME": str(tmp_path), "LANG": "C.UTF-8"}
    options = {"env": env, "cwd": tmp_path, "stdin": subprocess.DEVNULL}
    sh("ansible-galaxy", "collection", "install", tarball, **options)
    return tmp_path / ".ansible/collections/ansible_collections/gfxlab/rocm", options


def test_the_reference_builds_with_antsibull_docs(tmp_path, tarball, tools):
    collection, options = installed(tmp_path, tarball, tools)
    docs = ("unshare", "--net", "antsibull-docs")
    sh(*docs, "lint-collection-docs", "--plugin-docs", "--skip-rstcheck", collection, **options)
    (site := tmp_path / "site").mkdir(mode=0o755)
    sh(*docs, "collection", "--use-current", "--fail-on-error", "--dest-dir", site, "gfxlab.rocm", **options)
    pages = {path.stem for path in site.rglob("*.rst")}
    assert {f"{path.stem}_module" for path in collection.glob("plugins/modules/*.py")} <= pages
    assert {f"{path.name}_role" for path in collection.glob("roles/*")} <= pages


def test_it_needs_only_the_four_folders_that_the_ansible_package_keeps(tmp_path, tarball, tools):
    collection, options = installed(tmp_path, tarball, tools)
    for path in collection.iterdir():
        if path.name not in ("meta", "playbooks", "plugins", "roles"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    sh("unshare", "--net", "ansible-playbook", "gfxlab.rocm.report", "-e", "rocm_report_dir=reports", **options)
    assert "localhost" in (tmp_path / "reports/fleet.html").read_text()


def test_the_tarball_has_only_what_users_need_and_passes_galaxys_checks(tmp_path, tarball, tools):
    with tarfile.open(tarball) as archive:
        names = archive.getnames()
    assert sorted({name.split("/")[0] for name in names}) == FOR_USERS.split()
    assert [name for name in names if "__pycache__" in name or "plugins/_command" in name] == []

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
