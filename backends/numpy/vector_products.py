"""The dot, cross and Kronecker products, the trace, and their gradients."""

import numpy as np

from ..plain import Formulas
from .orders import Array, conj, unbroadcast

_FIRST_OF_THREE = 9


def cross(x: Array, y: Array, axis: int) -> Array:
    return np.cross(x, y, axis=x.shape.index(3) if axis == _FIRST_OF_THREE else axis)


def kron_grad(x: Array, y: Array, out_grad: Array) -> tuple[Array, Array]:
    rank = out_grad.ndim
    left, right = (conj(each).reshape((1,) * (rank - each.ndim) + each.shape) for each in (x, y))
    left, right = np.expand_dims(left, (*range(1, 2 * rank, 2),)), np.expand_dims(right, (*range(0, 2 * rank, 2),))
    up = out_grad.reshape(np.broadcast_shapes(left.shape, right.shape))
    return unbroadcast(up * right, left).reshape(x.shape), unbroadcast(up * left, right).reshape(y.shape)


def trace_grad(x: Array, out_grad: Array, offset: int, axis1: int, axis2: int) -> Array:
    in_grad = np.zeros(x.shape, out_grad.dtype)
    rows, cols = np.eye(x.shape[axis1], x.shape[axis2], offset, bool).nonzero()
    np.moveaxis(in_grad, (axis1, axis2), (0, 1))[rows, cols] = out_grad
    return in_grad


FORMULAS: Formulas = {
    "dot": lambda x, y: (x * y).sum(-1),
    "dot_grad": lambda x, y, dout: (dout[..., None] * conj(y), dout[..., None] * conj(x)),
    "cross_grad": lambda x, y, out_grad, axis: (cross(conj(y), out_grad, axis), cross(out_grad, conj(x), axis)),
    "kron": np.kron,
    "trace": np.trace,
}
