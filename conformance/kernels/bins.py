"""The bin that each value falls into, and how much falls into each bin."""

from collections.abc import Mapping
from math import frexp, prod
from typing import Any

import numpy as np

from ..language import *

_DTYPES = (*REAL, "int32", "int64")


class _Rising(Domain):
    """Each row is in order, and has no NaN."""

    native = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        drawn = np.where(drawn == drawn, drawn, np.zeros((), drawn.dtype))
        keys = drawn.astype(np.float64) if format_of(drawn.dtype).floating else drawn
        return np.take_along_axis(drawn, keys.argsort(), -1) if drawn.ndim else drawn


def _search_shape(sorted_sequence: Any, value: Any) -> Shape:
    rows = sorted_sequence.shape[:-1]
    if not sorted_sequence.ndim or (rows and rows != value.shape[:-1]):
        shapes = f"{list(sorted_sequence.shape)} and {list(value.shape)}"
        raise InvalidArgument(f"sorted_sequence must be one row, or have one for each row of value, unlike {shapes}")
    return value.shape


def _hit(sorted_sequence: np.ndarray, value: np.ndarray, rng: np.random.Generator) -> None:
    """Half of the values are in their sequence, since only those tell the two sides apart."""
    if length := sorted_sequence.shape[-1]:
        picks = rng.integers(length, size=value.shape)
        hits = sorted_sequence[picks] if sorted_sequence.ndim == 1 else np.take_along_axis(sorted_sequence, picks, -1)
        value[...] = np.where(rng.random(value.shape) < 0.5, hits, value)


_SEARCHES = {
    Role.MAIN: [("k", "n"), ("m k", "m n")],
    Role.VARIANT: [("k", "m n"), ("a b k", "a b n")],
    Role.CORNER: [("k", ""), ("1", "a b c d")],
}
_SEARCH = Family(
    _search_shape,
    *(Form({"sorted_sequence": a, "value": b}, role=role) for role, rows in _SEARCHES.items() for a, b in rows),
    arrange=_hit,
)


