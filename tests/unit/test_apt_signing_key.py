"""Keys made by real gpg."""

import pytest

from tests.lab.cache import write
from tests.lab.debs import signer
from tests.worlds import module


@pytest.fixture(scope="module")
def keys():
    with signer("vendor", "other") as made:
        yield made


@pytest.fixture
def install(keys, tmp_path):
    def run(served, check=False, **options):
        url = write(tmp_path / "served", served).as_uri()
        path, fingerprint = tmp_path / "keyrings/vendor.gpg", keys.fingerprint("vendor").lower()
        return module("apt_signing_key", check, url=url, path=path, fingerprint=fingerprint, **options)

    return run


def test_the_key_is_stored_in_binary_form_and_fetched_once(keys, install, tmp_path):
    assert install("not fetched in check mode", check=True)["changed"]
    assert install(keys.armoured("vendor").replace("\n", "\r\n"))["changed"]
    assert (tmp_path / "keyrings/vendor.gpg").read_bytes() == keys.binary("vendor")
    assert install("not fetched again")["changed"] is False
    assert install(keys.binary("vendor"), refresh=True)["changed"] is False


def test_refresh_picks_up_an_extended_key(keys, install):
    install(keys.armoured("vendor"))
    keys.gpg("--quick-set-expire", keys.fingerprint("vendor"), "5y")
    assert install(keys.armoured("vendor"), refresh=True)["changed"]


@pytest.mark.parametrize(
    "served",
    [
        lambda keys: keys.armoured("other"),
        lambda keys: keys.armoured("vendor") + keys.armoured("other"),
        lambda keys: keys.binary("vendor") + keys.binary("other"),
        lambda keys: keys.binary("vendor")[:-9],
        lambda keys: "<html>Please log in</html>",
    ],
    ids=["other", "both armoured", "both", "cut", "page"],
)
def test_anything_but_exactly_that_key_is_refused(keys, install, tmp_path, served):
    assert f"expected the fingerprint {keys.fingerprint('vendor')}" in install(served(keys))["msg"]
    assert not (tmp_path / "keyrings").exists()
