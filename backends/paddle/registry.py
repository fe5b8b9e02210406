"""Which dtypes PHI registers for a kernel on a device."""

import re
from collections.abc import Iterable

from paddle.base import core

from ..dtypes import DTYPES

# A key reads "(GPU, Undefined(AnyLayout), float32)".
_KEY = re.compile(r"\((?P<backend>[^,]+), .*, (?P<dtype>\w+)\)")
# A plugin's device has keys under its own name, and also runs the kernels that PHI registers for all plugins.
_BUILT_IN = {"cpu": ("CPU",), "gpu": ("GPUDNN", "GPU"), "xpu": ("XPU", "KPS"), "ipu": ("IPU",)}


def registry_names(device_kind: str) -> tuple[str, ...]:
    """The backends in the registry whose kernels run on this kind of device, the preferred one first."""
    return _BUILT_IN.get(device_kind, (device_kind, "CUSTOM"))


def registered_dtypes(kernels: Iterable[str], device_kind: str, own: bool = False) -> dict[str, list[str]]:
    """The dtypes of each of `kernels` that has any on this kind of device, or with `own`, that it was not given."""
    backends = [name for name in registry_names(device_kind) if not (own and name == "CUSTOM")]
    registry = core._get_registered_phi_kernels()  # pyright: ignore[reportAttributeAccessIssue]
    found: dict[str, list[str]] = {}
    for kernel in kernels:
        keys = filter(None, map(_KEY.fullmatch, registry.get(kernel, ())))
        present = {key["dtype"] for key in keys if key["backend"] in backends}
        if dtypes := [name for name in DTYPES if name in present]:
            found[kernel] = dtypes
    return found
