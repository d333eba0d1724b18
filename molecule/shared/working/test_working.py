"""What holds on every host that was set up."""


def test_the_plan_took_the_expected_route(report, variables):
    expected = variables["lab_expect"]
    assert {name: report["plan"][name] for name in expected} == expected


def test_validation_passed_on_every_gpu(report, variables):
    validation = report["validation"]
    assert validation["status"] == "passed"
    expected = variables.get("lab_devices", report["plan"]["gfx_targets"])
    assert [device["gfx"] for device in validation["devices"]] == expected
    assert len(validation["checks"]) == len(expected) * (165 + len(expected) - 1) + 1  # a copy to each other GPU; sound


def test_torch_computes_after_activation_despite_an_override(python, report):
    output = python("import torch; print(torch.__version__, torch.ones(8).to('cuda').sum().item())")
    assert output == f"{report['plan']['torch']['version'].replace('.lw', '')} 8.0"


def test_the_environment_belongs_to_its_user(host, report):
    env = report["plan"]["env"]
    home = host.user(env["user"]).home
    assert host.check_output("sudo find %s %s ! -user %s ! -path '*/.ansible*'", env["path"], home, env["user"]) == ""


def test_a_converged_host_needs_no_download(report, second_report):
    assert report["plan"]["download_gb"] > second_report["plan"]["download_gb"] == 0


def test_a_kernel_driver_comes_only_on_request(host, variables):
    assert host.package("amdgpu-dkms").is_installed == variables.get("rocm_driver_dkms", False)


def test_only_published_files_were_asked_for(requests):
    optional = ("/dists/", ".lab.test/")  # apt and conda try several forms of an index
    assert [url for status, url in requests if status == 404 and not any(part in url for part in optional)] == []
