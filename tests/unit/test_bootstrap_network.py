"""Where the bootstrap's files come from, and what of the user's choice reaches ./run. See test_bootstrap.py."""

import json

import pytest

from tests.lab.bare_windows import (
    DISTRO,
    IMAGE,
    IMAGE_TEXT,
    MIRRORED_IMAGES,
    MIRRORED_MSI,
    MSI,
    MSI_TEXT,
    bare_windows,
    distro,
    sha256,
)
from tests.lab.cache import write

PROXY = "http://127.0.0.1:7890"
WITH_PASSWORD = "http://ada:s3cret%40@127.0.0.1:7890"


@pytest.fixture
def windows(tmp_path):
    with bare_windows(tmp_path) as machine:
        yield machine


def handed_over(windows):
    words = windows["calls"][-1][windows["calls"][-1].index("./run") + 1 :]
    return words[1:] if words[0] == "--install" else words


@pytest.mark.parametrize("preset", ["tuna", pytest.param("aliyun", marks=pytest.mark.long)])
def test_with_a_preset_and_without_github(windows, preset):
    windows.block("github.com", "releases.ubuntu.com")
    arguments = ("-e", f"rocm_mirror_preset={preset}")
    status, output = windows.run(*arguments)
    assert (status, windows["calls"]) == (1, [])
    for text in ("[wsl_download_failed]", "(DNS)", f"get https://{MSI}", "rocm_bootstrap_msi=", "rocm_mirror_github="):
        assert text in output

    mine = write(windows.profile / "O'Brien's files/wsl (1).msi", "another version")
    arguments += ("-e", "rocm_bootstrap_msi=O'Brien's files/wsl (1).msi")
    assert f"the same file as https://{MSI}" in " ".join(windows.run(*arguments)[1].split())
    write(mine, MSI_TEXT)
    assert (windows.run(*arguments)[0], mine.exists()) == (3, True)
    windows.reboot()
    assert (windows.run(*arguments)[0], windows.requests) == (0, [MIRRORED_IMAGES[preset]])
    assert handed_over(windows) == ["setup", *arguments[:2]]


def test_neither_the_update_nor_the_list_of_distros_needs_github(windows):
    windows.with_wsl("2.4.4.0")
    windows.block("github.com")
    status, output = windows.run()
    assert (status, "[wsl_update_failed]" in output, windows.requests) == (0, True, [IMAGE])
    assert (windows["image"], handed_over(windows)) == (IMAGE_TEXT[:40], ["setup"])


def test_another_distro_comes_from_a_file_with_its_checksum(windows):
    windows.with_wsl()
    windows.block("github.com")
    assert "rocm_bootstrap_image=PATH" in windows.run("-Distro", "Debian")[1]
    mine = write(windows.profile / "debian.wsl", "Debian")
    given = ("-Distro", "Debian", "-e", f"rocm_bootstrap_image={mine}")
    assert "needs its checksum" in windows.run(*given)[1]
    assert "[wsl_checksum_wrong]" in windows.run(*given, "-e", f"rocm_bootstrap_image_sha256={'0' * 64}")[1]
    assert windows["distros"] == {}
    assert windows.run(*given, "-e", f"rocm_bootstrap_image_sha256={sha256('Debian').upper()}")[0] == 0
    assert (list(windows["distros"]), windows["image"], mine.exists()) == (["Debian"], "Debian", True)


@pytest.mark.parametrize(
    ("fault", "again"), [("", [f"{MIRRORED_MSI} from 500"]), ("no ranges", [MIRRORED_MSI, MIRRORED_MSI])]
)
def test_a_download_that_was_cut_off_is_completed(windows, fault, again):
    arguments = ("-e", "rocm_mirror_github=https://mirror.lab.test/github/")
    write(windows.network / "fault", "cut")
    assert "cut off" in windows.run(*arguments)[1]
    write(windows.network / "fault", fault)
    assert (windows.run(*arguments)[0], windows.requests[1:]) == (3, again)


def test_a_wrong_download_is_not_run_and_only_it_is_deleted(windows):
    write(windows.network / "www" / MSI, "<html>Please log in</html>")
    mine = write(windows.own / "downloads/mine.msi", "")
    assert ("[wsl_checksum_wrong]" in windows.run()[1], windows["calls"]) == (True, [])
    assert list(mine.parent.iterdir()) == [mine]


def test_a_proxy_and_a_ca_hold_on_both_sides_and_the_password_is_kept_nowhere(windows):
    windows.block("github.com", "releases.ubuntu.com")
    windows.set(mirrored=True)
    pem = windows.env.pop("CURL_CA_BUNDLE").read_text()
    (ca := windows.profile / "我的 CA.pem").write_text(pem, "utf-8-sig", newline="\r\n")
    arguments = ("-e", f"rocm_proxy={WITH_PASSWORD}")
    outputs = [windows.run(*arguments)[1]]
    assert ("rocm_ca_file" in outputs[0], "The proxy is http://***@127.0.0.1:7890" in outputs[0]) == (True, True)

    given = (*arguments, "-e", f"rocm_ca_file={ca.name}")
    outputs.append(windows.run(*given)[1])
    assert ("run the same command again" in outputs[1], (windows.own / "resume.ps1").exists()) == (True, False)
    windows.reboot()
    outputs.append(windows.run(*given)[1])
    assert set(windows.requests) == {"proxy ada:s3cret@", MSI, IMAGE}
    assert handed_over(windows)[:-1] == ["setup", *arguments, "-e"]
    assert json.loads(handed_over(windows)[-1]) == {"rocm_ca_file": f"/mnt/c{ca}"}
    assert ("s3cret" in "".join(outputs), list((windows.root / "tmp").iterdir())) == (False, [])


