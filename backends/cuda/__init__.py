"""Kernels in numba.cuda, and what anyone's backend in numba.cuda or in CUDA C++ can use."""

from importlib.util import find_spec

from ..emulator.device import gpu
from ..errors import Unavailable
from ..native.runtime import card
from ..native.toolkit import INSTALL
from ..protocol import Backend
from .device import CudaDevice
from .library import CudaLibrary

__all__ = ["CudaDevice", "CudaLibrary", "load"]


def load(variant: str) -> Backend:
    """`cuda`; `cuda:sim`, on the emulator; or `cuda:exact`, which has no guard bands."""
    from numba import config

    if not find_spec("numba_cuda"):
        raise Unavailable(f"numba-cuda is not installed; {INSTALL}")
    if vars(config)["ENABLE_CUDASIM"]:
        raise Unavailable("NUMBA_ENABLE_CUDASIM is set, so Numba compiles nothing; unset it. cuda:sim does not need it")
    try:
        device = gpu(emulated=True) if variant == "sim" else card()
    except Unavailable as error:
        advice = "; --backend cuda:sim runs the built-in kernels without a GPU" * ("GPU" in str(error))
        raise Unavailable(f"{error}{advice}") from None
    device.guards = variant != "exact"
    from .backend import build

    return build(f"cuda:{variant}" if variant else "cuda", device)
