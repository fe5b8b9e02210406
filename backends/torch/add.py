"""Broadcast addition, and its gradients up to third order."""

import torch
from torch import Tensor

from ..protocol import Context
from ..shapes import place

Gradients = tuple[Tensor | None, Tensor | None]


def add(ctx: Context, x: Tensor, y: Tensor, axis: int) -> Tensor:
    out = ctx.empty(ctx.shape("out"), x.dtype)
    return torch.add(_placed(x, out.ndim, axis), _placed(y, out.ndim, axis), out=out)


def add_grad(ctx: Context, x: Tensor, y: Tensor, dout: Tensor, axis: int) -> Gradients:
    dx = _sum_like(ctx, dout, x, axis) if ctx.wants("dx") else None
    dy = _sum_like(ctx, dout, y, axis) if ctx.wants("dy") else None
    return dx, dy


def add_double_grad(ctx: Context, y: Tensor, dout: Tensor, ddx: Tensor | None, ddy: Tensor | None, axis: int) -> Tensor:
    ddout = ctx.empty(tuple(dout.shape), dout.dtype)
    present = [_placed(term, dout.ndim, axis) for term in (ddx, ddy) if term is not None]
    if len(present) == 2:
        return torch.add(present[0].expand_as(ddout), present[1], out=ddout)
    return ddout.copy_(present[0]) if present else ddout.zero_()


def add_triple_grad(ctx: Context, ddx: Tensor, ddy: Tensor, d_ddout: Tensor, axis: int) -> Gradients:
    d_ddx = _sum_like(ctx, d_ddout, ddx, axis) if ctx.wants("d_ddx") else None
    d_ddy = _sum_like(ctx, d_ddout, ddy, axis) if ctx.wants("d_ddy") else None
    return d_ddx, d_ddy


def _placed(operand: Tensor, rank: int, axis: int) -> Tensor:
    return operand if operand.ndim == rank else operand.view(place(tuple(operand.shape), rank, axis))


def _sum_like(ctx: Context, dout: Tensor, operand: Tensor, axis: int) -> Tensor:
    """What autograd's `sum_to_size` does, but into fresh memory, and without widening integers."""
    gradient = ctx.empty(tuple(operand.shape), dout.dtype)
    placed = _placed(gradient, dout.ndim, axis)
    axes = [index for index, (kept, full) in enumerate(zip(placed.shape, dout.shape, strict=True)) if kept != full]
    if axes:
        torch.sum(dout, axes, keepdim=True, dtype=dout.dtype, out=placed)
    else:
        placed.copy_(dout)
    return gradient
