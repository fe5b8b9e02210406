"""Kernels that cut a box out of a tensor, put one in or pad round it, and their gradients."""

from typing import Any

import numpy as np

from ..language import *
from . import slicing
from .places import assigned, backward_forms, cleared, gathered, numbered, put_back, require_fit, spread
from .registered import EVERY, WIDE
from .slicing import box_of, seen_as

_MAIN, _VARIANT, _CORNER = Role.MAIN, Role.VARIANT, Role.CORNER
# What Python passes for a slice with no end.
_END, _BEFORE = 2**31 - 1, -(2**31)


def _form(role: Role = _CORNER, /, **given: Any) -> Form:
    """A string is a shape in symbols, and anything else an attribute's value."""
    shapes = {name: each for name, each in given.items() if isinstance(each, str)}
    return Form(shapes, {name: each for name, each in given.items() if name not in shapes}, role)


def _sliced(x: str, axes: Ints, starts: Any, ends: Any, strides: Any, role: Role = _CORNER, **more: Any) -> Form:
    return _form(role, x=x, axes=axes, starts=starts, ends=ends, strides=strides, **more)


_BOUNDS = [
    (2, 5, 1),
    (5, 1, -3),
    (-99, 99, 7),
    (4, 2, 1),
    (2, 4, -1),
    (99, -99, -2),
    (-1, -8, -1),
    (-3, -1, 2),
    (6, 0, -2),
    # An end of −1 is the last element, whichever way the slice runs.
    (5, -1, -1),
    # What a model from ONNX has for no end.
    (1, 2**63 - 1, 2),
    (5, 1 - 2**63, -2),
]
_STRIDES = [
    _sliced("m n", (1,), (1,), (_END,), (2,), _MAIN),
    _sliced("a b c", (1, 0), (-1, 0), (_BEFORE, -1), (-1, 3), _MAIN),
    _sliced("m 4*n*s", (1,), "n", "3*n*s", "s", _VARIANT),
    # Every other pixel, and the halves of a rotary embedding.
    _sliced("a b c d", (2, 3), (0, 1), (_END, _END), (2, 2), _VARIANT),
    _sliced("a b c 2*d", (3,), (0,), (_END,), (2,), _VARIANT),
    *(
        _sliced("n", (0,), (start,), (end,), (step,), _VARIANT)
        for start, end, step in ((0, _END, 3), (-2, _BEFORE, -2))
    ),
    *(_sliced("m 7", (1,), (start,), (end,), (step,)) for start, end, step in _BOUNDS),
    _sliced("a b c d e f", (5, 1, 3), (1, -1, 0), (3, 0, 9), (1, -2, 2)),
]


def _strided_shape(x: Any, axes: Ints, starts: Ints, ends: Ints, strides: Ints, decrease_axis: Ints = ()) -> Shape:
    return seen_as(x.shape, box_of(x.shape, axes, starts, ends, strides), decrease_axis) or (1,) * bool(decrease_axis)


_STRIDED = Family(lambda x, axes, starts, ends, strides: _strided_shape(x, axes, starts, ends, strides), *_STRIDES)


@kernel(_STRIDED, EVERY + FLOAT8, polynomial=True)
def strided_slice(x: Value, axes: Ints, starts: Ints, ends: Ints, strides: Ints) -> Value:
    """x[start:end:stride] along each of `axes`, by Python's rules."""
    return x[box_of(x.shape, axes, starts, ends, strides)]


@gradient(strided_slice, "x_grad", x=UNREAD)
def strided_slice_grad(x: Value, out_grad: Value, axes: Ints, starts: Ints, ends: Ints, strides: Ints) -> Value:
    """out_grad where the slice was, and zeros round it."""
    return put_back(x.shape, lambda array: array[box_of(x.shape, axes, starts, ends, strides)], out_grad)


