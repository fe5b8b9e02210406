"""Division by the response of neighbouring channels, or by a spectral norm, and the gradients."""

from typing import Any

import numpy as np

Array = np.ndarray


def _near(terms: Array, n: int, data_format: str) -> Array:
    axis = 3 if data_format == "NHWC" else 1
    padded = np.pad(np.moveaxis(terms, axis, 0), [(n // 2, n // 2), (0, 0), (0, 0), (0, 0)])
    return np.moveaxis(np.sum([padded[at : at + terms.shape[axis]] for at in range(n)], 0), 0, axis)


def lrn(x: Array, n: int, k: float, alpha: float, beta: float, data_format: str) -> tuple[Array, Array]:
    mid = k + alpha * _near(x * x, n, data_format)
    return x / mid**beta, mid


def lrn_grad(
    x: Array, out: Array, mid: Array, up: Array, n: int, k: float, alpha: float, beta: float, layout: str
) -> Array:
    return up / mid**beta - 2 * alpha * beta * x * _near(up * out / mid, n, layout)


def _singular(weight: Array, u: Array, v: Array, dim: int, power_iters: int, eps: float) -> tuple[Array, Array]:
    """σ, and its gradient by weight."""
    matrix = weight.swapaxes(0, dim).reshape(len(u), len(v))
    for _ in range(power_iters):
        v = (v := u @ matrix) / (np.sqrt(v @ v) + eps)
        u = (u := matrix @ v) / (np.sqrt(u @ u) + eps)
    return u @ (matrix @ v), np.outer(u, v).reshape(weight.swapaxes(0, dim).shape).swapaxes(0, dim)


def spectral_norm(weight: Array, *others: Any) -> Array:
    return weight / _singular(weight, *others)[0]


def spectral_norm_grad(weight: Array, u: Array, v: Array, out_grad: Array, *attrs: Any) -> Array:
    sigma, slope = _singular(weight, u, v, *attrs)
    return (out_grad - slope * (np.vdot(out_grad, weight) / sigma)) / sigma
