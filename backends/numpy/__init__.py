"""`cpu:numpy`: every kernel and dtype in plain NumPy and SciPy. It is the baseline, and the backend to read first.

A function with a kernel's name is that kernel, and so is a line of a module's `FORMULAS`. Unless it takes `ctx`, it
gets half precision as float32, and what it returns is rounded once. SciPy's modules are named only inside
functions, as `scipy.special`, so that they load when a kernel needs them.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import scipy

from ..plain import as_kernel, functions_of, modules_in, served, takes_context
from ..protocol import Backend, Context
from ..prototype import Prototype
from ..tensors import Layout
from .precision import widen


def kernels(prototypes: Mapping[str, Prototype]) -> Iterator[tuple[Prototype, Callable[..., Any]]]:
    for prototype, function in served(prototypes, functions_of(*modules_in(__name__))):
        kernel = function if takes_context(function) else as_kernel(function, prototype, widen, _output)
        # Overflow and NaN are results here, and NumPy's warnings about them are noise.
        yield prototype, np.errstate(all="ignore")(kernel)


def _output(ctx: Context, result: Any, dtype: np.dtype, others: list[np.ndarray]) -> np.ndarray:
    result = np.asarray(result)
    fresh = result.flags.c_contiguous and result.flags.writeable
    if fresh and result.dtype == dtype and not any(np.may_share_memory(result, each) for each in others):
        return result
    out = ctx.empty(result.shape, dtype)
    out[...] = result
    return out


def load(variant: str) -> Backend:
    backend = Backend("cpu:numpy", versions={"numpy": np.__version__, "scipy": scipy.__version__}, thread_safe=True)

    def register(prototypes: Mapping[str, Prototype]) -> None:
        for prototype, kernel in kernels(prototypes):
            dense = all(each.layout is Layout.DENSE for each in prototype.inputs)
            backend.kernel(prototype.name, prototype.dtypes, strided=dense)(kernel)

    backend.adapter = register
    return backend
