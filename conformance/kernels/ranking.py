"""Sorting, the largest or the least elements of each row, and the places of those that are not 0."""

from typing import Any

import numpy as np

from ..language import *
from .registered import WIDE
from .rows import Crowded, Thin

_DTYPES = (*REAL, "int32", "int64")


def _shape(x: Any, k_scalar: int, axis: int) -> Shape:
    at = axis_of(axis, x.ndim)
    if k_scalar % 1 or not 1 <= k_scalar <= (x.shape or (1,))[at]:
        raise InvalidArgument(f"k is {k_scalar}, which axis {axis} of {list(x.shape)} does not have room for")
    return (*x.shape[:at], int(k_scalar), *x.shape[at + 1 :])[: x.ndim]


_FEW = [
    ("", 1, 0),
    ("n", 1, 0),
    ("m n", 1, 1),
    ("a 9 c", 5, -2),
    ("m 1000", 5, -1),
    ("m 1000", 300, 1),
    ("a b c d e f", 2, 3),
]
_TOP = Family(
    _shape,
    Form({"x": "m 3*k", "k_scalar": "k"}, {"axis": -1}),
    Form({"x": "2*n m"}, {"k_scalar": 2, "axis": 0}),
    Form({"x": "m k", "k_scalar": "k"}, {"axis": -1}, Role.CORNER),
    *(Form({"x": x}, {"k_scalar": k, "axis": axis}, Role.CORNER) for x, k, axis in _FEW),
    *(Form({"x": text.format("2*n")}, {"k_scalar": 2, "axis": axis}, role) for text, axis, role in each_axis()),
    cuts=lambda x, axis: along(("x", "out", "indices"), x.ndim, axis),
)


def _rows(array: np.ndarray, axis: int) -> np.ndarray:
    return np.moveaxis(np.atleast_1d(array), axis, -1)


@kernel(_TOP, (*_DTYPES, "float16"), "out indices", x=Crowded(), indices="int64")
def topk(
    x: Value, k_scalar: Scalar = 1, axis: int = -1, largest: bool = True, sorted: bool = True, *, indices: Returned
) -> tuple[Value, Value]:
    """The k largest or least elements along `axis`, and their places. NaN is the largest.

    Of equal elements, any may be taken or come first. Unless `sorted`, any order is right.
    """
    rows, k, given = _rows(x.numbers, axis), int(k_scalar), _rows(indices.array, axis)
    order = np.argsort(rows[..., ::-1] if largest else rows, kind="stable")
    best = rows.shape[-1] - 1 - order[..., : -k - 1 : -1] if largest else order[..., :k]
    wanted, taken = (np.take_along_axis(rows, at, -1) for at in (best, given.clip(0, rows.shape[-1] - 1)))
    wanted, taken = (wanted, taken) if sorted else (np.sort(wanted), np.sort(taken))
    valid = ((wanted == taken) | (np.isnan(wanted) & np.isnan(taken))) & (given >= 0) & (given < rows.shape[-1])
    valid = valid.all(-1, keepdims=True) & np.diff(np.sort(given)).all(-1, keepdims=True)
    places = np.moveaxis(np.where(valid, given, best), -1, axis)
    out = x.moved(lambda array: np.take_along_axis(np.atleast_1d(array), places, axis))
    return out.reshape(indices.shape), verbatim(places.reshape(indices.shape))


_UNUSED: dict[str, Any] = {"x": UNREAD, "indices": (Index("x", "axis"), "int64")}
_UNUSED |= dict.fromkeys(("k", "largest", "sorted"), INERT)


@gradient(topk, "x_grad", dtypes=_DTYPES, names={"k": "k_scalar"}, polynomial=True, **_UNUSED)
def topk_grad(x: Value, indices: Value, out_grad: Value, k: Scalar, axis: int, largest: bool, sorted: bool) -> Value:
    """out_grad at the places that were taken, and zeros elsewhere."""
    places = np.take_along_axis(np.atleast_1d(np.arange(x.size).reshape(x.shape)), np.atleast_1d(indices.array), axis)
    return out_grad.reshape((out_grad.size,)).added_at(places.ravel(), x.size).reshape(x.shape)


@kernel(Rowwise(), (*WIDE, *HALF, "uint8"), "output indices", input=Crowded(), indices="int64")
def argsort(input: Value, axis: int = -1, descending: bool = False, stable: bool = False) -> tuple[Valid, Valid]:
    """input in order along `axis`, and the place that each element came from. NaN is the largest.

    Equal elements keep their order if `stable`, and may otherwise come in any.
    """
    numbers, last = input.numbers, input.shape[axis] - 1
    rising = np.argsort(np.flip(numbers, axis) if descending else numbers, axis, stable=True)
    order = last - np.flip(rising, axis) if descending else rising
    ordered = np.take_along_axis(numbers, order, axis)

    def taken(indices: np.ndarray) -> np.ndarray:
        return np.take_along_axis(numbers, indices.clip(0, last), axis)

    def same(mine: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        return (mine == theirs) | (np.isnan(mine) & np.isnan(theirs))

    def signed(output: np.ndarray, indices: np.ndarray) -> np.ndarray:
        return (output != 0) | (np.signbit(output) == np.signbit(taken(indices)))

    return Valid(
        ordered,
        Holds("it must be the input in order", lambda output: same(output, ordered)),
        Holds("a zero must keep its sign", signed),
    ), Valid(
        order,
        Holds("each place must occur once", lambda indices: np.sort(indices, axis) == np.sort(order, axis)),
        Holds("it must put the input in order", lambda indices: same(taken(indices), ordered)),
        Holds("equal elements must keep their order", lambda indices: (indices == order) | (not stable)),
    )


def _found_shape(condition: Any) -> Shape:
    if not condition.ndim:
        raise InvalidArgument("condition needs an axis")
    return AtMost(condition.size), condition.ndim


_SEARCH = Family(_found_shape, *(form for form in of_any_rank(FIRST) if form.rank))


@kernel(_SEARCH, (*WIDE, *COMPLEX, "bfloat16", "bool"), condition=Thin(), out="int64")
def nonzero(condition: Value) -> Value:
    """A row of coordinates for each element that is not 0, in row-major order. NaN is not 0."""
    return verbatim(np.argwhere(condition.numbers != 0))
