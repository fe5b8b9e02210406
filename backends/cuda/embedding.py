"""Rows of a table by their ids, and the gradient, in which one thread sums a pack of all the rows that have one id."""

from typing import Any

from ..errors import Unsupported
from ..protocol import Context
from .arguments import Packs
from .grouping import group
from .launch import Launcher
from .packs import cuda, load, plus, quotient, store, zero


@cuda.jit
def look_up(count: int, ids: Any, table: Any, across: int, padding: int, out: Any) -> None:
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        row = quotient(i, across)
        store(out, i, zero(table) if ids[row] == padding else load(table, i + (ids[row] - row) * across))


@cuda.jit
def sum_by_id(count: int, starts: Any, order: Any, rows: Any, across: int, padding: int, out: Any) -> None:
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        key = quotient(i, across)
        total = zero(rows)
        for slot in range(starts[key], starts[key] if key == padding else starts[key + 1]):
            total = plus(total, load(rows, i + (order[slot] - key) * across))
        store(out, i, total)


def embedding(gpu: Launcher, ctx: Context, inputx: Any, weight: Any, padding_idx: int) -> Any:
    out, dtype = ctx.empty(ctx.shape("out"), weight.dtype), weight.dtype
    width = gpu.width(dtype, weight.shape[1], weight, out)
    table, across = Packs(weight, dtype, width), weight.shape[1] // width
    gpu.each(look_up, out.size // width, inputx, table, across, padding_idx, Packs(out, dtype, width))
    return out


def embedding_grad(gpu: Launcher, ctx: Context, input: Any, weight: Any, out_grad: Any, padding_idx: int) -> Any:
    (ids, features), dtype = weight.shape, out_grad.dtype
    if not -1 <= padding_idx < ids:
        raise Unsupported("padding_idx must be a row of the table")
    out = ctx.empty(weight.shape, dtype)
    width, (_, starts, order) = gpu.width(dtype, features, out_grad, out), group(gpu, input, ids)
    rows, sums = Packs(out_grad, dtype, width), Packs(out, dtype, width)
    gpu.each(sum_by_id, out.size // width, starts, order, rows, features // width, padding_idx, sums)
    return out


KERNELS = {"embedding": embedding, "embedding_grad": embedding_grad}
