"""Elements chosen by their rank in a row or by how often they occur, running extremes, and their gradients."""

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any, Literal

import numpy as np

from ..language import *
from . import ranking
from .rows import Holed
from .unique import Repeating, index_dtype

_DTYPES = (*REAL, "int32", "int64")


def _rows(x: Value, axes: Shape) -> Value:
    """A matrix with a row for each group of elements along the axes."""
    length, count = (prod(n for at, n in enumerate(x.shape) if (at in axes) == inner) for inner in (True, False))
    return x.moved(lambda array: np.moveaxis(np.atleast_1d(array), axes, range(-len(axes), 0)).reshape(count, length))


def _from_rows(rows: Value, shape: Shape, axes: Shape) -> Value:
    order = sorted(range(len(shape)), key=axes.__contains__)
    return rows.reshape(tuple(shape[at] for at in order)).transpose([*map(order.index, range(len(shape)))])


def _taken(rows: Value, best: np.ndarray, given: Value) -> tuple[Value, np.ndarray]:
    """The elements at the places that the kernel gave, where they equal those at the `best`, and those places."""
    places = given.array.reshape(best.shape).clip(0, rows.shape[1] - 1)
    wanted, found = (np.take_along_axis(rows.numbers, each, 1) for each in (best, places))
    places = np.where((wanted == found) | (np.isnan(wanted) & np.isnan(found)), places, best)
    return rows.moved(lambda array: np.take_along_axis(array, places, 1)), places


def _put_back(x: Value, indices: Value, upstream: Value, axis: int) -> Value:
    """Each element of `upstream` added at its index along the axis."""
    places, shape = np.atleast_1d(np.arange(x.size).reshape(x.shape)), x.shape or (1,)
    kept = tuple(1 if at == axis % len(shape) else n for at, n in enumerate(shape))
    places = np.take_along_axis(places, indices.array.reshape(shape if indices.size == x.size else kept), axis)
    return upstream.reshape((upstream.size,)).added_at(places.ravel(), x.size).reshape(x.shape)


@gradient(ranking.argsort, "in_grad", input=UNREAD, descending=INERT, stable=INERT, polynomial=True)
def argsort_grad(indices: Value, input: Value, out_grad: Value, axis: int, descending: bool, stable: bool) -> Value:
    """Each element of out_grad, back at the place that it was sorted from."""
    return _put_back(input, indices, out_grad, axis)


def _kth_shape(x: Any, k: int, axis: int, keepdim: bool) -> Shape:
    at = axis_of(axis, x.ndim)
    if not 1 <= k <= (x.shape or (1,))[at]:
        raise InvalidArgument(f"k is {k}, which axis {axis} of {list(x.shape)} does not have room for")
    return (*x.shape[:at], *(1,) * keepdim, *x.shape[at + 1 :])[: x.ndim]


_KTH = Family(
    _kth_shape,
    Form({"x": "m 3*k", "k": "k"}, {"axis": -1}),
    Form({"x": "2*n m"}, {"k": 2, "axis": 0}),
    Form({"x": "m k", "k": "k"}, {"axis": 1}, Role.CORNER),
    *corners("axis", [("", 0), ("n", -1), ("a 1 c", 1), ("a b c d e f", 3)], k=1),
    *(Form({"x": text.format("2*n")}, {"k": 2, "axis": axis}, role) for text, axis, role in each_axis()),
)
_PLACED: dict[str, Any] = {"x": UNREAD, "polynomial": True}


@kernel(_KTH, _DTYPES, "out indices", indices="int64")
def kthvalue(x: Value, k: int = 1, axis: int = -1, keepdim: bool = False, *, indices: Returned) -> tuple[Value, Value]:
    """The k-th least element along `axis`, counted from 1, and its place. NaN is the largest. Of equals, any."""
    rows = _rows(x, (axis_of(axis, x.ndim),))
    out, places = _taken(rows, np.argsort(rows.numbers, stable=True)[:, k - 1 : k], indices)
    return out.reshape(indices.shape), verbatim(places.reshape(indices.shape))


