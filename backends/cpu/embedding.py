"""Rows of a table by their ids, and the gradient."""

from typing import Any

import numpy as np

from ..protocol import Context
from .gathering import sums_by_key
from .jit import Bytes, Indices, Loop, share
from .threads import split
from .vectors import FAR_BYTES, move

Array = np.ndarray


def _pads_outside(table: Array, padding_idx: int) -> bool:
    return not -1 <= padding_idx < len(table)


def embedding(ctx: Context, inputx: Array, weight: Array, padding_idx: int) -> Any:
    if _pads_outside(weight, padding_idx):
        return NotImplemented
    out = ctx.empty(ctx.shape("out"), weight.dtype)
    sizes = inputx.size, weight[0].nbytes, out.nbytes >= FAR_BYTES
    _look_up[inputx.dtype](*split(ctx.threads, 2 * out.nbytes), out, weight, inputx, *sizes)
    if padding_idx != -1:
        out[inputx == padding_idx] = 0
    return out


def embedding_grad(ctx: Context, input: Array, weight: Array, out_grad: Array, padding_idx: int) -> Any:
    if _pads_outside(weight, padding_idx):
        return NotImplemented
    weight_grad = ctx.empty(weight.shape, out_grad.dtype)
    sums_by_key(ctx, weight_grad, out_grad.reshape(input.size, -1), input, None)
    if padding_idx != -1:
        weight_grad[padding_idx] = 0
    return weight_grad


@Loop
def _look_up(task: int, tasks: int, out: Bytes, table: Bytes, ids: Indices, count: int, width: int, far: bool) -> None:
    ahead = 1 + 4096 // width
    for at in range(*share(task, tasks, count)):
        move(out + at * width, table + ids[at] * width, width, far, table + ids[min(at + ahead, count - 1)] * width)
