"""Where the entries of a generated sparse tensor lie."""

from collections.abc import Hashable
from dataclasses import replace
from math import prod
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from ...backends.errors import UsageError
from ...backends.tensors import Coo, Csr, Layout, Shape, Tensor
from ..files.case import Generated, Order, Pattern
from ..numerics.limits import check_tensor_bytes
from ..numerics.sparse import MAX_CELLS, assemble, cells_of
from ..spec.signature import MAX_RANK
from .draws import seeded
from .footprint import reserve

_DEFAULT_DENSITY = 0.4
# A default holds a few entries a row, so that a large shape stays quick.
_DEFAULT_PER_ROW = 16
_DEFAULT_MOST = 1 << 22
# The dtypes of a case run one after another, so this need only hold the entries of one case.
_KEPT_BYTES = 96 << 20
_OBJECT_BYTES = 16 << 10


def structure(key: Hashable, name: str, layout: Layout, source: Generated, dtype: np.dtype, coalesced: bool) -> Tensor:
    """A generated tensor with its entries in place, and zeros that take no memory for its values.

    `key` seeds the entries, which are the same in every dtype.
    """
    shape, zero = source.shape, np.zeros((), dtype)
    assert shape is not None
    if len(shape) > 3 * MAX_RANK:
        raise UsageError(f"{name} has rank {len(shape)}; the highest is {MAX_RANK}")
    if layout is Layout.DENSE:
        if source.nnz is not None or source.density is not None:
            raise UsageError(f"{name} is dense, so it takes no nnz or density")
        check_tensor_bytes(shape, zero.itemsize)
        return np.broadcast_to(zero, shape)
    if layout is Layout.CSR and (len(shape) not in (2, 3) or source.dense_dims):
        raise UsageError(f"{name} has shape {list(shape)}, but CSR is 2-D or 3-D, without dense dims")
    split = len(shape) - source.dense_dims
    if prod(filter(None, shape)) > MAX_CELLS or max(shape[:split], default=0) > np.iinfo(source.index_dtype).max + 1:
        raise UsageError(f"{name} has shape {list(shape)}, past what {source.index_dtype} indices hold")
    nnz = entry_count(source, shape[:split])
    rows = prod(shape[:-1]) if layout is Layout.CSR else 0
    reserve(check_tensor_bytes((nnz * (split + 4 + prod(shape[split:])) + 3 * rows,), 8))
    kept = _entries((key, name), layout, source, nnz, coalesced)
    # A kernel may be handed these very arrays, and a wrong one may write to them.
    copies = {field: array.copy() for field, array in _indices(kept).items()}
    return replace(kept, values=np.broadcast_to(zero, kept.values.shape), **copies)


def _indices(tensor: Coo | Csr) -> dict[str, np.ndarray]:
    return {"indices": tensor.indices} if isinstance(tensor, Coo) else {"crows": tensor.crows, "cols": tensor.cols}


def _bytes(tensor: Coo | Csr) -> int:
    return _OBJECT_BYTES + sum(array.nbytes for array in _indices(tensor).values())


