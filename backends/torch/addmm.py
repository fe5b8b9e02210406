"""Sparse times dense, and its gradients, on torch.sparse.

The figures are for 20,000² with 400,000 entries, n = 64, in float32 on one thread.
"""

from dataclasses import dataclass
from math import prod
from typing import Any

import torch
from torch import Tensor

from ..protocol import Context
from ..tensors import Coo, Csr, with_values
from .rows import entry_rows, row_pointers, sort_rows

# A CSR product takes 12 ms and a COO one 45 to 65. Compressing sorted rows repays itself from about 1,000 entries,
# and sorting them first from 32,768, where `torch.sort` turns to its radix sort.
_COMPRESS_FROM = 1_000
_SORT_FROM = 32_768
_HALF = (torch.float16, torch.bfloat16)


@dataclass(frozen=True)
class Matrix:
    """x as a 2-D torch tensor of its own layout. PyTorch has no 3-D sparse addmm, so batches lie along the diagonal."""

    given: Coo | Csr
    tensor: Tensor
    #: Multiplied entry by entry, and not by torch.sparse.
    scattered: bool


def prepare(ctx: Context, x: Coo | Csr, **others: Any) -> dict[str, Any]:
    tensor = block_diagonal(x)
    return {"x": Matrix(x, tensor, not takes_repeats(tensor) and _repeats(tensor)), **others}


def takes_repeats(matrix: Tensor) -> bool:
    """cuSPARSE refuses more entries than cells, and a COO product on a GPU first merges repeats."""
    return matrix.is_cpu


def _repeats(matrix: Tensor) -> bool:
    rows, cols, values = _entries(matrix)
    return len((rows * matrix.shape[1] + cols).unique()) < len(values)


def _scattered(rows: Tensor, cols: Tensor, values: Tensor, dense: Tensor, height: int) -> Tensor:
    """The product of these entries and `dense`, in the dtype of `dense`."""
    terms = dense.index_select(0, cols).mul_(values.to(dense.dtype)[:, None])
    return dense.new_zeros((height, dense.shape[1])).index_add_(0, rows, terms)


