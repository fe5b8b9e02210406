"""All that is checked of an output before its values."""

from math import prod
from typing import Any

import numpy as np

from ...backends.tensors import Coo, Csr, Tensor, arrays_of, layout_of, with_values
from ..execute.findings import Clue, Sign
from ..inputs.arguments import Leaf
from ..inputs.sources import to_layout
from ..spec.sparse import malformation, positions, same_indices
from ..spec.terms import Entries


def structure_faults(name: str, got: Any, leaf: Leaf, entries: Entries | None, written: bool = False) -> list[Clue]:
    """`written` compares with a case file's tensor, which says nothing of index dtype or of order that is free."""
    for sign, mine, right in (
        (Sign.LAYOUT, layout_of(got), leaf.layout),
        (Sign.SHAPE, got.shape, leaf.shape),
        (Sign.DTYPE, got.dtype, leaf.dtype),
    ):
        if mine != right:
            return [Clue(sign, name, mine, right)]
    if entries is None:
        return []
    like = entries.like
    for part, array in list(arrays_of(got).items())[:-1]:
        if array.dtype != like.index_dtype and not written:
            return [Clue(Sign.INDEX_DTYPE, name + part, array.dtype, like.index_dtype)]
    if same_indices(got, like) and got.values.shape == like.values.shape:
        return []
    if problem := malformation(got):
        return [Clue(Sign.MALFORMED, name, problem)]
    if written and (problem := malformation(like)):
        return [Clue(Sign.MALFORMED_CASE, name, problem)]
    if got.sparse_dims != like.sparse_dims:
        return [Clue(Sign.SPARSE_DIMS, name, got.sparse_dims, like.sparse_dims)]
    if got.nnz != like.nnz:
        return [Clue(Sign.NNZ, name, got.nnz, like.nnz)]
    return _misplaced(name, got, entries, written)


def _misplaced(name: str, got: Coo | Csr, entries: Entries, written: bool) -> list[Clue]:
    mine, theirs = positions(got), positions(entries.like)

    def cell(position: int) -> list[int]:
        coordinates = []
        for extent in reversed(got.shape[: got.sparse_dims]):
            position, at = divmod(int(position), extent)
            coordinates.insert(0, at)
        return coordinates

    if (np.sort(mine) == np.sort(theirs)).all():
        if not entries.ordered and (written or entries.shuffled or (np.diff(theirs) < 0).any()):
            return []
        at = int(np.argmax(mine != theirs))
        return [Clue(Sign.REORDERED if entries.ordered else Sign.UNSORTED, name, at, cell(mine[at]), cell(theirs[at]))]
    extra, absent = np.setdiff1d(mine, theirs), np.setdiff1d(theirs, mine)
    clues = [
        Clue(sign, name, cell(at[0]))
        for sign, at in ((Sign.EXTRA_ENTRY, extra), (Sign.ABSENT_ENTRY, absent))
        if len(at)
    ]
    return [*clues, Clue(Sign.MISPLACED, name, max(1, int(np.isin(mine, extra).sum()), len(absent)), got.nnz)]


def conformed(name: str, tensor: Tensor, leaf: Leaf, like: Coo | Csr | None) -> Tensor:
    """A written or dumped output in its layout.

    A dense one takes the entries of `like`, zeros included, where those cover it and repeat no cell.
    """
    if like is not None and isinstance(tensor, np.ndarray) and tensor.shape == like.shape:
        at = positions(like)
        values = tensor.reshape(prod(like.shape[: like.sparse_dims]), *like.values.shape[1:])[at]
        if len(np.unique(at)) == len(at) and np.count_nonzero(values) == np.count_nonzero(tensor):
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
