"""Softmax, its logarithm and cross entropy, with their gradients, dense and sparse."""

from math import prod
from typing import Any

import numpy as np

from ..protocol import Context
from ..tensors import Coo, Csr, with_values
from .arithmetic import times_column
from .batches import tall_crows
from .columns import FLOAT32
from .pointwise import Rows
from .softmax_loops import along_rows, back_along_rows, back_down_columns, down_columns
from .threads import split
from .vectors import FAR_BYTES, LANES

Array = np.ndarray
#: A strip of columns is at most this large, to stay in the cache, unless that would leave runs under `_LEAST_BREADTH`.
_STRIP_ELEMENTS, _LEAST_BREADTH = 1 << 18, 128


def _plan(ctx: Context, x: Array, axis: int, starts: Array | None) -> tuple[Any, ...]:
    """The threads, the tasks and the sizes that a loop starts with. `starts` are a sparse tensor's rows."""
    threads, tasks = split(ctx.threads, 4 * x.nbytes)
    axis, shape = axis % max(x.ndim, 1), x.shape or (1,)
    planes, extent, width = prod(shape[:axis]), shape[axis], prod(shape[axis + 1 :])
    if starts is not None:
        sizes = len(starts) - 1, int(np.diff(starts).max()), starts, False
        tasks = min(tasks, x.size // sizes[1])
    elif width == 1:
        sizes, tasks = (planes, extent, None, x.nbytes >= FAR_BYTES), min(tasks, planes)
    else:
        across = max(1, min(max(extent * width // _STRIP_ELEMENTS, tasks // planes), width // _LEAST_BREADTH))
        breadth = min(width, -(-width // (across * LANES)) * LANES)
        sizes, tasks = (planes * -(-width // breadth), extent, width, breadth), min(tasks, planes * across)
    return min(threads, tasks), tasks, *sizes


def _forward(
    ctx: Context, x: Array, axis: int, logs: bool = False, starts: Any = None, sums: Any = (None, None)
) -> Array:
    out, plan = ctx.empty(x.shape, x.dtype), _plan(ctx, x, axis, starts)
    _, tasks, _, extent, width, breadth = plan
    loop, room = (down_columns, (extent + 2) * breadth + 3 * LANES) if isinstance(width, int) else (along_rows, extent)
    loop[x.dtype](*plan, logs, out, x, ctx.empty((tasks, room), FLOAT32), *sums)
    return out


def _backward(ctx: Context, out: Array, up: Array, axis: int, logs: bool = False, starts: Any = None) -> Array:
    dx, plan = ctx.empty(out.shape, out.dtype), _plan(ctx, out, axis, starts)
    _, tasks, _, _, width, breadth = plan
    if isinstance(width, int):
        back_down_columns[out.dtype](*plan, logs, dx, out, up, ctx.empty((tasks, breadth + LANES), FLOAT32))
    else:
        back_along_rows[out.dtype](*plan, logs, dx, out, up)
    return dx


def softmax(ctx: Context, x: Array, axis: int) -> Array:
    return _forward(ctx, x, axis)


def log_softmax(ctx: Context, x: Array, axis: int) -> Array:
    return _forward(ctx, x, axis, logs=True)


def softmax_grad(ctx: Context, out: Array, out_grad: Array, axis: int) -> Array:
    return _backward(ctx, out, out_grad, axis)


def log_softmax_grad(ctx: Context, out: Array, out_grad: Array, axis: int) -> Array:
    return _backward(ctx, out, out_grad, axis, logs=True)


def cross_entropy_with_softmax(
    ctx: Context,
    logits: Array,
    label: Array,
    soft_label: bool,
    use_softmax: bool,
    ignore_index: int,
    axis: int,
    **_: Any,
) -> Any:
    if soft_label or not use_softmax:
        return NotImplemented
    peaks, logs = sums = [ctx.empty(label.shape, FLOAT32) for _ in range(2)]
    chances = _forward(ctx, logits, axis, sums=sums)
    counted, loss = label != ignore_index, ctx.empty(label.shape, logits.dtype)
    loss[...] = np.where(counted, (peaks - np.take_along_axis(logits, label * counted, axis)) + logs, 0)
    return chances if ctx.wants("softmax") else None, loss if ctx.wants("loss") else None


def cross_entropy_with_softmax_grad(ctx: Context, label: Array, softmax: Array, loss_grad: Array, **attrs: Any) -> Any:
    width = softmax.shape[-1]
    if attrs["soft_label"] or not attrs["use_softmax"] or attrs["axis"] % softmax.ndim != softmax.ndim - 1:
        return NotImplemented
    counted = label != attrs["ignore_index"]
    up, places = np.where(counted, loss_grad, np.zeros((), loss_grad.dtype)), label * counted
    dx = ctx.empty(softmax.shape, softmax.dtype)
    times_column.over(ctx, (up.size, width), [Rows(dx, width)], [Rows(softmax, width), Rows(up, 1)])
    np.put_along_axis(dx, places, up * (np.take_along_axis(softmax, places, -1).astype(FLOAT32) - 1), -1)
    return dx


def _row_starts(ctx: Context, x: Coo | Csr, axis: int) -> Array | None:
    """Along the last axis, whose entries are neighbours in a coalesced tensor."""
    if isinstance(x, Csr):
        return tall_crows(ctx, x).astype(np.int64, copy=False)
    if x.values.ndim > 1 or axis % x.ndim != x.ndim - 1:
        return None
    return np.flatnonzero(np.r_[True, (x.indices[:-1, 1:] != x.indices[:-1, :-1]).any(0), True])


def softmax_sparse(ctx: Context, x: Coo | Csr, axis: int) -> Any:
    starts = _row_starts(ctx, x, axis)
    return NotImplemented if starts is None else with_values(x, _forward(ctx, x.values, 0, starts=starts))


def softmax_sparse_grad(ctx: Context, out: Coo | Csr, dout: Coo | Csr, axis: int) -> Any:
    starts = _row_starts(ctx, out, axis)
    return (
        NotImplemented
        if starts is None
        else with_values(out, _backward(ctx, out.values, dout.values, 0, starts=starts))
    )
