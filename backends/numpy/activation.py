"""Activations, and their gradients."""

from math import pi, sqrt

import numpy as np
from scipy import special

_CUBIC, _SLOPE = 0.044715, sqrt(2 / pi)


def gelu(x: np.ndarray, approximate: bool) -> np.ndarray:
    if approximate:
        return 0.5 * x * (1 + np.tanh(_SLOPE * (x + _CUBIC * x * x * x)))
    return x * special.ndtr(x)


def gelu_grad(x: np.ndarray, out_grad: np.ndarray, approximate: bool) -> np.ndarray:
    if approximate:
        t = np.tanh(_SLOPE * (x + _CUBIC * x * x * x))
        return out_grad * (0.5 * (1 + t) + 0.5 * _SLOPE * x * (1 - t * t) * (1 + 3 * _CUBIC * x * x))
    return out_grad * (special.ndtr(x) + x * np.exp(-0.5 * x * x) / sqrt(2 * pi))


def relu(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, 0)


def relu_grad(out: np.ndarray, dout: np.ndarray) -> np.ndarray:
    return np.where(out > 0, dout, 0)


def tanh(x: np.ndarray) -> np.ndarray:
    return np.tanh(x)


def tanh_grad(out: np.ndarray, dout: np.ndarray) -> np.ndarray:
    return dout * np.conj(1 - out * out)


def tanh_double_grad(out: np.ndarray, dout: np.ndarray, ddx: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return -2 * dout * np.conj(out) * np.conj(ddx), ddx * (1 - out * out)
