"""Environments and condas as plain folders, with the lists that pip, conda and venv would write. Nothing is run."""

import base64
import hashlib
import json
import os
import time

from tests.lab.cache import write

SITE = "lib/python3.12/site-packages"
ROCM = "2.14.0+rocm10.1.0"
OUR_HISTORY = "==> 1 <==\n# cmd: conda create --yes --prefix /x --override-channels\n# update specs: ['python=3.12']\n"


def stamp(path, hours):
    """Lists are an hour ahead and edits two, so that no test has to wait for the clock."""
    os.utime(path, (time.time() + 3600 * hours,) * 2, follow_symlinks=False)
    return path


def edit(path, text="mine"):
    return stamp(write(path, text), 2)


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)
    return path


def listing(folder):
    """Files, links and empty folders."""
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not (path.is_dir() and os.listdir(path)))
    return sorted(str(path.relative_to(folder)) for path in paths)


def pip_package(prefix, name, version="1", requires=(), files=(), origin=None, site=SITE):
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    texts = {f"{name}/core.py": name, f"{info}/METADATA": "".join(f"Requires-Dist: {each}\n" for each in requires)}
    texts |= {each: each for each in files} | ({f"{info}/direct_url.json": json.dumps(origin)} if origin else {})
    rows = [f"{info}/RECORD,,", ""]
    for each, text in texts.items():
        write(prefix / site / each, text)
        digest = base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode().rstrip("=")
        rows.append(f"{each},sha256={digest},{len(text)}")
    stamp(write(prefix / site / info / "RECORD", "\n".join(rows)), 1)
    return prefix / site / name / "core.py"


def conda_package(prefix, name, *files):
    paths = []
    for each in files:
        data = ((prefix / each) if (prefix / each).exists() else write(prefix / each, each)).read_bytes()
        paths.append({"_path": each, "path_type": "hardlink", "sha256_in_prefix": hashlib.sha256(data).hexdigest()})
    record = {"files": files, "paths_data": {"paths": paths}}
    stamp(write(prefix / f"conda-meta/{name}-1-0.json", json.dumps(record)), 1)


def conda_env(prefix):
    conda_package(prefix, "python", "bin/python", "lib/python3.12/os.py")
    write(prefix / "conda-meta/history", OUR_HISTORY)
    write(prefix / "conda-meta/created_at", "today")
    return prefix


def with_torch(prefix):
    pip_package(prefix, "torch", ROCM, ["SymPy>=1", "jinja2", "rich; extra == 'x'"], ["../../../bin/torchrun"])
    for name, requires in {"sympy": ["mpmath"], "mpmath": [], "jinja2": [], "rocm-sdk-core": []}.items():
        pip_package(prefix, name, requires=requires)
    return prefix


def venv(prefix, base):
    write(base / "lib/python3.12/venv/scripts/common/activate", "VIRTUAL_ENV=__VENV_DIR__\nexport PATH\n")
    write(prefix / "bin/activate", f"VIRTUAL_ENV={prefix}\nexport PATH\n")
    write(prefix / "pyvenv.cfg", f"home = {base}/bin\ninclude-system-site-packages = false\nversion = 3.12.3\n")
    write(prefix / ".gitignore", "# Created by venv; see its manual\n*\n")
    for name in ("python", "python3", "python3.12", "\N{MATHEMATICAL ITALIC SMALL PI}thon"):
        link(prefix / "bin" / name, write(base / "bin/python3.12", "python"))
    link(prefix / "lib64", "lib")
    for name in ("include", SITE):
        (prefix / name).mkdir(parents=True)
    return prefix


def miniforge(prefix):
    """As its installer leaves it, with a package cache."""
    conda_package(prefix, "conda", "bin/conda")
    write(prefix / "conda-meta/history", "==> 1 <==\n# cmd: constructor /build\n")
    write(prefix / ".condarc", "channels:\n  - conda-forge\n  - https://mirror.example/conda-forge\n")
    for name in ("_conda", "pkgs/urls.txt", "pkgs/cache/a.json", "pkgs/conda-1-0.conda", "pkgs/forge/b-1-0/bin/b"):
        write(prefix / name, name)
    for name in ("pkgs/pkgs.lock", "envs/.conda_envs_dir_test"):
        write(prefix / name, "")
    write(prefix / "pkgs/forge/b-1-0/info/paths.json", json.dumps({"paths": [{"_path": "bin/b"}]}))
    stamp(write(prefix / "pkgs/forge/b-1-0/info/repodata_record.json", "{}"), 1)
    return prefix
