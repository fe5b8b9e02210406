"""The draws without which a long row would show nothing of a reduction, a scan or a search."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..language import *

_MOST_FACTORS = 4096


@dataclass(frozen=True)
class Arranged(Domain):
    """Any values are valid, but `arrange` changes each drawn row that the family reduces or scans, in place."""

    family: Reducing | Scanning
    arrange: Callable[[np.ndarray, np.random.Generator], None]
    porous: bool = False  # type: ignore
    native = mixes = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        def arranged(rows: np.ndarray) -> np.ndarray:
            self.arrange(rows, rng)
            return rows

        try:
            axes = self.family.axes(arguments)
        except InvalidArgument:
            return drawn
        return np.ascontiguousarray(Over(axes).by_rows(drawn, arranged)) if drawn.size > 1 else drawn


def _needles(rows: np.ndarray, rng: np.random.Generator, share: float) -> tuple[np.ndarray, np.ndarray]:
    """Some of the rows, and in each a place that is easily missed: an end, a side of a tile's edge, or any other."""
    length, chosen = rows.shape[1], np.flatnonzero(rng.random(len(rows)) < share)
    bits = rng.integers(length.bit_length(), size=len(chosen))
    edge = np.where(rng.random(len(chosen)) < 0.5, 1 << bits, (length - 1) >> bits << bits)
    places = [0, length - 1, length - 1, edge - 1, edge, rng.integers(length, size=len(chosen))]
    return chosen, np.choose(rng.integers(len(places), size=len(chosen)), places).clip(0, length - 1)


def moving(find: Callable[..., np.ndarray]) -> Callable[[np.ndarray, np.random.Generator], None]:
    """Moves the element that `np.argmax` or its like finds to a place that is easily missed, in half of the rows."""

    def arrange(rows: np.ndarray, rng: np.random.Generator) -> None:
        chosen, places = _needles(rows, rng, 0.5)
        found = find(rows[chosen], 1)
        rows[chosen, places], rows[chosen, found] = rows[chosen, found], rows[chosen, places]

    return arrange


def lone(truth: bool) -> Callable[[np.ndarray, np.random.Generator], None]:
    """Leaves one element of this truth, or none, in most rows. As drawn, every long row would have the same answer."""

    def arrange(rows: np.ndarray, rng: np.random.Generator) -> None:
        chosen, places = _needles(rows, rng, 0.85)
        nonzero = np.where(rows == 0, np.ones((), rows.dtype), rows)
        usual, odd = (np.zeros_like(rows), nonzero) if truth else (nonzero, np.zeros_like(rows))
        rows[chosen] = usual[chosen]
        planted = rng.random(len(chosen)) < 0.5
        rows[chosen[planted], places[planted]] = odd[chosen[planted], places[planted]]

    return arrange


def factors(rows: np.ndarray, rng: np.random.Generator) -> None:
    """Keeps a long product in range in every order, with about one zero a row where any were drawn.

    As drawn, 140 normal values underflow float32, and 64 even integers wrap to 0. The signs are kept.
    """
    length = rows.shape[1]
    if length <= 8:
        return
    zero = (rows == 0) & (rng.random(rows.shape) < 3 / length)
    if format_of(rows.dtype).floating:
        wide = np.where(rows == 0, 1, rows.astype(np.complex128 if rows.dtype.kind == "c" else np.float64))
        # A million factors would each be so near 1 that their roundings all go one way. So most are 1 in size.
        count = min(length, _MOST_FACTORS)
        logs = min(2 / count**0.5, 100 / count) * rng.standard_normal(rows.shape)
        logs[:, 1:-1] *= rng.random(length - 2) < count / length
        rows[...] = np.sign(wide) * np.exp(logs)
    else:
        rows |= 1
    rows[zero] = 0


class Thin(Domain):
    """Most values are zeros, and so are some whole rows."""

    native = shuffles = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        kept = (rng.random(drawn.shape) < 0.5) & (rng.random((*drawn.shape[:-1], 1)[: drawn.ndim]) < 0.8)
        return np.where(kept | ~np.isfinite(drawn) | (drawn == 0), drawn, np.zeros((), drawn.dtype))


class Crowded(Domain):
    """In some calls, wide integers lie so far from 0 that a float of their size cannot tell neighbours apart."""

    native = porous = mixes = shuffles = True
    narrows = False

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        if drawn.dtype.kind != "i" or drawn.itemsize < 4 or rng.random() < 2 / 3:
            return drawn
        return np.asarray(drawn ^ (1 << 8 * drawn.itemsize - 2))


class Holed(Domain):
    """A few values are NaN, or most, or none."""

    native = shuffles = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        if format_of(drawn.dtype).floating:
            drawn[rng.random(drawn.shape) < rng.choice([0, 0.1, 0.3, 0.7])] = np.nan
        return drawn
