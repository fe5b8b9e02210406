"""All that is checked of an output before its values. Each fault is worded to follow the output's name."""

from typing import Any

import numpy as np

from ...backends.tensors import Coo, Csr, Layout, Shape, arrays_of, layout_of
from ..spec.sparse import malformation, positions
from ..spec.terms import Entries

_KINDS = {Layout.DENSE: "a dense array", Layout.COO: "a Coo", Layout.CSR: "a Csr"}


def structure_fault(
    got: Any, layout: Layout, shape: Shape, dtype: np.dtype, entries: Entries | None, written: bool = False
) -> str | None:
    """`written` compares with a case file's tensor, which says nothing of index dtype or of order that is free."""
    if layout_of(got) is not layout:
        return f" is {_KINDS[layout_of(got)]}, not {_KINDS[layout]}"
    if got.shape != shape:
        return f" has shape {list(got.shape)}, not {list(shape)}"
    if got.dtype != dtype:
        return f" has dtype {got.dtype}, not {dtype}"
    if entries is None:
        return None
    like = entries.like
    for part, array in list(arrays_of(got).items())[:-1]:
        if array.dtype != like.index_dtype and not written:
            return f"{part} has dtype {array.dtype}, not the input's {like.index_dtype}"
    if _same_indices(got, like) and got.values.shape == like.values.shape:
        return None
    if problem := malformation(got):
        return problem
    if written and (problem := malformation(like)):
        return f" cannot match the case file, where it{problem}"
    if got.sparse_dims != like.sparse_dims:
        return f" has {got.sparse_dims} sparse dims, not {like.sparse_dims}"
    if got.nnz != like.nnz:
        return f" has {got.nnz} entries, not {like.nnz}; every stored entry counts, repeats and explicit zeros too"
    return _misplaced(got, entries, written)


def _same_indices(got: Coo | Csr, like: Coo | Csr) -> bool:
    pairs = list(zip(arrays_of(got).values(), arrays_of(like).values(), strict=True))[:-1]
    return all(mine.shape == theirs.shape and (mine == theirs).all() for mine, theirs in pairs)


def _misplaced(got: Coo | Csr, entries: Entries, written: bool) -> str | None:
    mine, theirs = positions(got), positions(entries.like)

    def cell(position: int) -> list[int]:
        coordinates = []
        for extent in reversed(got.shape[: got.sparse_dims]):
            position, at = divmod(int(position), extent)
            coordinates.insert(0, at)
        return coordinates

    if (np.sort(mine) == np.sort(theirs)).all():
        if not entries.ordered and (written or entries.shuffled or (np.diff(theirs) < 0).any()):
            return None
        at = int(np.argmax(mine != theirs))
        rule = "it must keep the input's order" if entries.ordered else "sorted input must give sorted output"
        return f" has entry {at} at {cell(mine[at])}, not at {cell(theirs[at])}: {rule}"
    extra, absent = np.setdiff1d(mine, theirs), np.setdiff1d(theirs, mine)
    faults = [f"an entry at {cell(extra[0])} that should not be there"] if len(extra) else []
    faults += [f"no entry at {cell(absent[0])}"] if len(absent) else []
    off = max(1, int(np.isin(mine, extra).sum()), len(absent))
    return f" has {' and '.join(faults) or 'the wrong cells repeated'}; {off} of {got.nnz} entries are misplaced"


def in_order_of(got: Coo | Csr, like: Coo | Csr) -> Any:
    """The index that puts `got`'s entries in the order of `like`, which has the same cells.

    Entries that repeat a cell are paired by their values.
    """
    if _same_indices(got, like) and got.values.tobytes() == like.values.tobytes():
        return slice(None)
    order = np.empty(got.nnz, np.int64)
    order[_canonical(like)] = _canonical(got)
    return order


def _canonical(tensor: Coo | Csr) -> np.ndarray:
    values = tensor.values.reshape(tensor.nnz, tensor.values.size // max(tensor.nnz, 1))
    keys = values.astype(np.float32) if values.dtype.kind == "V" else values
    return np.lexsort([*keys.T, positions(tensor)])
