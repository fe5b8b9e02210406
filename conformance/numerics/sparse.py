"""The structure of sparse tensors: whether it is well formed, and where each entry lies."""

from math import prod

import numpy as np

from ...backends.tensors import Coo, Csr, Layout, Shape, arrays_of
from .limits import check_tensor_bytes

MAX_CELLS = 2**63 - 1
_UNSIGNED = {np.dtype(np.int32): np.dtype(np.uint32), np.dtype(np.int64): np.dtype(np.uint64)}
# Below this many indices a Python list is quicker than a NumPy reduction, which costs 2 µs to start.
_SHORT = 48


def malformation(tensor: Coo | Csr) -> str | None:
    """What is wrong with a sparse tensor on the host, worded to follow its name, or None."""
    if min(tensor.shape, default=0) < 0 or prod(tensor.shape) > MAX_CELLS:
        return f" has shape {list(tensor.shape)}, which is negative or past 2^63-1 cells"
    if tensor.index_dtype not in _UNSIGNED:
        return f" has indices of {tensor.index_dtype}, not int32 or int64"
    return _coo_malformation(tensor) if isinstance(tensor, Coo) else _csr_malformation(tensor)


def _outside(name: str, indices: np.ndarray, extent: int, *prefix: int) -> str | None:
    unsigned = indices.view(_UNSIGNED[indices.dtype])
    limit = min(extent, 1 << 8 * indices.itemsize - 1)
    if not len(indices) or (max(unsigned.tolist()) if len(indices) < _SHORT else unsigned.max()) < limit:
        return None
    at = int(np.argmax(unsigned >= limit))
    return f".{name}{[*prefix, at]} is {indices[at]}, outside the extent {extent}"


def _coo_malformation(tensor: Coo) -> str | None:
    indices, values, shape = tensor.indices, tensor.values, tensor.shape
    if indices.ndim != 2 or len(indices) > len(shape):
        return f".indices has shape {list(indices.shape)}, not [sparse dims, nnz] for shape {list(shape)}"
    if values.shape != (indices.shape[1], *shape[len(indices) :]):
        return f".values has shape {list(values.shape)}, not {[indices.shape[1], *shape[len(indices) :]]}"
    for axis in range(len(indices)):
        if problem := _outside("indices", indices[axis], shape[axis], axis):
            return problem
    return None


def _csr_malformation(tensor: Csr) -> str | None:
    crows, cols, values, shape = tensor.crows, tensor.cols, tensor.values, tensor.shape
    if len(shape) not in (2, 3):
        return f" has rank {len(shape)}; CSR is 2-D or 3-D"
    if crows.dtype != cols.dtype:
        return f".crows is {crows.dtype} but its cols are {cols.dtype}"
    if cols.ndim != 1 or values.shape != cols.shape:
        return f".values has shape {list(values.shape)} and its cols {list(cols.shape)}; both must be [nnz]"
    stride = shape[-2] + 1
    if crows.shape != (prod(shape[:-2]) * stride,):
        return f".crows has shape {list(crows.shape)}, not [{prod(shape[:-2]) * stride}]"
    if len(crows) == stride < _SHORT:
        offsets = crows.tolist()
        if offsets[0] == 0 and offsets[-1] == len(cols) and offsets == sorted(offsets):
            return _outside("cols", cols, shape[-1])
    batches = crows.reshape(-1, stride)
    if batches[:, 0].any():
        at = int(np.argmax(batches[:, 0] != 0)) * stride
        return f".crows[{at}] is {crows[at]}, but each batch starts at 0"
    falling = batches[:, 1:] < batches[:, :-1]
    if falling.any():
        batch, row = np.argwhere(falling)[0]
        at = int(batch * stride + row + 1)
        return f".crows[{at}] is {crows[at]}, less than the {crows[at - 1]} before it"
    if (counted := sum(batches[:, -1].tolist())) != len(cols):
        return f".crows counts {counted} entries, but there are {len(cols)}"
    return _outside("cols", cols, shape[-1])


def same_indices(left: Coo | Csr, right: Coo | Csr) -> bool:
    pairs = list(zip(arrays_of(left).values(), arrays_of(right).values(), strict=True))[:-1]
    return all(mine.shape == theirs.shape and (mine == theirs).all() for mine, theirs in pairs)


