"""Random outputs, which are judged by what must hold of them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Random:
    """An output of independent draws from one distribution."""

    #: The share of draws that are at most each value. It is 0 and 1 outside the range.
    cdf: Callable[[np.ndarray], np.ndarray]
    #: Which values may occur at all.
    allows: Callable[[np.ndarray], np.ndarray]
    #: The inverse of `cdf`.
    quantile: Callable[[np.ndarray], np.ndarray]
    #: Whether a second call must give the same values, or must give new ones. None leaves it open.
    repeats: bool | None = None
    #: The attribute whose every other value must give other draws.
    seed: str | None = None
    #: Real numbers, which a kernel rounds. The parts of a complex one are two draws.
    continuous: bool = False


def bernoulli(chance: float, repeats: bool | None = None, seed: str | None = None) -> Random:
    """1 with this chance, and otherwise 0."""
    return Random(
        lambda values: np.where(values < 0, 0.0, np.where(values < 1, 1 - chance, 1.0)),
        lambda values: ((values == 0) & (chance < 1)) | ((values == 1) & (chance > 0)),
        lambda shares: shares >= 1 - chance,
        repeats,
        seed,
    )


def uniform(low: float, high: float, repeats: bool | None = None, seed: str | None = None) -> Random:
    def cdf(values: np.ndarray) -> np.ndarray:
        return np.clip((values - low) / (high - low), 0, 1) if high > low else 1.0 * (values >= low)

    return Random(cdf, np.isfinite, lambda shares: low + (high - low) * shares, repeats, seed, continuous=True)


def normal(mean: float, deviation: float, repeats: bool | None = None, seed: str | None = None) -> Random:
    # SciPy takes a quarter of a second to import.
    from scipy.special import ndtr, ndtri

    if not deviation:
        return uniform(mean, mean, repeats, seed)
    return Random(
        lambda values: ndtr((values - mean) / deviation),
        np.isfinite,
        lambda shares: mean + deviation * ndtri(shares),
        repeats,
        seed,
        continuous=True,
    )
