#!/usr/bin/env python3
"""A stand-in for wsl.exe and diskpart.exe, with the documented traps. The machine is the JSON file $LAB_WINDOWS."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

FILE = Path(os.environ["LAB_WINDOWS"])
machine, arguments = json.loads(FILE.read_text()), sys.argv[1:]
machine["calls"].append(arguments)


def end(text="", status=0, own=True):
    """Its own words are translated, in UTF-16 and on stdout."""
    FILE.write_text(json.dumps(machine))
    sys.stdout.buffer.write(f"{text}\r\n".encode("utf-16-le") if own and text else text.encode())
    sys.exit(status)


def install():
    if machine["feature"] == "off" and not machine["admin"]:
        end("请求的操作需要提升。\r\n错误代码: Wsl/0x800702e4", 255)
    if not (own := Path(os.environ["ProgramFiles"], "WSL/wsl.exe")).exists():  # noqa: SIM112
        own.parent.mkdir(parents=True)
        shutil.copy(sys.argv[0], own)
    if machine["feature"] != "on":
        machine["feature"] = "pending"
        end("请求的操作成功。直到重新启动系统前更改将不会生效。")  # and the status is 0
    if "--no-distribution" in arguments or machine["never_installs"]:
        end("操作成功完成。")
    if arguments[1] in machine["distros"] or not arguments[1].startswith("Ubuntu-") or "--no-launch" not in arguments:
        end("无效的分发名称。\r\n错误代码: Wsl/InstallDistro/WSL_E_DISTRO_NOT_FOUND", 255)
    machine["distros"][arguments[1]] = {"flags": 15, "default": "root", "users": {}}
    end("已成功安装分发。")


def linux(distro, command):
    users, machine["running"] = distro["users"], True
    if command == ["id", "-un"]:
        end(distro["default"] + "\n", own=False)
    if command == ["id", "-un", "1000"]:
        end(next(iter(users), ""), int(not users), own=False)
    if command[0] == "useradd":
        if command[-1] in users:
            end(status=9)
        users[command[-1]] = None
    elif command[0] == "passwd":
        if machine["mistypes"]:
            end(status=10)
        users[command[1]] = "typed"
    answers = {"cat": f"{machine['uptime']}.50 1.00\n", "df": f"已用\n{machine['used']}\n"}
    end(answers.get(command[0], ""), machine["run_status"] if command[0] == "python3" else 0, own=False)


if sys.argv[0].endswith("diskpart.exe"):
    if machine["running"] or not machine["admin"]:
        end("虚拟磁盘服务错误", 1, own=False)
    os.truncate(re.search('file="(.*)"', Path(arguments[1]).read_text())[1], machine["used"])
    end()
if machine["remote"] and "System32" in sys.argv[0] and Path(os.environ["ProgramFiles"], "WSL").exists():  # noqa: SIM112
    end("The file cannot be accessed by the system.", 1, own=False)
if arguments[0] == "--install":
    install()
elif arguments[0] == "--distribution":
    linux(machine["distros"][arguments[1]], arguments[arguments.index("--exec") + 1 :])
elif arguments[0] == "--manage":
    machine["distros"][arguments[1]]["default"] = arguments[3]
elif arguments[0] == "--list":
    end("\r\n".join(machine["distros"]) * machine["running"])
elif arguments[0] == "--version":
    end(f"WSL 版本: {machine['version']}")
elif arguments[0] == "--update":
    machine["version"] = "2.7.12.0"
elif arguments[0] == "--shutdown":
    machine |= {"running": False, "uptime": 0}
end()
