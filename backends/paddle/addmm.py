"""Sparse times dense, and its gradient. On the CPU both raise PHI's Unimplemented."""

from paddle import Tensor, _C_ops

from ..protocol import Context


def addmm(ctx: Context, input: Tensor, x: Tensor, y: Tensor, beta: float, alpha: float) -> Tensor:
    return _C_ops.sparse_addmm(input, x, y, beta, alpha)


def addmm_grad(
    ctx: Context, input: Tensor, x: Tensor, y: Tensor, dout: Tensor, alpha: float, beta: float
) -> tuple[Tensor | None, ...]:
    # The only binding computes all three, so a subset costs as much, and never shows PHI a null output.
    gradients = _C_ops.sparse_addmm_grad(input, x, y, dout, alpha, beta)
    names = ("dinput", "dx", "dy")
    return tuple(gradient if ctx.wants(name) else None for name, gradient in zip(names, gradients, strict=True))
