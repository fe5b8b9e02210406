"""What the references of sparse kernels are written with. Time and memory follow the entries, never the cells."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..language import *

Sparse = Coo | Csr


def require_coalesced(**tensors: Sparse) -> None:
    for name in (name for name, each in tensors.items() if not is_coalesced(each)):
        raise InvalidArgument(f"{name} must be coalesced: its entries in order, and no cell repeated")


def require_alike(**tensors: Sparse) -> None:
    """One shape, as many sparse dims, and one dtype of index."""
    (first, like), *others = tensors.items()
    for name, each in others:
        mine, theirs = (f"{list(t.shape)} with {t.sparse_dims} sparse dims of {t.index_dtype}" for t in (each, like))
        if mine != theirs:
            raise InvalidArgument(f"{name} is {mine}, but {first} is {theirs}")


def distinct(at: np.ndarray) -> np.ndarray:
    """np.unique, which takes ten times as long on integers."""
    ordered = np.sort(at, kind="stable")
    return ordered[np.diff(ordered, prepend=-1) != 0]


def pattern(like: Sparse, at: np.ndarray, shape: Shape, dense: Shape, layout: Layout | None = None) -> Sparse:
    """A tensor with entries at these sorted positions, and with the index dtype of `like`."""
    values = np.broadcast_to(np.int8(0), (len(at), *dense))
    return assemble(layout or like.layout, at, values, shape, like.index_dtype)


def union(*tensors: Sparse) -> Sparse:
    at = distinct(np.concatenate([positions(each) for each in tensors]))
    return pattern(tensors[0], at, tensors[0].shape, tensors[0].values.shape[1:])


def summed_into(like: Sparse, at: np.ndarray, values: Value) -> Value:
    """For each entry of the coalesced `like`, the sum of the values whose position it has."""
    return values.added_at(np.searchsorted(positions(like), at), like.nnz)


def standing_for(x: Sparse, at: np.ndarray, values: Value, shape: Shape, layout: Layout | None = None) -> Entries:
    """The tensor with these values at these positions, added up where they repeat, however it is stored."""
    like = pattern(x, distinct(at), shape, values.shape[1:], layout)
    return Entries(like, summed_into(like, at, values), ordered=False, free=True)


def looked_up(tensor: Any, at: np.ndarray) -> Value:
    """The values of a tensor at these positions, which are 0 where it stores nothing."""
    if not is_coalesced(tensor):
        like = union(tensor)
        tensor = replace(like, values=summed_into(like, positions(tensor), tensor.values))
    found, entries = stored_at(tensor, at)
    if found.all():
        return tensor.values[entries]
    padded = joined(np.concatenate, [tensor.values, zeros((1, *tensor.values.shape[1:]))])
    return padded[np.where(found, entries, -1)]


def rearranged(x: Any, along: Sequence[np.ndarray], values: Value, shape: Shape) -> Entries:
    """`standing_for`, by each entry's coordinates."""
    return standing_for(x, raveled(along, shape, values.shape[0]), values, shape)


def raveled(along: Sequence[np.ndarray], shape: Shape, count: int) -> np.ndarray:
    at = np.zeros(count, np.int64)
    for each, extent in zip(along, shape, strict=False):
        at = at * extent + each
    return at


def converted_to(layout: Layout, x: Any) -> Entries:
    """x in this layout. Coalesced input must give coalesced output."""
    return replace(standing_for(x, positions(x), x.values, x.shape, layout), ordered=is_coalesced(x))


def rows_and_cols(x: Sparse) -> tuple[np.ndarray, np.ndarray]:
    """Each entry's row, counted through all batches, and its column."""
    *leading, cols = coordinates(x)
    return raveled(leading, x.shape, x.nnz), cols
