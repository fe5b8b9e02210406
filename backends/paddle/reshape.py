"""Sparse reshape, and its gradient."""

from collections.abc import Sequence

from paddle import Tensor, _C_ops

from ..protocol import Context


def reshape(ctx: Context, x: Tensor, shape: Sequence[int]) -> Tensor:
    return _C_ops.sparse_reshape(x, list(shape))


def reshape_grad(ctx: Context, x: Tensor, dout: Tensor) -> Tensor:
    return _C_ops.sparse_reshape_grad(x, dout)
