"""The matrix-vector product and its gradient."""

from typing import Any

from ..language import *


def _shape(x: Any, vec: Any) -> Shape:
    if x.ndim != 2 or vec.shape != x.shape[1:]:
        raise InvalidArgument(f"x must be [m, n] and vec [n], not {list(x.shape)} and {list(vec.shape)}")
    return x.shape[:1]


@kernel(Family(_shape, Form({"x": "m n", "vec": "n", "out": "m"})), REAL, polynomial=True)
def mv(x: Value, vec: Value) -> Value:
    """out = x @ vec, for x of [m, n] and vec of [n]."""
    return (x * vec).sum(1)


@gradient(mv, "x_grad vec_grad", x_grad=reads("vec", "out_grad"), vec_grad=reads("x", "out_grad"))
def mv_grad(x: Value, vec: Value, out_grad: Value) -> tuple[Value, Value]:
    """x_grad = outer(out_grad, vec) and vec_grad = xᵀ @ out_grad."""
    return out_grad[:, None] * vec, (x * out_grad[:, None]).sum(0)
