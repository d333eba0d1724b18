"""All rules. Among findings that rest on the same kind of evidence, the earlier rule is taken to be likelier."""

from __future__ import annotations

from . import harmless, messages, native, packages, storage, torch, variables, wheels, windows, wsl

SECTIONS = {
    "The environment": torch.RULES,
    "AMD's wheels": wheels.RULES,
    "Variables": variables.RULES,
    "WSL": wsl.RULES,
    "The Windows side": windows.RULES,
    "Access, the driver and the hardware": native.RULES,
    "System packages": packages.RULES,
    "Disks and caches": storage.RULES,
    "Other messages": messages.RULES,
    "Harmless messages": harmless.RULES,
}
RULES = tuple(rule for rules in SECTIONS.values() for rule in rules)
HARMLESS = harmless.RULES