@kernel(_SEARCH, _DTYPES, sorted_sequence=_Rising(), out=lambda out_int32: "int32" if out_int32 else "int64")
def searchsorted(sorted_sequence: Value, value: Value, out_int32: bool = False, right: bool = False) -> Value:
    """For each value, how many of its sequence are less than it, or with `right`, not more. NaN is the largest.

    Both have one dtype. The result is unspecified for a sequence that is out of order or has a NaN.
    """
    count = prod(sorted_sequence.shape[:-1])
    rows = sorted_sequence.numbers.reshape(count, sorted_sequence.shape[-1])
    sought = value.numbers.reshape(count, value.size // max(count, 1))
    # A stable sort puts equal elements in the order in which they are joined.
    order = np.hstack([rows, sought] if right else [sought, rows]).argsort(stable=True)
    listed = order < rows.shape[1] if right else order >= sought.shape[1]
    before = np.take_along_axis(listed.cumsum(1), order.argsort(), 1)
    places = before[:, rows.shape[1] :] if right else before[:, : sought.shape[1]]
    ordered = (rows[:, 1:] >= rows[:, :-1]).all(1) & ~np.isnan(rows).any(1)
    return where(np.reshape(ordered, (-1, 1)), places, unspecified()).reshape(value.shape)


class _Counted(Domain):
    """Whole numbers from 0, up to about their count or far below it."""

    indexes = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        return rng.integers(rng.choice([3, drawn.size // 4 + 2, drawn.size + 9]), size=drawn.shape)

    def check(self, name: str, array: np.ndarray, arguments: Mapping[str, Any]) -> None:
        if array.min(initial=0) < 0:
            raise InvalidArgument(f"{name} holds {array.min()}, which is below 0")


def _count_shapes(x: Any, minlength: int) -> dict[str, Shape]:
    if x.ndim != 1 or minlength < 0:
        raise InvalidArgument(f"x must be a vector and minlength not negative, unlike {list(x.shape)} and {minlength}")
    return {"out": (AtMost(max(int(x.max(initial=-1)) + 1, int(minlength))),)}


def _count_dtype(kernel: str, weights: Any) -> str:
    return "int64" if weights is None else "float32" if kernel in (*HALF, "float32") else "float64"


def _totals(weights: np.ndarray, places: np.ndarray, bins: int, dtype: str) -> tuple[np.ndarray, np.ndarray]:
    """The sum in each bin, and its error where the weights are cast to `dtype` and added in any order."""
    total, size, count = (np.bincount(places, each, bins) for each in (weights, np.abs(weights * 1.0), None))
    limits = format_of(dtype)
    return total, (arithmetic().roundings(count) + 1) * limits.roundoff * size + count * limits.smallest_normal


@kernel(Family(_count_shapes, Form({"x": "n"})), _DTYPES, x=_Counted(), minlength=tries(2, 300), out=_count_dtype)
def bincount(x: Value, weights: Value | None, minlength: Scalar = 0) -> Value:
    """How often each whole number from 0 occurs in x, or the sum of its weights. There are `minlength` bins at least.

    The kernel's dtype is that of weights. Counts are int64, and sums are float32, or float64 for float64 and integers.
    """
    counts = np.bincount(x.numbers, minlength=int(minlength))
    if weights is None:
        return verbatim(counts)
    if weights.integral:
        return about(*_totals(weights.numbers, x.numbers, len(counts), "float64"))
    return weights.added_at(x.numbers, len(counts))


def _range(array: np.ndarray, low: float, high: float) -> tuple[Any, Any]:
    number = float if format_of(array.dtype).floating else int
    low, high = number(low), number(high)
    if low == high and array.size:
        wide = array.astype(np.float64 if number is float else np.int64)
        low, high = number(wide.min()), number(wide.max())
    return (low - 1, high + 1) if low == high else (low, high)


class _Spanned(Domain):
    """Any values, as long as the dtype holds the width of the range."""

    native = porous = shuffles = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        if format_of(drawn.dtype).floating:
            return drawn
        return np.where(rng.random(drawn.shape) < 0.9, np.fmod(drawn, 12), drawn >> 8).astype(drawn.dtype)

    def refuses(self, dtype: np.dtype) -> bool:
        return True

    def check(self, name: str, array: np.ndarray, arguments: Mapping[str, Any]) -> None:
        low, high = _range(array, arguments["min"], arguments["max"])
        if not 0 < high - low < format_of(array.dtype).largest:
            raise InvalidArgument(f"the range is {low} to {high}, whose width must be positive and fit {array.dtype}")


def _bin_shapes(input: Any, bins: int, min: float, max: float) -> dict[str, Shape]:
    if bins < 1 or not -np.inf < min <= max < np.inf:
        raise InvalidArgument(f"there must be a bin, and a finite range, unlike {bins} bins from {min} to {max}")
    return {"output": (bins,)}


def _bins_of(numbers: np.ndarray, low: Any, high: Any, bins: int) -> list[np.ndarray]:
    """The bin of each number, and the lowest and the highest that rounding may give it."""
    width, limits = (high - low) / bins, arithmetic().accumulator
    if numbers.dtype.kind == "i":
        return [np.minimum((numbers.astype(object) - low) * bins // (high - low), bins - 1).astype(np.int64)] * 3
    place = (numbers - low) / (high - low) * bins
    blur = 8 * (limits.roundoff * max(abs(low), abs(high)) + limits.smallest_normal) / (high - low) * bins
    # Edges that are a power of two apart carry no rounding.
    on_edge = (frexp(width)[0] == 0.5) & (low % (width or 1) == 0) & (low + np.rint(place) * width == numbers)
    moved = (np.where(on_edge, np.rint(place), place + side * blur) for side in (0, -1, 1))
    return [np.floor(each).clip(0, bins - 1).astype(np.int64) for each in moved]


def _as_density(sums: Value, error: float, span: float) -> Value:
    """In float32, whatever the kernel's dtype. `error` is that of all the sums together."""
    single, whole = format_of("float32"), sums.numbers.sum()
    error += arithmetic().roundings(sums.size) * single.roundoff * np.abs(sums.numbers).sum()
    gain, share = sums.size / np.float64(span) / whole, error / (abs(whole) - error) + 6 * single.roundoff
    if not (error < abs(whole) and all(2.0**-100 < abs(each) < 2.0**100 for each in (span, gain))):
        return unspecified(sums.shape)
    radius = abs(gain) * (sums.radius * (1 + share) + np.abs(sums.numbers) * share)
    return about(sums.numbers * gain, radius + single.smallest_normal)


_HISTOGRAM = Family(
    _bin_shapes,
    Form({"input": "n", "bins": "k"}, {"min": -1.5, "max": 2.25}),
    Form({"input": "n", "bins": "k"}, role=Role.VARIANT),
    *(Form({"input": text}, {"bins": 8, "min": -4.0, "max": 4.0}, Role.VARIANT) for text in ranks(1, 3)),
    *(Form({"input": text}, {"bins": 3, "min": 2.0, "max": 2.0}, Role.CORNER) for text in ("", "1", "a b c d")),
)


def _bin_dtype(weight: Any, density: bool) -> str:
    return "float32" if density or weight is not None else "int64"


@kernel(_HISTOGRAM, _DTYPES, "output", input=_Spanned(), output=_bin_dtype, min=tries(0.0), max=tries(0.0))
def histogram(
    input: Value, weight: Value | None, bins: int = 100, min: float = 0.0, max: float = 0.0, density: bool = False
) -> Any:
    """How many elements lie in each of `bins` equal bins from `min` to `max`, or the sum of their weights.

    A bin holds its lower edge, and the last one `max` too. Where an edge is rounded, either side is right. If `min`
    equals `max`, the range is that of input, and 1 more each way if that is one value. For integers both are cut toward
    0. `density` divides by the total and by a bin's width. Counts are int64, and all else is float32, which is
    unspecified where the total or the width leaves that range, and for a density of nothing.
    """
    low, high = _range(input.array, min, max)
    inside = (input.numbers >= low) & (input.numbers <= high)
    places, lowest, highest = _bins_of(input.numbers[inside], low, high, bins)
    if weight is None and not density:
        counts, most, least = (np.bincount(each, minlength=bins) for each in (places, lowest, highest))
        below = Holds(
            "it and the bins before it must count the elements below its upper edge",
            lambda own: (own >= 0) & (least.cumsum() <= own.cumsum()) & (own.cumsum() <= most.cumsum()),
        )
        return Valid(counts, below)
    weights = np.ones(len(places)) if weight is None else weight.numbers[inside] * 1.0
    if not np.abs(weights).sum() < format_of("float32").largest:
        return unspecified((bins,))
    (total, radius), unsure = _totals(weights, places, bins, "float32"), np.abs(weights) * (lowest < highest)
    # Each weight that may land in one of several bins is an error in all of those.
    doubt = np.bincount(lowest, unsure, bins + 1).cumsum() - np.bincount(highest + 1, unsure, bins + 1).cumsum()
    sums = about(total, radius + np.abs(doubt[:bins]) + 2.0**-48 * unsure.sum())
    return _as_density(sums, radius.sum(), high - low) if density else sums
