"""Random outputs, which are judged by what must hold of them."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .claim import Claim, Outputs
from .findings import Finding
from .randomness import Law, improbable, repeatability


class Random(Law, Claim):
    """An output of independent draws from one distribution."""

    leaves_a_choice = indivisible = True
    miss = "distribution"

    def example(self, rng: np.random.Generator) -> np.ndarray:
        return np.asarray(self.quantile(rng.random(self.shape)))

    def check(self, got: np.ndarray, outputs: Outputs) -> Finding | None:
        return improbable(self.slot.name, got, self)

    def across_calls(self, got: np.ndarray, again: Callable[[Mapping[str, Any]], Any]) -> Finding | None:
        return repeatability(self.slot, got, self, again)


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


def whole_numbers(low: int, high: int, repeats: bool | None = None, seed: str | None = None) -> Random:
    """Whole numbers from `low` up to `high`, which is left out."""
    return Random(
        lambda values: np.clip((np.floor(values) - low + 1) / (high - low), 0, 1),
        lambda values: (values >= low) & (values < high) & (values % 1 == 0),
        lambda shares: low + np.floor(shares * (high - low)),
        repeats,
        seed,
    )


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
