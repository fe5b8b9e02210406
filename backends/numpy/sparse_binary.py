"""Arithmetic on two sparse tensors, over the union of their patterns, and its gradients."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..plain import Formulas
from ..tensors import with_values
from .entries import Sparse, built, keys, values_at
from .orders import conj


def _added(x: Sparse, y: Sparse, second: np.ndarray) -> Sparse:
    return built(
        type(x), np.concatenate([keys(x), keys(y)]), np.concatenate([x.values, second]), x.shape, x.index_dtype
    )


def _combined(x: Sparse, y: Sparse, combine: Callable[[Any, Any], Any]) -> Sparse:
    either = _added(x, y, y.values)
    return with_values(either, combine(values_at(x, keys(either)), values_at(y, keys(either))))


def _over(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a - np.fmod(a, b)) // b if a.dtype.kind == "i" else a / b


def _at(like: Sparse, source: Sparse) -> np.ndarray:
    return values_at(source, keys(like))


def _both(x: Sparse, dx: np.ndarray, y: Sparse, dy: np.ndarray) -> tuple[Sparse, Sparse]:
    return with_values(x, dx), with_values(y, dy)


def divide_sparse_sparse_grad(x: Sparse, y: Sparse, out: Sparse, dout: Sparse) -> tuple[Sparse, Sparse]:
    dy = _over(-_at(y, dout) * conj(_at(y, out)), conj(y.values))
    return _both(x, _over(_at(x, dout), conj(_at(x, y))), y, dy)


FORMULAS: Formulas = {
    "add_sparse_sparse": lambda x, y: _added(x, y, y.values),
    "add_sparse_sparse_grad": lambda x, y, up: _both(x, _at(x, up), y, _at(y, up)),
    "subtract_sparse_sparse": lambda x, y: _added(x, y, -y.values),
    "subtract_sparse_sparse_grad": lambda x, y, up: _both(x, _at(x, up), y, -_at(y, up)),
    "multiply_sparse_sparse": lambda x, y: _combined(x, y, np.multiply),
    "multiply_sparse_sparse_grad": lambda x, y, up: _both(
        x, _at(x, up) * conj(_at(x, y)), y, _at(y, up) * conj(_at(y, x))
    ),
    "divide_sparse_sparse": lambda x, y: _combined(x, y, _over),
    "add_coo_dense": lambda x, y: with_values(x, x.values + y),
    "add_coo_dense_grad": lambda x, y, up: (up, up.values.sum(axis=0)),
}