def rows_and_cols(tensor: Coo | Csr) -> tuple[np.ndarray, np.ndarray]:
    """Each entry's row, counted through all batches, and its column, as int64."""
    if isinstance(tensor, Csr):
        counts = np.diff(tensor.crows.reshape(-1, tensor.shape[-2] + 1)).ravel()
        return np.repeat(np.arange(len(counts)), counts), tensor.cols.astype(np.int64)
    return _ravel(tensor.indices[:-1], tensor.shape), tensor.indices[-1].astype(np.int64)


def coordinates(tensor: Coo | Csr) -> list[np.ndarray]:
    """Each entry's place along each sparse dim, as int64."""
    if isinstance(tensor, Coo):
        return list(tensor.indices.astype(np.int64))
    rows, cols = rows_and_cols(tensor)
    return [*(np.divmod(rows, max(tensor.shape[1], 1)) if tensor.ndim == 3 else [rows]), cols]


def _ravel(indices: np.ndarray, shape: Shape) -> np.ndarray:
    flat = np.zeros(indices.shape[1], np.int64)
    for along, extent in zip(indices, shape, strict=False):
        flat = flat * extent + along
    return flat


def positions(tensor: Coo | Csr) -> np.ndarray:
    """Each entry's row-major position among the sparse dims."""
    if isinstance(tensor, Coo):
        return _ravel(tensor.indices, tensor.shape)
    rows, cols = rows_and_cols(tensor)
    return rows * tensor.shape[-1] + cols


def cells_of(at: np.ndarray) -> np.ndarray:
    """Each of these positions once, in order. `np.unique` hashes them since NumPy 2.3, at many times a sort's cost."""
    at = np.sort(at)
    new = np.ones(len(at), bool)
    np.not_equal(at[1:], at[:-1], out=new[1:])
    return at[new]


def absent_from(at: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Whether each position is missing from `others`, without the hashing of `np.isin`."""
    others = np.append(np.sort(others), MAX_CELLS)
    return others[np.searchsorted(others, at)] != at


def assemble(layout: Layout, at: np.ndarray, values: np.ndarray, shape: Shape, index_dtype: np.dtype) -> Coo | Csr:
    """A sparse tensor with these values at these positions. Their order is kept, within rows for CSR."""
    if layout is Layout.COO:
        sparse = shape[: len(shape) - values.ndim + 1]
        indices = np.empty((len(sparse), len(at)), index_dtype)
        for axis in reversed(range(len(sparse))):
            at, indices[axis] = np.divmod(at, max(sparse[axis], 1))
        return Coo(indices, values, shape)
    batches, height = prod(shape[:-2]), shape[-2]
    check_tensor_bytes((batches, height + 1), 8)
    rows, cols = np.divmod(at, max(shape[-1], 1))
    order = np.argsort(rows, kind="stable") if (rows[1:] < rows[:-1]).any() else slice(None)
    crows = np.zeros((batches, height + 1), index_dtype)
    crows[:, 1:] = np.bincount(rows, minlength=batches * height).reshape(batches, height).cumsum(axis=1)
    return Csr(crows.ravel(), cols[order].astype(index_dtype), values[order], shape)


def densify(tensor: np.ndarray | Coo | Csr) -> np.ndarray:
    """The dense tensor, with repeated entries added up."""
    if isinstance(tensor, np.ndarray):
        return tensor
    check_tensor_bytes(tensor.shape, tensor.dtype.itemsize)
    dense = np.zeros((prod(tensor.shape[: tensor.sparse_dims]), *tensor.values.shape[1:]), tensor.dtype)
    np.add.at(dense, positions(tensor), tensor.values)
    return dense.reshape(tensor.shape)


def is_coalesced(tensor: Coo | Csr) -> bool:
    at = positions(tensor)
    return bool((at[1:] > at[:-1]).all())


def stored_at(tensor: Coo | Csr, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which of these positions a coalesced tensor stores, and as which entry."""
    own = positions(tensor)
    entries = np.searchsorted(own, at)
    return np.append(own, -1)[entries] == at, entries
