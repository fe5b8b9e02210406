"""Pooling of volumes, pooling by a norm, and the second gradient of an average."""

from typing import Any

import numpy as np

from . import pool

Array = np.ndarray


def _as_max(attrs: Any) -> list[Any]:
    return ["max" if each == "lp" else each for each in attrs]


def lp_pool2d(x: Array, *attrs: Any) -> Array:
    *attrs, p = attrs  # type: ignore
    if p == np.inf:
        return pool.pool2d(x, *_as_max(attrs))
    pooling = pool._Pooling(x**p, *attrs)
    total = np.zeros(pooling.shape, x.dtype)
    for window, box in pooling.windows() if pooling.few else pooling.taps():
        total[window] += pooling.x[box].sum((2, 3), keepdims=True) if pooling.few else pooling.x[box]
    return (total ** (1 / p)).transpose(np.argsort(pooling.order))


def lp_pool2d_grad(x: Array, out: Array, dout: Array, *attrs: Any) -> Array:
    *attrs, p = attrs  # type: ignore
    if p == np.inf:
        return pool.pool2d_grad(x, out, dout, *_as_max(attrs))
    pooling = pool._Pooling(x, *attrs)
    out, dout, dx = out.transpose(pooling.order), dout.transpose(pooling.order), np.zeros(pooling.x.shape, x.dtype)
    for window, box in pooling.windows() if pooling.few else pooling.taps():
        np.add.at(dx, box, dout[window] * (pooling.x[box] / out[window]) ** (p - 1))
    return dx.transpose(np.argsort(pooling.order))


FORMULAS = {"pool3d": pool.pool2d, "pool3d_grad": pool.pool2d_grad, "pool2d_double_grad": pool.pool2d}
