"""Kernels that read or write a diagonal: the cells [i, i + offset] of two axes. They are compared bit for bit."""

from math import prod
from typing import Any

import numpy as np

from ..language import *
from .places import assigned, cleared, numbered, put_back
from .registered import EVERY, SMALL, WIDE

_COMMON = (*REAL, "int32", "int64")
_NEAR, _FAR = tries(1, -2, 9), tries(1, -2, 1000, -1000)


def _diagonal_shape(shape: Shape, offset: int, first: int, second: int) -> Shape:
    if len(shape) < 2 or axis_of(first, len(shape)) == axis_of(second, len(shape)):
        raise InvalidArgument(f"{first} and {second} are not two axes of {list(shape)}")
    others = (extent for at, extent in enumerate(shape) if at not in (first % len(shape), second % len(shape)))
    return (*others, max(min(shape[first] + min(offset, 0), shape[second] - max(offset, 0)), 0))


def _pairs(first: str, second: str) -> list[Form]:
    rows = {
        Role.MAIN: [("m n", 0, 1), ("b m n", 1, 2)],
        Role.VARIANT: [("m n", 1, 0), ("m n b", 0, 1), ("m b n", 2, 0), ("a b m n", 2, 3)],
        Role.CORNER: [("2 3 4 5", -2, -1), ("2 3 4 5", -1, 1), ("a m b c n d", 1, 4)],
    }
    return [Form({"x": x}, {first: a, second: b}, role) for role in rows for x, a, b in rows[role]]


_DIAGONAL = Family(
    lambda x, offset, axis1, axis2: _diagonal_shape(x.shape, offset, axis1, axis2), *_pairs("axis1", "axis2")
)


