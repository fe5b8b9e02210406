"""Kernels in numba.cuda, and the device that anyone's numba.cuda backend can use."""

import os
import sys

from ..errors import Unavailable
from ..protocol import Backend
from .device import CudaDevice

__all__ = ["CudaDevice", "load"]


def load(variant: str) -> Backend:
    """`cuda`; `cuda:sim`; or `cuda:exact`, which has no guard bands."""
    simulated = variant == "sim"
    _choose_target(simulated)
    device = CudaDevice(guards=variant != "exact")
    from .backend import build

    return build(f"cuda:{variant}" if variant else "cuda", device)


def _choose_target(simulated: bool) -> None:
    """Numba picks the GPU or its simulator when it is imported, for the whole process."""
    if simulated and "numba" not in sys.modules:
        os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
    from numba import config

    simulating = bool(vars(config)["ENABLE_CUDASIM"])
    if simulated and not simulating:
        raise Unavailable(
            "numba is already imported in this process without its simulator; "
            "give cuda:sim a process of its own, as any --jobs but 0 does"
        )
    if simulating and not simulated:
        raise Unavailable(
            "numba runs its simulator in this process, because NUMBA_ENABLE_CUDASIM is set; "
            "unset it to use a GPU, or ask for the simulator with --backend cuda:sim"
        )
