"""Kernels that read or write a box of a tensor, or a triangle. They are compared bit for bit."""

from collections.abc import Sequence
from math import inf, prod
from typing import Any

import numpy as np

from ..language import *
from .registered import EVERY


def box_of(shape: Shape, axes: Ints, starts: Ints, ends: Ints, steps: Ints | None = None) -> tuple[Any, ...]:
    steps, box = (1,) * len(axes) if steps is None else steps, [slice(None)] * len(shape)
    if not len(axes) == len(starts) == len(ends) == len(steps) or 0 in steps:
        raise InvalidArgument(f"each of the {len(axes)} axes needs a start, an end and a step that is not 0")
    if len({axis_of(axis, len(shape), "an axis") for axis in axes}) < len(axes) or (axes and not shape):
        raise InvalidArgument(f"axes is {list(axes)}, which are not distinct axes of {list(shape)}")
    for axis, *bounds in zip(axes, starts, ends, steps, strict=True):
        box[axis] = slice(*bounds)
    return (*box, ...)


def seen_as(shape: Shape, box: tuple[Any, ...], dropped: Ints, added: Ints = ()) -> Shape:
    """The shape of the box without the axes `dropped`, and with a 1 before each of the axes `added`."""
    extents = np.broadcast_to(0, shape)[box].shape
    for axis in (axis for axis in dropped if not 0 <= axis < len(shape) or extents[axis] != 1):
        raise InvalidArgument(f"axis {axis} of the slice {list(extents)} cannot be dropped, since its extent is not 1")
    ones = [[1] * sum(min(max(each, 0), len(shape)) == at for each in added) for at in range(len(shape) + 1)]
    kept = [[] if at in dropped else [extent] for at, extent in enumerate(extents)]
    return tuple(extent for before, own in zip(ones, [*kept, []], strict=True) for extent in before + own)


def _form(x: str, axes: Ints, starts: Ints, ends: Ints, role: Role = Role.CORNER, /, **attrs: Any) -> Form:
    return Form({FIRST: x}, {"axes": axes, "starts": starts, "ends": ends, **attrs}, role)


def _cut(x: str, axis: int, role: Role) -> Form:
    return Form({FIRST: x, "starts": "n", "ends": "3*n"}, {"axes": (axis,)}, role)


_SLICE = Family(
    lambda input, axes, starts, ends, decrease_axis: seen_as(
        input.shape, box_of(input.shape, axes, starts, ends), decrease_axis
    ),
    _form("m n", (1,), (1,), (2**31 - 1,), Role.MAIN),
    _form("a b c", (1, 0), (0, 1), (-1, 2**62), Role.MAIN),
    *(_form("m 7", (1,), (start,), (end,)) for start, end in ((2, 5), (-3, -1), (-99, 99), (5, 2), (7, 9), (0, -99))),
    *(_form("n", (0,), (1,), (2,), decrease_axis=(0,)), _form("a b c", (1,), (-1,), (99,), decrease_axis=(1,))),
    _form("a b c d", (0, 2, 3), (2, 0, 1), (3, 1, 4), decrease_axis=(0, 2)),
    _form("a b c d e f", (5, 1, 3), (1, -3, 2), (3, 3, -1)),
    *(_cut(text.format("4*n"), axis, role) for text, axis, role in each_axis() if axis >= 0),
)


@kernel(_SLICE, EVERY + FLOAT8, polynomial=True, infer_flags=INERT)
def slice_(
    input: Value, axes: Ints, starts: Ints, ends: Ints, infer_flags: Ints = (), decrease_axis: Ints = ()
) -> Value:
    """input[start:end] along each of `axes`, by Python's rules. The axes `decrease_axis`, of extent 1, are dropped."""
    box = box_of(input.shape, axes, starts, ends)
    return input[box].reshape(seen_as(input.shape, box, decrease_axis))


def _assigned(x: Value, box: tuple[Any, ...], seen: Shape, part: Value) -> Value:
    def assign(arrays: Sequence[np.ndarray]) -> np.ndarray:
        whole = np.array(arrays[0], np.result_type(*arrays))
        whole[box] = np.broadcast_to(arrays[1], seen).reshape(whole[box].shape)
        return whole

    return joined(assign, [x, part])


@gradient(slice_, "input_grad", input=UNREAD)
def slice_grad(input: Value, out_grad: Value, **attrs: Any) -> Value:
    """out_grad where the slice was, and zeros round it."""
    box = box_of(input.shape, attrs["axes"], attrs["starts"], attrs["ends"])
    return _assigned(zeros(input.shape), box, out_grad.shape, out_grad)