_RAW = Family(
    _strided_shape,
    *_STRIDES[:3],
    _sliced("m 4 n", (1, 2), (2, 0), (3, _END), (1, 2), _VARIANT, decrease_axis=(1,)),
    _sliced("5", (0,), (3,), (2,), (-1,), decrease_axis=(0,)),
)


@kernel(_RAW, EVERY + FLOAT8, polynomial=True, infer_flags=INERT)
def strided_slice_raw(
    x: Value,
    axes: Ints,
    starts: Ints,
    ends: Ints,
    strides: Ints,
    infer_flags: Ints = (1,) * 6,
    decrease_axis: Ints = (),
) -> Value:
    """`strided_slice` without the axes `decrease_axis`, of extent 1. If that leaves none, the shape is [1]."""
    shape = _strided_shape(x, axes, starts, ends, strides, decrease_axis)
    return strided_slice.reference(x, axes, starts, ends, strides).reshape(shape)


@gradient(strided_slice_raw, "x_grad", x=UNREAD, decrease_axis=INERT)
def strided_slice_raw_grad(x: Value, out_grad: Value, **attrs: Any) -> Value:
    """out_grad where the slice was, and zeros round it."""
    return strided_slice_grad.reference(x, out_grad, *(attrs[name] for name in ("axes", "starts", "ends", "strides")))


_SLICE = ("axes", "starts", "ends", "steps")


def _target(shape: Shape, attrs: dict[str, Any]) -> tuple[tuple[Any, ...], Shape]:
    """The box, and the shape in which the values see it."""
    box = box_of(shape, *(attrs[name] for name in _SLICE))
    return box, seen_as(shape, box, attrs["decrease_axes"], attrs["none_axes"])


def _places(shape: Shape, attrs: dict[str, Any]) -> np.ndarray:
    box, seen = _target(shape, attrs)
    return numbered(shape)[box].reshape(seen)


def _set_shape(x: Any, values: Any, **attrs: Any) -> Shape:
    require_fit("values", values.shape, _target(x.shape, attrs)[1])
    return x.shape


def _setting(x: str, values: str, box: tuple[Any, ...], role: Role = _CORNER, **attrs: Any) -> Form:
    return _form(role, x=x, values=values, **dict(zip(_SLICE, box, strict=True)), **attrs)


_SETTINGS = [
    _setting("m 4*n", "m 2*n", ((1,), "n", "3*n", (1,)), _MAIN),
    _setting("2*m n", "n", ((0,), (1,), (_END,), (2,)), _VARIANT),
    _setting("a b c", "a 1 c", ((1, 2), (0, -1), (_END, _BEFORE), (1, -1)), _VARIANT),
    _setting("m 4*n*s", "m 2*n", ((1,), "n*s", "3*n*s", "s"), _VARIANT),
    # One step of a cache of keys.
    _setting("a b 5 d", "a b d", ((2,), (3,), (4,), (1,)), _VARIANT, decrease_axes=(2,)),
    _setting("n", "", ((0,), (1,), (-1,), (1,)), _VARIANT),
    _setting("m 7", "1 1 m 2", ((1,), (5,), (1,), (-3,))),
    _setting("m 7", "1", ((1,), (4,), (2,), (1,))),
    _setting("m n", "m n", ((), (), (), ())),
    _setting("n", "n 1", ((0,), (0,), (_END,), (1,)), none_axes=(1,)),
    _setting("4", "1", ((0,), (-2,), (-1,), (1,)), decrease_axes=(0,)),
    _setting("a b c d e f", "d 1 f", ((4, 1), (0, 1), (1, 4), (1, 2))),
]


@kernel(Family(_set_shape, *_SETTINGS), EVERY, polynomial=True, out=updates("x"))
def set_value_with_tensor(
    x: Value,
    values: Value,
    starts: Ints,
    ends: Ints,
    steps: Ints,
    axes: Ints,
    decrease_axes: Ints = (),
    none_axes: Ints = (),
) -> Value:
    """`set_value`, with the values in a tensor."""
    places = _places(x.shape, locals())
    return assigned(x, places, spread(values, places.shape))


