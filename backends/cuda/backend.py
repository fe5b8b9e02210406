"""Which function serves which kernel, on which executor."""

from importlib.metadata import PackageNotFoundError, version
from typing import Any

from ..dtypes import COMPLEX, HALF, REAL, SMALL, WIDE
from ..errors import Unavailable
from ..protocol import Backend
from . import add, addmm, empty_like, mv, reshape
from .device import CudaDevice
from .launch import SIMULATOR_TUNING, card_tuning
from .packs import cuda
from .program import Programs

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
#: The outputs that a function asks `ctx.wants` about.
_OPTIONAL: dict[Any, tuple[str, ...]] = {
    add.add_grad: ("dx", "dy"),
    add.add_triple_grad: ("d_ddx", "d_ddy"),
    mv.mv_grad: ("x_grad", "vec_grad"),
    addmm.addmm_grad: ("dinput", "dx", "dy"),
}


def build(name: str, device: CudaDevice) -> Backend:
    return register(name, _programs(device))


def _programs(device: CudaDevice) -> Programs:
    if device.simulated:
        from .execute_simulated import SimulatedExecutor

        return Programs(device, SIMULATOR_TUNING, SimulatedExecutor())
    from .execute_compiled import CompiledExecutor

    card = cuda.get_current_device()
    if tuple(card.compute_capability) < (8, 0):
        raise Unavailable(f"its kernels need sm_80 or later, which {device.name} is not; try --backend cuda:sim")
    return Programs(device, card_tuning(card.MULTIPROCESSOR_COUNT), CompiledExecutor(device))


def register(name: str, programs: Programs) -> Backend:
    backend = Backend(name, device=programs.device, versions=_versions())
    for kernel, (function, dtypes) in _KERNELS.items():
        backend.kernel(kernel, dtypes)(programs.kernel(function, _OPTIONAL.get(function, ())))
    return backend


def _versions() -> dict[str, str]:
    versions = {}
    for package in ("numba", "numba-cuda"):
        try:
            versions[package] = version(package)
        except PackageNotFoundError:
            continue
    return versions
