"""A kernel of your own, specified and implemented: phi-run check --backend examples/multiply_grad.py"""

from pathlib import Path

import numpy as np

from phi_run.backends import Backend
from phi_run.conformance.language import REAL, Broadcasting, gradient, kernel, reads


@kernel(Broadcasting(), REAL, polynomial=True)
def multiply(x, y):
    """out = x * y, broadcast."""
    return x * y


@gradient(multiply, "dx dy", dx=reads("y", "dout"), dy=reads("x", "dout"), cases=Path(__file__).with_suffix(".yaml"))
def multiply_grad(x, y, dout):
    """dx = dout * y and dy = dout * x, each summed down to its operand's shape."""
    return dout * y, dout * x


backend = Backend("multiply", specs=[multiply_grad])


def sum_to(ctx, values, like):
    padded = (1,) * (values.ndim - like.ndim) + like.shape
    axes = tuple(axis for axis, extent in enumerate(padded) if extent != values.shape[axis])
    out = ctx.empty(like.shape, like.dtype)
    out[...] = np.sum(values, axes).reshape(like.shape)
    return out


@backend.kernel("multiply_grad", dtypes=["float16", "bfloat16", "float32", "float64"])
def backward(ctx, x, y, dout):
    # Half precision is multiplied and summed in float32.
    dout = dout.astype(np.promote_types(dout.dtype, np.float32), copy=False)
    with np.errstate(invalid="ignore", over="ignore"):
        dx = sum_to(ctx, dout * y, x) if ctx.wants("dx") else None
        dy = sum_to(ctx, dout * x, y) if ctx.wants("dy") else None
    return dx, dy
