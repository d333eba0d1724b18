"""For each role, a test that CI runs and in which the role does its work. tests/conftest.py checks that it has."""

# These change nothing on a host, so it is enough that a task of theirs has run.
ONLY_READING = {"audit", "guard", "preflight", "report", "setup", "validate"}

ROLES_OF = {
    "tests/integration/test_life_cycle.py::test_with_the_test_tools_ansible_core": (
        "audit conda guard preflight pytorch repo report rollback runtime setup uninstall validate wsl"
    ),
    "tests/integration/test_roles.py::test_two_environments_from_setup_to_uninstall_by_name": (
        "freeze mirror packages prune tools"
    ),
    "tests/integration/test_roles.py::test_a_host_without_a_network_is_set_up_from_a_bundle": "collect",
    "tests/integration/test_roles.py::test_the_kernel_driver_is_installed_and_started": "driver",
    "tests/integration/test_roles.py::test_the_container_is_pulled_and_validated": "container",
    "tests/integration/test_speed_on_hosts.py::test_wrong_attention_is_turned_off_and_tune_keeps_only_what_is_right": (
        "tune"
    ),
    "tests/unit/test_uv_project.py::test_the_playbook_chooses_the_build_and_shows_the_changes": "project",
    "tests/integration/test_scenarios.py::test_scenario[doctor]": "access doctor",
    "tests/integration/test_applications.py::test_llama_cpp_on_a_polaris_card_from_setup_to_uninstall": "apps",
    "tests/integration/test_windows.py::test_amds_wheels_in_a_venv_under_a_chinese_profile": "windows",
    "tests/unit/test_bootstrap.py::test_the_role_on_a_remote_windows": "bootstrap",
}


def idle(roles, log):
    """Those of the roles that have not worked, by what the callback roles_at_work has written."""
    lines = set(log.splitlines())
    return [
        role
        for role in roles.split()
        if f"rocm_{role} True" not in lines and not (role in ONLY_READING and f"rocm_{role} False" in lines)
    ]
