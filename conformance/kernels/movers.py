"""Kernels that join tensors or cut one into several. They are compared bit for bit."""

from typing import Any

import numpy as np

from ..language import *
from .registered import EVERY, SMALL, WIDE

_MOST_PIECES = 1 << 16


def _concat_shape(x: list[Any], axis: int) -> Shape:
    first, at = x[0].shape, axis_of(axis, x[0].ndim)
    for each in x:
        if each.ndim != max(len(first), 1) or each.shape[:at] + each.shape[at + 1 :] != first[:at] + first[at + 1 :]:
            raise InvalidArgument(f"shapes {list(first)} and {list(each.shape)} cannot be joined along axis {axis}")
    return (*first[:at], sum(each.shape[at] for each in x), *first[at + 1 :])


def _list(axis: int, *shapes: str, role: Role = Role.CORNER) -> Form:
    return Form({f"x[{at}]": shape for at, shape in enumerate(shapes)}, {"axis": axis}, role)


_CONCAT = Family(
    _concat_shape,
    _list(0, "a n", "b n", role=Role.MAIN),
    _list(1, "m a n", "m b n", "m 1 n", role=Role.MAIN),
    # The branches of a convolutional block.
    _list(1, *["n a h w", "n b h w"] * 3, role=Role.VARIANT),
    *(_list(-1, "m a", "m b"), _list(-2, "a n", "0 n", "b n"), _list(0, "n"), _list(1, *["m n"] * 33)),
    *(_list(0, *["1", "2", "3"] * 44), _list(3, "a b c d e", "a b c 1 e")),
    *(_list(axis, text.format("m"), text.format("n"), role=role) for text, axis, role in each_axis()),
)


@kernel(_CONCAT, EVERY + FLOAT8, polynomial=True)
def concat(x: list[Value], axis: Scalar = 0) -> Value:
    """The tensors of x, one after another along `axis`. Their other extents must be equal."""
    return joined(lambda arrays: np.concatenate(arrays, int(axis)), x)


@gradient(
    concat, "x_grad", names={"axis_scalar": "axis"}, dtypes=(*WIDE, *SMALL, *COMPLEX, "float16", *FLOAT8), x=UNREAD
)
def concat_grad(x: list[Value], out_grad: Value, axis_scalar: Scalar) -> list[Value]:
    """out_grad, cut into the shapes of x."""
    return _pieces(out_grad, [each.shape[int(axis_scalar)] for each in x], int(axis_scalar))


def _stacked(x: list[Any], axis: int) -> Shape:
    at, first = axis_of(axis, x[0].ndim + 1), x[0].shape
    if len(first) == MAX_RANK:
        raise InvalidArgument(f"the result would have rank {MAX_RANK + 1}; the highest is {MAX_RANK}")
    return (*one_shape(x)[:at], len(x), *first[at:])


_STACK = Family(
    _stacked,
    *(_list(0, *["m n"] * 3, role=Role.MAIN), _list(-1, *["m n"] * 2, role=Role.MAIN)),
    *(_list(0, "", ""), _list(1, "n"), _list(1, *["m n"] * 3), _list(-3, *["a b c d e"] * 2), _list(1, *["n"] * 131)),
    *(_list(axis, *[text.format("")] * 2, role=role) for text, axis, role in each_axis(2)),
)


@kernel(_STACK, EVERY, polynomial=True)
def stack(x: list[Value], axis: int = 0) -> Value:
    """The tensors of x, which have one shape, along a new axis."""
    return joined(lambda arrays: np.stack(arrays, axis), x)


def _unstacked(out_grad: Any, axis: int) -> dict[str, list[Shape]]:
    at, shape = axis_of(axis, out_grad.ndim), out_grad.shape
    if not (shape and shape[at]):
        raise InvalidArgument(f"out_grad has shape {list(shape)}, which holds no tensor along axis {axis}")
    return {"x_grad": [shape[:at] + shape[at + 1 :]] * shape[at]}


_UNSTACK = Family(
    _unstacked,
    *(Form({FIRST: "3 m n"}, {"axis": 0}), Form({FIRST: "m n 2"}, {"axis": -1})),
    *corners("axis", [("2", 0), ("n 1", 1), ("m 3 n", 1), ("a b c 2 d e", -3), ("n 131", 1)]),
    *(Form({FIRST: text.format("2")}, {"axis": axis}, role) for text, axis, role in each_axis(2)),
)