@gradient(kthvalue, "d_x", k=INERT, keepdim=INERT, **_PLACED)
def kthvalue_grad(x: Value, indices: Value, d_out: Value, k: int, axis: int, keepdim: bool) -> Value:
    """d_out at the places that were taken, and zeros elsewhere."""
    return _put_back(x, indices, d_out, axis)


_ONE_AXIS = Reducing("axis", "keepdim", single=True, identity=False)


@kernel(_ONE_AXIS, _DTYPES, "out indices", x=Repeating(), indices="int64")
def mode(x: Value, axis: int = -1, keepdim: bool = False, *, indices: Returned) -> tuple[Value, Value]:
    """The least of the most frequent values along `axis`, and any place of it. NaN is last, and equals nothing."""
    rows = _rows(x, axis)  # type: ignore
    order, steps = np.argsort(rows.numbers, stable=True), np.arange(rows.shape[1])
    ordered = np.take_along_axis(rows.numbers, order, 1)
    starts = np.maximum.accumulate(np.where(ordered != np.roll(ordered, 1, 1), steps, 0), 1)
    out, places = _taken(rows, np.take_along_axis(order, (steps - starts).argmax(1, keepdims=True), 1), indices)
    return out, verbatim(places)


@gradient(mode.restricted(x=Integers()), "x_grad", keepdim=INERT, **_PLACED)
def mode_grad(x: Value, indices: Value, out_grad: Value, axis: Any, keepdim: bool) -> Value:
    """out_grad at the places that were taken, and zeros elsewhere."""
    return _put_back(x, indices, out_grad, axis[0])


class _Middles(Reducing):
    """A mean of two elements has two places, on one more axis. The reference gets its tensors as they are."""

    def shapes(self, root: Any, arguments: Mapping[str, Any]) -> dict[str, Any]:
        shape = super().shapes(root, arguments)["out"]
        return {"out": shape, "medians": shape + (2,) * (arguments["mode"] == "avg")}

    def evaluate(self, run: Any, values: Mapping[str, Any], shapes: Sequence[Any]) -> Sequence[Any]:
        # A gradient tells a list of one axis from none, though both may mean the same.
        listed = {"one_axis": len(values["axes"]) == 1} if "out_grad" in values else {}
        results = run({**values, **listed, "axes": self.axes(values)})
        return [each.reshape(shape) for each, shape in zip(results, shapes, strict=True)]