@cached(LRUCache(_KEPT_BYTES, _bytes), lock=Lock())
def _entries(key: Hashable, layout: Layout, source: Generated, nnz: int, coalesced: bool) -> Coo | Csr:
    shape, rng = source.shape, seeded("entries", key)
    assert shape is not None
    split = len(shape) - source.dense_dims
    at = draw_positions(rng, source.pattern, shape[:split], nnz)
    if source.order is not Order.KEPT:
        at = rng.permutation(at)
    if source.order is Order.SHUFFLED_IN_ROWS and split:
        at = at[np.argsort(at // shape[split - 1], kind="stable")]
    at = cells_of(at) if coalesced else at
    blank = np.broadcast_to(np.False_, (len(at), *shape[split:]))
    made = assemble(layout, at, blank, shape, np.dtype(source.index_dtype))
    return replace(made, values=blank)


def entry_count(source: Generated, sparse: Shape) -> int:
    cells = prod(sparse)
    if source.nnz is not None:
        if source.nnz > cells and not (cells and source.pattern in (Pattern.REPEATED, Pattern.REPEATED_SORTED)):
            raise UsageError(f"nnz is {source.nnz}, but shape {list(sparse)} has only {cells} cells")
        return source.nnz
    if source.density is not None:
        return round(source.density * cells)
    return min(int(np.ceil(_DEFAULT_DENSITY * cells)), _DEFAULT_PER_ROW * max(sparse, default=1), _DEFAULT_MOST)


def draw_positions(rng: np.random.Generator, pattern: Pattern, sparse: Shape, nnz: int) -> np.ndarray:
    """Row-major positions of `nnz` entries; of fewer where the pattern leaves no room for them."""
    cells, width = prod(sparse), sparse[-1] if sparse else 1
    if nnz == 0:
        return np.zeros(0, np.int64)
    rows = cells // width
    match pattern:
        case Pattern.SHUFFLED:
            return rng.permutation(_distinct(rng, cells, nnz))
        case Pattern.REPEATED | Pattern.REPEATED_SORTED:
            drawn = rng.choice(_distinct(rng, cells, min(cells, (nnz + 1) // 2)), nnz)
            return drawn if pattern is Pattern.REPEATED else np.sort(drawn)
        case Pattern.EMPTY_FIRST | Pattern.EMPTY_MIDDLE | Pattern.EMPTY_LAST:
            return _with_gap(rng, pattern, sparse, nnz)
        case Pattern.LONG_ROW:
            long = rows // 2 * width + _distinct(rng, width, min(width, nnz - nnz // 8))
            return _fill_up(rng, long, cells, nnz)
        case Pattern.LONG_COLUMN:
            return _fill_up(rng, _distinct(rng, rows, min(rows, nnz - nnz // 8)) * width + width - 1, cells, nnz)
        case Pattern.POWER_LAW:
            # Row r of a shuffled order gets a share that falls as 1/r.
            ranks = np.minimum(np.exp(rng.random(nnz) * np.log(rows + 1)).astype(np.int64), rows) - 1
            ranks, counts = np.unique(ranks, return_counts=True)
            chosen = rng.choice(rows, len(ranks), replace=False)
            runs = [row * width + _distinct(rng, width, min(n, width)) for row, n in zip(chosen, counts, strict=True)]
            return _fill_up(rng, np.concatenate(runs), cells, nnz)
        case Pattern.CORNERS:
            marks = [cells - 1, 0, cells - 2, cells - width, width - 1, cells - width - 1]
            marks += [2**bits + step for bits in (24, 31, 32, 53) for step in (-1, 0, 1)]
            kept = list(dict.fromkeys(mark for mark in marks if 0 <= mark < cells))[:nnz]
            return _fill_up(rng, np.array(kept, np.int64), cells, nnz)
        case Pattern.DIAGONAL | Pattern.BANDED:
            height, row = sparse[-2] if sparse[1:] else 1, np.arange(min(rows, nnz))[:, None]
            reach = 0 if pattern is Pattern.DIAGONAL else max(1, (nnz // rows - 1) // 2)
            cols = row % height + np.arange(-reach, reach + 1)
            return (row * width + cols)[(cols >= 0) & (cols < width)][:nnz]
        case Pattern.EQUAL_ROWS:
            length = max(1, nnz // rows)
            return np.concatenate([row * width + _distinct(rng, width, length) for row in range(min(rows, nnz))])
        case _:
            return _distinct(rng, cells, nnz)


def _distinct(rng: np.random.Generator, cells: int, count: int) -> np.ndarray:
    if count == cells:
        return np.arange(cells)
    if cells <= max(4 * count, 4096):
        return np.sort(rng.choice(cells, count, replace=False, shuffle=False))
    return _fill_up(rng, np.zeros(0, np.int64), cells, count)


def _fill_up(rng: np.random.Generator, taken: np.ndarray, cells: int, count: int) -> np.ndarray:
    """`taken` and other distinct positions, `count` in all, sorted. Memory follows `count`, not `cells`."""
    if cells <= 4 * count:
        free = np.setdiff1d(np.arange(cells), taken, assume_unique=True)
        return np.sort(np.concatenate([taken, rng.permutation(free)[: count - len(taken)]]))
    taken = cells_of(np.concatenate([taken, rng.integers(0, cells, count - len(taken))]))
    # The few that make up for repeats are gathered apart, which spares a sort of all in each round.
    more = taken[:0]
    while len(taken) + len(more) < count:
        drawn = np.sort(rng.integers(0, cells, count - len(taken) - len(more)))
        new = taken[np.minimum(np.searchsorted(taken, drawn), len(taken) - 1)] != drawn
        more = cells_of(np.concatenate([more, drawn[new]]))
    return np.sort(np.concatenate([taken, more]), kind="stable") if len(more) else taken


def _with_gap(rng: np.random.Generator, pattern: Pattern, sparse: Shape, nnz: int) -> np.ndarray:
    """Leave whole leading slices empty (rows, or batches), with entries in the cells on both sides of the gap."""
    cells, slices = prod(sparse), sparse[0] if sparse else 1
    empty = (slices + 1) // 2 if pattern is not Pattern.EMPTY_MIDDLE else max(1, slices // 3)
    gap = cells // slices * empty
    if gap == cells:
        return _distinct(rng, cells, nnz)
    before = {Pattern.EMPTY_FIRST: 0, Pattern.EMPTY_LAST: slices - empty}.get(pattern, (slices - empty + 1) // 2)
    start, room = cells // slices * before, cells - gap
    edges = np.unique([at for at in (start - 1, start, room - 1) if 0 <= at < room])[:nnz]
    drawn = _fill_up(rng, edges, room, min(nnz, room))
    return drawn + gap * (drawn >= start)
