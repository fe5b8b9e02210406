"""`torch` and `torch:DEVICE`: the fastest idiomatic PyTorch for each kernel, and the device that they run on."""

import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any

import torch

from ..dtypes import COMPLEX, HALF, REAL, SMALL, WIDE
from ..protocol import Backend, Context
from . import add, addmm, empty_like, mv, reshape
from .device import TorchDevice

__all__ = ["TorchDevice", "load"]

_KERNELS = (
    (add.add, WIDE + SMALL + COMPLEX),
    (add.add_grad, WIDE + SMALL + COMPLEX),
    (add.add_double_grad, WIDE + COMPLEX),
    (add.add_triple_grad, WIDE + COMPLEX),
    (mv.mv, REAL),
    (mv.mv_grad, REAL),
)
_SPARSE_KERNELS = (
    ("addmm_{}_dense", addmm.addmm, REAL, addmm.prepare),
    ("addmm_{}_dense_grad", addmm.addmm_grad, REAL, addmm.prepare),
    ("reshape_{}", reshape.reshape, WIDE + SMALL, None),
    ("reshape_{}_grad", reshape.reshape_grad, WIDE + SMALL, None),
    ("empty_like_{}", empty_like.empty_like, WIDE + SMALL + COMPLEX, None),
)


def load(variant: str) -> Backend:
    device = TorchDevice(variant or "cpu")
    # Both come once per process, and would be attached to whichever case came first.
    warnings.filterwarnings("ignore", "Sparse (CSR tensor support is in beta|invariant checks are implicitly disabled)")
    name = "torch" if variant in ("", "cpu") else f"torch:{variant}"
    backend = Backend(name, device=device, versions={"torch": str(torch.__version__)})
    for function, dtypes in _KERNELS:
        backend.kernel(function.__name__, device.storable(dtypes + HALF), strided=True)(_threaded(function))
    for pattern, function, dtypes, prepare in _SPARSE_KERNELS:
        for layout in ("coo", "csr"):
            backend.kernel(pattern.format(layout), device.storable(dtypes + HALF), prepare=prepare)(_threaded(function))
    return backend


def _threaded(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def kernel(ctx: Context, **arguments: Any) -> Any:
        # Asked on every call: any other user of OpenMP in the process, such as Numba, can change the count.
        if torch.get_num_threads() != ctx.threads:
            torch.set_num_threads(ctx.threads)
        return function(ctx, **arguments)

    return kernel
