"""Smooth activations, and their gradients."""

from math import pi, sqrt

import numpy as np
import scipy

from ..plain import Formulas
from .orders import Array, conj, second, third

_CUBIC, _SLOPE = 0.044715, sqrt(2 / pi)


def gelu(x: Array, approximate: bool) -> Array:
    if approximate:
        return 0.5 * x * (1 + np.tanh(_SLOPE * (x + _CUBIC * x * x * x)))
    return x * scipy.special.ndtr(x)


def gelu_grad(x: Array, out_grad: Array, approximate: bool) -> Array:
    if approximate:
        t = np.tanh(_SLOPE * (x + _CUBIC * x * x * x))
        return out_grad * (0.5 * (1 + t) + 0.5 * _SLOPE * x * (1 - t * t) * (1 + 3 * _CUBIC * x * x))
    return out_grad * (scipy.special.ndtr(x) + x * np.exp(-0.5 * x * x) / sqrt(2 * pi))


def sigmoid(x: Array) -> Array:
    decay = np.exp(np.where(np.real(x) < 0, x, -x))
    return np.where(np.real(x) < 0, decay, 1) / (1 + decay)


def _softplus(x: Array) -> Array:
    return scipy.special.log1p(np.exp(x)) if np.iscomplexobj(x) else np.logaddexp(x, 0)


def logit(x: Array, eps: float) -> Array:
    return scipy.special.logit(np.clip(x, eps, 1 - eps) if eps else x)


def logit_grad(x: Array, dout: Array, eps: float) -> Array:
    return np.where((x < eps) | (x > 1 - eps), 0 if eps else np.nan, dout / (x * (1 - x)))


def swish_grad(x: Array, dout: Array) -> Array:
    return dout * conj(sigmoid(x) * (1 + x * sigmoid(-x)))


def swiglu(x: Array, y: Array | None) -> Array:
    gate, up = np.split(x, 2, -1) if y is None else (x, y)
    return gate * sigmoid(gate) * up


def swiglu_grad(x: Array, y: Array | None, dz: Array) -> tuple[Array, Array]:
    gate, up = np.split(x, 2, -1) if y is None else (x, y)
    dx, dy = swish_grad(gate, dz * up), dz * (gate * sigmoid(gate))
    return np.concatenate([dx, dy], -1) if y is None else dx, dy


def softplus(x: Array, beta: float, threshold: float) -> Array:
    return np.where(beta * np.real(x) > threshold, x, _softplus(beta * x) / beta)


def softplus_grad(x: Array, dout: Array, beta: float, threshold: float) -> Array:
    return np.where(beta * np.real(x) > threshold, dout, dout * conj(sigmoid(beta * x)))


def softplus_double_grad(x: Array, dout: Array, ddx: Array, beta: float, threshold: float) -> tuple[Array, Array]:
    s, linear = sigmoid(beta * x), beta * np.real(x) > threshold
    dx, ddout = second(dout, ddx, s, beta * s * (1 - s))
    return np.where(linear, 0, dx), np.where(linear, ddx, ddout)


def mish_grad(x: Array, dout: Array, threshold: float) -> Array:
    t = np.tanh(softplus(x, 1, threshold))
    return dout * (t + x * (1 - t * t) * np.where(x > threshold, 1, sigmoid(x)))


def softsign_grad(x: Array, dout: Array) -> Array:
    span = 1 + np.abs(x)
    if np.iscomplexobj(x):
        return dout / span - np.sign(x) * ((conj(dout) * (x / span)).real / span)
    return dout / span / span


FORMULAS: Formulas = {
    "tanh": np.tanh,
    "tanh_grad": lambda out, dout: dout * conj(1 - out * out),
    "tanh_double_grad": lambda out, dout, ddx: second(dout, ddx, 1 - out * out, -2 * out),
    "tanh_triple_grad": lambda out, *ups: third(out, *ups, slope=1 - out * out, bend=-2 * out, twist=-2),
    "stanh": lambda x, a, b: b * np.tanh(a * x),
    "stanh_grad": lambda x, dout, a, b: dout * a * b * conj(1 - np.tanh(a * x) ** 2),
    "tanh_shrink": lambda x: x - np.tanh(x),
    "tanh_shrink_grad": lambda x, dout: dout * np.tanh(x) ** 2,
    "sigmoid_grad": lambda out, dout: dout * conj(out * (1 - out)),
    "sigmoid_double_grad": lambda out, dout, ddx: second(dout, ddx, out * (1 - out), 1 - 2 * out),
    "sigmoid_triple_grad": lambda out, *ups: third(out, *ups, slope=out * (1 - out), bend=1 - 2 * out, twist=-2),
    "logsigmoid": lambda x: -_softplus(-x),
    "logsigmoid_grad": lambda x, dout: dout * conj(sigmoid(-x)),
    "silu": lambda x: x * sigmoid(x),
    "silu_grad": lambda x, out, dout: swish_grad(x, dout),
    "swish": lambda x: x * sigmoid(x),
    "mish": lambda x, threshold: x * np.tanh(softplus(x, 1, threshold)),
    "softsign": lambda x: x / (1 + np.abs(x)),
}
