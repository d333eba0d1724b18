"""What the user has given to Ansible on the command line."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import click

from ..plugin_utils._request.settings import NAMES
from ..plugin_utils._request.spelling import is_unknown, resembled
from ..plugin_utils._request.tags import refusal
from . import parsing


@dataclass(frozen=True)
class Given:
    options: parsing.Passed
    variables: Mapping[str, Any]  # from -e
    own: Mapping[str, Any] = field(default_factory=dict)  # what the command's own words come to. These win
    playbooks: tuple[str, ...] = ()  # the user's, to run after ours

    @classmethod
    def read(cls) -> Given:
        options = parsing.passed()
        return cls(options, variables_in(options.get("--extra-vars", [])))

    @property
    def has_inventory(self) -> bool:
        return "--inventory" in self.options or "ANSIBLE_INVENTORY" in os.environ

    @property
    def is_dry(self) -> bool:
        """Tell whether Ansible will change nothing."""
        return any(name.startswith(("--check", "--list-", "--syntax-check")) for name in self.options)

    @property
    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in {**self.variables, **self.own}.items() if name in NAMES}

    def plus(self, variables: Mapping[str, Any]) -> Given:
        return replace(self, own={**self.own, **variables})

    def plus_typed(self, variables: Mapping[str, Any]) -> Given:
        """Add those of the command's options that were typed. Refuse one that -e contradicts."""
        typed = {name: value for name, value in variables.items() if value is not None}
        for name in (name for name in typed if str(self.variables.get(name, typed[name])) != str(typed[name])):
            raise click.UsageError(f"{name} is given twice, once with -e. Leave one out.")
        return self.plus(typed)

    def arguments(self) -> list[str]:
        own = [f"--extra-vars={json.dumps(as_text(self.own))}"] if self.own else []
        return [*self.playbooks, *parsing.as_arguments(self.options), *own]

    def refuse_unknown_tags(self, playbook: str) -> None:
        if reason := refusal([playbook], ",".join(self.options.get("--tags", ())).replace(",", " ").split()):
            raise click.UsageError(reason)

    def refuse_slips(self) -> None:
        """Raise UsageError for a mistyped setting, unless an inventory, a file or a template could use the name."""
        texts = self.options.get("--extra-vars", [])
        for text in (text for text in texts if "=" not in text and text[:1] not in ("@", "{", "")):
            raise click.UsageError(f"-e takes NAME=VALUE or @FILE, and not {text!r}.")
        if self.has_inventory or any("{{" in text or text.startswith("@") for text in texts):
            return
        for name in self.variables:
            if meant := resembled(name, NAMES):
                raise click.UsageError(f"{name} is not a setting. Did you mean {meant}? Nothing was changed.")
            if is_unknown(name, NAMES) and any(f"{name}=" in text for text in texts):
                raise click.UsageError(f"{name} is not a setting. gfxlab settings lists them. Nothing was changed.")


def variables_in(texts: list[str]) -> dict[str, Any]:
    """Read the values of -e as Ansible does. Skip one that cannot be read, such as a vault: Ansible will say more."""
    if not texts:
        return {}
    from ansible.errors import AnsibleError
    from ansible.parsing.dataloader import DataLoader
    from ansible.parsing.splitter import parse_kv

    found: dict[str, Any] = {}
    for text in texts:
        with contextlib.suppress(AnsibleError, OSError, TypeError, ValueError):
            if text.startswith("@"):
                values = DataLoader().load_from_file(os.path.abspath(os.path.expanduser(text[1:])))
            else:
                values = DataLoader().load(text) if text.startswith("{") else parse_kv(text)
            found |= json.loads(json.dumps(dict(values), default=lambda _value: "{{ unread }}"))
    return found


def as_text(value: Any) -> Any:
    """Mark each text with a brace, so that Ansible does not read it as a template."""
    if isinstance(value, Mapping):
        return {name: as_text(item) for name, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [as_text(item) for item in value]
    return {"__ansible_unsafe": value} if isinstance(value, str) and "{" in value else value
