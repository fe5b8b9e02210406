"""The `_raw` forms of kernels, and their like."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..plain import Formulas, functions_of
from ..shapes import align
from . import arithmetic, binary, creation, division, logic, power, reduction
from .orders import Array
from .precision import as_element

_BASES: Formulas = functions_of(arithmetic, binary, division, logic, power, reduction) | {"add": np.add}
_BINARY = "add subtract multiply divide floor_divide remainder elementwise_pow maximum minimum"
_COMPARISONS = "equal not_equal less_than less_equal greater_than greater_equal"


def with_axis(name: str) -> Callable[[Array, Array, int], Array]:
    def placed(x: Array, y: Array, axis: int) -> Array:
        left, right, _ = align(x.shape, y.shape, axis)
        return _BASES[name](x.reshape(left), y.reshape(right))

    return placed


def _with_reduce_all(name: str) -> Callable[..., Array]:
    return lambda x, dims, keep_dim, every, *dtype: _BASES[name](x, [] if every else dims, *dtype, keep_dim)


def uniform_raw(shape: Any, dtype: str, low: Any, high: Any, seed: int, count: int, gap: int, diag_val: float) -> Array:
    out = np.array(creation.uniform(shape, dtype, low, high, seed))
    out.flat[np.arange(count) * (gap + 1)] = diag_val
    return out


FORMULAS: Formulas = {
    **{f"{name}_raw": with_axis(name) for name in f"{_BINARY} {_COMPARISONS}".split()},
    **{f"{name}_raw": _with_reduce_all(name) for name in ("sum", "mean", "all", "any", "max", "min", "amax", "amin")},
    "prod_infer": lambda x, dims, keep_dim: reduction.prod_(x, dims, keep_dim, False),
    "grad_add": np.add,
    "negative": np.negative,
    "div_scale": lambda x, scale: division.divide(x, as_element(scale, x)),
    "assign_raw": lambda x: x,
    "one_hot_raw": lambda x, num_classes, dtype, allow_out_of_range: creation.one_hot(x, num_classes),
}