def _set_grads(out_grad: Any, value_shape: Ints, **attrs: Any) -> list[Shape]:
    require_fit("value_grad", value_shape, _target(out_grad.shape, attrs)[1])
    return [out_grad.shape, value_shape]


_UNSETTING = Family(_set_grads, *backward_forms(_SETTINGS, values="value_shape"))


@gradient(set_value_with_tensor, "x_grad value_grad", family=_UNSETTING, value_shape=describes("value_grad"))
def set_value_grad(
    out_grad: Value,
    starts: Ints,
    ends: Ints,
    steps: Ints,
    axes: Ints,
    decrease_axes: Ints,
    none_axes: Ints,
    value_shape: Ints,
) -> tuple[Value, Value]:
    """x_grad is out_grad with zeros in the slice. value_grad is the slice, summed over the axes that were broadcast.

    PHI's kernel has no `value_shape`, and finds it as the shape of value_grad.
    """
    box, seen = _target(out_grad.shape, locals())
    return cleared(out_grad, numbered(out_grad.shape)[box]), gathered(out_grad[box].reshape(seen), value_shape)


_UNFILLING = Family(
    lambda out_grad, **attrs: _target(out_grad.shape, attrs) and out_grad.shape, *backward_forms(_SETTINGS, values="")
)


@gradient(slicing.set_value, "x_grad", family=_UNFILLING, none_axes=INERT, decrease_axes=INERT)
def set_value_with_scalar_grad(
    out_grad: Value, starts: Ints, ends: Ints, steps: Ints, axes: Ints, decrease_axes: Ints, none_axes: Ints
) -> Value:
    """The gradient of `set_value`: out_grad, with zeros in the slice."""
    return cleared(out_grad, _places(out_grad.shape, locals()))


def _window(whole: Shape, shape: Ints, offsets: Ints) -> tuple[slice, ...]:
    if not 0 < len(whole) == len(shape) == len(offsets):
        raise InvalidArgument(f"x needs an axis, and each of {list(whole)} an extent and an offset")
    box = tuple(slice(at, end if n == -1 else at + n) for end, n, at in zip(whole, shape, offsets, strict=True))
    if not all(0 <= each.start <= each.stop <= end for each, end in zip(box, whole, strict=True)):
        raise InvalidArgument(f"a box of {list(shape)} at {list(offsets)} does not lie within {list(whole)}")
    return box


def _cropped(x: Any, shape: Ints, offsets: Ints) -> Shape:
    return tuple(each.stop - each.start for each in _window(x.shape, shape, offsets))


_CROPS = [
    _form(_MAIN, x="2*m 3*n", shape="m 2*n", offsets="m 1"),
    _form(_VARIANT, x="3*n", shape="n", offsets="n"),
    _form(_VARIANT, x="a b 2*h 2*w", shape="a b h w", offsets="0 0 1 w"),
    _form(x="2 3 4 2 5 3", shape="1 2 2 2 3 1", offsets="1 0 1 0 2 2"),
]
_TO_THE_END = _form(_VARIANT, x="a 2*b c", shape="-1 -1 c", offsets="0 b 0")


@kernel(Family(_cropped, *_CROPS, _TO_THE_END), (*REAL, "int32", "int64"), polynomial=True)
def crop(x: Value, shape: Ints, offsets: Ints) -> Value:
    """The box of this `shape` that starts at `offsets`. An extent of -1 reaches to the end."""
    return x[_window(x.shape, shape, offsets)]


def _uncropping(**names: str) -> Family:
    return Family(
        lambda x, out_grad, offsets: _window(x.shape, out_grad.shape, offsets) and x.shape,
        *backward_forms(_CROPS, x="x", **names),
    )


@gradient(crop, "x_grad", family=_uncropping(shape="out_grad"), x=UNREAD)
def crop_grad(x: Value, out_grad: Value, offsets: Ints) -> Value:
    """out_grad at `offsets`, and zeros round it."""
    return put_back(x.shape, lambda array: array[_window(x.shape, out_grad.shape, offsets)], out_grad)


