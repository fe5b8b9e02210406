"""Matrix times vector, and its gradient."""

import torch
from torch import Tensor

from ..protocol import Context


def mv(ctx: Context, x: Tensor, vec: Tensor) -> Tensor:
    return torch.mv(x, vec, out=ctx.empty(ctx.shape("out"), x.dtype))


def mv_grad(ctx: Context, x: Tensor, vec: Tensor, out_grad: Tensor) -> tuple[Tensor | None, Tensor | None]:
    x_grad = vec_grad = None
    if ctx.wants("x_grad"):
        x_grad = torch.outer(out_grad, vec, out=ctx.empty(ctx.shape("x_grad"), x.dtype))
    if ctx.wants("vec_grad"):
        vec_grad = torch.mv(x.t(), out_grad, out=ctx.empty(ctx.shape("vec_grad"), x.dtype))
    return x_grad, vec_grad
