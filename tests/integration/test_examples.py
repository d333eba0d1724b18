"""The example playbooks, on a host with real systemd. The application and ollama are stand-ins."""

import time

import pytest

from tools.launcher.workspace import CHECKOUT

PREPARE = """
useradd --system ollama
printf '[Service]\\nUser=ollama\\nExecStart=/bin/sh -c "(env; id) > /tmp/ollama; exec sleep 1d"\\n' \\
    > /etc/systemd/system/ollama.service
"""
APPLICATION = """
sudo apt-get install -qq --no-install-recommends git > /dev/null && git init -q -b main source && cd source
printf 'torch\\nneeds-torch\\n' > requirements.txt
cat > main.py <<END
import os, time, torch
seen = torch.__version__, torch.ones(8).to("cuda").sum().item(), os.environ["ROCR_VISIBLE_DEVICES"]
print(*seen, file=open("/tmp/app", "w"), flush=True)
time.sleep(1000)
END
git add . && git -c user.name=lab -c user.email=lab@lab.test commit -qm first
"""


@pytest.mark.long
def test_the_services_get_the_gpu_and_its_variables(lab):
    cards = ["AMD Radeon(TM) Graphics", "AMD Radeon RX 6700 XT"]
    inventory = lab.start("server_host", native=True, systemd=True, cards=cards, prepare=PREPARE)
    lab.run(*lab.ssh(APPLICATION))

    def twice(name, *arguments):
        command = ("ansible-playbook", "-i", inventory, CHECKOUT / "examples" / name, *arguments)
        assert "changed=0" not in lab.run(*command).stdout
        assert "changed=0" in lab.run(*command, "-e", "rocm_validate_enabled=false").stdout

    def written(path):
        for _ in range(120):
            if text := lab.run(*lab.ssh(f"cat {path} 2> /dev/null"), check=False).stdout:
                return text
            time.sleep(0.5)
        pytest.fail(lab.run(*lab.ssh("sudo journalctl -n 40")).stdout)

    twice("ollama.yml")
    seen = written("/tmp/ollama")
    assert {"ROCR_VISIBLE_DEVICES=1", "HSA_OVERRIDE_GFX_VERSION_2=10.3.0"} <= set(seen.split())
    assert "(render)" in seen

    twice("app-service.yml", "-e", "app_repo=/home/student/source app_version=main")
    assert written("/tmp/app") == "2.14.0+rocm10.1.0 8.0 1\n"
    assert "cmake version" in lab.run(*lab.ssh("g++ --version && cmake --version")).stdout
