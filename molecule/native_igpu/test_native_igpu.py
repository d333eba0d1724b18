def test_only_what_pytorch_needs_is_installed(host, requests):
    command = host.check_output("grep Commandline /var/log/apt/history.log | tail -n 1")
    asked = [word for word in command.partition(" install ")[2].split() if not word.startswith("-")]
    assert asked == ["libatomic1", "libquadmath0", "gcc", "g++", "libc6-dev"]
    assert not host.file("/opt/rocm").exists
    assert [url for _, url in requests if "/dists/" in url and ".lab.test/" not in url] == []


def test_each_card_has_its_device_pack_and_the_integrated_gpu_has_none(activated):
    packs = activated("pip list --format=freeze | grep -o '^amd.torch.device.gfx[0-9x]*' | grep -o 'gfx.*'")
    assert packs.split() == ["gfx1031", "gfx1100", "gfx110x"]


def test_the_integrated_gpu_would_break_torch_were_it_not_hidden(host, report):
    command = report["plan"]["env"]["python"], "import torch; torch.ones(1).to('cuda')"
    assert host.run("sudo -u student %s -c %s", *command).succeeded
    assert (
        "hipErrorInvalidImage" in host.run("sudo -u student env ROCR_VISIBLE_DEVICES=0,1,2 %s -c %s", *command).stderr
    )


def test_the_user_and_the_service_account_can_open_the_gpu(host):
    for user in ("student", "trainer"):
        assert host.run("sudo -u %s test -w /dev/kfd -a -w /dev/dri/renderD129", user).succeeded
    assert not host.file("/home/trainer").exists
