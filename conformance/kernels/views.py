"""Kernels that give the same elements another shape or another order of axes. They are compared bit for bit."""

import itertools
from math import prod
from typing import Any

import numpy as np

from ..language import *
from .registered import EVERY, UNSIGNED


def _ranked(shape: Any) -> Shape:
    if len(shape) > MAX_RANK:
        raise InvalidArgument(f"the result would have rank {len(shape)}; the highest is {MAX_RANK}")
    return tuple(shape)


# Heads are split off and merged, rows are stacked, and images are flattened.
_REGROUPINGS = [
    ("a b c*d", "a b c d"),
    ("a b c d", "a b c*d"),
    ("a b c", "a*b c"),
    ("a*b c", "a b c"),
    ("a b c d", "a b*c*d"),
    ("n", "1 n 1 1"),
]


def _restored(upstream: str) -> Family:
    """That of a gradient which takes no attribute, and so any shape with as many elements as x."""

    def rule(x: Any, **others: Any) -> Shape:
        if others[upstream].size != x.size:
            raise InvalidArgument(f"{upstream} has {others[upstream].size} elements, and x has {x.size}")
        return x.shape

    pairs = [
        ("", "1"),
        ("1 1", ""),
        ("m n", "1 m 1 n"),
        ("a b c d", "a b*c*d"),
        ("a b c d e f g h i", "a*b*c*d*e*f*g*h*i"),
    ]
    usual = (Form({"x": a, upstream: b}, role=Role.VARIANT) for a, b in _REGROUPINGS)
    return Family(
        rule,
        Form({"x": "m n", upstream: "m*n"}),
        *usual,
        *(Form({"x": a, upstream: b}, role=Role.CORNER) for a, b in pairs),
    )


_RESHAPES = [("", (1, 1)), ("1 1", ()), ("a b c", (-1,)), ("a b c", (0, -1)), ("a b 6", (2, 0, -1, 1))]
_INFERRED = [("n", "1 -1 1 1"), ("a b c*d", "0 0 c -1"), ("a b c", "-1 c"), ("a b c d", "0 0 -1"), ("a*b c", "a b -1")]
_RESHAPING = Family(
    lambda x, shape: _ranked(resolve_reshape(x.shape, shape)),
    Form({"x": "m n", "shape": "n m"}),
    Form({"x": "a*b*c*d*e*f*g*h*i", "shape": "a b c d e f g h i"}, role=Role.CORNER),
    *corners("shape", _RESHAPES),
    *(Form({"x": x, "shape": shape}, role=Role.VARIANT) for x, shape in _REGROUPINGS[:3] + _INFERRED),
)


@kernel(_RESHAPING, EVERY + FLOAT8, polynomial=True)
def reshape(x: Value, shape: Ints) -> Value:
    """x's elements, in their order. One -1 is inferred, and a 0 copies x's extent unless x is empty."""
    return x.reshape(resolve_reshape(x.shape, shape))


@gradient(reshape, "x_grad", family=_restored("out_grad"), x=UNREAD)
def reshape_grad(x: Value, out_grad: Value) -> Value:
    """out_grad in x's shape."""
    return out_grad.reshape(x.shape)


def _flat(x: Any, start_axis: int, stop_axis: int) -> Shape:
    start, stop = axis_of(start_axis, x.ndim, "start_axis"), axis_of(stop_axis, x.ndim, "stop_axis")
    if start > stop:
        raise InvalidArgument(f"start_axis is {start_axis}, which comes after stop_axis, {stop_axis}")
    return (*x.shape[:start], prod(x.shape[start : stop + 1]), *x.shape[stop + 1 :])


_FLATTENED = [("", 0), ("n", -1), ("a b c d", 1), ("a b c d", 3), ("a b c d e f g h i", 4)]
_FLATTENING = Family(
    _flat,
    Form({"x": "a b 3"}),
    *(Form({"x": x}, {"start_axis": 1}, Role.VARIANT) for x in ranks(2)),
    # Attention's heads, joined again.
    Form({"x": "a b c d"}, {"start_axis": 2, "stop_axis": 3}, Role.VARIANT),
    *corners("start_axis", _FLATTENED),
)


@kernel(_FLATTENING, EVERY + FLOAT8, polynomial=True, start_axis=tries(-2), stop_axis=tries(1))
def flatten(x: Value, start_axis: int = 0, stop_axis: int = -1) -> Value:
    """The axes from `start_axis` to `stop_axis`, both included, as one. Rank 0 gives [1]."""
    return x.reshape(_flat(x, start_axis, stop_axis))


@gradient(flatten, "x_grad", family=_restored("out_grad"), x=UNREAD)
def flatten_grad(x: Value, out_grad: Value) -> Value:
    """out_grad in x's shape."""
    return out_grad.reshape(x.shape)


def _with_ones(one: str) -> list[Form]:
    """Forms whose `axes` is each axis in turn, at which x has this extent."""
    return [Form({"x": text.format(one)}, {"axes": (axis,)}, role) for text, axis, role in each_axis(2)]


