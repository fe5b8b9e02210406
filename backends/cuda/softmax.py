"""Softmax, its logarithm and cross entropy, with their gradients."""

from functools import partial
from math import prod
from typing import Any

import numpy as np

from ..protocol import Context
from .arguments import Packs, accumulator
from .copies import copy
from .formulas import exp, log, where
from .launch import Launcher
from .operands import view
from .packs import cuda, load, quotient, store
from .rows import Rows, by_rows
from .templates import pointwise, same, summed


def _power(x: Any, peak: Any) -> Any:
    return exp(x - peak)


_SOFTMAX = Rows(
    "softmax", same, _power, lambda x, peak, total: exp(x - peak) / total, lambda a, b: (a, log(b)), peak=True
)
_LOG_SOFTMAX = Rows("log_softmax", same, _power, lambda x, peak, total: (x - peak) - log(total), peak=True)
_SOFTMAX_GRAD = Rows("softmax_grad", lambda out, up: out * up, None, lambda out, up, total, _: out * (up - total))
_LOG_SOFTMAX_GRAD = Rows("log_softmax_grad", lambda out, up: up, None, lambda out, up, total, _: up - exp(out) * total)


def _along(rows: Rows, gpu: Launcher, ctx: Context, axis: int, **tensors: Any) -> Any:
    inputs = list(tensors.values())
    out = ctx.empty(inputs[0].shape, inputs[0].dtype)
    by_rows(gpu, rows, out.shape, [axis % max(len(out.shape), 1)], out, inputs)
    return out


@cuda.jit
def pick(count: int, x: Any, labels: Any, classes: int, inner: int, picked: Any) -> None:
    """A label that is no class is an ignored one, and takes the nearest."""
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        plane = quotient(i, inner)
        store(picked, i, load(x, i + (plane * (classes - 1) + min(max(labels[i], 0), classes - 1)) * inner))


def _hard_loss(picked: Any, peak: Any, total: Any, label: Any, ignored: Any) -> Any:
    return where(label == ignored, 0, total - (picked - peak))


def _hard_plain_loss(picked: Any, label: Any, ignored: Any) -> Any:
    return where(label == ignored, 0, -log(picked))


def _soft_loss(x: Any, peak: Any, total: Any, label: Any) -> Any:
    return label * (total - (x - peak))


def _soft_plain_loss(x: Any, label: Any) -> Any:
    return label * -log(x)


def cross_entropy_with_softmax(gpu: Launcher, ctx: Context, logits: Any, label: Any, **attrs: Any) -> Any:
    shape, dtype, axis = logits.shape, logits.dtype, attrs["axis"] % len(logits.shape)
    each = (*shape[:axis], 1, *shape[axis + 1 :])
    chances = (ctx.empty if ctx.wants("softmax") else gpu.scratch)(shape, dtype)
    totals = [gpu.scratch(each, accumulator(dtype)) for _ in range(2 * attrs["use_softmax"])]
    if totals:
        by_rows(gpu, _SOFTMAX, shape, [axis], chances, [logits], statistics=totals)
    else:
        copy(gpu, logits, chances)
    loss = ctx.empty(each, dtype) if ctx.wants("loss") else None
    if loss and attrs["soft_label"]:
        summed(gpu, _soft_loss if totals else _soft_plain_loss, shape, [axis], loss, [logits, *totals, label])
    elif loss:
        picked = gpu.scratch(each, dtype)
        gpu.each(
            pick, picked.size, Packs(logits, dtype), label, shape[axis], prod(shape[axis + 1 :]), Packs(picked, dtype)
        )
        function, ignored = _hard_loss if totals else _hard_plain_loss, np.int64(attrs["ignore_index"])
        pointwise(gpu, function, each, [loss], [picked, *totals, label], ignored)
    return chances if ctx.wants("softmax") else None, loss


def _soft_slope(chance: Any, up: Any, label: Any, softmax: Any) -> Any:
    return where(softmax != 0, up * (chance - label), -up * (label / chance))


def _hard_slope(chance: Any, up: Any, label: Any, own: Any, softmax: Any, ignored: Any) -> Any:
    slope = where(softmax != 0, up * where(label == own, chance - 1, chance), where(label == own, -up / chance, 0))
    return where(label == ignored, 0, slope)


@cuda.jit
def count_up(count: int, numbers: Any) -> None:
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        numbers[i] = i


def cross_entropy_with_softmax_grad(
    gpu: Launcher, ctx: Context, label: Any, softmax: Any, loss_grad: Any, **attrs: Any
) -> Any:
    shape, axis = softmax.shape, attrs["axis"] % len(softmax.shape)
    dx, inputs = ctx.empty(shape, softmax.dtype), [softmax, loss_grad, label]
    if attrs["soft_label"]:
        pointwise(gpu, _soft_slope, shape, [dx], inputs, attrs["use_softmax"])
    else:
        numbers = gpu.scratch((shape[axis],), np.dtype(np.int64))
        gpu.each(count_up, numbers.size, numbers)
        classes = view(numbers, (shape[axis], *[1] * (len(shape) - axis - 1)))
        pointwise(
            gpu, _hard_slope, shape, [dx], [*inputs, classes], attrs["use_softmax"], np.int64(attrs["ignore_index"])
        )
    return dx


KERNELS = {
    **{each.name: partial(_along, each) for each in (_SOFTMAX, _LOG_SOFTMAX, _SOFTMAX_GRAD, _LOG_SOFTMAX_GRAD)},
    **{each.__name__: each for each in (cross_entropy_with_softmax, cross_entropy_with_softmax_grad)},
}
