"""The roles' metadata and the page of settings, from the one table of settings."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Mapping
from typing import Any

import yaml

from plugins.plugin_utils._request.settings import NAMES, SWITCHES

from .markdown import notice, table

NOTICE = notice("plugins/plugin_utils/_request/settings.py")
ROLES = {
    "preflight": {
        "main": "Show the plan, and fail on a blocked host before anything is changed",
        "show": "Show the plan, whatever its verdict",
    },
    "guard": {
        "main": "Claim the host unless a job or another run has it, and set rocm_run_result",
        "release": "Release it",
    },
    "mirror": {"main": "Point the distribution's apt sources at a mirror"},
    "repo": {"main": "Add AMD's repository for apt or dnf, with its key checked by fingerprint and its pin"},
    "driver": {"main": "Check the kernel driver of a native host; on request install AMD's, or give an APU memory"},
    "runtime": {"main": "Install the system packages of the planned route, with their repository"},
    "access": {"main": "Let users open the GPU's device files"},
    "wsl": {"main": "Edit .wslconfig and /etc/wsl.conf, and set rocm_wsl_restart_required"},
    "conda": {"main": "Create the Python environment, and install conda if there is none"},
    "pytorch": {"main": "Install PyTorch into the environment, with its variables, its pin guard and rocm-check"},
    "packages": {"main": "Add build tools, extra packages and those of a lock, and keep the ROCm build"},
    "apps": {
        "main": "Install the applications' system packages, archives and start commands; rocm_packages adds the rest",
        "service": "Start or stop their services",
    },
    "tools": {"main": "Connect Jupyter, VS Code, shells, Lmod and conda to the environment, and create folders"},
    "windows": {"main": "From WSL, build and validate an environment on Windows, with AMD's wheels or ZLUDA"},
    "bootstrap": {"main": "On a Windows host, get WSL and a distro ready, and set rocm_bootstrap_result"},
    "project": {"main": "Merge the build for this GPU into a uv project's pyproject.toml"},
    "prune": {"main": "Show the size of the wheel cache, and remove what no environment has"},
    "freeze": {"main": "Write a lock file of the environment on the controller"},
    "validate": {"main": "Show that PyTorch computes correctly, and set rocm_validate_result"},
    "container": {"main": "Pull AMD's PyTorch image, write a launcher and a compose file, and validate inside"},
    "doctor": {
        "main": "Name what is wrong with the host and with rocm_error_log, and set rocm_doctor_result",
        "repair": "Do the same, fix what is safe to fix, and validate",
        "failure": "In a rescue section, name the cause of the failure and fail",
    },
    "setup": {"main": "Claim the host, run the planned roles, and leave the outcome in rocm_run_result"},
    "tune": {"main": "Try the settings that can make the GPU faster, keep those that do, and set rocm_tune_result"},
    "rollback": {"main": "Undo the last change that setup made to the environment, and validate it"},
    "uninstall": {"main": "Remove what the roles have installed, and restore what they have changed"},
    "collect": {"main": "Download what the hosts' plans need into rocm_bundle_dir"},
    "audit": {"main": "Compare the hosts with the settings, and write fleet.csv and fleet.html"},
    "report": {"main": "Save the host report in rocm_report_dir", "summary": "Show how the set-up ended"},
}
_SHARED = "It follows the plan for the host, and so the settings of the other roles too."
_BUILD = "runtime conda pytorch"
# For each role's example: the roles that come before it, and its settings.
_EXAMPLES: dict[str, tuple[str, dict[str, Any]]] = {
    "mirror": ("", {"rocm_mirror_preset": "tuna"}),
    "repo": ("", {"rocm_version": "10.2"}),
    "driver": ("", {"rocm_driver_dkms": True}),
    "access": ("", {"rocm_access_users": ["student"]}),
    "wsl": ("", {"rocm_wsl_memory": "24GB"}),
    "conda": ("", {"rocm_python_version": "3.12"}),
    "pytorch": ("runtime conda", {}),
    "packages": (_BUILD, {"rocm_pip_packages": ["pandas"]}),
    "apps": (_BUILD, {"rocm_apps": ["comfyui"]}),
    "tools": (_BUILD, {"rocm_tools_folders": ["~/data"]}),
    "validate": (_BUILD, {}),
    "project": ("", {"rocm_project_folder": "~/thesis"}),
    "container": ("access", {"rocm_env_type": "container"}),
    "doctor": ("", {"rocm_error_log": "error.txt"}),
    "collect": ("", {"rocm_bundle_dir": "rocm-bundle"}),
    "audit": ("", {"rocm_report_dir": "reports"}),
    "report": ("", {"rocm_report_dir": "reports"}),
}


class _Dumper(yaml.SafeDumper):
    """Indents lists, as ansible-lint wants."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def files() -> dict[str, str]:
    result = {"docs/reference/settings.md": _page()}
    for role, entries in ROLES.items():
        folder = f"roles/rocm_{role}"
        options = _options(role)  # its entry points share them, by a YAML anchor
        specs = {
            entry: {"short_description": text, "description": [f"{text}.", _SHARED], "options": options}
            for entry, text in entries.items()
        }
        result[f"{folder}/meta/argument_specs.yml"] = _yaml({"argument_specs": specs})
        info = {"author": "The gfxlab.rocm maintainers", "description": entries["main"], "license": "GPL-3.0-or-later"}
        # As the dependency of a role that is used twice, it would otherwise run once.
        meta = {"galaxy_info": {**info, "min_ansible_version": "2.16"}, "allow_duplicates": True}
        result[f"{folder}/meta/main.yml"] = _yaml(meta)
        result[f"{folder}/README.md"] = (
            f"<!-- {NOTICE} -->\n# gfxlab.rocm.rocm_{role}\n\n{entries['main']}.\n\n```yaml\n{_example(role)}```\n\n"
            "See [the roles](../../docs/reference/roles.md) and [the settings](../../docs/reference/settings.md), "
            f"or run `ansible-doc -t role gfxlab.rocm.rocm_{role}`.\n"
        )
        if own := [name for name in NAMES if name.startswith(f"rocm_{role}_") and name[5:] not in SWITCHES]:
            result[f"{folder}/defaults/main.yml"] = f"---\n# {NOTICE}\n" + "".join(map(_documented_default, own))
    return result