def _unsqueezed(x: Any, axes: Ints) -> Shape:
    shape = list(x.shape)
    for axis in axes:
        shape.insert(axis_of(axis, len(shape) + 1, "an axis"), 1)
    return _ranked(shape)


# For labels, positions and an attention mask.
_USUAL_AXES = [
    Form({"x": x}, {"axes": axes}, Role.VARIANT) for x, axes in (("n", (-1,)), ("m n", (-1,)), ("m n", (1, 2)))
]
_NEW_AXES = [("", (0,)), ("", (-1, 0)), ("m n", (-1,)), ("m n", (2, 0)), ("m n", (0, 2)), ("a b c", (-2, -2, 1))]


@kernel(
    Family(_unsqueezed, Form({"x": "m n"}, {"axes": (1,)}), *_USUAL_AXES, *corners("axes", _NEW_AXES), *_with_ones("")),
    EVERY + FLOAT8,
    polynomial=True,
)
def unsqueeze(x: Value, axes: Ints) -> Value:
    """An axis of extent 1 at each of `axes` in turn, so that each counts those before it."""
    return x.reshape(_unsqueezed(x, axes))


@gradient(unsqueeze, "dx", family=_restored("dout"), x=UNREAD)
def unsqueeze_grad(x: Value, dout: Value) -> Value:
    """dout in x's shape."""
    return dout.reshape(x.shape)


def _squeezed(x: Any, axes: Ints) -> Shape:
    named = [axis_of(axis, x.ndim, "an axis") for axis in axes] or range(x.ndim)
    return tuple(extent for at, extent in enumerate(x.shape) if extent != 1 or at not in named)


_OLD_AXES = [("", (0,)), ("1 1", ()), ("1 m 1 n", ()), ("1 m 1", (-1,)), ("1 m 1", (1, 0)), ("1 1 n", (0, 0))]


@kernel(
    Family(_squeezed, Form({"x": "m 1 n"}, {"axes": (1,)}), *corners("axes", _OLD_AXES), *_with_ones("1")),
    EVERY + FLOAT8,
    polynomial=True,
)
def squeeze(x: Value, axes: Ints = ()) -> Value:
    """x without those of `axes`, or of all its axes if there are none, whose extent is 1."""
    return x.reshape(_squeezed(x, axes))


@gradient(squeeze, "dx", x=UNREAD, axes=INERT)
def squeeze_grad(x: Value, dout: Value, axes: Ints) -> Value:
    """dout in x's shape."""
    return dout.reshape(x.shape)


def order_of(axis: Ints, rank: int) -> list[int]:
    order = [axis_of(each, rank) for each in axis]
    if sorted(order) != list(range(rank)):
        raise InvalidArgument(f"axis is {list(axis)}, which is no order of {rank} axes")
    return order


_ORDERS = [
    *(("", ()), ("n", (0,)), ("m n", (0, 1)), ("m n", (-1, -2)), ("a 1 c", (2, 1, 0))),
    *(("a b c", order) for order in itertools.permutations(range(3))),
    *(("a b c d", order) for order in ((0, 2, 1, 3), (0, 2, 3, 1), (0, 3, 1, 2), (3, 1, 0, 2), (2, 3, 0, 1))),
    *(("2 67 3 64", (0, 2, 1, 3)), ("a b c d e", (2, 0, 3, 1, 4)), ("a b c d e f g h i", (8, 6, 4, 2, 0, 7, 5, 3, 1))),
]
_USUAL_ORDERS = [(0, 2, 1), (1, 0, 2), (0, 2, 1, 3), (0, 1, 3, 2), (0, 2, 3, 1), (0, 3, 1, 2)]
_TRANSPOSES = [
    Form({FIRST: "m n"}, {"axis": (1, 0)}),
    Form({FIRST: "a b c"}, {"axis": (1, 2, 0)}),
    *corners("axis", _ORDERS),
    *(Form({FIRST: ranks()[len(order) - 1]}, {"axis": order}, Role.VARIANT) for order in _USUAL_ORDERS),
]


@kernel(
    Family(lambda x, axis: tuple(x.shape[at] for at in order_of(axis, x.ndim)), *_TRANSPOSES),
    EVERY + FLOAT8 + UNSIGNED,
    polynomial=True,
)
def transpose(x: Value, axis: Ints) -> Value:
    """Axis i of the result is axis `axis[i]` of x."""
    return x.transpose(axis)


def _untransposed(out_grad: Any, axis: Ints) -> Shape:
    return tuple(out_grad.shape[at] for at in np.argsort(order_of(axis, out_grad.ndim)))


@gradient(transpose, "x_grad", family=Family(_untransposed, *_TRANSPOSES))
def transpose_grad(out_grad: Value, axis: Ints) -> Value:
    """out_grad, with its axes put back."""
    return out_grad.transpose(np.argsort(order_of(axis, out_grad.ndim)))
