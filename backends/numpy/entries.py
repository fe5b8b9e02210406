"""Where the entries of a sparse tensor lie, and sparse tensors from such places."""

from math import prod
from typing import Any

import numpy as np

from ..tensors import Coo, Csr, Shape
from .batches import entry_rows

Sparse = Coo | Csr


def places(x: Sparse) -> list[np.ndarray]:
    """Each entry's place along each sparse dim."""
    if isinstance(x, Coo):
        return list(x.indices)
    rows = entry_rows(x)
    return [rows, x.cols] if x.ndim == 2 else [*np.divmod(rows, x.shape[1] or 1), x.cols]


def keys_of(along: list[np.ndarray], shape: Shape, count: int) -> np.ndarray:
    """One number for each cell, in row-major order."""
    strides = (prod(shape[at + 1 : len(along)]) for at in range(len(along)))
    return sum(
        (each.astype(np.int64) * stride for each, stride in zip(along, strides, strict=True)), np.zeros(count, np.int64)
    )


def keys(x: Sparse) -> np.ndarray:
    return keys_of(places(x), x.shape, x.nnz)


def merged(cells: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in order, each with the sum of its values."""
    order = np.argsort(cells, kind="stable")
    firsts = np.flatnonzero(np.diff(cells[order], prepend=-1))
    return cells[order[firsts]], np.add.reduceat(values[order], firsts, dtype=values.dtype)


def built(kind: type, cells: np.ndarray, values: np.ndarray, shape: Shape, index_dtype: Any) -> Sparse:
    """A coalesced Coo or Csr with these values at these keys."""
    cells, values = merged(cells, values)
    if kind is Csr:
        rows, cols = np.divmod(cells, shape[-1] or 1)
        lengths = np.bincount(rows, minlength=prod(shape[:-1])).reshape(prod(shape[:-2]), shape[-2])
        crows = np.pad(lengths.cumsum(axis=1), [(0, 0), (1, 0)]).ravel()
        return Csr(crows.astype(index_dtype), cols.astype(index_dtype), values, shape)
    sparse = shape[: len(shape) + 1 - values.ndim]
    indices = np.empty((len(sparse), len(cells)), index_dtype)
    for axis in range(len(sparse) - 1, -1, -1):
        cells, indices[axis] = np.divmod(cells, sparse[axis] or 1)
    return Coo(indices, values, shape)


def rebuilt(like: Sparse, along: list[np.ndarray], values: np.ndarray, shape: Shape) -> Sparse:
    return built(type(like), keys_of(along, shape, len(values)), values, shape, like.index_dtype)


def values_at(x: Sparse, wanted: np.ndarray) -> np.ndarray:
    """x at these keys, with zeros where it stores nothing."""
    cells, values = merged(keys(x), x.values)
    at = np.searchsorted(cells, wanted)
    stored = np.append(cells, -1)[at] == wanted
    found = np.zeros((len(wanted), *values.shape[1:]), values.dtype)
    found[stored] = values[at[stored]]
    return found


def sums_by(rows: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """`count` rows, each the sum of the values that name it."""
    sums, (named, totals) = np.zeros((count, *values.shape[1:]), values.dtype), merged(rows, values)
    sums[named] = totals
    return sums
