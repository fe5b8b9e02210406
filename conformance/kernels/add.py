"""Broadcast addition, and its gradients up to third order."""

from functools import reduce
from typing import Any

from ..language import *
from .registered import SMALL, WIDE

# Master gradients are summed so. Of PHI's kernels only the GPU's takes it, so it is left to cases that ask for it.
_HALF_TERM = may_be(*HALF, within=["float32"], probed=False)


@kernel(Broadcasting(), WIDE + SMALL + COMPLEX, polynomial=True, y=_HALF_TERM)
def add(x: Value, y: Value, axis: int = -1) -> Value:
    """out = x + y. axis=-1 is NumPy broadcasting; axis >= 0 places the operand of lower rank at that dimension."""
    return x + y


@gradient(add, "dx dy", x=UNREAD, y=(UNREAD, UNMIXED))
def add_grad(x: Value, y: Value, dout: Value, axis: int) -> tuple[Value, Value]:
    """dx and dy are dout summed over the dimensions along which x and y were broadcast."""
    return dout, dout


def _double_grad_shape(y: Any, dout: Any, ddx: Any, ddy: Any, axis: int) -> Shape:
    if ddx is not None and ddy is not None and dout.shape != (shape := align(ddx.shape, ddy.shape, axis)[2]):
        raise InvalidArgument(f"dout has shape {list(dout.shape)}, not the broadcast shape {list(shape)}")
    for name, operand in (("y", y), ("ddx", ddx), ("ddy", ddy)):
        if operand is not None and align(place(operand.shape, dout.ndim, axis), dout.shape, -1)[2] != dout.shape:
            raise InvalidArgument(f"{name} has shape {list(operand.shape)}, larger than dout's {list(dout.shape)}")
    return dout.shape


_DOUBLE_GRAD = Family(_double_grad_shape, lambda: Broadcast("ddx", ["y", "ddy"], "dout", axis="axis"))


@gradient(add_grad, "ddout=dout", dtypes=WIDE + COMPLEX, family=_DOUBLE_GRAD, y=UNREAD, dout=UNREAD)
def add_double_grad(y: Value, dout: Value, ddx: Value | None, ddy: Value | None, axis: int) -> Value:
    """ddout = ddx + ddy, broadcast to dout's shape. An absent operand counts as zero."""
    placed = [each.reshape(place(each.shape, dout.ndim, axis)) for each in (ddx, ddy) if each is not None]
    return reduce(Value.__add__, placed or [zeros(())]).broadcast_to(dout.shape).sum_to(dout.shape)


@gradient(add_double_grad, "d_ddx=ddx d_ddy=ddy", like=add_grad, ddx=UNREAD, ddy=UNREAD)
def add_triple_grad(ddx: Value, ddy: Value, d_ddout: Value, axis: int) -> tuple[Value, Value]:
    """d_ddx and d_ddy are d_ddout summed over the dimensions along which ddx and ddy were broadcast."""
    return d_ddout, d_ddout
