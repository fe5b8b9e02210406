"""beta·input + alpha·(x @ y) for a sparse x, and its gradients, on SciPy's sparse products."""

from math import prod
from typing import Any

import numpy as np
import scipy

from ..protocol import Context
from ..tensors import Coo, Csr, with_values
from .batches import entry_rows
from .precision import accumulator, narrow, widen

#: Elements of dout and of y gathered at a time for dx. Gathering them all would take nnz·n of memory, out of cache.
_GATHER = 1 << 16


def addmm_sparse_dense(
    ctx: Context, input: np.ndarray, x: Coo | Csr, y: np.ndarray, beta: float, alpha: float
) -> np.ndarray:
    if input.size == 0:
        return ctx.empty(input.shape, input.dtype)
    out = (block_diagonal(x) @ stacked(y)).reshape(input.shape)
    out *= alpha
    if beta != 0:
        out += beta * widen(input)
    return narrow(ctx, out, input.dtype)


def addmm_sparse_dense_grad(
    ctx: Context, input: np.ndarray, x: Coo | Csr, y: np.ndarray, dout: np.ndarray, alpha: float, beta: float
) -> tuple[np.ndarray | None, Coo | Csr | None, np.ndarray | None]:
    dinput = dx = dy = None
    if ctx.wants("dinput"):
        dinput = narrow(ctx, beta * widen(dout), dout.dtype)
    if ctx.wants("dx"):
        values = sampled_product(ctx.empty((x.nnz,), accumulator(x.dtype)), x, stacked(dout), stacked(y))
        values *= alpha
        dx = with_values(x, narrow(ctx, values, x.dtype))
    if ctx.wants("dy"):
        dy = (block_diagonal(x).T @ stacked(dout)).reshape(y.shape) if y.size else ctx.empty(y.shape, y.dtype)
        dy *= alpha
        dy = narrow(ctx, dy, y.dtype)
    return dinput, dx, dy


def stacked(dense: np.ndarray) -> np.ndarray:
    return widen(dense).reshape(prod(dense.shape[:-1]), dense.shape[-1])


def _coordinates(x: Coo | Csr) -> tuple[np.ndarray, np.ndarray]:
    """Each entry's row and column in the block-diagonal matrix of x's batches."""
    m, k = x.shape[-2:]
    if isinstance(x, Csr):
        rows = entry_rows(x)
        return rows, x.cols if x.ndim == 2 else rows // m * k + x.cols
    if x.ndim == 2:
        return x.indices[0], x.indices[1]
    batches = x.indices[0].astype(np.int64)
    return batches * m + x.indices[1], batches * k + x.indices[2]


def block_diagonal(x: Coo | Csr) -> Any:
    """x's batches as one block-diagonal CSR matrix, with every stored entry.

    SciPy's COO will not do: its product skips explicit zeros, which must meet a NaN, and `tocsr` merges repeats.
    """
    if isinstance(x, Csr) and x.ndim == 2:
        return scipy.sparse.csr_array((widen(x.values), x.cols, x.crows), shape=x.shape)
    batch = prod(x.shape[:-2])
    (rows, cols), shape = _coordinates(x), (batch * x.shape[-2], batch * x.shape[-1])
    order = np.argsort(rows, kind="stable") if (rows[1:] < rows[:-1]).any() else slice(None)
    crows = np.concatenate([[0], np.bincount(rows, minlength=shape[0]).cumsum()])
    return scipy.sparse.csr_array((widen(x.values)[order], cols[order], crows), shape=shape)


def sampled_product(values: np.ndarray, x: Coo | Csr, dout: np.ndarray, y: np.ndarray) -> np.ndarray:
    """dout @ yᵀ at x's entries, written to `values`."""
    rows, cols = _coordinates(x)
    step = _GATHER // max(y.shape[1], 1) + 1
    for start in range(0, x.nnz, step):
        part = slice(start, start + step)
        np.einsum("ij,ij->i", dout.take(rows[part], axis=0), y.take(cols[part], axis=0), out=values[part])
    return values
