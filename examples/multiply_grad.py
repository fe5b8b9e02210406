"""A kernel of your own, specified and implemented: phi-run check --backend examples/multiply_grad.py"""

from pathlib import Path

import numpy as np

from phi_run.backends import Backend, InvalidArgument
from phi_run.conformance import Broadcast, Gradient, Output, Spec, align, terms


def check_grad(x, y, dout):
    if dout.shape != align(x.shape, y.shape, -1)[2]:
        raise InvalidArgument(f"dout has shape {list(dout.shape)}, not the broadcast shape")
    return [x.shape, y.shape]


MULTIPLY = Spec(
    name="multiply",
    summary="out = x * y, broadcast.",
    inputs=["x", "y"],
    outputs=["out"],
    dtypes=["float32", "float64"],
    check=lambda x, y: [align(x.shape, y.shape, -1)[2]],
    reference=lambda x, y: [terms(x, y)],
    generator=Broadcast("x", "y"),
)

MULTIPLY_GRAD = Spec(
    name="multiply_grad",
    summary="dx = dout * y and dy = dout * x, each summed down to its operand's shape.",
    inputs=["x", "y", "dout"],
    outputs=[Output("dx", like="x", reads=("y", "dout")), Output("dy", like="y", reads=("x", "dout"))],
    dtypes=MULTIPLY.dtypes,
    check=check_grad,
    # Terms are left unevaluated: the error bound is derived from them.
    reference=lambda x, y, dout: [terms(dout, y, shape=x.shape), terms(dout, x, shape=y.shape)],
    generator=Broadcast("x", "y", "dout"),
    gradient=Gradient(of=MULTIPLY, upstream={"out": "dout"}),
    cases=Path(__file__).with_suffix(".yaml"),
)

backend = Backend("multiply", specs=[MULTIPLY_GRAD])


def sum_to(ctx, values, shape):
    padded = (1,) * (values.ndim - len(shape)) + shape
    axes = tuple(axis for axis, extent in enumerate(padded) if extent != values.shape[axis])
    return np.sum(values, axes, keepdims=True, out=ctx.empty(padded, values.dtype)).reshape(shape)


@backend.kernel("multiply_grad", dtypes=["float32", "float64"])
def multiply_grad(ctx, x, y, dout):
    with np.errstate(invalid="ignore"):
        dx = sum_to(ctx, dout * y, x.shape) if ctx.wants("dx") else None
        dy = sum_to(ctx, dout * x, y.shape) if ctx.wants("dy") else None
    return dx, dy
