"""How every module runs its work and exits."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from . import networking, progress
from .errors import UserError, explain, redact
from .owned import rule
from .resource import Resource, from_options
from .users import run_as

STATE_OPTION = {"type": "str", "choices": ["present", "absent"], "default": "present"}


def finish(module: AnsibleModule, work: Callable[[], Mapping[str, Any]]) -> None:
    """Do the work, as the module's ``user`` if it has one, and exit with the result or the reason for failing."""

    def prepared() -> Mapping[str, Any]:
        if os.geteuid() == 0:  # what root installs is for all users, whatever sudo's umask
            os.umask(0o022)
        if module.check_mode:  # for _env/startup_writable.py, which runs whenever an environment's Python starts
            os.environ["_GFXLAB_ROCM_CHECK_MODE"] = "1"
        try:
            with networking.applied(module.params.get("network")):
                result = work()
        except (UserError, OSError) as error:
            raise UserError("\n".join([explain(error), *rule.notices])) from None
        return {**result, "warnings": [*result.get("warnings", ()), *rule.notices]}

    try:
        with progress.reporting(module.params.get("progress_file")):
            result = dict(run_as(module.params.get("user"), prepared))
    except (UserError, OSError) as error:
        module.fail_json(msg=explain(error))
    for text in result.pop("warnings", []):
        module.warn(text)
    if (diff := result.pop("diff", None)) is not None and module._diff:
        result["diff"] = [_redacted(each) for each in diff] if isinstance(diff, list) else _redacted(diff)
    if result.pop("failed", False):
        module.fail_json(**result)
    module.exit_json(**result)


def manage(module: AnsibleModule, kind: type[Resource], **more: Any) -> None:
    """Make the host match the module's options, which are the fields of a resource, and exit."""
    finish(module, lambda: from_options(kind, {**module.params, **more}).ensure(check_mode=module.check_mode))


def _redacted(diff: Mapping[str, str]) -> dict[str, str]:
    return {name: redact(text) for name, text in diff.items()}
