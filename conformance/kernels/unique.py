"""The distinct elements of a tensor, or its distinct slices, with where and how often each occurs."""

from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np

from ..language import *
from .rows import Crowded


class Repeating(Domain):
    """Along each axis, most slices are copies of others, and often of the one before."""

    native = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        for axis, extent in enumerate(drawn.shape if drawn.size else ()):
            picks = rng.integers(max(extent // int(rng.choice([1, 2, 5])), min(extent, 2)), size=(extent,))
            drawn = drawn.take(
                np.take(picks, np.maximum.accumulate(np.arange(extent) * (rng.random(extent) < 0.7))), axis
            )
        return Crowded().fold(drawn, rng, arguments)


def index_dtype(dtype: str) -> str:
    if dtype not in ("int32", "int64"):
        raise InvalidArgument(f"dtype is {dtype}, not int32 or int64")
    return dtype


def _shapes(x: Any, axis: Ints, dtype: str, indices: bool, index: bool, counts: bool) -> list[Shape | None]:
    index_dtype(dtype)
    if len(axis) > 1 or (axis and not x.ndim):
        raise InvalidArgument(f"axis is {list(axis)}, which is neither empty nor one axis of {list(x.shape)}")
    shape, at = (x.shape, axis_of(axis[0], x.ndim)) if axis else ((x.size,), 0)
    most = AtMost(shape[at])
    made = zip(((most,), (shape[at],), (most,)), (indices, index, counts), strict=True)
    return [(*shape[:at], most, *shape[at + 1 :]), *(each if wanted else None for each, wanted in made)]


def _sorted_shapes(
    x: Any, axis: Ints, dtype: str, is_sorted: bool, return_index: bool, return_inverse: bool, return_counts: bool
) -> list[Shape | None]:
    if is_sorted:
        return _shapes(x, axis, dtype, return_index, return_inverse, return_counts)
    return _shapes(x, (), dtype, False, True, False)


def _runs_shapes(x: Any, axis: Ints, dtype: str, return_inverse: bool, return_counts: bool) -> list[Shape | None]:
    out, _, *others = _shapes(x, axis, dtype, False, return_inverse, return_counts)
    return [out, *others]


def _groups(x: Value, axis: Ints, sorts: bool) -> tuple[np.ndarray, np.ndarray]:
    """The first place of each group of equal slices, and the group of each slice."""
    slices = x.numbers.swapaxes(0, axis[0]) if axis else x.numbers.ravel()
    rows = slices.reshape(len(slices), prod(slices.shape[1:]))
    order = np.lexsort(rows.T[::-1]) if sorts and rows.size else np.arange(len(rows))
    starts = np.concatenate([np.ones(len(rows), bool)[:1], (rows[order[1:]] != rows[order[:-1]]).any(1)])
    return order[starts], (starts.cumsum() - 1)[order.argsort()]


def _at(x: Value, axis: Ints, places: np.ndarray) -> Value:
    return value(x.array.take(places, axis[0] if axis else None))


_FORMS = [
    Form({"x": "n"}),
    Form({"x": "m n"}, {"axis": (0,)}),
    Form({"x": "m n"}, role=Role.VARIANT),
    *(Form({"x": text.format("n")}, {"axis": (axis,)}, role) for text, axis, role in each_axis()),
    *corners("axis", [("", ()), ("a b c d e f", ())]),
]
_DTYPES, _ASKED = (*REAL, "int32", "int64"), tries(False, True, usual=True)
_TRAITS: dict[str, Any] = {"x": Repeating(), "dtype": tries("int32"), "return_inverse": _ASKED, "return_counts": _ASKED}
_TRAITS |= dict.fromkeys(("index", "counts"), lambda dtype: dtype)


@kernel(
    Family(_sorted_shapes, *_FORMS),
    _DTYPES,
    "out indices index counts",
    return_index=_ASKED,
    indices=lambda dtype: dtype,
    **_TRAITS,
)
def unique_raw(
    x: Value,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: Ints = (),
    dtype: Dtype = "int64",
    is_sorted: bool = True,
) -> tuple[Any, ...]:
    """unique. Unless `is_sorted`, x is flat, out is in order of first occurrence, and only out and index are made."""
    axis = axis if is_sorted else ()
    first, group = _groups(x, axis, sorts=True)
    if not is_sorted:
        first, group = np.sort(first), first.argsort().argsort()[group]
    occurs = Holds(
        "it must be a place of that slice",
        lambda own: np.append(group, -1)[own.clip(-1, len(group))] == np.arange(len(first)),
    )
    places = Valid(first.astype(dtype), occurs) if axis else verbatim(first.astype(dtype))
    return _at(x, axis, first), places, verbatim(group.astype(dtype)), verbatim(np.bincount(group).astype(dtype))


unique = alias(
    unique_raw,
    "unique(x, return_index, return_inverse, return_counts, axis, dtype)",
    """The distinct elements of x in rising order, or its distinct slices along `axis`. NaN is last, and equals nothing.

Slices are compared in row-major order, once `axis` has changed places with axis 0. indices is the first place of each
element, or any place of each slice; index is where each of x lies in out; counts is how often each occurs. Each of
those is made only if it is asked for.""",
)


@kernel(Family(_runs_shapes, *_FORMS), _DTYPES, "out index counts", **_TRAITS)
def unique_consecutive(
    x: Value, return_inverse: bool = False, return_counts: bool = False, axis: Ints = (), dtype: Dtype = "int64"
) -> tuple[Value, ...]:
    """One of each run of equal elements, or of equal slices along `axis`. NaN equals nothing.

    index is the run of each, and counts the length of each run. Each is made only if it is asked for.
    """
    first, group = _groups(x, axis, sorts=False)
    return _at(x, axis, first), verbatim(group.astype(dtype)), verbatim(np.bincount(group).astype(dtype))
