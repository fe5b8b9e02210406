"""A linear layer with its bias and activation in the product's epilogue, and its gradients."""

from math import prod
from typing import Any

import numpy as np
import scipy

Array = np.ndarray


def activate_product(z: Array, activation: str) -> Array:
    """The gelu with tanh, as a sigmoid."""
    if activation == "gelu":
        return z * scipy.special.expit((8 / np.pi) ** 0.5 * (z + 0.044715 * z * z * z))
    return np.maximum(z, 0) if activation == "relu" else z


def _rows(x: Array) -> Array:
    return x.reshape(prod(x.shape[:-1]), x.shape[-1])


def _product(x: Array, y: Array) -> Array:
    """Not np.tensordot, in which a 1 × 1 matrix of 0 hides the NaNs of the other."""
    return (_rows(x) @ y).reshape(*x.shape[:-1], y.shape[1])


def _over_rows(a: Array, b: Array) -> Array:
    return _rows(a).T @ _rows(b)


def fused_gemm_epilogue(
    x: Array, y: Array, bias: Array, trans_x: bool, trans_y: bool, activation: str
) -> tuple[Array, Array]:
    z = _product(x.T if trans_x else x, y.T if trans_y else y) + bias
    return activate_product(z, activation), z


def fused_gemm_epilogue_grad(
    x: Array, y: Array, z: Any, up: Array, trans_x: bool, trans_y: bool, activation_grad: str
) -> tuple[Array, ...]:
    dx, dy = _product(up, y if trans_y else y.T), _over_rows(x.T if trans_x else x, up)
    dx = dx.T if trans_x else dx
    if activation_grad != "none":
        dx = dx * (scipy.special.ndtr(z) + z * np.exp(-z * z / 2) * (2 * np.pi) ** -0.5)
    return dx, dy.T if trans_y else dy, up.sum(tuple(range(up.ndim - 1)))


def fused_linear_param_grad_add(x: Array, dout: Array, dweight: Any, dbias: Any, *attrs: bool) -> tuple[Array, Array]:
    weight, bias = _over_rows(x, dout), dout.sum(tuple(range(dout.ndim - 1)))
    return weight if dweight is None else dweight + weight, bias if dbias is None else dbias + bias
