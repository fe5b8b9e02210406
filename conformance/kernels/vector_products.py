"""The dot, cross and Kronecker products, the trace, and their gradients."""

from itertools import chain
from typing import Any

import numpy as np

from ..language import *

_DTYPES = (*REAL, *COMPLEX, "int32", "int64")
_CROSSED: dict[str, Any] = {"x_grad": reads("y", "out_grad"), "y_grad": reads("x", "out_grad")}


def _dot_shape(x: Any) -> dict[str, Shape]:
    if x.ndim not in (1, 2):
        raise InvalidArgument(f"x must be [n] or [batch, n], not {list(x.shape)}")
    return {"out": x.shape[:-1]}


@kernel(Family(_dot_shape, Form({"x": "n"}), Form({"x": "b n"})), _DTYPES, polynomial=True)
def dot(x: Value, y: Value) -> Value:
    """Σ x·y along the last axis, for two vectors or two batches of them. Nothing is conjugated."""
    return (x * y).sum(-1)


@gradient(dot, "dx dy", dx=reads("y", "dout"), dy=reads("x", "dout"))
def dot_grad(x: Value, y: Value, dout: Value) -> tuple[Value, Value]:
    """dx = dout·conj(y) and dy = dout·conj(x)."""
    return dout[..., None] * y.conj(), dout[..., None] * x.conj()


def _cross_axis(x: Any, axis: int) -> int:
    at = (*x.shape, 3).index(3) if axis == MAX_RANK else axis_of(axis, x.ndim)
    if x.shape[at : at + 1] != (3,):
        raise InvalidArgument(f"axis is {axis}, which gives no extent of 3 in {list(x.shape)}")
    return at


def _cross_shape(x: Any, axis: int) -> Shape:
    _cross_axis(x, axis)
    return x.shape


_CROSS = Family(
    _cross_shape,
    Form({"x": "m 3"}, {"axis": -1}),
    Form({"x": "3 n"}),
    *(Form({"x": text.format(3)}, {"axis": axis}, role) for text, axis, role in each_axis()),
    *corners("axis", [("2 3 3", MAX_RANK), ("4 2 3", MAX_RANK), ("3 3 3", 1), ("3 3", -1)]),
)


@kernel(_CROSS, _DTYPES, polynomial=True)
def cross(x: Value, y: Value, axis: int = MAX_RANK) -> Value:
    """x × y along `axis`, whose extent is 3. An axis of 9 means the first that has that extent."""

    def ahead(of: Value, steps: int) -> Value:
        return of.moved(lambda array: np.roll(array, -steps, _cross_axis(x, axis)))

    return ahead(x, 1) * ahead(y, 2) - ahead(x, 2) * ahead(y, 1)


@gradient(cross, "x_grad y_grad", **_CROSSED)
def cross_grad(x: Value, y: Value, out_grad: Value, axis: int) -> tuple[Value, Value]:
    """x_grad = conj(y) × out_grad and y_grad = out_grad × conj(x)."""
    return cross.reference(y.conj(), out_grad, axis), cross.reference(out_grad, x.conj(), axis)


def _paired(x: Any, y: Any) -> list[tuple[int, int]]:
    """The extents of each axis, counted from the end."""
    rank = max(x.ndim, y.ndim)
    return list(zip(*((1,) * (rank - each.ndim) + each.shape for each in (x, y)), strict=True))


def _interleaved(x: Value, y: Value) -> tuple[Value, Value]:
    """With an axis of x and then one of y for each axis of the result, so that they broadcast."""
    pairs = _paired(x, y)
    return x.reshape(tuple(chain(*((m, 1) for m, _ in pairs)))), y.reshape(tuple(chain(*((1, n) for _, n in pairs))))


_FACTORS = {
    Role.MAIN: [("a b", "c d"), ("m", "n")],
    Role.VARIANT: [("a b", "n"), ("n", "a b"), ("a b c", "d e f")],
    Role.CORNER: [
        ("", ""),
        ("", "a b"),
        ("a b", ""),
        ("a 1 c d", "1 b 2"),
        (*ranks(9, 9), "2"),
        ("2", *ranks(9, 9)),
        ("2 1 2 1 2 1 2 1 2", "1 2 1 2 1 2 1 2 2"),
    ],
}
_KRON = Family(
    lambda x, y: tuple(m * n for m, n in _paired(x, y)),
    *(Form({"x": x, "y": y}, role=role) for role, rows in _FACTORS.items() for x, y in rows),
    work=lambda x, y: x.size * y.size,
)


@kernel(_KRON, (*_DTYPES, "float16"), polynomial=True)
def kron(x: Value, y: Value) -> Value:
    """A block for each element of x, which is that element times y. The lower rank is padded with leading 1s."""
    left, right = _interleaved(x, y)
    return (left * right).reshape(tuple(m * n for m, n in _paired(x, y)))


@gradient(kron, "x_grad y_grad", **_CROSSED)
def kron_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """x_grad is the sum of out_grad·conj(y) over each block, and y_grad that of out_grad·conj(x) over the blocks."""
    (left, right), up = _interleaved(x.conj(), y.conj()), out_grad.reshape(tuple(chain(*_paired(x, y))))
    return (up * right).sum_to(left.shape).reshape(x.shape), (up * left).sum_to(right.shape).reshape(y.shape)


def _trace_shape(x: Any, axis1: int, axis2: int) -> Shape:
    axes = {axis_of(axis1, x.ndim, "axis1"), axis_of(axis2, x.ndim, "axis2")}
    if len(axes) < 2:
        raise InvalidArgument(f"axis1 and axis2 are the same axis of {list(x.shape)}")
    return tuple(extent for at, extent in enumerate(x.shape) if at not in axes)


_PLANES = {
    Role.MAIN: [("m n", 0, 1), ("b m n", -2, -1)],
    Role.VARIANT: [("m n", 1, 0), ("m n b", 0, 1), ("m b n", 2, 0), ("a m b n", 1, 3)],
    Role.CORNER: [("1 1", 0, 1), ("a b c d e f", -2, 1)],
}
_TRACE = Family(
    _trace_shape,
    *(Form({"x": x}, {"axis1": a, "axis2": b}, role) for role, rows in _PLANES.items() for x, a, b in rows),
)


@kernel(_TRACE, (*_DTYPES, "float16"), polynomial=True, offset=tries(1, -2, 300))
def trace(x: Value, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Value:
    """The sum of the elements whose index along `axis2` is that along `axis1` plus `offset`."""
    return x.moved(lambda array: array.diagonal(offset, axis1, axis2)).sum(-1)


@gradient(trace, "in_grad", x=UNREAD)
def trace_grad(x: Value, out_grad: Value, offset: int, axis1: int, axis2: int) -> Value:
    """out_grad on that diagonal, and zeros elsewhere."""
    index = np.indices(x.shape, sparse=True)
    spread = out_grad.moved(lambda array: np.expand_dims(array, (axis1, axis2))).broadcast_to(x.shape)
    return where(index[axis2] == index[axis1] + offset, spread, zeros(()))
