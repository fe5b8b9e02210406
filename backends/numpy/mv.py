"""The matrix-vector product and its gradients, on BLAS."""

import numpy as np

from ..protocol import Context
from .precision import narrow, widen


def mv(ctx: Context, x: np.ndarray, vec: np.ndarray) -> np.ndarray:
    return narrow(ctx, widen(x) @ widen(vec), x.dtype)


def mv_grad(
    ctx: Context, x: np.ndarray, vec: np.ndarray, out_grad: np.ndarray
) -> tuple[np.ndarray | None, np.ndarray | None]:
    x_grad = vec_grad = None
    if ctx.wants("x_grad"):
        x_grad = np.outer(out_grad, vec, out=ctx.empty(x.shape, x.dtype))
    if ctx.wants("vec_grad"):
        vec_grad = narrow(ctx, widen(out_grad) @ widen(x), x.dtype)
    return x_grad, vec_grad
