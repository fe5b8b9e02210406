"""Broadcast addition, and its gradients up to third order."""

import numpy as np

from ..protocol import Context
from ..shapes import align, place
from ..tensors import Shape
from .precision import accumulator, narrow

Gradients = tuple[np.ndarray | None, np.ndarray | None]


def add(ctx: Context, x: np.ndarray, y: np.ndarray, axis: int) -> np.ndarray:
    left, right, full = align(x.shape, y.shape, axis)
    return np.add(x.reshape(left), y.reshape(right), out=ctx.empty(full, x.dtype))


def add_grad(ctx: Context, x: np.ndarray, y: np.ndarray, dout: np.ndarray, axis: int) -> Gradients:
    dx = _sum_to(ctx, dout, x.shape, axis) if ctx.wants("dx") else None
    dy = _sum_to(ctx, dout, y.shape, axis) if ctx.wants("dy") else None
    return dx, dy


def add_double_grad(
    ctx: Context, y: np.ndarray, dout: np.ndarray, ddx: np.ndarray | None, ddy: np.ndarray | None, axis: int
) -> np.ndarray:
    ddout = ctx.empty(dout.shape, dout.dtype)
    present = [term.reshape(place(term.shape, dout.ndim, axis)) for term in (ddx, ddy) if term is not None]
    if len(present) == 2:
        return np.add(present[0], present[1], out=ddout)
    ddout[...] = present[0] if present else 0
    return ddout


def add_triple_grad(ctx: Context, ddx: np.ndarray, ddy: np.ndarray, d_ddout: np.ndarray, axis: int) -> Gradients:
    d_ddx = _sum_to(ctx, d_ddout, ddx.shape, axis) if ctx.wants("d_ddx") else None
    d_ddy = _sum_to(ctx, d_ddout, ddy.shape, axis) if ctx.wants("d_ddy") else None
    return d_ddx, d_ddy


def _sum_to(ctx: Context, dout: np.ndarray, shape: Shape, axis: int) -> np.ndarray:
    """`dout` summed over the axes along which an operand of this shape was broadcast."""
    placed = place(shape, dout.ndim, axis)
    axes = tuple(index for index, extent in enumerate(placed) if extent != dout.shape[index])
    if not axes:
        gradient = ctx.empty(shape, dout.dtype)
        gradient.reshape(placed)[...] = dout
        return gradient
    total = ctx.empty(shape, accumulator(dout.dtype))
    np.sum(dout, axis=axes, dtype=total.dtype, keepdims=True, out=total.reshape(placed))
    return narrow(ctx, total, dout.dtype)