def _midway(low: Value, high: Value) -> Value:
    if not low.integral:
        return either((low + high) / 2, low / 2 + high / 2)
    total, vast = (
        low.numbers + high.numbers,
        np.abs(low.numbers * 1.0 + high.numbers) >= format_of(low.array.dtype).largest,
    )
    return where(vast, unspecified(), about((total - np.fmod(total, 2)) // 2))


def _middle(x: Value, axes: Shape, mode: str, given: Value, skips_nan: bool) -> tuple[Value, Value]:
    rows, width = _rows(x, axes), 1 + (mode == "avg")
    if not x.size:
        nothing = unspecified(rows.shape[:1]) if x.integral else value(np.full(rows.shape[:1], np.nan))
        return nothing, unspecified(given.shape)
    length, known = rows.shape[1], (~np.isnan(rows.numbers)).sum(1, keepdims=True)
    ranks = np.hstack([np.maximum(known - 1, 0) // 2, known // 2])[:, :width]
    ranks = ranks if skips_nan else np.where(known < length, known, ranks)
    best = np.take_along_axis(np.argsort(rows.numbers, stable=True), ranks, 1)
    middle, places = _taken(rows, best, given)
    single = ranks[:, 0] == ranks[:, -1]
    # One element has one place, and two have two.
    places = np.where((single == (places[:, 0] == places[:, -1]))[:, None], places, best)
    out = middle if single.all() and width == 1 else where(single, middle[:, 0], _midway(middle[:, 0], middle[:, -1]))
    return out, where(skips_nan & (known == 0), unspecified(), places)


_MIDDLES = _Middles("axes")
_Mode = Literal["avg", "min"]
_SAVED: dict[str, Any] = {"names": {"median_data": "out", "median_index": "medians"}, "keep_dim": INERT}


@kernel(_MIDDLES, _DTYPES, "out medians", medians="int64")
def median(
    x: Value, axes: Ints = (), keep_dim: bool = False, mode: _Mode = "avg", *, medians: Returned
) -> tuple[Value, Value]:
    """The middle element over `axes`, or over all if there are none. A group with a NaN, or with nothing, gives NaN.

    Of two middle elements, "min" takes the lesser and "avg" their mean, which is cut toward 0 in integers. medians is
    the element's place in its group, in row-major order; for "avg" it is the places of both. Of equals, any will do.
    """
    return _middle(x, axes, mode, medians, skips_nan=False)


@gradient(median, "x_grad", **_SAVED)
def median_grad(x: Value, median_data: Value, median_index: Value, out_grad: Value, axes: Ints, **attrs: Any) -> Value:
    """out_grad is shared equally by the elements that equal the median, or else by the two in the middle.

    With "min" and a list of one axis, all of it goes to median_index. Integers are cut toward 0. It is unspecified
    where the median is NaN.
    """
    if not x.size:
        return zeros(x.shape)
    rows, middle = _rows(x, axes).numbers, median_data.numbers.reshape(-1, 1)
    places, up = median_index.array.reshape(len(rows), -1), out_grad.reshape((len(rows), 1))
    equal = (rows == middle) & (attrs["mode"] == "avg" or not attrs["one_axis"])
    chosen = np.where(equal.any(1, keepdims=True), equal, (np.arange(rows.shape[1]) == places[..., None]).any(1))
    count = np.maximum(chosen.sum(1, keepdims=True), 1)
    share = about((up.numbers - np.fmod(up.numbers, count)) // count) if up.integral else up / count
    return _from_rows(where(np.isnan(middle), unspecified(), where(chosen, share, zeros(()))), x.shape, axes)


@kernel(_MIDDLES, _DTYPES, "out medians", x=Holed(), medians="int64")
def nanmedian(
    x: Value, axes: Ints = (), keep_dim: bool = False, mode: _Mode = "avg", *, medians: Returned
) -> tuple[Value, Value]:
    """median of the elements that are not NaN. A group of only NaN gives NaN, and unspecified places."""
    return _middle(x, axes, mode, medians, skips_nan=True)


@gradient(nanmedian, "x_grad", **_SAVED)
def nanmedian_grad(
    x: Value, median_data: Value, median_index: Value, out_grad: Value, axes: Ints, **attrs: Any
) -> Value:
    """As median_grad, with zeros at NaN."""
    return median_grad.reference(x, median_data, median_index, out_grad, axes, **attrs)


class _Running(Rowwise):
    def shapes(self, root: Any, arguments: Mapping[str, Any]) -> dict[str, Any]:
        index_dtype(arguments["dtype"])
        return super().shapes(root, arguments)


def _running(name: str, word: str, combine: np.ufunc) -> list[Definition]:
    def forward(x: Value, axis: int = -1, dtype: Dtype = "int64") -> tuple[Value, Value]:
        leads = (x.numbers == combine.accumulate(x.numbers, axis)) | np.isnan(x.numbers)
        places = np.maximum.accumulate(np.indices(x.shape, sparse=True)[axis] * leads, axis)
        return x.moved(lambda array: np.take_along_axis(array, places, axis)), verbatim(places.astype(dtype))

    def backward(x: Value, indices: Value, out_grad: Value, axis: int, dtype: Dtype) -> Value:
        """Each element of out_grad, added at the place that was taken."""
        return _put_back(x, indices, out_grad, axis)

    forward.__doc__ = f"The {word} element so far along `axis`, and its place. NaN wins, and of equals, the last."
    made = kernel(_Running(), _DTYPES, "out indices", name=name, dtype=tries("int32"), indices=lambda dtype: dtype)(
        forward
    )
    return [made, gradient(made, "x_grad", name=f"{name}_grad", dtype=INERT, **_PLACED)(backward)]


RUNNING = [*_running("cummax", "largest", np.maximum), *_running("cummin", "least", np.minimum)]
