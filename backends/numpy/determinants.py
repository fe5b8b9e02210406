"""Determinants, from the pivots of an LU factorisation."""

import numpy as np
from numpy import ndarray as Array

from .elimination import lu
from .linalg import adjoint
from .solves import inverse


def _pivots(x: Array) -> Array:
    """Each is negated if its row was exchanged."""
    packed, pivots, _ = lu(x, True)
    diagonal = packed.diagonal(0, -2, -1)
    return np.where(pivots == np.arange(1, x.shape[-1] + 1), diagonal, -diagonal)


def determinant(x: Array) -> Array:
    return _pivots(x).prod(-1)


def determinant_grad(x: Array, out: Array, out_grad: Array) -> Array:
    return out_grad[..., None, None] * adjoint(out[..., None, None] * inverse(x))


def slogdet_v2(x: Array) -> tuple[Array, Array]:
    pivots = _pivots(x)
    return np.sign(pivots).prod(-1), np.log(np.abs(pivots)).sum(-1)


def slogdet_v2_grad(x: Array, sign: Array, logdet: Array, sign_grad: Array, logdet_grad: Array) -> Array:
    up = np.real(logdet_grad) + 1j * np.imag(sign_grad * sign.conj()) if np.iscomplexobj(x) else logdet_grad
    return np.asarray(up)[..., None, None] * adjoint(inverse(x))


def slogdet(x: Array) -> Array:
    return np.stack(slogdet_v2(x))


def slogdet_grad(x: Array, out: Array, out_grad: Array) -> Array:
    return slogdet_v2_grad(x, *out, *out_grad)
