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


def bernoulli(chance: float, repeats: bool | None = None, seed: str | None = None) -> Random:
    """1 with this chance, and otherwise 0."""
    return Random(
        lambda values: np.where(values < 0, 0.0, np.where(values < 1, 1 - chance, 1.0)),
        lambda values: ((values == 0) & (chance < 1)) | ((values == 1) & (chance > 0)),
        lambda shares: shares >= 1 - chance,
        repeats,
        seed,
    )