def block_diagonal(x: Coo | Csr) -> Tensor:
    *batch, height, width = x.shape
    shape = (prod(batch) * height, prod(batch) * width)
    if isinstance(x, Coo):
        indices = x.indices.long()
        rows, cols = indices[-2], indices[-1]
        if batch:
            rows, cols = rows + indices[0] * height, cols + indices[0] * width
        coalesced = bool(((rows * shape[1] + cols).diff() > 0).all())
        tensor = _coo(rows, cols, x.values, shape, coalesced)
    elif batch:
        rows = entry_rows(x)
        tensor = _csr(row_pointers(rows, shape[0]), x.cols + rows // max(height, 1) * width, x.values, shape)
    else:
        tensor = _csr(x.crows, x.cols, x.values, shape)
    return tensor


def addmm(ctx: Context, input: Tensor, x: Matrix, y: Tensor, beta: float, alpha: float) -> Tensor:
    out = ctx.empty(ctx.shape("out"), y.dtype)
    matrix, addend, dense, target = x.tensor, _stacked(input), _stacked(y), _stacked(out)
    if x.scattered:
        product = _scattered(*_entries(matrix), dense.float() if y.dtype in _HALF else dense, len(target)).mul_(alpha)
        target.copy_(product.add_(addend, alpha=beta) if beta else product)
    elif y.dtype in _HALF and matrix.is_sparse and matrix.is_cpu:
        # PyTorch's only half-precision kernel here. It is called as it is, because it is what a user of PyTorch gets,
        # although the route through float32 is faster and rounds once.
        torch.addmm(addend, matrix, dense, beta=beta, alpha=alpha, out=target)
    elif y.dtype in _HALF:
        target.copy_(torch.addmm(addend.float(), for_product(_widened(matrix)), dense.float(), beta=beta, alpha=alpha))
    else:
        torch.addmm(addend, for_product(matrix), dense, beta=beta, alpha=alpha, out=target)
    return out


def addmm_grad(
    ctx: Context, input: Tensor, x: Matrix, y: Tensor, dout: Tensor, alpha: float, beta: float
) -> tuple[Tensor | None, Coo | Csr | None, Tensor | None]:
    dinput = dx = dy = None
    if ctx.wants("dinput"):
        dinput = torch.mul(dout, beta, out=ctx.empty(ctx.shape("dinput"), dout.dtype))
    if not (ctx.wants("dx") or ctx.wants("dy")):
        return dinput, dx, dy
    wide = torch.float32 if dout.dtype in _HALF else dout.dtype
    upstream = _stacked(dout).to(wide)
    if ctx.wants("dx"):
        dx = with_values(x.given, sampled(x.tensor, upstream, _stacked(y).to(wide), alpha).to(dout.dtype))
    if ctx.wants("dy"):
        dy = ctx.empty(ctx.shape("dy"), wide)
        if x.scattered:
            rows, cols, values = _entries(x.tensor)
            _stacked(dy).copy_(_scattered(cols, rows, values, upstream, x.tensor.shape[1]).mul_(alpha))
        elif x.given.nnz:
            _stacked(dy).addmm_(transposed(x.tensor, wide), upstream, beta=0, alpha=alpha)
        else:
            # With no entries, COO addmm multiplies the uninitialised memory by beta, even by 0.
            dy.zero_()
        dy = dy.to(dout.dtype)
    return dinput, dx, dy


def transposed(matrix: Tensor, dtype: torch.dtype) -> Tensor:
    rows, cols, values = _entries(matrix)
    return _from_unsorted(cols, rows, values.to(dtype), (matrix.shape[1], matrix.shape[0]))


def sampled(matrix: Tensor, left: Tensor, right: Tensor, alpha: float) -> Tensor:
    """alpha·(left @ rightᵀ) at each entry of `matrix`, in its order: 12 ms by sampled_addmm, 260 by gathering rows."""
    shape, nnz, order = (matrix.shape[0], matrix.shape[1]), matrix._nnz(), None
    # sampled_addmm refuses more entries than cells, which repeats allow.
    if nnz > prod(shape) or (matrix.is_sparse and nnz < _COMPRESS_FROM):
        rows, cols, _ = _entries(matrix)
        return torch.linalg.vecdot(left.index_select(0, rows), right.index_select(0, cols)).mul_(alpha)
    if matrix.is_sparse:
        rows, cols, _ = _entries(matrix)
        if not matrix.is_coalesced():
            rows, order = sort_rows(rows, shape[0])
            cols = cols.index_select(0, order)
        crows = row_pointers(rows, shape[0])
    else:
        crows, cols = matrix.crow_indices(), matrix.col_indices()
    # The pattern's values are multiplied by beta even when it is 0, so x's own could leak a NaN.
    pattern = _csr(crows, cols, left.new_zeros(nnz), shape)
    values = torch.sparse.sampled_addmm(pattern, left, right.t(), beta=0, alpha=alpha).values()
    return values if order is None else torch.empty_like(values).scatter_(0, order, values)


def for_product(matrix: Tensor) -> Tensor:
    """The same matrix in the layout that gives the soonest product, conversion included."""
    if not matrix.is_sparse or matrix._nnz() < (_COMPRESS_FROM if matrix.is_coalesced() else _SORT_FROM):
        return matrix
    if matrix.is_coalesced():
        return matrix.to_sparse_csr()
    return _from_unsorted(*_entries(matrix), (matrix.shape[0], matrix.shape[1]))


def _from_unsorted(rows: Tensor, cols: Tensor, values: Tensor, shape: tuple[int, int]) -> Tensor:
    """A matrix to multiply by. With this as the transpose, dy takes 33 ms, against 60 for `x.t() @ dout`."""
    if len(values) < _SORT_FROM:
        return _coo(rows, cols, values, shape)
    rows, order = sort_rows(rows, shape[0])
    return _csr(row_pointers(rows, shape[0]), cols.index_select(0, order), values.index_select(0, order), shape)


def _entries(matrix: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    if matrix.is_sparse:
        indices = matrix._indices()
        return indices[0], indices[1], matrix._values()
    rows = torch.repeat_interleave(matrix.crow_indices().diff().long(), output_size=matrix._nnz())
    return rows, matrix.col_indices().long(), matrix.values()


def _widened(matrix: Tensor) -> Tensor:
    """In float32, entry for entry: `Tensor.float` is free to merge repeats."""
    shape = (matrix.shape[0], matrix.shape[1])
    if matrix.is_sparse:
        rows, cols, values = _entries(matrix)
        return _coo(rows, cols, values.float(), shape, matrix.is_coalesced())
    return _csr(matrix.crow_indices(), matrix.col_indices(), matrix.values().float(), shape)


def _stacked(dense: Tensor) -> Tensor:
    """A 2-D view, with each batch's rows below those of the one before."""
    return dense.flatten(end_dim=-2)


def _coo(rows: Tensor, cols: Tensor, values: Tensor, shape: tuple[int, int], coalesced: bool = False) -> Tensor:
    indices = torch.stack((rows, cols))
    return torch.sparse_coo_tensor(indices, values, shape, check_invariants=False, is_coalesced=coalesced)


def _csr(crows: Tensor, cols: Tensor, values: Tensor, shape: tuple[int, int]) -> Tensor:
    return torch.sparse_csr_tensor(crows, cols, values, shape, check_invariants=False)
