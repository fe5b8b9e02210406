"""All that is checked of an output before its values."""

from math import prod
from typing import Any

import numpy as np

from ...backends.tensors import Coo, Csr, Tensor, arrays_of, layout_of, with_values
from ..inputs.arguments import Leaf
from ..inputs.sources import to_layout
from ..kernels.entries import is_coalesced
from ..numerics.sparse import absent_from, cells_of, malformation, positions, same_indices
from ..numerics.terms import Entries
from .findings import Cause, Clue, Finding, Sign
from .pattern import misordered, wrong_pattern


def structure_fault(name: str, got: Any, leaf: Leaf, entries: Entries | None, written: bool = False) -> Finding | None:
    """`written` compares with a case file's tensor, which says nothing of index dtype or of order that is free."""

    def fault(sign: Sign, *facts: Any) -> Finding:
        return Finding(Cause.STRUCTURE, (Clue(sign, *facts),), name)

    for sign, mine, right in (
        (Sign.LAYOUT, layout_of(got), leaf.layout),
        (Sign.SHAPE, got.shape, leaf.shape),
        (Sign.DTYPE, got.dtype, leaf.dtype),
    ):
        if mine != right:
            return fault(sign, name, mine, right)
    if entries is None:
        return None
    like = entries.like
    for part, array in list(arrays_of(got).items())[:-1]:
        if array.dtype != like.index_dtype and not written:
            return fault(Sign.INDEX_DTYPE, name + part, array.dtype, like.index_dtype)
    if same_indices(got, like) and got.values.shape == like.values.shape:
        return None
    if problem := malformation(got):
        return fault(Sign.MALFORMED, name, problem)
    if written and (problem := malformation(like)):
        return fault(Sign.MALFORMED_CASE, name, problem)
    if got.sparse_dims != like.sparse_dims:
        return fault(Sign.SPARSE_DIMS, name, got.sparse_dims, like.sparse_dims)
    if entries.free:
        return fault(Sign.UNCOALESCED, name) if entries.ordered and not written and not is_coalesced(got) else None
    return _misplaced(name, got, entries, written)


def _misplaced(name: str, got: Coo | Csr, entries: Entries, written: bool) -> Finding | None:
    mine, theirs = positions(got), positions(entries.like)
    if np.array_equal(np.sort(mine), np.sort(theirs)):
        if not entries.ordered and (written or entries.shuffled or (np.diff(theirs) < 0).any()):
            return None
        return misordered(name, got, entries.like, Sign.REORDERED if entries.ordered else Sign.UNSORTED)
    missing, extra = cells_of(theirs[absent_from(theirs, mine)]), cells_of(mine[absent_from(mine, theirs)])
    counted = [Clue(Sign.NNZ, name, got.nnz, len(theirs))] * (got.nnz != len(theirs))
    repeated = [Clue(Sign.REPEATS, name)] * (not (counted or len(missing) or len(extra)))
    return wrong_pattern(name, got, missing, extra, *counted, *repeated)


def conformed(name: str, tensor: Tensor, leaf: Leaf, like: Coo | Csr | None) -> Tensor:
    """A written or dumped output in its layout.

    A dense one takes the entries of `like`, zeros included, where those cover it and repeat no cell.
    """
    if like is not None and isinstance(tensor, np.ndarray) and tensor.shape == like.shape:
        at = positions(like)
        values = tensor.reshape(prod(like.shape[: like.sparse_dims]), *like.values.shape[1:])[at]
        if len(cells_of(at)) == len(at) and np.count_nonzero(values) == np.count_nonzero(tensor):
            return with_values(like, values)
    return to_layout(tensor, leaf.layout, name)


def in_order_of(got: Coo | Csr, like: Coo | Csr) -> Any:
    """The index that puts `got`'s entries in the order of `like`, which has the same cells.

    Entries that repeat a cell are paired by their values.
    """
    if same_indices(got, like) and got.values.tobytes() == like.values.tobytes():
        return slice(None)
    order = np.empty(got.nnz, np.int64)
    order[_canonical(like)] = _canonical(got)
    return order


def _canonical(tensor: Coo | Csr) -> np.ndarray:
    values = tensor.values.reshape(tensor.nnz, tensor.values.size // max(tensor.nnz, 1))
    keys = values.astype(np.float32) if values.dtype.kind == "V" else values
    return np.lexsort([*keys.T, positions(tensor)])
