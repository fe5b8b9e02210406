"""`cpu` and `cpu:full`: tuned Numba kernels. docs/cpu-kernels.md explains how they are laid out."""

import numba
from numba import config

from ..dtypes import COMPLEX, HALF, REAL, SMALL, WIDE
from ..errors import Unavailable
from ..protocol import Backend
from . import add, addmm, empty_like, mv, reshape


def load(variant: str) -> Backend:
    """`cpu` is what PHI registers on the CPU. `cpu:full` adds sparse addmm, float16 and bfloat16."""
    if getattr(config, "DISABLE_JIT", False):
        raise Unavailable("its kernels only run compiled; unset NUMBA_DISABLE_JIT, or use cpu:numpy")
    full = variant == "full"
    backend = Backend("cpu:full" if full else "cpu", versions={"numba": numba.__version__})
    for name, function, dtypes in (
        ("add", add.add, WIDE + SMALL + COMPLEX),
        ("add_grad", add.add_grad, WIDE + SMALL + COMPLEX),
        ("add_double_grad", add.add_double_grad, WIDE + COMPLEX),
        ("add_triple_grad", add.add_triple_grad, WIDE + COMPLEX),
        ("mv", mv.mv, REAL),
        ("mv_grad", mv.mv_grad, REAL),
        ("addmm_{}_dense", addmm.addmm if full else addmm.unimplemented, REAL),
        ("addmm_{}_dense_grad", addmm.addmm_grad if full else addmm.unimplemented_grad, REAL),
        ("reshape_{}", reshape.reshape, WIDE + SMALL),
        ("reshape_{}_grad", reshape.reshape_grad, WIDE + SMALL),
        ("empty_like_{}", empty_like.empty_like, WIDE + SMALL + COMPLEX),
    ):
        for each in (name.format("coo"), name.format("csr")) if "{}" in name else (name,):
            backend.kernel(each, dtypes + HALF if full else dtypes)(function)
    return backend
