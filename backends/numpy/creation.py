"""Kernels that make a tensor: constant, one-hot or random."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..dtypes import format_of


def full(shape: Any, val: float, dtype: str) -> np.ndarray:
    return np.full(shape, format_of(dtype).rounded(np.asarray(val)))


def full_like(x: np.ndarray, val: float, dtype: str) -> np.ndarray:
    return full(x.shape, val, dtype)


def one_hot(x: np.ndarray, num_classes: int) -> np.ndarray:
    out = np.zeros((*x.shape, int(num_classes)), np.float32)
    np.put_along_axis(out, x[..., None], 1, -1)
    return out


def _random(draw: Callable[[np.random.Generator], Any], seed: int, dtype: str) -> Any:
    rng = np.random.default_rng(seed % 2**64 or None)
    return draw(rng) + 1j * draw(rng) if dtype.startswith("complex") else draw(rng)


def uniform(shape: list[int], dtype: str, min: float, max: float, seed: int) -> np.ndarray:
    return _random(lambda rng: rng.uniform(min, max, shape), seed, dtype)


def gaussian(shape: list[int], mean: float, std: float, seed: int, dtype: str) -> np.ndarray:
    deviation = std / 2**0.5 if dtype.startswith("complex") else std
    return _random(lambda rng: rng.normal(mean, deviation, shape), seed, dtype)
