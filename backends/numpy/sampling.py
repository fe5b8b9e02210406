"""Kernels whose inputs give each draw a law of its own."""

from typing import Any

import numpy as np
from numpy.random import default_rng

from .softmax import softmax, softmax_grad


def _valid(parameters: np.ndarray, most: float = 2**53) -> np.ndarray:
    """NumPy refuses a whole array for one element."""
    return np.nan_to_num(parameters.astype(np.float64)).clip(0, most)


def bernoulli(x: np.ndarray) -> Any:
    return default_rng().random(x.shape) < x


def binomial(count: np.ndarray, prob: np.ndarray) -> Any:
    return default_rng().binomial(_valid(count).astype(np.int64), _valid(prob, 1))


def poisson(x: np.ndarray) -> Any:
    return default_rng().poisson(_valid(x))


def poisson_grad(out_grad: np.ndarray) -> np.ndarray:
    return np.zeros_like(out_grad)


def standard_gamma(alpha: np.ndarray) -> Any:
    return default_rng().standard_gamma(_valid(alpha))


def dirichlet(alpha: np.ndarray) -> np.ndarray:
    """In logs, since a gamma draw of a small shape underflows."""
    return softmax(np.log(standard_gamma(alpha + 1.0)) - default_rng().exponential(size=alpha.shape) / alpha, -1)


def multinomial(x: np.ndarray, num_samples: int, replacement: bool) -> np.ndarray:
    rng, count = default_rng(), int(num_samples)
    if not replacement:
        return np.argsort(rng.exponential(size=x.shape) / x)[..., :count]
    totals = np.atleast_2d(x.cumsum(-1, np.float64))
    chosen = [row.searchsorted(row[-1] * (1 - rng.random(count))) for row in totals]
    return np.reshape(chosen, (*x.shape[:-1], count))


def gumbel_softmax(x: np.ndarray, temperature: float, hard: bool, axis: int) -> np.ndarray:
    noisy = np.atleast_1d(x - np.log(default_rng().standard_exponential(x.shape)).astype(x.dtype))
    if not (hard and x.size):
        return softmax(noisy / temperature, axis).reshape(x.shape)
    out = np.zeros_like(noisy)
    np.put_along_axis(out, noisy.argmax(axis, keepdims=True), 1, axis)
    return out.reshape(x.shape)


def gumbel_softmax_grad(out: np.ndarray, dout: np.ndarray, axis: int) -> np.ndarray:
    return softmax_grad(out, dout, axis)


def rrelu(x: np.ndarray, lower: float, upper: float, is_test: bool) -> tuple[np.ndarray, np.ndarray]:
    noise = np.where(x < 0, (lower + upper) / 2 if is_test else default_rng().uniform(lower, upper, x.shape), 1)
    return x * noise, noise


def rrelu_grad(x: np.ndarray, noise: np.ndarray, out_grad: np.ndarray) -> np.ndarray:
    return out_grad * np.where(x > 0, 1, noise)
