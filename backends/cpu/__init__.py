"""`cpu` and `cpu:full`: tuned Numba kernels, and `cpu:numpy`'s for the rest.

docs/cpu-kernels.md explains how they are laid out.
"""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numba
from numba import config

from ..errors import Unavailable, Unimplemented
from ..plain import core_table, served
from ..protocol import Backend, Context
from ..prototype import Prototype

#: The kernels that PHI registers on the CPU with no body, each with its name in PHI's message.
_UNIMPLEMENTED = {
    "addmm_sparse_dense": "addmm",
    "mv_sparse": "mv",
    "matmul_csr_dense": "matmul",
    "masked_matmul_csr": "masked_matmul",
}


def load(variant: str) -> Backend:
    """`cpu` is what PHI registers on the CPU. `cpu:full` adds the sparse products, float16 and bfloat16."""
    if getattr(config, "DISABLE_JIT", False):
        raise Unavailable("its kernels only run compiled; unset NUMBA_DISABLE_JIT, or use cpu:numpy")
    full = variant == "full"
    backend = Backend("cpu:full" if full else "cpu", versions={"numba": numba.__version__})
    table = core_table(__name__)
    for name, operation in {} if full else _UNIMPLEMENTED.items():
        table[name] = functools.partial(_refuse, f"Not support CPU kernel of 'sparse.{operation}' now.")
        table[f"{name}_grad"] = functools.partial(
            _refuse, f"Not support CPU backward kernel of 'sparse.{operation}' now."
        )

    def register(prototypes: Mapping[str, Prototype]) -> None:
        tuned = {prototype.name: function for prototype, function in served(prototypes, table)}
        backend.untuned = prototypes.keys() - tuned.keys()
        for name, prototype in prototypes.items():
            kernel = tuned.get(name) or _untuned(prototype)
            backend.kernel(name, prototype.dtypes if full else prototype.native)(kernel)

    backend.adapter = register
    return backend


def _refuse(message: str, ctx: Context, **arguments: Any) -> None:
    raise Unimplemented(message)


def _untuned(prototype: Prototype) -> Callable[..., Any]:
    """`cpu:numpy`'s kernel, imported when it is called, since SciPy takes a quarter of a second to import."""

    @functools.cache
    def found() -> Callable[..., Any]:
        from ..numpy import kernels

        return next(kernels({prototype.name: prototype}))[1]

    return lambda ctx, **arguments: found()(ctx, **arguments)
