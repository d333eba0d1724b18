"""Which servers a plan needs, and what is said of one that cannot be reached. All are on this machine's loopback."""

import contextlib
import hashlib
import http.server
import os
import socket
import ssl
import threading
import time
import urllib.request

import pytest

from plugins.module_utils._base import networking, reach, reach_program
from plugins.module_utils._base.client import Client
from plugins.module_utils._base.errors import UserError
from plugins.module_utils._base.host import Host
from plugins.module_utils._base.latest import download_release
from plugins.module_utils._base.reach_program import ask_all
from plugins.module_utils._env.cache.sources import Sources
from plugins.module_utils._formats.cache import request_key
from plugins.module_utils._observe import clients
from plugins.module_utils._system.servers import check
from plugins.plugin_utils._plan import servers
from plugins.plugin_utils._request.request import parse
from tests.lab.cache import sh, write
from tests.worlds import decision, native, variables, wsl


@pytest.fixture(autouse=True)
def without_proxy(monkeypatch):
    monkeypatch.setattr(
        os, "environ", {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    )


@contextlib.contextmanager
def serving(status=200, headers=(), files=None, certificate=None, before=lambda: None, absent=404):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            before()
            self.send_response(status if files is None or self.path in files else absent)
            for header in headers:
                self.send_header(*header)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write((files or {}).get(self.path, b""))

        do_CONNECT = do_HEAD

        def log_message(self, *arguments):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def closed():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{unused.getsockname()[1]}"


def test_each_cause_is_told_apart(closed, tmp_path):
    names = ("-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1")
    files = ("-keyout", tmp_path / "own.key", "-out", pem := tmp_path / "own.pem")
    sh("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *names, *files)
    with (
        serving(403) as forbidding,
        serving(407) as asking,
        serving(302, [("Location", f"http://{closed.replace('127.0.0.1', 'localhost')}/")]) as moved,
        serving(certificate=pem) as secure,
    ):
        cases = [
            ("", {"url": f"http://{forbidding}/whl"}),  # as AMD's index answers for its own folder
            ("forbidden", {"url": f"http://{forbidding}/simple/pip/", "is_public": True}),
            ("refusal", {"url": f"http://{closed}"}),
            ("tls", {"url": f"https://{forbidding}"}),
            ("certificate", {"url": f"https://{secure}"}),
            ("", {"url": f"https://{secure}", "ca_files": ["true", str(pem)]}),
            ("", {"url": f"https://{secure}", "verify": False}),
            ("proxy_absent", {"url": f"https://{secure}", "proxy": f"http://me:s3cret@{closed}"}),
            ("proxy_password", {"url": f"https://{secure}", "proxy": f"http://{asking}"}),
            ("proxy_password", {"url": f"http://{secure}", "proxy": f"http://{asking}"}),
            ("proxy_refusal", {"url": f"https://{secure}", "proxy": f"http://{forbidding}"}),
            ("proxy_socks", {"url": f"https://{secure}", "proxy": f"socks5://{closed}"}),
            ("refusal", {"url": f"http://{moved}"}),
        ]
        answers = ask_all([question for _cause, question in cases], 120)
    assert [answer["cause"] for answer in answers] == [cause for cause, _question in cases]
    assert answers[-1]["host"] == "localhost"
    assert "s3cret" not in str([reach.finding(each, "it", "Go round.", None) for each in answers if each["cause"]])


def test_an_answer_may_take_all_the_time_that_the_check_has():
    with serving(before=lambda: time.sleep(4.5)) as slow:
        assert ask_all([{"url": f"http://{slow}"}], 120)[0]["cause"] == ""


def server(url, client="", **fields):
    return vars(servers.Server(url, "it", "Go round.", client, **fields))


def test_only_what_would_fail_the_download_blocks_and_it_names_the_way_past(closed, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent, serving(403) as forbidding:
        (found,) = check([server(f"http://{forbidding}/simple", "pip", package="pip")])["findings"]
        assert (found["id"], found["severity"]) == ("server_refuses", "warning")
        assert check([server(f"http://me:login@{forbidding}/simple", "pip", package="pip")])["findings"] == []
        (found,) = check([server(f"http://{closed}")])["findings"]
        assert (found["severity"], "rocm_check_servers=false" in found["remedy"]) == ("blocker", True)
        monkeypatch.setattr(reach_program, "SECONDS", 0.2)
        (found,) = check([server(f"http://127.0.0.1:{silent.getsockname()[1]}")])["findings"]
        assert (found["severity"], "did not answer in time" in found["summary"]) == ("warning", True)


def test_the_check_trusts_a_sloppy_private_ca_as_the_client_does(tmp_path, monkeypatch):
    """From Python 3.13, the default context refuses a CA without key usage. Here every Python is made to."""
    usual = ssl.create_default_context

    def strict():
        context = usual()
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", strict)
    ca, pem = tmp_path / "ca.pem", tmp_path / "own.pem"
    new = ("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes")
    sh(*new, "-subj", "/CN=ca", "-keyout", ca.with_suffix(".key"), "-out", ca)
    signed = ("-CA", ca, "-CAkey", ca.with_suffix(".key"), "-addext", "subjectAltName=IP:127.0.0.1")
    sh(*new, "-subj", "/CN=own", *signed, "-keyout", pem.with_suffix(".key"), "-out", pem)
    with serving(certificate=pem) as secure:
        (context := strict()).load_verify_locations(ca)
        with pytest.raises(OSError, match="CERTIFICATE_VERIFY_FAILED"):
            urllib.request.build_opener(urllib.request.HTTPSHandler(context=context)).open(f"https://{secure}")
        assert ask_all([{"url": f"https://{secure}", "ca_files": [str(ca)]}], 120)[0]["cause"] == ""
        with Client(ca=str(ca)).open(f"https://{secure}") as response:
            assert response.status == 200


def test_addresses_that_lead_nowhere_are_not_waited_for(monkeypatch):
    """The IPv6 addresses stay silent until the test ends, so waiting for one would never finish."""
    ended, tried = threading.Event(), []

    class Silent(socket.socket):
        def connect(self, place):
            tried.append(place[0])
            if place[0] != "127.0.0.1":
                ended.wait()
                raise TimeoutError
            super().connect(place)

    with serving() as working:
        places = [(socket.AF_INET6, f"2001:db8::{number}") for number in range(8)] + [(socket.AF_INET, "127.0.0.1")]
        found = [(family, socket.SOCK_STREAM, 0, "", (name, int(working.partition(":")[2]))) for family, name in places]
        monkeypatch.setattr(socket, "getaddrinfo", lambda *given, **options: found)
        monkeypatch.setattr(socket, "socket", lambda family, *more, **options: Silent(socket.AF_INET, *more, **options))
        try:
            assert ask_all([{"url": "http://cdn.test/"}], 120)[0]["cause"] == ""
            assert tried[:2] == ["2001:db8::0", "127.0.0.1"]
            tried.clear()
            with Client().open("http://cdn.test/") as response:
                assert (response.status, tried[0]) == (200, "127.0.0.1")
        finally:
            ended.set()


def test_a_client_looks_a_name_up_once_and_again_after_a_failure(monkeypatch):
    asked, real, client = [], socket.getaddrinfo, Client()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *given, **more: asked.append(given) or real(*given, **more))
    with serving() as server:
        for _turn in range(3):
            with client.open(f"http://{server}/") as response:
                assert (response.status, len(asked)) == (200, 1)
    for _turn in range(2):
        with pytest.raises(OSError, match="refused"), client.open(f"http://{server}/"):
            pass
    assert len(asked) == 2


def test_an_index_that_refuses_everything_is_told_from_one_that_lacks_a_name(tmp_path):
    with serving(403) as refusing, serving(files={"/torch/": b""}, absent=403) as amds:
        for index, failures in ((refusing, 1), (amds, 0)):
            sources = Sources([f"http://me:s3cret@{index}"], [], None, tmp_path, [], {})
            assert sources.offer("tmim", Client()) == {}
            texts = list(map(str, sources.failures.values()))
            assert [("status 403" in text, "s3cret" in text) for text in texts] == [(True, False)] * failures


def test_servers_that_say_nothing_share_one_limit():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        answers = ask_all([{"url": f"http://127.0.0.1:{silent.getsockname()[1]}"}] * 3, 0.2)
    assert [answer["cause"] for answer in answers] == ["timeout"] * 3


@pytest.mark.parametrize(
    ("mode", "proxy", "id", "advice"),
    [
        ("nat", "127.0.0.1:7890", "proxy_on_loopback", "rocm_proxy=http://172.24.16.1:7890"),
        ("nat", "localhost:7890", "proxy_on_loopback", "networkingMode=mirrored"),
        ("mirrored", "[::1]:7890", "proxy_on_loopback", "rocm_proxy=http://127.0.0.1:7890"),
        ("mirrored", "127.0.0.1:7890", "server_unreachable", "Start the proxy"),
        ("nat", "10.0.0.1:7890", "server_unreachable", "Start the proxy"),
    ],
)
def test_a_proxy_on_windows_loopback(mode, proxy, id, advice, tmp_path):
    write(tmp_path / "usr/bin/wslinfo", f"#!/bin/sh\necho {mode}\n", 0o755)
    write(tmp_path / "proc/net/route", "Iface\tDestination\tGateway\neth0\t00000000\t011018AC\t0003\n")
    answer = {"host": "a.test", "proxy": proxy, "cause": "proxy_absent", "detail": "refused"}
    found = reach.finding(answer, "it", "Go round.", Host(tmp_path, {"PATH": "/usr/bin"}))
    assert (found["id"], advice in found["remedy"]) == (id, True)


@pytest.mark.parametrize(
    ("own", "network", "wanted"),
    [
        ({"https_proxy": "http://a:1"}, {}, ("http://a:1", "http://a:1")),
        ({"HTTPS_PROXY": "a:1", "http_proxy": "http://b:2"}, {}, ("http://a:1", "http://b:2")),
        ({"ALL_PROXY": "http://a:1"}, {}, ("http://a:1", "http://a:1")),
        ({"http_proxy": "http://apt-cache:3142"}, {}, (None, "http://apt-cache:3142")),
        ({"all_proxy": "socks5://a:1"}, {}, (None, None)),
        ({"https_proxy": "http://a:1"}, {"proxy": "http://c:3"}, ("http://c:3", "http://c:3")),
        ({}, {"inherited": {"https_proxy": "http://a:1"}}, ("http://a:1", None)),
    ],
)
def test_the_users_variables_are_the_default_proxy(own, network, wanted):
    os.environ.update(own)
    with networking.applied(network):
        assert (os.environ.get("HTTPS_PROXY"), os.environ.get("http_proxy")) == wanted


def test_a_server_is_asked_as_its_client_would_ask(tmp_path):
    write(tmp_path / "etc/pip.conf", "[global]\nindex_url = https://me:s3cret@own.test/s\nproxy = http://p:1\n")
    write(tmp_path / "home/.config/pip/pip.conf", "[install]\ntrusted-host = own.test\n")
    write(
        tmp_path / "etc/apt/sources.list", "# deb http://old.test/u a\ndeb [arch=amd64] http://own.test/u noble main\n"
    )
    write(tmp_path / "usr/bin/apt-config", "#!/bin/sh\necho 'Acquire::http::Proxy \"http://q:2\";'\n", 0o755)
    host = Host(tmp_path, {"HOME": "/home"})
    common = {"ca_files": [], "url": "https://own.test/s"}
    assert clients.pip(host, None, None) == {**common, "proxy": "http://p:1", "verify": False}
    assert clients.apt(host, None) == {**common, "url": "http://own.test/u", "proxy": "http://q:2", "verify": True}
    assert clients.conda(host, "https://own.test/s", None) == {**common, "verify": True}
    write(tmp_path / "home/.condarc", "proxy_servers:\n  https: http://r:3\n")
    assert clients.conda(host, "https://own.test/s", None) is None


def needed(facts, on_windows=False, **settings):
    found = servers.needed(facts, decision(facts, on_windows, **settings).host, parse(variables(settings)).settings)
    return {each.needed_for: each for each in found}


def test_a_default_plan_names_each_server_with_its_way_round():
    found = needed(wsl())
    assert {"system packages", "AMD's packages", "conda's installer", "Python", "the wheels"} <= set(found)
    assert all(text in found["the wheels"].way_round for text in ("no known public mirror", "rocm_bundle"))
    assert found["conda's installer"].url.startswith("https://github.com/")


@pytest.mark.parametrize("preset", ["tuna", "aliyun"])
@pytest.mark.parametrize("facts", [wsl(), native()], ids=["wsl", "native"])
def test_with_a_preset_a_default_plan_needs_no_github(preset, facts):
    assert [each.url for each in needed(facts, mirror_preset=preset).values() if "github.com" in str(each.url)] == []
    assert decision(facts, mirror_preset=preset).plan["environment"]["HF_ENDPOINT"] == "https://hf-mirror.com"
    assert (
        "HF_ENDPOINT" not in decision(facts, mirror_preset=preset, variables={"HF_ENDPOINT": None}).plan["environment"]
    )


def test_a_clone_of_the_cpu_build_needs_no_server():
    facts, entry = native(), {"version": "1", "build": "0", "channel": "conda-forge"}
    conda = [{**entry, "name": name} for name in ("python", "pytorch", "pytorch-cpu", "torchvision", "torchaudio")]
    lock = {"schema": 2, "type": "conda", "python": "3.12", "conda": conda, "pip": [], "local": []}
    facts |= {"locks": [{"asked": "/envs/a", "lock": lock}], "conda": {"executable": "/bin/micromamba", "base": None}}
    settings = {"env_name": "b", "env_clone": "/envs/a"}
    assert {each.certain for each in needed(facts, **settings).values()} == {False}
    key = request_key([f"{each['name']}=1=0" for each in conda], "conda-forge")
    facts["cache"] = {**facts["cache"], "requests": {key: {"missing": 0, "unpacked": 0}}}
    assert (decision(facts, **settings).plan["verdict"], needed(facts, **settings)) == ("ready", {})


def test_a_bundle_needs_no_check_and_the_check_can_be_turned_off():
    assert needed(wsl(), bundle="https://files.test/b") == needed(wsl(), check_servers=False) == {}


def test_a_mirror_of_releases_that_has_moved_on_gives_the_newer_file_with_its_checksum(tmp_path):
    folder, pinned, newer = (
        "/LatestRelease/",
        "Miniforge3-26.7.2-0-Linux-x86_64.sh",
        "Miniforge3-27.1.0-1-Linux-x86_64.sh",
    )
    listing = f"Miniforge3-27.1.0-1-Linux-aarch64.sh Miniforge3-Linux-x86_64.sh {newer}".encode()
    files = {
        folder: listing,
        folder + newer: b"new",
        f"{folder}{newer}.sha256": hashlib.sha256(b"new").hexdigest().encode(),
    }
    with serving(files=files) as server:
        url = f"http://{server}{folder}{pinned}"
        assert download_release(url, tmp_path / "a", "0" * 64).read_bytes() == b"new"
        files[folder + newer] = b"changed"
        with pytest.raises(UserError, match="checksum mismatch"):
            download_release(url, tmp_path / "b", "0" * 64)
        files |= {folder: pinned.encode(), folder + pinned: b"forged"}
        with pytest.raises(UserError, match="checksum mismatch"):
            download_release(url, tmp_path / "c", "0" * 64)
        files[folder] = b"nothing"
        with pytest.raises(UserError, match="rocm_mirror_github"):
            download_release(url, tmp_path / "d", "0" * 64)
