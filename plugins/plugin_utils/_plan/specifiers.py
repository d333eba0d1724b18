"""Judge versions on the controller, with ``packaging``, which ansible-core brings."""

from __future__ import annotations


def accepts(wanted: str, version: str) -> bool:
    """Tell whether a version meets a text such as ">=2,<3". AMD's ".lw" is not always in what a wheel installs."""
    from packaging.specifiers import SpecifierSet  # ansible-test imports plugins without it

    try:
        return SpecifierSet(wanted.replace(".lw.", ".")).contains(version.replace(".lw.", "."), prereleases=True)
    except ValueError:  # pip will say what is wrong with it
        return True
