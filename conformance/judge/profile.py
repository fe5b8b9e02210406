"""Error against input, in a fixed number of bands, so that the parts of a sweep merge in any order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ...backends.dtypes import format_of
from ..claims.diagnosis import number_text
from .accuracy import Errors
from .records import Band, Result

# Half a binade each where approximations change their pieces, and wider towards the ends of the range.
_POWERS = (-126, -64, -32, -20, -14, -10, -8, -6, -5, -4, -3, *range(-2, 6), 6, 8, 10, 16, 32, 64)
_EDGES = np.sort([*(2.0**power for power in _POWERS), *(1.5 * 2.0**power for power in range(-2, 6))])
#: The bands run from −∞ to ∞, and NaN follows them. Saved results refer to them by number.
NAN_COLUMN = 2 * (len(_EDGES) + 1)
# The reference is this much more precise than float32 arithmetic. A smaller share of the bound may be its own error.
_REFERENCE_SHARE = 2.0**-29


def column_of(x: np.ndarray) -> np.ndarray:
    outward = np.searchsorted(_EDGES, np.abs(x), side="right")
    return np.where(np.isnan(x), NAN_COLUMN, NAN_COLUMN // 2 + np.where(np.signbit(x), -1 - outward, outward))


def bands_of(inputs: np.ndarray, outputs: Iterable[Errors]) -> Iterator[Band]:
    """Those of each output, where element i comes from `inputs[i]` alone."""
    x = inputs.astype(np.float64).reshape(-1)
    largest = format_of(inputs.dtype).largest
    columns = column_of(x.clip(-largest, largest))
    order = np.argsort(columns.astype(np.uint8), kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(columns[order])) + 1) if x.size else []
    for errors in outputs:
        error, bound, ulp, right = (each.reshape(-1) for each in (errors.error, errors.bound, errors.ulp, errors.right))
        ulps = np.where(right & (error <= bound * _REFERENCE_SHARE), 0.0, np.fmin(error / ulp, np.inf))
        for group in groups:
            at, wrong = group[np.argmax(ulps[group])], x[group[~right[group]]]
            ends = (wrong.min(), wrong.max()) if wrong.size else ()
            text, *span = (number_text(each, inputs.dtype) for each in (x[at], *ends))
            yield Band(int(columns[at]), text, float(f"{ulps[at]:.6g}"), float(f"{bound[at] / ulp[at]:.3g}"), (*span,))


def worst_of(bands: Iterable[Band]) -> Band:
    return max(bands, key=lambda band: (band.ulps, -band.column, band.input))


def merged(bands: Iterable[Band]) -> tuple[Band, ...]:
    """One for each column, in their order."""
    columns: dict[int, list[Band]] = defaultdict(list)
    for band in bands:
        columns[band.column].append(band)
    return tuple(worst_of(alike)._replace(wrong=_span(alike)) for _, alike in sorted(columns.items()))


def _span(bands: Iterable[Band]) -> tuple[str, ...]:
    ends = sorted((end for band in bands for end in band.wrong), key=float)
    return (*ends[:1], *ends[-1:])


def wrong_spans(bands: Iterable[Band]) -> list[tuple[str, ...]]:
    """The least and the greatest wrong input of each run of neighbouring bands."""
    runs: list[list[Band]] = []
    for band in (band for band in merged(bands) if band.wrong):
        if not runs or band.column != runs[-1][-1].column + 1 or band.column == NAN_COLUMN:
            runs.append([])
        runs[-1].append(band)
    return list(map(_span, runs))


def profiled(row: Result, bands: Iterable[Band], tried: int) -> Result:
    if not (bands := merged(bands)):
        return row
    worst = worst_of(bands)
    return replace(row, worst_ulps=worst.ulps, worst_input=worst.input, tried=tried, bands=bands)
