"""Multiplication by a tensor of the same shape, by a row or by a column, and the gradient of the first two."""

from typing import Any

import numpy as np

from ..protocol import Context
from ..shapes import align, collapse
from .columns import ByColumns
from .lanes import Lanes
from .pointwise import Pointwise, Rows

Array = np.ndarray


def _product(x: Lanes, y: Lanes) -> Lanes:
    return x * y


@Pointwise
def _products(x: Lanes, y: Lanes, up: Lanes) -> tuple[Lanes, Lanes]:
    return up * y, up * x


def _by_a_row(x: Lanes, up: Lanes, row: Lanes) -> tuple[Lanes, Lanes]:
    return up * row, up * x


times, times_column = Pointwise(_product), Pointwise(_product, beside=True)
_row_gradients = ByColumns(_by_a_row, inputs=2, writes=True, sums=1)


def _laid_out(x: Array, y: Array, axis: int) -> tuple[Array, Array, tuple[int, ...], tuple[int, ...]] | None:
    """The operand that is not broadcast, the other, and their shapes in two axes."""
    *operands, shape = align(x.shape, y.shape, axis)
    shape, *operands = ((1, 1, *each)[-max(2, len(each)) :] for each in collapse(shape, *operands))
    if len(shape) > 2 or shape not in operands:
        return None
    return (x, y, shape, operands[1]) if operands[0] == shape else (y, x, shape, operands[0])


def multiply(ctx: Context, x: Array, y: Array) -> Any:
    if not (layout := _laid_out(x, y, -1)):
        return NotImplemented
    whole, other, (rows, width), (down, across) = layout
    out = ctx.empty(ctx.shape("out"), x.dtype)
    inputs = [Rows(whole, width), Rows(other, across * (down > 1))]
    (times if across == width else times_column).over(ctx, (rows, width), [Rows(out, width)], inputs)
    return out


def multiply_grad(ctx: Context, x: Array, y: Array, dout: Array, axis: int) -> Any:
    if not (layout := _laid_out(x, y, axis)) or layout[2][1] != layout[3][1]:
        return NotImplemented
    whole, row, (rows, width), _ = layout
    dx, dy = (ctx.empty(each.shape, x.dtype) if ctx.wants(name) else None for name, each in (("dx", x), ("dy", y)))
    if rows == 1:
        _products.over(ctx, (1, width), [Rows(dx, 0), Rows(dy, 0)], [Rows(each, 0) for each in (x, y, dout)])
        return dx, dy
    large, small = (dx, dy) if whole is x else (dy, dx)
    if small is None:
        times.over(ctx, (rows, width), [Rows(large, width)], [Rows(dout, width), Rows(row, 0)])
    else:
        [small.reshape(-1)[:]] = _row_gradients(ctx, width, [whole, dout], row.astype(np.float32), out=large)
    return dx, dy
