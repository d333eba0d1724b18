"""Documentation that the modules share."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options: {}
attributes:
  check_mode:
    description: Can run in check mode, and then reports what it would change.
    support: full
  diff_mode:
    description: Shows what has changed, or would change, in diff mode.
    support: full
  idempotent:
    description: A second run with the same options changes nothing.
    support: full
"""

    READ_ONLY = r"""
options: {}
attributes:
  check_mode:
    description: Changes nothing, and so works alike in check mode.
    support: full
  diff_mode:
    description: Has no changes to show.
    support: none
  idempotent:
    description: Never reports a change.
    support: full
"""

    USER = r"""
options:
  user:
    description:
      - Do the work as this user, with the groups that a new login would have.
      - Unless the task already runs as this user, it needs C(become) to root.
    type: str
"""

    TIMEOUT = r"""
options:
  timeout:
    description: Seconds that one installer command may take.
    type: int
    default: 14400
"""
