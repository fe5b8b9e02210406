"""Sparse addmm and its gradients, bound by the gathers from the dense operands.

Both layouts first become a row and a column for each entry, counted through all batches, so one set of kernels
serves COO and CSR, with or without batches, in either index dtype. out is an SpMM with the entries grouped by row,
dy the same with them grouped by column, and dx an SDDMM: a dot product for each entry.
"""

from math import prod
from typing import Any

import numpy as np

from ..protocol import Context
from ..tensors import Coo, Csr, with_values
from .arguments import Absent, Packs
from .csr import locate, row_index, row_start
from .grouping import Groups, group
from .launch import Launcher
from .mv import dot
from .packs import cuda, device_function, load, present, scaled, store
from .reduction import reduce, reduction_kernel
from .scan import INT64
from .spmm import spmm


@cuda.jit
def expand_coo(nnz: int, indices: Any, batched: int, m: int, k: int, rows: Any, columns: Any) -> None:
    for entry in range(cuda.grid(1), nnz, cuda.gridsize(1)):
        batch = indices[entry] if batched else 0
        rows[entry] = batch * m + indices[batched * nnz + entry]
        columns[entry] = batch * k + indices[(batched + 1) * nnz + entry]


@cuda.jit
def expand_csr(count: int, index: Any, cols: Any, nnz: int, k: int, rows: Any, columns: Any, starts: Any) -> None:
    all_rows = index[2] * index[3]
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        if i < nnz:
            batch, row = locate(index, i)
            rows[i] = row
            columns[i] = batch * k + cols[i]
        if present(starts) and i <= all_rows:
            starts[i] = row_start(index, i)


@cuda.jit
def scale(count: int, source: Any, factor: Any, out: Any) -> None:
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        store(out, i, scaled(load(source, i), factor))


@device_function
def sampled_products(operands: Any, entry: int, first: int, stop: int, step: int) -> Any:
    dout, rows, y, columns, across = operands
    return dot(dout, rows[entry] * across, y, columns[entry] * across, first, stop, step)


sddmm = reduction_kernel(sampled_products)


def addmm(gpu: Launcher, ctx: Context, input: Any, x: Coo | Csr, y: Any, beta: float, alpha: float) -> Any:
    out = ctx.empty(ctx.shape("out"), y.dtype)
    if not out.size:
        return out
    all_rows = prod(x.shape[:-1])
    if isinstance(x, Csr):
        starts = gpu.scratch((all_rows + 1,), INT64)
        rows, columns = _expand(gpu, x, starts)
        groups = Groups(rows, starts, Absent())
    else:
        rows, columns = _expand(gpu, x)
        groups = group(gpu, rows, all_rows)
    spmm(gpu, groups, columns, x.values, y, out, np.float32(alpha), input if beta != 0 else None, np.float32(beta))
    return out


def addmm_grad(
    gpu: Launcher, ctx: Context, input: Any, x: Coo | Csr, y: Any, dout: Any, alpha: float, beta: float
) -> tuple[Any, Any, Any]:
    dtype, n = dout.dtype, y.shape[-1]
    dinput = ctx.empty(ctx.shape("dinput"), dtype) if ctx.wants("dinput") else None
    dx = ctx.empty((x.nnz,), dtype) if ctx.wants("dx") else None
    dy = ctx.empty(ctx.shape("dy"), dtype) if ctx.wants("dy") else None
    if dinput is not None:
        width = gpu.width(dtype, dout.size, dout, dinput)
        gpu.each(scale, dout.size // width, Packs(dout, dtype, width), np.float32(beta), Packs(dinput, dtype, width))
    if dx is not None or dy is not None:
        rows, columns = _expand(gpu, x)
        if dx is not None:
            width = gpu.width(dtype, n, dout, y)
            operands = Packs(dout, dtype, width), rows, Packs(y, dtype, width), columns, n // width
            reduce(gpu, sddmm, operands, Packs(dx, dtype), x.nnz, n // width, along_rows=True, factor=np.float32(alpha))
        if dy is not None and dy.size:
            groups = group(gpu, columns, dy.size // n)
            spmm(gpu, groups, rows, x.values, dout, dy, np.float32(alpha), None, np.float32(0))
    return dinput, None if dx is None else with_values(x, dx), dy


def _expand(gpu: Launcher, x: Coo | Csr, starts: Any = None) -> tuple[Any, Any]:
    """Each entry's row and column. For CSR, also fill `starts`, if given, with the first entry of each row."""
    m, k = x.shape[-2:]
    rows, columns = gpu.scratch((x.nnz,), INT64), gpu.scratch((x.nnz,), INT64)
    if isinstance(x, Coo):
        gpu.each(expand_coo, x.nnz, x.indices, x.ndim - 2, m, k, rows, columns)
    elif count := x.nnz if starts is None else max(x.nnz, starts.size):
        starts = Absent() if starts is None else starts
        gpu.each(expand_csr, count, row_index(gpu, x), x.cols, x.nnz, k, rows, columns, starts)
    return rows, columns
