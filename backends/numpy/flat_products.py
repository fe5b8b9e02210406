"""The older forms of a linear layer."""

from math import prod
from typing import Any

import numpy as np

from .activation import gelu
from .matmul import matmul, matmul_grad
from .orders import Array


def _flat(x: Array, rows: int) -> Array:
    return x.reshape(prod(x.shape[:rows]), prod(x.shape[rows:]))


def legacy_matmul(x: Array, y: Array, transpose_x: bool, transpose_y: bool, alpha: float) -> Array:
    return alpha * matmul(x, y, transpose_x, transpose_y)


def legacy_matmul_grad(x: Array, y: Array, up: Array, transpose_x: bool, transpose_y: bool, alpha: float) -> Any:
    return tuple(alpha * each for each in matmul_grad(x, y, up, transpose_x, transpose_y))


def matmul_with_flatten(x: Array, y: Array, x_rows: int, y_rows: int) -> Array:
    return (_flat(x, x_rows) @ _flat(y, y_rows)).reshape(x.shape[:x_rows] + y.shape[y_rows:])


def matmul_with_flatten_grad(x: Array, y: Array, up: Array, x_rows: int, y_rows: int) -> tuple[Array, Array]:
    dx, dy = matmul_grad(_flat(x, x_rows), _flat(y, y_rows), _flat(up, x_rows), False, False)
    return dx.reshape(x.shape), dy.reshape(y.shape)


def matmul_with_flatten_double_grad(x: Array, y: Array, up: Array, ddx: Any, ddy: Any, *rows: int) -> tuple[Array, ...]:
    dx = np.zeros_like(x) if ddy is None else matmul_with_flatten_grad(x, ddy, up, *rows)[0]
    dy = np.zeros_like(y) if ddx is None else matmul_with_flatten_grad(ddx, y, up, *rows)[1]
    terms = (matmul_with_flatten(a, b, *rows) for a, b in ((ddx, y), (x, ddy)) if a is not None and b is not None)
    return dx, dy, sum(terms, np.zeros_like(up))


def linear_v2(input: Array, weight: Array, bias: Array, transpose_weight: bool) -> Array:
    return matmul(input, weight, False, transpose_weight) + bias


def linear_v2_grad(input: Array, weight: Array, bias: Array, up: Array, transpose_weight: bool) -> tuple[Array, ...]:
    summed = up.sum() if bias.size == 1 else _flat(up, up.ndim - 1).sum(0)
    return *matmul_grad(input, weight, up, False, transpose_weight), summed.reshape(bias.shape)


def fc(input: Array, w: Array, bias: Array | None, rows: int, activation: str, padded: bool) -> Array:
    z = matmul_with_flatten(input, w[:-4, :-4] if padded else w, rows, 1)
    z = z if bias is None else z + bias.ravel()
    return z if not activation else np.maximum(z, 0) if activation == "relu" else gelu(z, activation == "gelu_tanh")
