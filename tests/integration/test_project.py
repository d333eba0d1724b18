"""Somebody else's project in WSL: its requirements file through setup, and its pyproject.toml through uv."""

import shlex

import pytest

from plugins.plugin_utils._request.files import SIZE_LIMIT

PYPROJECT = """\
[project]
name = "app"
version = "1"
requires-python = ">=3.12"
dependencies = ["torch==2.8.0", "numpy>=2.4", "xformers"]  # as its author had them
"""
TOOL = """\
[project]
name = "tool"
version = "1"
dependencies = ["torch"]
[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"
"""
# A folder stands in for the git server.
REPOSITORY = f"""
git config --global url.file://$HOME/git/.insteadOf https://git.lab.test/ && mkdir -p git/tool && cd git/tool &&
printf %s {shlex.quote(TOOL)} > pyproject.toml && echo 'print("tool")' > tool.py &&
git init -q && git add . && git -c user.name=lab -c user.email=lab@lab.test commit -qm tool
"""
ENV = "/home/student/.conda/envs/rocm-pytorch"
UV = f"UV_SYSTEM_CERTS=1 UV_DEFAULT_INDEX=https://index.lab.test/simple {ENV}/bin/uv"


@pytest.mark.long
def test_a_project_for_cuda_computes_on_the_gpu(lab, play):
    def shell(script, status=0):
        done = lab.run(*lab.ssh(script), check=False)
        assert done.returncode == status, done.stdout
        return done.stdout

    host = lab.start("student")
    needs, given = lab.scratch / "requirements.txt", {"pip_requirements": ["requirements.txt"], "pip_adapt": True}
    filler = "".join(f"p{n:01000}; os_name == 'nt'\n" for n in range(SIZE_LIMIT // 1024))
    needs.write_text(f"torch==2.8.0+cu128\nxformers\nneeds-torch\nuv\n{filler}")
    play(host, "setup", build_tools=True, **given)
    shell(REPOSITORY)
    amd = "--extra-index-url https://stable.repo.amd.com/rocm/whl-next/"  # for setuptools
    needs.write_text(f"{amd}\ntorch==2.8.0\n-e git+https://git.lab.test/tool#egg=tool\n")
    assert ["changed: Add pip" in play(host, "setup", **given) for _ in range(2)] == [True, False]
    assert shell(f"{ENV}/bin/python -c 'import tool'") == "tool\n"

    shell(f"mkdir app && printf %s {shlex.quote(PYPROJECT)} > app/pyproject.toml")
    assert "gfxlab project /home/student/app" in shell(f"cd app && UV_PROJECT_ENVIRONMENT={ENV} {UV} sync", status=2)
    assert "changed: Merge the build" in play(host, "project", project_folder="~/app", pip_adapt=True)
    assert "changed: " not in play(host, "project", project_folder="~/app")
    output = shell(f"cd app && {UV} sync --python {ENV}/bin/python && {UV} run rocm-project-check")
    assert ("PyTorch 2.14.0+rocm10.1.0" in output, "\nPASSED: " in output) == (True, True), output
