"""The controller side of the module container_image, which can take long."""

from __future__ import annotations

from ..plugin_utils._ansible.background import BackgroundAction


class ActionModule(BackgroundAction):
    pass
