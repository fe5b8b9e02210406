"""Activations that are made of pieces, and their gradients."""

import numpy as np

from ..plain import Formulas
from .orders import Array, conj
from .precision import as_element


def relu(x: Array) -> Array:
    return np.maximum(x, 0)


def relu_grad(out: Array, dout: Array) -> Array:
    return np.where(out > 0, dout, 0)


def leaky_relu_grad(x: Array, dout: Array, alpha: float) -> Array:
    return np.where(x < 0, alpha * dout, dout)


def _curved(x: Array, dout: Array, ddx: Array, slope: Array, rate: float) -> tuple[Array, Array]:
    return np.where(x > 0, 0, dout * ddx * slope * rate), np.where(x > 0, ddx, ddx * slope)


def clip(x: Array, low: float, high: float) -> Array:
    return np.clip(x, as_element(low, x), as_element(high, x))


def clip_grad(x: Array, out_grad: Array, low: float, high: float) -> Array:
    return np.where((x >= as_element(low, x)) & (x <= as_element(high, x)), out_grad, 0)


def hardswish(x: Array) -> Array:
    return x * np.where(np.real(x) < -3, 0, np.where(np.real(x) > 3, 1, (x + 3) / 6))


def hardswish_grad(x: Array, dout: Array) -> Array:
    return np.where(np.real(x) <= -3, 0, np.where(np.real(x) >= 3, dout, dout * conj(x / 3 + 0.5)))


FORMULAS: Formulas = {
    "relu_double_grad": relu_grad,
    "relu6": lambda x: np.clip(x, 0, 6),
    "relu6_grad": lambda out, dout: np.where((out > 0) & (out < 6), dout, 0),
    "leaky_relu": lambda x, alpha: leaky_relu_grad(x, x, alpha),
    "leaky_relu_double_grad": leaky_relu_grad,
    "thresholded_relu": lambda x, threshold, value: np.where(x <= threshold, value, x),
    "thresholded_relu_grad": lambda x, dout, threshold, value: np.where(x > threshold, dout, 0),
    "elu": lambda x, alpha: np.where(x < 0, alpha * np.expm1(x), x),
    "elu_grad": lambda x, out, dout, alpha: np.where(x > 0, dout, dout * (alpha * np.exp(x))),
    "elu_double_grad": lambda x, dout, ddx, alpha: _curved(x, dout, ddx, alpha * np.exp(x), 1),
    "celu": lambda x, alpha: np.where(x < 0, alpha * np.expm1(x / alpha), x),
    "celu_grad": lambda x, dout, alpha: np.where(x > 0, dout, dout * np.exp(x / alpha)),
    "celu_double_grad": lambda x, dout, ddx, alpha: _curved(x, dout, ddx, np.exp(x / alpha), 1 / alpha),
    "selu": lambda x, scale, alpha: scale * np.where(x < 0, alpha * np.expm1(x), x),
    "selu_grad": lambda out, dout, scale, alpha: dout * np.where(out > 0, scale, out + scale * alpha),
    "hardtanh": np.clip,
    "hardtanh_grad": lambda x, dout, low, high: np.where((x > low) & (x < high), dout, 0),
    "hardsigmoid": lambda x, slope, offset: np.clip(slope * x + offset, 0, 1),
    "hardsigmoid_grad": lambda out, dout, slope, offset: np.where((out > 0) & (out < 1), slope * dout, 0),
    "hard_shrink": lambda x, threshold: np.where(np.abs(x) < threshold, 0, x),
    "hard_shrink_grad": lambda x, dout, threshold: np.where(np.abs(x) >= threshold, dout, 0),
    "softshrink": lambda x, gap: x - np.clip(x, -gap, gap),
    "softshrink_grad": lambda x, dout, gap: np.where(np.abs(x) > gap, dout, 0),
}