def _legacy_cropped(x: Any, y: Any, offsets: Ints, shape: Ints) -> Shape:
    return _cropped(x, shape if y is None else y.shape, offsets)


_LIKE = _form(_VARIANT, x="2*m 2*n", y="m n", offsets="1 n", shape="m n")
_LEGACY = Family(_legacy_cropped, *(Form(each.shapes, role=each.role, absent=("y",)) for each in _CROPS), _LIKE)


@kernel(_LEGACY, REAL, polynomial=True, y=UNREAD)
def legacy_crop(x: Value, y: Value | None, offsets: Ints, shape: Ints) -> Value:
    """`crop`, to y's shape if there is a y."""
    return crop.reference(x, _legacy_cropped(x, y, offsets, shape), offsets)


@gradient(legacy_crop, "x_grad", x=UNREAD, y=UNREAD)
def legacy_crop_grad(x: Value, y: Value | None, out_grad: Value, offsets: Ints, shape: Ints) -> Value:
    """out_grad at `offsets`, and zeros round it."""
    return crop_grad.reference(x, out_grad, offsets)


def _padded(shape: Shape, paddings: Ints, sign: int = 1) -> Shape:
    """With the paddings added, or for a `sign` of -1 taken off."""
    if len(paddings) != 2 * len(shape) or min(paddings, default=-1) < 0:
        raise InvalidArgument(
            f"x needs an axis, and each of {list(shape)} two paddings, none negative, not {list(paddings)}"
        )
    found = tuple(n + sign * (a + b) for n, a, b in zip(shape, paddings[::2], paddings[1::2], strict=True))
    if min(found) < 0:
        raise InvalidArgument(f"{list(shape)} is smaller than its paddings, {list(paddings)}")
    return found


def _paddings(name: str, grown: bool) -> list[Form]:
    rows = [
        (_MAIN, "m n", "4*m 3*n", "m 2*m 0 n" if grown else (1, 2, 0, 1)),
        (_VARIANT, "n", "3*n*p", "p 1" if grown else "p q"),
        (_VARIANT, "a b c", "a 2*b*p c", "0 0 0 p 0 0"),
        (_VARIANT, "a b h w", "a b 3*h 3*w", (0, 0, 0, 0, 1, 1, 1, 1)),
        (_CORNER, "m n", "m n", (0, 0, 0, 0)),
        (_CORNER, "a b c d e f", "2*a 3*b c 2*d 4*e 2*f", (1, 0, 0, 2, 0, 0, 0, 1, 2, 1, 1, 0)),
    ]
    return [_form(role, **{name: outer if grown else inner}, paddings=each) for role, inner, outer, each in rows]


_PAD = Family(lambda x, paddings: _padded(x.shape, paddings), *_paddings("x", grown=False))


@kernel(_PAD, (*WIDE, *COMPLEX, "bfloat16"), polynomial=True, pad_value=tries(-2.5, 0.1, 2**53 + 1))
def pad(x: Value, paddings: Ints, pad_value: Scalar = 0) -> Value:
    """x amid `pad_value`, converted as `full`'s is. `paddings` has the extents before and after each axis."""
    shape = _padded(x.shape, paddings)
    inside = numbered(shape)[_window(shape, x.shape, paddings[::2])]
    return assigned(converted(pad_value.array).broadcast_to(shape), inside, x)


_UNPAD = Family(lambda d_out, paddings: _padded(d_out.shape, paddings, -1), *_paddings("d_out", grown=True))


@gradient(pad, "d_x", family=_UNPAD, pad_value=INERT)
def pad_grad(d_out: Value, paddings: Ints, pad_value: Scalar) -> Value:
    """d_out without its paddings."""
    return crop.reference(d_out, _padded(d_out.shape, paddings, -1), paddings[::2])
