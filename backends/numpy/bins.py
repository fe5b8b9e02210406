"""The bin that each value falls into, and how much falls into each bin."""

from typing import Any

import numpy as np

from .orders import Array


def searchsorted(sorted_sequence: Array, value: Array, out_int32: bool, right: bool) -> Array:
    out = np.empty(value.shape, np.int64)
    for row in np.ndindex(sorted_sequence.shape[:-1]):
        out[row] = sorted_sequence[row].searchsorted(value[row], "right" if right else "left")
    return out


def bincount(x: Array, weights: Array | None, minlength: int) -> Array:
    return np.bincount(x, weights, int(minlength))


def histogram(input: Array, weight: Any, bins: int, min: float, max: float, density: bool) -> Array:
    # Python's integers, since the product with `bins` may not fit in 64 bits.
    real = input.dtype.kind == "f"
    values, (low, high) = input.astype(float if real else object).ravel(), map(float if real else int, (min, max))
    low, high = (values.min(), values.max()) if low == high and values.size else (low, high)
    low, high = (low - 1, high + 1) if low == high else (low, high)
    inside = (values >= low) & (values <= high)
    offsets = values[inside] - low
    places = offsets / (high - low) * bins if real and high - low > 1e280 else offsets * bins // (high - low)
    sums = np.bincount(places.astype(int).clip(0, bins - 1), None if weight is None else weight.ravel()[inside], bins)
    return sums / sums.sum() * (bins / (high - low)) if density else sums
