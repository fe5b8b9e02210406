"""Variances and standard deviations over any set of axes, and their gradients."""

from math import prod
from typing import Any

import numpy as np

from ..plain import Formulas
from .orders import Array
from .reduction import Dims, axes_of, kept


def _centred(x: Array, axis: Dims, correction: float) -> tuple[Array, Any]:
    """x less its mean, and the degrees of freedom."""
    count = prod(x.shape[at] for at in axes_of(x, axis))
    return x - x.sum(axes_of(x, axis), keepdims=True) / count, x.dtype.type(max(count - correction, 0))


def var(x: Array, axis: Dims, keepdim: bool, unbiased: bool, correction: float) -> Array:
    centred, freedom = _centred(x, axis, correction)
    return np.square(centred).sum(axes_of(x, axis), keepdims=keepdim) / (freedom if x.size else np.nan)


def var_grad(x: Array, out_grad: Array, axis: Dims, keepdim: bool, unbiased: bool, correction: float) -> Array:
    centred, freedom = _centred(x, axis, correction)
    return 2 / freedom * kept(out_grad, x, axes_of(x, axis)) * centred


FORMULAS: Formulas = {
    "std": lambda *arguments: np.sqrt(var(*arguments)),
    "std_grad": lambda x, out, out_grad, *attrs: var_grad(x, np.where(out == 0, 0, out_grad / (2 * out)), *attrs),
    "variance": lambda x, dims, keep_dim: var(x, dims, keep_dim, False, 0),
}