@gradient(stack, "x_grad", family=_UNSTACK)
def stack_grad(out_grad: Value, axis: int) -> list[Value]:
    """out_grad at each place along `axis`."""
    return [out_grad.moved(lambda array, at=at: array.take(at, axis)) for at in range(out_grad.shape[axis])]


def _sections(x: Any, sections: Ints, axis: int) -> dict[str, list[Shape]]:
    at = axis_of(axis, x.ndim)
    extents = [x.shape[at] - sum(sections) - 1 if each == -1 and x.ndim else each for each in sections]
    if not x.ndim or sections.count(-1) > 1 or min(extents, default=-1) < 0 or sum(extents) != x.shape[at]:
        raise InvalidArgument(f"sections is {list(sections)}, which does not add up to axis {axis} of {list(x.shape)}")
    return {"out": [(*x.shape[:at], extent, *x.shape[at + 1 :]) for extent in extents]}


def _split(x: str, axis: int, role: Role = Role.CORNER, **attr: Any) -> Form:
    symbolic = {name: each for name, each in attr.items() if isinstance(each, str)}
    return Form({"x": x, **symbolic}, {"axis": axis, **{n: v for n, v in attr.items() if n not in symbolic}}, role)


_SPLIT = Family(
    _sections,
    *(_split("3*m n", 0, Role.MAIN, sections="m 2*m"), _split("m 4*n", 1, Role.MAIN, sections="n -1 2*n")),
    *(
        _split("n", 0, sections=(-1,)),
        _split("a 7 c", 1, sections=(2, 0, 5)),
        _split("a b 5 d e", -3, sections=(-1, 1)),
    ),
    _split("m 198", 1, sections=" ".join(["1 2"] * 66)),
    *(_split(text.format("3*n"), axis, role, sections="n 2*n") for text, axis, role in each_axis()),
)


@kernel(_SPLIT, EVERY, "out[]", polynomial=True)
def split(x: Value, sections: Ints, axis: Scalar = 0) -> list[Value]:
    """x, cut along `axis` into pieces of these extents. One may be -1, for the rest."""
    return _pieces(x, [shape[int(axis)] for shape in _sections(x, sections, int(axis))["out"]], int(axis))


def _equal_sections(x: Any, num: int, axis: int) -> dict[str, list[Shape]]:
    extent = (x.shape or (0,))[axis_of(axis, x.ndim)]
    if not 0 < num <= _MOST_PIECES or extent % num:
        raise InvalidArgument(f"num is {num}; it must divide the extent {extent}, and be at most {_MOST_PIECES}")
    return _sections(x, (extent // num,) * num, axis)


_SPLIT_EVENLY = Family(
    _equal_sections,
    *(_split("2*m n", 0, Role.MAIN, num=2), _split("m 3*n", 1, Role.MAIN, num=3)),
    *(_split("n", 0, num=1), _split("a 8 c", 1, num=4), _split("a b 5 d e", -3, num=5), _split("m 514", 1, num=257)),
    *(_split(text.format("2*n"), axis, role, num=2) for text, axis, role in each_axis()),
    _split("a b 3*n", -1, Role.VARIANT, num=3),
)


@kernel(_SPLIT_EVENLY, (*REAL, *HALF, *SMALL, "int32", "int64"), "out[]", polynomial=True)
def split_with_num(x: Value, num: int, axis: Scalar = 0) -> list[Value]:
    """x, cut along `axis` into `num` equal pieces."""
    return _pieces(x, [x.shape[int(axis)] // num] * num, int(axis))


def _pieces(x: Value, extents: list[int], axis: int) -> list[Value]:
    ends, before = np.cumsum(extents), [slice(None)] * (axis % x.ndim)
    return [x[(*before, slice(end - extent, end))] for extent, end in zip(extents, ends, strict=True)]


def one_shape(tensors: list[Any]) -> Shape:
    for each in (each for each in tensors if each.shape != tensors[0].shape):
        raise InvalidArgument(f"the tensors must have one shape, not {list(tensors[0].shape)} and {list(each.shape)}")
    return tensors[0].shape