def test_the_role_takes_the_same_settings(windows):
    windows.with_wsl("2.3.26.0", remote=True)
    windows.block("github.com")
    ca = windows.env.pop("CURL_CA_BUNDLE")
    given = {"proxy": WITH_PASSWORD, "no_proxy": ["a.test", ".edu.cn"], "ca_file": str(ca), "mirror_preset": "tuna"}
    status, output = windows.play("-vvv", "-e", json.dumps({f"rocm_{name}": value for name, value in given.items()}))
    assert (status, "s3cret" in output) == (0, False)
    assert windows.requests[-3:] == ["proxy ada:s3cret@", MSI, MIRRORED_IMAGES["tuna"]]


@pytest.mark.parametrize("mirrored", [True, False])
def test_the_users_https_proxy_outlives_the_reboot_and_is_passed_on_where_it_can_be_reached(windows, mirrored):
    windows.block("github.com", "releases.ubuntu.com")
    windows.env |= {"https_proxy": PROXY, "WSLENV": "MINE", "MINE": "1"}
    assert windows.run()[0] == 3
    del windows.env["https_proxy"]
    windows.reboot()
    windows.set(mirrored=mirrored)
    output = windows.run(script=windows.own / "resume.ps1")[1]
    assert windows.requests == ["proxy", MSI, "proxy", IMAGE]
    assert windows["variables"] == {"MINE": "1", **({"https_proxy": PROXY} if mirrored else {})}
    assert ("networkingMode=mirrored" in output) == (not mirrored)


def test_the_proxy_in_windows_settings_is_used_and_wsls_warning_is_shown(windows):
    windows.with_wsl("2.3.26.0", system_proxy=PROXY, loopback_proxy=True)
    status, output = windows.run()
    assert (status, windows.requests, "不支持 localhost 代理" in output) == (0, ["proxy", MSI], True)


def test_each_way_to_write_a_setting_is_read(windows):
    yaml = "\ufeff---\r\n# rocm_proxy: no\r\nrocm_proxy: 'http://p:1'  # ours\r\nrocm_no_proxy:\r\n- a\r\n- b\r\n"
    write(windows.profile / "my vars.yml", yaml + "rocm_envs:\r\n  x:\r\n    rocm_proxy: inner\r\n")
    write(
        windows.profile / "vars.json", json.dumps({"rocm_proxy": "http://p:1", "rocm_no_proxy": ["a", "b"]}, indent=1)
    )
    forms = [
        ["-e", "rocm_proxy=http://p:1 rocm_no_proxy=a,b"],
        [
            "-e",
            "rocm_proxy=http://old:1",
            "--extra-vars",
            "x='1 rocm_proxy=2' rocm_no_proxy=[a,b]",
            "-erocm_proxy=http://p:1",
        ],
        ["--extra-vars=rocm_no_proxy='a, b' rocm_proxy=\"http://p:1\""],
        ["-e", '{"rocm_proxy": "http://p:1", "rocm_no_proxy": ["a", "b"]}'],
        ["-e", "{rocm_proxy: http://p:1, rocm_no_proxy: [a, b]}"],
        ["-e", "@my vars.yml"],
        ["-e", "@vars.json"],
    ]
    write(windows.profile / "forms", json.dumps(forms))
    code = f"""
        . '{windows.checkout}/tools/launcher/windows/Arguments.ps1'
        foreach ($words in Get-Content -Raw forms | ConvertFrom-Json) {{
            $read = Read-Arguments $words @{{}}
            $read.proxy + ' ' + [regex]::Matches("$($read.no_proxy)", '\\w+').Value
        }}
    """
    assert windows.call(*windows.pwsh, "-Command", code) == (0, "http://p:1 a b\n" * len(forms))


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("rocm_mirror_preset=tsinghua rocm_proxy=ada:s3cret@proxy:1", "none, tuna, aliyun"),
        ("rocm_bootstrap_image=nowhere.wsl", "rocm_bootstrap_image names no file"),
        ("rocm_bootstrap_imgae=a.wsl", "There is no setting rocm_bootstrap_imgae"),
        ("rocm_ca_file=empty.pem", "holds no PEM certificate"),
        ("@nowhere.yml", "There is no file nowhere.yml"),
    ],
)
def test_a_bad_setting_is_refused_before_any_change(windows, text, told):
    write(windows.profile / "empty.pem", "")
    status, output = windows.run("-e", text)
    assert (status in (1, 2), told in output, "s3cret" in output) == (True, True, False)
    assert (windows["calls"], windows.requests) == ([], [])


def test_a_file_of_settings_reaches_the_distro_under_its_path_there(windows):
    windows.with_wsl(distros={DISTRO: distro("ada", "ada")})
    file = write(windows.profile / "vars.yml", "rocm_ca_file: /etc/only-in-the-distro.pem\n")
    assert windows.run("plan", "-e", "@vars.yml")[0] == 0
    assert handed_over(windows) == [
        "plan",
        "-e",
        f"@/mnt/c{file}",
        "-e",
        '{"rocm_ca_file":"/etc/only-in-the-distro.pem"}',
    ]
