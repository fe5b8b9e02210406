"""The distinct elements of a tensor, or its distinct slices, with where and how often each occurs."""

from math import prod

import numpy as np

from .orders import Array
from .reduction import Dims


def _rows(x: Array, axis: Dims) -> Array:
    slices = x.swapaxes(0, axis[0]) if axis else x.ravel()
    return slices.reshape(len(slices), prod(slices.shape[1:]))


def _runs(rows: Array) -> tuple[Array, Array, Array]:
    """The start of each run, the run of each row, and the length of each run."""
    new = np.ones(len(rows), bool)
    new[1:] = (rows[1:] != rows[:-1]).any(1)
    return np.flatnonzero(new), new.cumsum() - 1, np.diff(np.flatnonzero(new), append=len(rows))


def _asked(arrays: tuple[Array, ...], *flags: bool) -> list[Array]:
    return [each if flag else each[:0] for each, flag in zip(arrays, flags, strict=True)]


def unique(
    x: Array, return_index: bool, return_inverse: bool, return_counts: bool, axis: Dims, dtype: str
) -> tuple[Array, ...]:
    rows = _rows(x, axis)
    order = np.lexsort([np.arange(len(rows)), *rows.T[::-1]])
    starts, runs, counts = _runs(rows[order])
    found = order[starts], runs[order.argsort()], counts
    return x.take(found[0], axis[0] if axis else None), *_asked(found, return_index, return_inverse, return_counts)


def unique_raw(
    x: Array, return_index: bool, return_inverse: bool, return_counts: bool, axis: Dims, dtype: str, is_sorted: bool
) -> tuple[Array, ...]:
    if is_sorted:
        return unique(x, return_index, return_inverse, return_counts, axis, dtype)
    out, first, index, counts = unique(x, True, True, False, (), dtype)
    return out[first.argsort()], first[:0], np.sort(first).searchsorted(first[index]), counts


def unique_consecutive(
    x: Array, return_inverse: bool, return_counts: bool, axis: Dims, dtype: str
) -> tuple[Array, ...]:
    starts, *found = _runs(_rows(x, axis))
    return x.take(starts, axis[0] if axis else None), *_asked(tuple(found), return_inverse, return_counts)