def _target(x: Any, **attrs: Any) -> tuple[tuple[Any, ...], Shape, Shape]:
    """The box, its shape, and that of the values without their leading 1s."""
    box, shape = box_of(x.shape, *(attrs[name] for name in ("axes", "starts", "ends", "steps"))), attrs["shape"]
    seen, own = seen_as(x.shape, box, attrs["decrease_axes"], attrs["none_axes"]), shape
    while own[:1] == (1,):
        own = own[1:]
    if min(shape, default=0) < 0 or prod(shape) != len(attrs["values"]):
        raise InvalidArgument(f"shape is {list(shape)}, but there are {len(attrs['values'])} values")
    if len(own) > len(seen) or any(
        mine not in (1, theirs) for mine, theirs in zip(own[::-1], seen[::-1], strict=False)
    ):
        raise InvalidArgument(f"values of shape {list(shape)} do not broadcast to the slice {list(seen)}")
    return box, seen, own


def _setting(x: str, box: Sequence[Ints], role: Role = Role.CORNER, /, values: Any = (7,), **attrs: Any) -> Form:
    return _form(x, *box[:3], role, steps=box[3], **{"shape": (len(values),), **attrs}, values=values)  # type: ignore


_SET = Family(
    lambda x, **attrs: _target(x, **attrs) and x.shape,
    _setting("m n", [(1,), (1,), (2**31 - 1,), (2,)], Role.MAIN),
    _setting("m n 3", [(0, 1), (-1, 0), (-(2**62), -1), (-2, 1)], Role.MAIN, (100, 0.1, 0)),
    *(_setting("m 7", [(1,), (a,), (b,), (step,)]) for a, b, step in ((2, 5, 1), (5, 1, -3), (-99, 99, 7), (4, 2, 1))),
    *(_setting("", [()] * 4), _setting("3 4", [()] * 4, values=(-inf, 1e-3, -2.5, 2**24 + 1))),
    _setting("4 5", [(0, 1), (3, 0), (0, 5), (-2, 2)], values=(1, 2, 3, 4, 5, 6), shape=(1, 2, 3)),
    _setting("3 n", [(1,), (1,), (2,), (1,)], values=(1, 2, 3), decrease_axes=(1,)),
    _setting("3", [(0,), (0,), (3,), (1,)], values=(1, 2, 3), shape=(3, 1), none_axes=(1,)),
    # x[0] = 0, as for the padding row of an embedding.
    _setting("m n", [(0,), (0,), (1,), (1,)], Role.VARIANT, (0,), decrease_axes=(0,)),
    _setting("a b c d e f", [(4, 1), (0, 1), (1, 4), (1, 2)]),
    *(_setting(text, [(len(text) // 2,), (1,), (-1,), (1,)], Role.VARIANT) for text in ("n", *ranks(3))),
    Form({"x": "m 4*n*s", "starts": "n", "ends": "3*n*s", "steps": "s"}, {"axes": (1,), "values": (7,)}, Role.CORNER),
)


@kernel(_SET, EVERY, polynomial=True, out=updates("x"), values=MAY_BE_COMPLEX)
def set_value(
    x: Value,
    starts: Ints,
    ends: Ints,
    steps: Ints,
    axes: Ints,
    decrease_axes: Ints = (),
    none_axes: Ints = (),
    shape: Ints = (1,),
    values: Scalars = (0,),
) -> Value:
    """x with x[start:end:step] along each of `axes` set to `values`, which have this `shape` and broadcast.

    For that, the slice lacks `decrease_axes`, and has a 1 before each of `none_axes`. Values convert as `full`'s does.
    """
    box, seen, own = _target(**locals())
    return _assigned(x, box, seen, converted(values).reshape(own))


def _matrices(x: Any) -> Shape:
    if x.ndim < 2:
        raise InvalidArgument(f"a triangle needs a rank of 2 or more, not the shape {list(x.shape)}")
    return x.shape


_TRIANGLE = Family(
    _matrices,
    Form({"x": "m n"}),
    *(Form({"x": x}, role=Role.VARIANT) for x in ranks(3)),
    *(Form({"x": x}, {"diagonal": -1}, Role.CORNER) for x in ("b m n", "a b c d e f")),
)
_TRIANGLE_DTYPES = (*REAL, *COMPLEX, "float16", "int32", "int64", "bool")
_DIAGONALS = tries(1, -2, 1000, -1000)


@kernel(_TRIANGLE, _TRIANGLE_DTYPES, polynomial=True, diagonal=_DIAGONALS)
def tril(x: Value, diagonal: int = 0) -> Value:
    """x[..., i, j] where j − i ≤ `diagonal`, and 0 elsewhere."""
    return x.moved(lambda array: np.tril(array, diagonal))


@gradient(tril, "x_grad")
def tril_grad(out_grad: Value, diagonal: int) -> Value:
    """The same triangle of out_grad."""
    return tril.reference(out_grad, diagonal)


@kernel(_TRIANGLE, _TRIANGLE_DTYPES, polynomial=True, diagonal=_DIAGONALS)
def triu(x: Value, diagonal: int = 0) -> Value:
    """x[..., i, j] where j − i ≥ `diagonal`, and 0 elsewhere."""
    return x.moved(lambda array: np.triu(array, diagonal))


@gradient(triu, "x_grad")
def triu_grad(out_grad: Value, diagonal: int) -> Value:
    """The same triangle of out_grad."""
    return triu.reference(out_grad, diagonal)
