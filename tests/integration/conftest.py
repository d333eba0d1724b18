import pytest

from tests.lab.namespace import open_lab


@pytest.fixture
def lab():
    with open_lab() as opened:
        yield opened
