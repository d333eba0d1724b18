import pytest
from hypothesis import HealthCheck, settings

from tests import roles
from tests.lab.seal import seal
from tools.launcher.workspace import CHECKOUT

# The first test has one worker prepare the lab while the other takes the unit tests. Then come the slowest, so that
# both workers end together.
ORDER = """
test_amds_wheels_in_a_venv tests/unit/ [doctor] test_life_cycle test_scenarios test_guest_roles
test_following test_routes test_roles test_failed_changes test_journeys
integration/test_dnf integration/test_applications test_faults
""".split()

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=300, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
settings.register_profile("fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=10_000)


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="rewrite the files in tests/golden")


def pytest_configure():
    seal()


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: next((n for n, part in enumerate(ORDER) if part in item.nodeid), len(ORDER)))


@pytest.fixture(autouse=True, scope="session")
def _saved_settings_are_not_the_users(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GFXLAB_ROCM_CONFIG", str(tmp_path_factory.mktemp("settings")))
        yield


@pytest.fixture(autouse=True)
def _its_roles_have_worked(request):
    if request.node.nodeid not in roles.ROLES_OF:
        yield
        return
    (log := request.getfixturevalue("tmp_path_factory").mktemp("roles") / "log").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ANSIBLE_CALLBACK_PLUGINS", str(CHECKOUT / "tests/lab/callbacks"))
        patch.setenv("LAB_ROLES", str(log))
        yield
    assert roles.idle(roles.ROLES_OF[request.node.nodeid], log.read_text()) == []