@kernel(_DIAGONAL, EVERY + FLOAT8, polynomial=True, offset=_FAR)
def diagonal(x: Value, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Value:
    """x at i along `axis1` and i + offset along `axis2`. A last axis takes their place, and may be empty."""
    return x.moved(lambda array: array.diagonal(offset, axis1, axis2))


@gradient(diagonal, "in_grad", x=UNREAD)
def diagonal_grad(x: Value, out_grad: Value, offset: int, axis1: int, axis2: int) -> Value:
    """out_grad on the diagonal, and zeros round it."""
    return put_back(x.shape, lambda array: array.diagonal(offset, axis1, axis2), out_grad)


def _diag_shape(x: Any, offset: int) -> Shape:
    if x.ndim > 2:
        raise InvalidArgument(f"x must be a vector or a matrix, not {list(x.shape)}")
    return _diagonal_shape(x.shape, offset, 0, 1) if x.ndim == 2 else (x.size + abs(offset),) * 2


_DIAG = Family(
    _diag_shape,
    *(Form({"x": "m n"}), Form({"x": "n"}, role=Role.VARIANT), Form({"x": ""}, role=Role.CORNER)),
    Form({"x": "m 2*k", "offset": "k"}, role=Role.VARIANT),
    work=lambda x, offset: prod(_diag_shape(x, offset)),
)


@kernel(_DIAG, (*_COMMON, *COMPLEX, "float16"), polynomial=True, offset=_NEAR, padding_value=tries(-2.5, 0.1))
def diag(x: Value, offset: int = 0, padding_value: float = 0.0) -> Value:
    """The diagonal of a matrix; or the square matrix with a vector or a number on it, and `padding_value` elsewhere."""
    if x.ndim == 2:
        return diagonal.reference(x, offset)
    shape = _diag_shape(x, offset)
    return assigned(converted(padding_value).broadcast_to(shape), numbered(shape).diagonal(offset), x)


@gradient(diag, "x_grad", x=UNREAD)
def diag_grad(x: Value, out_grad: Value, offset: int) -> Value:
    """For a matrix, out_grad on the diagonal and zeros round it. Otherwise the diagonal of out_grad."""
    if x.ndim == 2:
        return diagonal_grad.reference(x, out_grad, offset, 0, 1)
    return diagonal.reference(out_grad, offset).reshape(x.shape)


def _embedded(x: Any, offset: int, dim1: int, dim2: int) -> Shape:
    if not 0 < x.ndim < MAX_RANK:
        raise InvalidArgument(f"x has rank {x.ndim}; it must be from 1 to {MAX_RANK - 1}")
    _diagonal_shape((0, *x.shape), offset, dim1, dim2)
    shape = list(x.shape[:-1])
    for at in sorted(each % (x.ndim + 1) for each in (dim1, dim2)):
        shape.insert(at, x.shape[-1] + abs(offset))
    return tuple(shape)


_EMBEDDINGS = [("n", 0, 1), ("b n", 0, 2), ("b n", 1, 0), ("a b n", -1, -3), ("a b c d n", 4, 1)]
_EMBED = Family(
    _embedded,
    Form({"x": "b n"}),
    Form({"x": "2"}, {"offset": -259}, Role.CORNER),
    *(Form({"x": x}, {"dim1": a, "dim2": b}, Role.VARIANT if len(x) < 4 else Role.CORNER) for x, a, b in _EMBEDDINGS),
    work=lambda x, offset, dim1, dim2: prod(_embedded(x, offset, dim1, dim2)),
)


@kernel(_EMBED, _COMMON, polynomial=True, offset=_NEAR)
def diag_embed(x: Value, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Value:
    """Zeros, with x's last axis on the diagonal of two new ones, `dim1` and `dim2`."""
    return put_back(_embedded(x, offset, dim1, dim2), lambda array: array.diagonal(offset, dim1, dim2), x)


def _fillable(x: Any, wrap: bool) -> Shape:
    if x.ndim < 2 or (x.ndim > 2 and not (wrap and len(set(x.shape)) == 1)):
        raise InvalidArgument(f"x must be a matrix, or else have equal extents and `wrap`, not {list(x.shape)}")
    return x.shape


def _main_places(shape: Shape, offset: int, wrap: bool) -> np.ndarray:
    width = shape[-1]
    if len(shape) > 2:
        places = np.arange(width) * sum(width**power for power in range(len(shape)))
    else:
        rows = np.arange(shape[0] if wrap else min(shape))  # type: ignore
        columns = rows % (width + 1)
        places = (rows * width + columns)[columns < width]
    return places[np.isin(places % max(width, 1) + offset, np.arange(width))] + offset


_FILL = Family(
    _fillable, Form({"x": "m n"}), *(Form({"x": x}, {"wrap": True}, Role.CORNER) for x in ("5 5 5", "3 3 3 3"))
)


@kernel(_FILL, (*_COMMON, "float16", "bool"), polynomial=True, value=tries(0.1, -100_003, usual=2.5), offset=_FAR)
def fill_diagonal(x: Value, value: float = 0.0, offset: int = 0, wrap: bool = False) -> Value:
    """x with `value` at each cell of the main diagonal, moved by `offset` along the last axis if that stays within it.

    With `wrap`, a tall matrix's diagonal starts again after a gap of one row.
    A higher rank needs `wrap` and equal extents.
    """
    return assigned(x, _main_places(x.shape, offset, wrap), converted(value))


@gradient(fill_diagonal, "x_grad", value=INERT)
def fill_diagonal_grad(out_grad: Value, value: float, offset: int, wrap: bool) -> Value:
    """out_grad, with zeros in the cells that were filled."""
    return cleared(out_grad, _main_places(out_grad.shape, offset, wrap))


def _with_diagonal(x: Any, y: Any, offset: int, dim1: int, dim2: int) -> dict[str, Shape]:
    shape = _diagonal_shape(x.shape, offset, dim1, dim2)
    return {"y": y.shape if x.ndim == 2 and y.shape == (1, *shape) else shape, "out": x.shape}


_WRITE = Family(
    _with_diagonal,
    *_pairs("dim1", "dim2"),
    Form({"x": "m 2*k", "offset": "k"}, role=Role.VARIANT),
    *(Form({"x": f"{n} {n}", "y": f"1 {n}"}, {"offset": 0}, Role.CORNER) for n in (7, 259)),
)


@kernel(_WRITE, (*WIDE, *SMALL, *COMPLEX, "float16"), polynomial=True, offset=tries(1, -2))
def fill_diagonal_tensor(x: Value, y: Value, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Value:
    """x with y in the place of what `diagonal` gives. For a matrix, y may be a row, [1, n]."""
    places = numbered(x.shape).diagonal(offset, dim1, dim2)
    return assigned(x, places, y.reshape(places.shape))


@gradient(fill_diagonal_tensor, "x_grad")
def fill_diagonal_tensor_grad(out_grad: Value, offset: int, dim1: int, dim2: int) -> Value:
    """out_grad, with zeros on the diagonal. y has no gradient."""
    return cleared(out_grad, numbered(out_grad.shape).diagonal(offset, dim1, dim2))
