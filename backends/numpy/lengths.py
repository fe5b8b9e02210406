"""Distances, tensors that are scaled by their own norms, and their gradients."""

import numpy as np

from ..plain import Formulas
from .magnitude import p_norm, p_norm_grad
from .orders import Array, unbroadcast


def dist(x: Array, y: Array, p: float) -> Array:
    return p_norm(np.asarray(x - y), p, 0, 0, False, True)


def dist_grad(x: Array, y: Array, out: Array, out_grad: Array, p: float) -> tuple[Array, Array]:
    # In half precision the saved out is rounded, and would equal none of the differences.
    slope = p_norm_grad(np.asarray(x - y), np.asarray(dist(x, y, p)), out_grad, p, 0, 0, False, True)
    return unbroadcast(slope, x), -unbroadcast(slope, y)


def norm(x: Array, axis: int, epsilon: float, is_test: bool) -> tuple[Array, Array]:
    length = np.sqrt(np.square(x).sum(axis, keepdims=True) + epsilon)
    return x / length, length


def norm_grad(x: Array, norm: Array, out_grad: Array, axis: int, epsilon: float, is_test: bool) -> Array:
    return (out_grad - x / norm * ((x * out_grad).sum(axis, keepdims=True) / norm)) / norm


def _by_slice(terms: Array, axis: int) -> Array:
    return terms.sum(tuple(at for at in range(terms.ndim) if at != axis % terms.ndim), keepdims=True)


def renorm(x: Array, p: float, axis: int, max_norm: float) -> Array:
    length = _by_slice(np.abs(x) ** p, axis) ** (1 / p)
    return np.where(length > max_norm, x * (max_norm / length), x)


def renorm_grad(x: Array, dout: Array, p: float, axis: int, max_norm: float) -> Array:
    total, rise = _by_slice(np.abs(x) ** p, axis), np.abs(x) ** (p - 1) * np.sign(x)
    length = total ** (1 / p)
    return np.where(length > max_norm, max_norm / length * (dout - _by_slice(x * dout, axis) * rise / total), dout)


FORMULAS: Formulas = {
    "l1_norm": lambda x: np.abs(x).sum(),
    "l1_norm_grad": lambda x, out_grad: out_grad * np.sign(x),
    "clip_by_norm": lambda x, max_norm: x * np.minimum(max_norm / np.sqrt(np.square(x).sum()), 1),
}
