from tests.lab.machines import PROFILE


def test_rocm_wsl_works_alone_even_where_rocm_cannot(host):
    other = host.get_host("ansible://unsupported", ansible_inventory=host.backend.ansible_inventory)
    for each in (host, other):
        assert each.file(f"/mnt/c/{PROFILE}/.wslconfig").content == b"[experimental]\r\nautoMemoryReclaim=gradual\r\n"
    assert not other.file("/etc/apt/keyrings/amdrocm.gpg").exists


def test_the_repository_serves_the_callers_own_task(host):
    assert host.package("amdrocm7.14-gfx1201").is_installed


def test_the_venv_belongs_to_the_caller_of_sudo_and_no_conda_came(host):
    assert host.file("/home/student/course/pyvenv.cfg").user == "student"
    assert not host.file("/home/student/miniforge3").exists


def test_deactivate_restores_the_shell(activated):
    assert activated('deactivate; echo "$HSA_OVERRIDE_GFX_VERSION"') == "9.0.0"
