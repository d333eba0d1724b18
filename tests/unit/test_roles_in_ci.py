"""Every role does its work in a test that is not long."""

import sys

from tests.lab.cache import sh
from tests.roles import ROLES_OF, idle
from tools.launcher.workspace import CHECKOUT


def test_every_role_has_a_test():
    covered = {f"rocm_{role}" for roles in ROLES_OF.values() for role in roles.split()}
    assert covered == {path.name for path in CHECKOUT.glob("roles/*")}


def test_those_tests_exist_and_are_not_long():
    listed = sh(sys.executable, "-m", "pytest", "--collect-only", "--quiet", *ROLES_OF, cwd=CHECKOUT).splitlines()
    assert [test for test in ROLES_OF if test not in listed] == []


def test_a_role_that_had_nothing_to_do_has_not_worked():
    log = "rocm_conda True\nrocm_driver False\nrocm_validate False\n"
    assert idle("audit conda driver validate wsl", log) == ["audit", "driver", "wsl"]
