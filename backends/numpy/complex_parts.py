"""Kernels that put complex numbers together and take them apart, and their gradients."""

import numpy as np

from ..plain import Formulas
from .orders import Array, unbroadcast


def as_complex(x: Array) -> Array:
    return x.copy(order="C").view(np.result_type(x, np.complex64))[..., 0]


def as_real(x: Array) -> Array:
    return x[..., None].copy().view(np.real(x).dtype)


def complex_(x: Array, y: Array) -> Array:
    return as_complex(np.stack(np.broadcast_arrays(x, y), -1))


def angle(x: Array) -> Array:
    # Adding 0 turns −0 into 0.
    return np.angle(x if np.iscomplexobj(x) else x + 0)


def angle_grad(x: Array, out_grad: Array) -> Array:
    if not np.iscomplexobj(x):
        return np.zeros_like(x)
    square = np.real(x) ** 2 + np.imag(x) ** 2
    return np.where(x == 0, 0, complex_(out_grad * (-np.imag(x) / square), out_grad * (np.real(x) / square)))


FORMULAS: Formulas = {
    "real": lambda x: np.real(x),
    "imag": lambda x: np.imag(x),
    "conj": lambda x: np.conj(x),
    "real_grad": lambda dout: complex_(dout, np.zeros_like(dout)),
    "imag_grad": lambda dout: complex_(np.zeros_like(dout), dout),
    "complex_grad": lambda x, y, dout: (unbroadcast(np.real(dout), x), unbroadcast(np.imag(dout), y)),
}