def _example(role: str) -> str:
    before, settings = _EXAMPLES.get(role, ("", {}))
    play = {
        "name": f"Use rocm_{role}",
        "hosts": "windows" if role == "bootstrap" else "workstations",
        "gather_facts": False,
    }
    names = [f"gfxlab.rocm.rocm_{each}" for each in (*before.split(), role)]
    return yaml.dump(
        [{**play, **({"vars": settings} if settings else {}), "roles": names}], Dumper=_Dumper, sort_keys=False
    )


def _default(name: str) -> Any:
    default = NAMES[name].metadata["default"]
    return list(default) if isinstance(default, tuple) else default


def _options(role: str) -> dict[str, Any]:
    """Return the options of a role's argument spec. Preflight and doctor accept any value, to report bad ones."""
    options = {}
    for name, field in NAMES.items():
        kind, option = field.metadata["kind"], {"description": field.metadata["description"]}
        if role in ("preflight", "doctor"):
            options[name] = {**option, "type": "raw"}
        elif role in field.metadata["roles"]:
            extras = {
                "elements": "str" if kind.type == "list" else None,
                "choices": list(kind.choices) or None,
                "default": _default(name),
            }
            options[name] = {**option, "type": kind.type, **{k: v for k, v in extras.items() if v is not None}}
    return options


def _documented_default(name: str) -> str:
    comment = textwrap.fill(NAMES[name].metadata["description"], 118, initial_indent="# ", subsequent_indent="# ")
    line = yaml.dump({name: _default(name)}, Dumper=_Dumper).replace(" null\n", "\n")
    return f"\n{comment}\n{line}"


def _yaml(data: Mapping[str, Any]) -> str:
    return f"---\n# {NOTICE}\n" + yaml.dump(data, Dumper=_Dumper, sort_keys=False, width=110)


def _page() -> str:
    def row(name: str) -> list[str]:
        metadata, default = NAMES[name].metadata, _default(name)
        choices = ", ".join(f"`{choice}`" for choice in metadata["kind"].choices)
        shown = "" if default in (None, [], {}) else f"`{default if isinstance(default, str) else json.dumps(default)}`"
        meaning = metadata["description"].replace("<", "&lt;").replace("~", "\\~")
        return [f"`{name}`", shown, f"{choices}. {meaning}" if choices else meaning]

    sections: dict[str, list[list[str]]] = {}
    for name in NAMES:
        role = next((role for role in ROLES if role != "report" and name.startswith(f"rocm_{role}_")), None)
        sections.setdefault(f"Role `rocm_{role}`" if role else "The whole collection", []).append(row(name))
    return (
        f"<!-- {NOTICE} -->\n# Settings\n\n"
        "Settings are ordinary Ansible variables: give them with `-e name=value`, in an inventory or in a play. "
        "A value that cannot be used blocks the host. A setting that does not apply gives the finding "
        "`setting_ignored`: a warning, or an info if it is only meant for another kind of host. A `rocm_*` variable "
        "that looks like a misspelled setting blocks the host if you give it to one of our playbooks with `-e`. It "
        "gives a warning if it comes from an inventory, in your own play, or if it is `rocm_users` or `rocm_env`. "
        "A name that lacks a word, such as `torch_build`, stops `./run` when there "
        "is no inventory and no `-e @file`, and otherwise gives a warning.\n\n"
        "In a path on the host, `~`, `$HOME` and `$USER` are those of `rocm_user`, and a relative path starts in that "
        "home. Other variables are refused. A Windows path takes none. A path on the controller is read as a "
        "shell would read it. A file to be read is looked for in the current folder, then in `files/` and beside "
        "your role and your playbook. With `-e`, put commas between several paths.\n\n"
        "The playbooks target the pattern in `rocm_hosts`. By default that is the inventory group of that name, "
        "else every inventory host, or this machine when there is no inventory. "
        "Setup takes `rocm_batch` hosts at a time: 10, or another number or a percentage. Give both with `-e`, or "
        "in the inventory with one value for all hosts.\n"
        + "".join(f"\n## {title}\n\n{table(['Name', 'Default', 'Meaning'], rows)}" for title, rows in sections.items())
    )
