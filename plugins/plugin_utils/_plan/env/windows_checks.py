"""What can keep PyTorch from working on Windows, and can be seen before the download.

Each has stopped some releases on some machines, so they are warnings. Validation shows whether they do here.
"""

from __future__ import annotations

from ....module_utils._base.findings import warning
from ....module_utils._base.interop import windows_path
from ....module_utils._formats.facts import WindowsFacts
from ....module_utils._observe.detect.windows import system_drive
from ..context import Context
from ..model import Notes


def before_download(ctx: Context, windows: WindowsFacts, path: str, *, is_zluda: bool) -> Notes:
    if ctx.facts["wsl"] and ctx.facts["wsl"].get("smart_app_control"):
        yield warning(
            "windows_smart_app_control",
            "Smart App Control is on, and can keep PyTorch's libraries from loading. AMD asks for it to be off.",
            evidence="VerifiedAndReputablePolicyState is 1 in the registry.",
            remedy="It is in Windows Security, under App & browser control. Read the notice there before you turn it "
            "off: you may not be able to turn it on again.",
        )
    if is_zluda:  # it uses neither MIOpen nor the programs in AMD's wheels
        return
    if windows.get("cxx_headers") is False:
        yield warning(
            "windows_cxx_headers_missing",
            "No C++ headers were found. Without them, batch normalisation, LSTM and GRU can fail on the GPU.",
            evidence="No Visual Studio with the C++ tools is installed.",
            remedy="Install Visual Studio Build Tools with the C++ workload. "
            "Or put torch.backends.cudnn.enabled = False into your programs.",
        )
    if " " in path:
        other = f"{system_drive(windows['drives'], windows['profile'])}/rocm-pytorch"
        yield warning(
            "windows_path_has_space",
            "The environment's path has a space. The programs in AMD's wheels can fail there.",
            evidence=windows_path(path, windows["drives"]) or path,
            remedy=f"Choose a folder without one: gfxlab windows -e rocm_windows_env_path={other}",
        )
