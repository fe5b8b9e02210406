"""`cpu` and `cpu:full`: tuned Numba kernels, and `cpu:numpy`'s for the rest.

docs/cpu-kernels.md explains how they are laid out.
"""

import functools
import importlib
from collections.abc import Callable, Mapping
from typing import Any

import numba
import numpy as np
from numba import config

from ..dtypes import HALF
from ..errors import Unavailable, Unimplemented
from ..plain import core_table, served
from ..protocol import Backend, Context
from ..prototype import Prototype
from ..tensors import values_of
from .buffers import Pool

#: The kernels that PHI registers on the CPU with no body, each with its name in PHI's message.
_UNIMPLEMENTED = {
    "addmm_sparse_dense": "addmm",
    "mv_sparse": "mv",
    "matmul_csr_dense": "matmul",
    "masked_matmul_csr": "masked_matmul",
}
#: By module, the kernels beyond the core that are tuned, each with its gradient, in `_TUNED_DTYPES`.
_TUNED = {
    "activation": "gelu silu swiglu tanh relu",
    "arithmetic": "multiply",
    "attention": "flash_attn",
    "conv": "conv2d",
    "decoding": "masked_multihead_attention",
    "dropout": "dropout",
    "embedding": "embedding",
    "epilogues": "fused_bias_act",
    "graph": "send_u_recv",
    "norm": "layer_norm batch_norm",
    "optimizer": "adam adamw momentum",
    "pool": "pool2d",
    "quantized_weights": "weight_only_linear",
    "reduction": "sum mean max",
    "rms_norm": "rms_norm",
    "rotary": "fused_rotary_position_embedding",
    "softmax": "softmax log_softmax cross_entropy_with_softmax softmax_sparse",
    "sparse_matmul": "matmul_csr_dense",
    "views": "transpose",
}
_TUNED_DTYPES = ("float32", *HALF)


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

    homes = {
        name + order: (module, name + order)
        for module in _TUNED
        for name in _TUNED[module].split()
        for order in ("", "_grad")
    }

    def register(prototypes: Mapping[str, Prototype]) -> None:
        whole = {prototype.name: function for prototype, function in served(prototypes, table)}
        partly = {prototype.name: home for prototype, home in served(prototypes, homes) if prototype.name not in whole}
        backend.untuned = set(prototypes.keys() - whole.keys() - partly.keys())
        for name, prototype in prototypes.items():
            dtypes, kernel = prototype.dtypes if full else prototype.native, whole.get(name) or _untuned(prototype)
            if name in partly:
                if tuned := [each for each in dtypes if each in _TUNED_DTYPES]:
                    backend.kernel(name, tuned)(_tuned(*partly[name], prototype, kernel))
                dtypes = [each for each in dtypes if each not in tuned]
                backend.untuned |= {(name, each) for each in dtypes}
            if dtypes:
                backend.kernel(name, dtypes)(kernel)

    backend.allocator = Pool().empty
    backend.adapter = register
    return backend


def _refuse(message: str, ctx: Context, **arguments: Any) -> None:
    raise Unimplemented(message)


def _tuned(module: str, name: str, prototype: Prototype, plain: Callable[..., Any]) -> Callable[..., Any]:
    """Imported when it is called. `plain` takes empty tensors, and the modes for which it returns NotImplemented."""

    @functools.cache
    def found() -> Callable[..., Any]:
        functions = vars(importlib.import_module(f"{__name__}.{module}"))
        return np.errstate(all="ignore")(functions.get(name) or functions[f"{name}_"])

    def kernel(ctx: Context, **arguments: Any) -> Any:
        tensors = (arguments[each] for each in prototype.input_names if each != "reserve_space")
        empty = any(each is not None and not values_of(each).size for each in tensors)
        result = NotImplemented if empty else found()(ctx, **arguments)
        return plain(ctx, **arguments) if result is NotImplemented else result

    return kernel


def _untuned(prototype: Prototype) -> Callable[..., Any]:
    """`cpu:numpy`'s kernel, imported when it is called, since SciPy takes a quarter of a second to import."""

    @functools.cache
    def found() -> Callable[..., Any]:
        from ..numpy import kernels

        return next(kernels({prototype.name: prototype}))[1]

    return lambda ctx, **arguments: found()(ctx, **arguments)
