"""Which function serves which kernel, on which executor."""

from functools import partial
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from ..dtypes import COMPLEX, HALF, REAL, SMALL, WIDE
from ..errors import Unavailable
from ..protocol import Backend
from . import add, addmm, empty_like, mv, reshape
from .device import CudaDevice
from .launch import SIMULATOR_TUNING, Launcher, card_tuning
from .packs import cuda

_EVERY = (*HALF, *WIDE, *SMALL, *COMPLEX)
_KERNELS: dict[str, tuple[Any, tuple[str, ...]]] = {
    "add": (add.add, _EVERY),
    "add_grad": (add.add_grad, _EVERY),
    "add_double_grad": (add.add_double_grad, (*HALF, *WIDE, *COMPLEX)),
    "add_triple_grad": (add.add_triple_grad, (*HALF, *WIDE, *COMPLEX)),
    "mv": (mv.mv, (*HALF, *REAL)),
    "mv_grad": (mv.mv_grad, (*HALF, *REAL)),
    "addmm_coo_dense": (addmm.addmm, (*HALF, *REAL)),
    "addmm_csr_dense": (addmm.addmm, (*HALF, *REAL)),
    "addmm_coo_dense_grad": (addmm.addmm_grad, (*HALF, *REAL)),
    "addmm_csr_dense_grad": (addmm.addmm_grad, (*HALF, *REAL)),
    "reshape_coo": (reshape.reshape, (*HALF, *WIDE, *SMALL)),
    "reshape_csr": (reshape.reshape, (*HALF, *WIDE, *SMALL)),
    "reshape_coo_grad": (reshape.reshape_grad, (*HALF, *WIDE, *SMALL)),
    "reshape_csr_grad": (reshape.reshape_grad, (*HALF, *WIDE, *SMALL)),
    "empty_like_coo": (empty_like.empty_like, _EVERY),
    "empty_like_csr": (empty_like.empty_like, _EVERY),
}


def build(name: str, device: CudaDevice) -> Backend:
    return register(name, launcher(device))


def launcher(device: CudaDevice) -> Launcher:
    if device.simulated:
        from .execute_simulated import SimulatedExecutor

        return Launcher(device, SIMULATOR_TUNING, SimulatedExecutor())
    from .execute_compiled import CompiledExecutor

    card = cuda.get_current_device()
    if tuple(card.compute_capability) < (8, 0):
        raise Unavailable(f"its kernels need sm_80 or later, which {device.name} is not; try --backend cuda:sim")
    return Launcher(device, card_tuning(card.MULTIPROCESSOR_COUNT), CompiledExecutor(device))


def register(name: str, gpu: Launcher) -> Backend:
    backend = Backend(name, device=gpu.device, versions=_versions())
    for kernel, (function, dtypes) in _KERNELS.items():
        backend.kernel(kernel, dtypes)(partial(function, gpu))
    return backend


def _versions() -> dict[str, str]:
    versions = {}
    for package in ("numba", "numba-cuda"):
        try:
            versions[package] = version(package)
        except PackageNotFoundError:
            continue
    return versions
