import os

FOLDER = os.environ["MOLECULE_EPHEMERAL_DIRECTORY"]
PYTHON = f"{FOLDER}/env/bin/python"


def test_the_environment_has_the_build_for_the_card(host):
    code = "import torch; print(torch.cuda.get_device_properties(0).gcnArchName, torch.__version__)"
    target, version = host.check_output("%s -c %s", PYTHON, code).split()
    assert (target, "+rocm" in version) == ("gfx1100", True)


def test_the_lesson_asks_that_build_for_the_gpu(host):
    assert "linspace(0, 1, 100, device='cuda')" in host.run("%s", f"{FOLDER}/lesson").stderr
