"""Kernels that fill a tensor with draws from one law, and a random permutation."""

from typing import Any

import numpy as np
import scipy
from numpy.random import default_rng

from . import creation


def uniform_inplace(x: np.ndarray, min: float, max: float, seed: int, *diagonal: float) -> np.ndarray:
    return creation.uniform(list(x.shape), x.dtype.name, min, max, seed)


def gaussian_inplace(x: np.ndarray, mean: float, std: float, seed: int) -> np.ndarray:
    return creation.gaussian(list(x.shape), mean, std, seed, x.dtype.name)


def exponential(x: np.ndarray, lambda_: float) -> np.ndarray:
    return default_rng().exponential(1 / lambda_, x.shape)


def truncated_gaussian_random(
    shape: list[int], mean: float, std: float, seed: int, a: float, b: float, dtype: str
) -> Any:
    low, high = scipy.special.erf((np.array([a, b]) - mean) / (std * 2**0.5))
    drawn = default_rng(seed % 2**64 or None).uniform(low, high, shape)
    return np.clip(mean + std * 2**0.5 * scipy.special.erfinv(drawn), a, b)


def randint_with_seed(low: int, high: int, shape: list[int], dtype: str, seed: int) -> np.ndarray:
    return default_rng(seed % 2**64 or None).integers(low, high, shape)


def randint(low: int, high: int, shape: list[int], dtype: str) -> np.ndarray:
    return default_rng().integers(low, high, shape)


def random(x: np.ndarray, from_: int, to: int) -> np.ndarray:
    return default_rng().integers(from_, to, x.shape)


def randperm(n: int, dtype: str) -> np.ndarray:
    return np.argsort(default_rng().random(n))


FORMULAS = dict.fromkeys(
    ["uniform_inplace_grad", "gaussian_inplace_grad", "random_grad"], lambda out_grad, *attrs: np.zeros_like(out_grad)
)
