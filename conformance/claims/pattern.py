"""A sparse output whose pattern is free, as the tensor that it stands for; and a wrong pattern, as a picture."""

from math import prod

import numpy as np

from ...backends.dtypes import is_floating
from ...backends.tensors import Coo, Csr, Shape
from ..numerics.sparse import cells_of, is_coalesced, positions, same_indices, stored_at
from ..numerics.values import widened
from .findings import Cause, Clue, Finding, Sign

_ROWS, _COLUMNS = 16, 64
#: By a cell's code: 1 for an entry that belongs there, plus 2 for one that is missing, plus 4 for an extra one.
_MARKS = np.array(list(".o--++**"))


def _merged(got: Coo | Csr) -> tuple[np.ndarray, np.ndarray]:
    """The distinct positions, and the sum of the values at each."""
    at = positions(got)
    if is_coalesced(got):
        return at, got.values
    cells = cells_of(at)
    sums = np.zeros((len(cells), *got.values.shape[1:]), widened(got.values[:0]).dtype)
    np.add.at(sums, np.searchsorted(cells, at), widened(got.values))
    return cells, sums.astype(got.dtype)


def at_entries(got: Coo | Csr, like: Coo | Csr) -> np.ndarray:
    """The values that `got` stands for, at the entries of the coalesced `like`."""
    if same_indices(got, like):
        return got.values
    cells, sums = _merged(got)
    found, entries = stored_at(like, cells)
    values = np.zeros(like.values.shape, got.dtype)
    values[entries[found]] = sums[found]
    return values


def beyond(got: Coo | Csr, like: Coo | Csr, undefined: bool) -> np.ndarray:
    """The positions at which `got` is not 0, though it must be."""
    cells, sums = _merged(got)
    idle = (sums == 0) | (np.isnan(sums) & undefined if is_floating(sums.dtype) else undefined)
    return cells[~stored_at(like, cells)[0] & ~idle.all(tuple(range(1, idle.ndim)))]


def _cell(position: int, shape: Shape) -> list[int]:
    cell = []
    for extent in reversed(shape):
        position, at = divmod(int(position), extent)
        cell.insert(0, at)
    return cell


def wrong_pattern(name: str, got: Coo | Csr, missing: np.ndarray, extra: np.ndarray, *clues: Clue) -> Finding:
    shape = got.shape[: got.sparse_dims]
    firsts = [
        Clue(sign, name, _cell(at[0], shape))
        for sign, at in ((Sign.EXTRA_ENTRY, extra), (Sign.ABSENT_ENTRY, missing))
        if len(at)
    ]
    counted = [Clue(Sign.PATTERN, len(missing), len(extra))] * bool(firsts)
    return Finding(
        Cause.STRUCTURE,
        (*clues, *firsts, *counted),
        name,
        picture=_picture(shape, positions(got), missing, extra) if firsts else (),
    )


def _picture(shape: Shape, *kinds: np.ndarray) -> tuple[str, ...]:
    """The last sparse axis across and the others down, shrunk to fit."""
    height, width = prod(shape[:-1]), prod(shape[-1:])
    codes = np.zeros((min(height, _ROWS), min(width, _COLUMNS)), np.uint8)
    for bit, at in enumerate(kinds):
        sides = zip(np.divmod(at, width), (height, width), codes.shape, strict=True)
        codes[
            tuple(np.minimum(((each + 0.5) * (most / extent)).astype(int), most - 1) for each, extent, most in sides)
        ] |= 1 << bit
    return tuple("".join(row) for row in _MARKS[codes])


def misordered(name: str, got: Coo | Csr, like: Coo | Csr, sign: Sign) -> Finding:
    """Of two tensors with the same cells."""
    mine, theirs = positions(got), positions(like)
    at, shape = int(np.argmax(mine != theirs)), got.shape[: got.sparse_dims]
    return Finding(Cause.STRUCTURE, (Clue(sign, name, at, _cell(mine[at], shape), _cell(theirs[at], shape)),), name)
