"""The kernels behind x[i, j] and x[i, j] = value, where i and j are tensors. A negative index counts from the end."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np

from ..language import *
from .masks import drawn_mask
from .places import (
    accumulated,
    assigned,
    broadcast_shape,
    cleared,
    flat,
    gathered,
    numbered,
    overwritten,
    require_fit,
    totals,
    winners,
    writers_grad,
)
from .registered import EVERY

_Arguments = Mapping[str, Any]


def _axes(indices: list[Any]) -> list[int]:
    """The first axis of x that each addresses, and then the first that none does."""
    return np.cumsum([0, *(each.ndim if each.dtype == bool else 1 for each in indices)]).tolist()


@dataclass(frozen=True)
class _Subscripts(Index):
    """A list of indices and masks for the leading axes. A mask holds as often as the other arguments need it to."""

    place: int = 0
    masks = True

    def item(self, place: int) -> "_Subscripts":
        return replace(self, place=place)

    def extent(self, arguments: _Arguments) -> int:
        return (*arguments["x"].shape[_axes(arguments["indices_v"])[self.place] :], 0)[0]

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: _Arguments) -> np.ndarray:
        indices, value = arguments["indices_v"], arguments["value"]
        if indices[self.place].dtype != bool:
            return super().fold(drawn, rng, arguments)
        counts = [each.shape[-1] for each in indices if each.dtype != bool and each.ndim]
        counts += value.shape[: max(value.ndim - arguments["x"].ndim + _axes(indices)[-1], 0)][-1:]
        counts += [each.sum() for each in indices[: self.place] if each.dtype == bool]
        count = next((each for each in counts if each != 1), None)
        if count is None:
            count = min(drawn_mask(rng, drawn.shape).sum(), *(each.size for each in indices if each.dtype == bool))
        return rng.permutation(drawn.size).reshape(drawn.shape) < count

    def check(self, name: str, array: Any, arguments: _Arguments) -> None:
        for place, each in enumerate(array):
            if each.dtype != bool:
                Index.check(self.item(place), f"{name}[{place}]", each, arguments)


def _put_shape(x: Any, indices_v: list[Any], value: Any) -> Shape:
    axes = _axes(indices_v)
    if axes[-1] > x.ndim:
        raise InvalidArgument(f"the indices address {axes[-1]} axes, and x has {x.ndim}")
    for at, mask in ((at, each) for at, each in zip(axes, indices_v, strict=False) if each.dtype == bool):
        if not mask.ndim or mask.shape != x.shape[at : at + mask.ndim]:
            raise InvalidArgument(f"a mask of {list(mask.shape)} does not fit {list(x.shape)} from axis {at}")
    shapes = [(int(each.sum()),) if each.dtype == bool else each.shape for each in indices_v]
    require_fit("value", value.shape, (*broadcast_shape(shapes), *x.shape[axes[-1] :]))
    return x.shape


def _put_form(role: Role, x: str, value: str, *indices: str) -> Form:
    """A mask's shape begins with a question mark."""
    named = {f"indices_v[{at}]": each for at, each in enumerate(indices)}
    shapes = {name: each.removeprefix("?") for name, each in named.items()}
    return Form({"x": x, **shapes, "value": value}, role=role, masks=tuple(n for n in named if named[n] != shapes[n]))


def _put_work(x: Any, indices_v: list[Any]) -> int:
    rows = np.prod(broadcast_shape([each.shape for each in indices_v if each.dtype != bool]))
    return int(rows * np.prod(x.shape[_axes(indices_v)[-1] :]))


_PUTS = {
    Role.MAIN: [("a b", "n", "n", "n"), ("m d", "n d", "n")],
    Role.VARIANT: [
        *(("m", "", "n"), ("a b", "1", "m 1", "n"), ("a b d", "d", "n", "n")),
        *(("a b", "1", "?a b"), ("2*m d", "m d", "?2*m"), ("a b d", "d", "?a b")),
    ],
    Role.CORNER: [
        *(("2*m b", "m", "?2*m", "m"), ("a 3*n", "n", "n", "?3*n"), ("3 4", "2", "?3", "?4"), ("a b", "n", "", "n")),
        *(("a b c", "m 1 c", "m n", "n"), ("a b c d e f", "n 1 f", "n", "1", "n", "n")),
    ],
}
_PUT = Family(_put_shape, *(_put_form(role, *row) for role in _PUTS for row in _PUTS[role]), work=_put_work)


def _subscripted(x: Value, indices: list[Value]) -> np.ndarray:
    return np.asarray(numbered(x.shape)[tuple(each.array for each in indices)])


@kernel(_PUT, EVERY, polynomial=True, gathers=True, indices_v=_Subscripts("x", negative=True), out=CONTESTED)
def index_put(x: Value, indices_v: list[Value], value: Value, accumulate: bool = False, *, out: Returned) -> Value:
    """x with x[indices] = value, or with `accumulate` += value, by NumPy's rules. An index may be a mask of bool.

    Repeated indices add up, and without `accumulate` any writer may win.
    """
    places = _subscripted(x, indices_v)
    return accumulated(x, places, value) if accumulate else overwritten(x, places, value, out)


def _written_grads(out_grad: Value, places: np.ndarray, value: Value) -> tuple[Value, Value | Claim]:
    return cleared(out_grad, places), writers_grad(out_grad, places, lambda each: gathered(each, value.shape))


@gradient(index_put, "x_grad value_grad", x=UNREAD, value=UNREAD)
def index_put_grad(
    x: Value, indices_v: list[Value], value: Value, out_grad: Value, accumulate: bool
) -> tuple[Value, Value | Claim]:
    """value_grad is out_grad[indices], summed down to value's shape. x_grad is out_grad.

    Without `accumulate`, x_grad has zeros where x was written. A repeated index's out_grad then goes to its last
    writer; or else to all of them, as in PHI, or to the first.
    """
    places = _subscripted(x, indices_v)
    if accumulate:
        return out_grad, gathered(flat(out_grad)[places], value.shape)
    return _written_grads(out_grad, places, value)


def _is_mask(index: list[Any]) -> bool:
    return len(index) == 1 and index[0].dtype == bool


@dataclass(frozen=True)
class _Strided(Index):
    """A list of indices into a view of x, which must lie within it."""

    place: int = 0
    masks: bool = False  # type: ignore

    def item(self, place: int) -> "_Strided":
        return replace(self, place=place)

    def extent(self, arguments: _Arguments) -> int:
        return (*arguments["index_dims"][self.place :], 0)[0]

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: _Arguments) -> np.ndarray:
        return drawn_mask(rng, drawn.shape) if _is_mask(arguments["index"]) else super().fold(drawn, rng, arguments)

    def check(self, name: str, array: Any, arguments: _Arguments) -> None:
        indices = [] if self.masks and _is_mask(array) else array
        x, offset, steps = arguments["x"], arguments["slice_offset"], arguments["index_strides"][: len(indices)]
        for place, each in enumerate(indices):
            if each.dtype != np.int64:
                raise InvalidArgument(f"{name}[{place}] must be int64, not {each.dtype}")
            Index.check(self.item(place), f"{name}[{place}]", each, arguments)
        if any(each % x.itemsize for each in (offset, *steps)):
            raise InvalidArgument(f"index_strides and slice_offset must be multiples of {x.itemsize} bytes")
        extents = (*arguments["input_dims"], *arguments["index_dims"][: len(steps)])
        strides = (*arguments["input_strides"], *(each // x.itemsize for each in steps))
        spans = [(extent - 1) * stride for extent, stride in zip(extents, strides, strict=True)]
        low, high = (offset // x.itemsize + sum(side(each, 0) for each in spans) for side in (min, max))
        if 0 not in extents and not 0 <= low <= high < x.size:
            raise InvalidArgument(f"the view reaches from element {low} to {high}, and x has {x.size}")


def _index_shape(index_dims: Ints, count: int) -> Shape:
    """That in which `count` indices broadcast."""
    rest = (*index_dims[count + 1 :], -1)
    return rest[: rest.index(-1)]


def _viewed(index: list[Any], input_dims: Ints, input_strides: Ints, index_dims: Ints, index_strides: Ints) -> Shape:
    count, shape = len(index), _index_shape(index_dims, len(index))
    if len(input_strides) != len(input_dims) or len(input_dims) > MAX_RANK or min(input_dims, default=0) < 0:
        raise InvalidArgument(f"no view has the extents {list(input_dims)} and the strides {list(input_strides)}")
    if _is_mask(index):
        if index[0].shape != input_dims:
            raise InvalidArgument(f"the mask has shape {list(index[0].shape)}, not {list(input_dims)}")
        return input_dims
    if len(index_strides) != count or index_dims[count : count + 1] != (-1,) or min(index_dims[:count]) < 0:
        raise InvalidArgument(f"each of the {count} indices needs a stride and an extent, and the extents a -1 after")
    if len(shape) > len(input_dims) or any(each.size != prod(shape) for each in index):
        raise InvalidArgument(f"the indices must have the shape {list(shape)}, of rank {len(input_dims)} or less")
    require_fit("index", shape, input_dims)
    return input_dims


def _places(x: Value, index: list[Value], attrs: _Arguments) -> np.ndarray:
    size, dims, shape = x.array.itemsize, attrs["input_dims"], _index_shape(attrs["index_dims"], len(index))
    places = np.full(dims, attrs["slice_offset"] // size)
    for along, stride in zip(np.indices(dims, sparse=True), attrs["input_strides"], strict=True):
        places += along * stride
    if _is_mask([each.array for each in index]):
        return places[index[0].array]
    for each, extent, stride in zip(index, attrs["index_dims"], attrs["index_strides"], strict=False):
        places += each.numbers.reshape(shape) % max(extent, 1) * (stride // size)
    return places


#: Each row is x; the view's extents and strides; the indexed extents and their strides; an index; the offset; a value.
_VIEWS = {
    Role.MAIN: [
        ("m d", "n d", "0 1", "m", "d", "n 1", "0", "n d"),  # x[i]
        ("a b", "n", "0", "a b", "b 1", "n", "0", "n"),  # x[i, j]
    ],
    Role.VARIANT: [
        ("m", "n", "0", "m", "1", "n", "0", ""),  # x[i]
        ("a m", "a n", "m 0", "m", "1", "1 n", "0", "n"),  # x[:, i]
        ("m d", "a n d", "0 0 1", "m", "d", "a n 1", "0", "d"),  # x[i], with a matrix for i
        ("a b d", "n d", "0 1", "a b", "b*d d", "n 1", "0", "n 1"),  # x[i, j]
        ("a b c", "n b", "0 c", "a c", "b*c 1", "n 1", "0", "n b"),  # x[i, :, j]
        ("2*a m", "a n", "2*m 0", "m", "1", "1 n", "m", "a n"),  # x[1::2, i]
    ],
    Role.CORNER: [
        ("a m c", "a n c", "m*c 0 1", "m", "c", "1 n 1", "0", "1"),  # x[:, i, :]
        ("3 m", "3 n", "-1*m 0", "m", "1", "1 n", "2*m", "3 n"),  # x[::-1, i]
        ("3 m", "n", "0", "m", "1", "n", "2*m", "n"),  # x[2, i]
        ("a b c d e", "n d e", "0 e 1", "a b c", "b*c*d*e c*d*e d*e", "n 1 1", "0", "d 1"),  # x[i, j, k]
    ],
}


_MASKED = [
    Form(
        {"x": x, "index[0]": dims, "input_dims": dims, "input_strides": strides, "slice_offset": offset}
        | {"index_dims": dims, "index_strides": "n 1"},
        role=Role.VARIANT,
        masks=("index[0]",),
    )
    # x[:, mask] and x[mask, 1]
    for x, dims, strides, offset in (("m n", "m n", "n 1", "0"), ("m 3 n", "m n", "3*n 1", "n"))
]


def _view_form(role: Role, row: tuple[str, ...], valued: bool, combining: bool) -> Form:
    x, dims, strides, extents, steps, index, offset, value = row
    count = len(extents.split())
    shapes = {"x": x, **{f"index[{at}]": " ".join(filter(str.isalpha, index.split())) for at in range(count)}}
    shapes |= {"value": value} if valued else {}
    shapes |= {"input_dims": dims, "input_strides": strides, "index_dims": extents + f" -1 {index}" * count}
    # A GPU's kernel may ignore the strides of a call that is not combined, which is x[i] and nothing else.
    combined = {"is_combined": True} if combining and (count > 1 or not x.startswith("m")) else {}
    return Form(shapes | {"index_strides": steps, "slice_offset": offset}, combined, role)


def _views(rule: Any, *others: Form, valued: bool = False, combining: bool = False) -> Family:
    forms = (_view_form(role, row, valued, combining) for role in _VIEWS for row in _VIEWS[role])
    return Family(rule, *forms, *others, work=lambda input_dims: prod(input_dims))


_VIEWING: dict[str, Any] = {
    "polynomial": True,
    "index": _Strided("x", negative=True),
    **dict.fromkeys(("index_strides", "slice_offset"), IN_BYTES),
}


@kernel(_views(_viewed, combining=True), EVERY, accumulate=INERT, is_combined=INERT, **_VIEWING)
def index_elementwise_get(
    x: Value,
    index: list[Value],
    input_dims: Ints,
    input_strides: Ints,
    index_dims: Ints,
    index_strides: Ints,
    slice_offset: int = 0,
    accumulate: bool = True,
    is_combined: bool = False,
) -> Value:
    """A tensor of the shape `input_dims`, read from x's memory by strides and by int64 indices that broadcast to it.

    Element p lies slice_offset + Σ index[k][p]·index_strides[k] bytes, and Σ p[i]·input_strides[i] elements, into x.
    `index_dims` has the extent that each index addresses, then -1 and the shape that the indices are taken to have.
    All after a second -1 is ignored. A case file gives `index_strides` and `slice_offset` in elements.
    """
    return flat(x)[_places(x, index, locals())]


@gradient(index_elementwise_get, "x_grad", x=UNREAD, is_combined=INERT, x_grad=CONTESTED)
def index_elementwise_get_grad(
    x: Value,
    index: list[Value],
    out_grad: Value,
    input_dims: Ints,
    input_strides: Ints,
    index_dims: Ints,
    index_strides: Ints,
    slice_offset: int,
    accumulate: bool = True,
    is_combined: bool = False,
    *,
    x_grad: Returned,
) -> Value:
    """out_grad, added to the places that it was taken from. Without `accumulate`, one of several may also win."""
    places = _places(x, index, locals())
    total = totals(x.shape, places, out_grad)
    if accumulate:
        return total
    won = winners(places.ravel(), out_grad.array.ravel(), x_grad)
    return where(won, x_grad.array.astype(x.array.dtype), total)


def _written(x: Any, index: list[Any], value: Any, **attrs: Any) -> Shape:
    view = _viewed(index, *(attrs[name] for name in ("input_dims", "input_strides", "index_dims", "index_strides")))
    require_fit("value", np.shape(value), view)
    return x.shape


_FILLING = _VIEWING | {
    "index": _Strided("x", negative=True, masks=True),
    "value": tries(0.1, -100_003, 2**53 + 1, -np.inf, usual=2.5),
}


@kernel(_views(_written, *_MASKED), EVERY, out=CONTESTED, **_FILLING)
def index_elementwise_put(
    x: Value,
    index: list[Value],
    value: Scalar = 0,
    *,
    input_dims: Ints,
    input_strides: Ints,
    index_dims: Ints,
    index_strides: Ints,
    slice_offset: int = 0,
) -> Value:
    """x with `value`, converted as `full`'s is, at the places that `index_elementwise_get` reads.

    The index may instead be one mask of the shape `input_dims`. `index_dims` and `index_strides` are then ignored.
    """
    return assigned(x, _places(x, index, locals()), converted(value.array))


@gradient(index_elementwise_put, "x_grad", x=UNREAD, x_grad=CONTESTED)
def index_elementwise_put_grad(
    x: Value,
    index: list[Value],
    out_grad: Value,
    input_dims: Ints,
    input_strides: Ints,
    index_dims: Ints,
    index_strides: Ints,
    slice_offset: int,
) -> Value:
    """out_grad, with zeros where x was written."""
    return cleared(out_grad, _places(x, index, locals()))


@kernel(_views(_written, valued=True), EVERY, out=CONTESTED, **_VIEWING)
def index_elementwise_put_with_tensor(
    x: Value,
    index: list[Value],
    value: Value,
    input_dims: Ints,
    input_strides: Ints,
    index_dims: Ints,
    index_strides: Ints,
    slice_offset: int = 0,
    *,
    out: Returned,
) -> Value:
    """`index_elementwise_put` of a tensor that broadcasts to `input_dims`. Of a repeated index, any writer may win."""
    return overwritten(x, _places(x, index, locals()), value, out)


@gradient(index_elementwise_put_with_tensor, "x_grad value_grad", x=UNREAD, value=UNREAD, x_grad=CONTESTED)
def index_elementwise_put_with_tensor_grad(
    x: Value, index: list[Value], value: Value, out_grad: Value, **attrs: Any
) -> Any:
    """As `index_put_grad` without `accumulate`."""
    return _written_grads(out_grad, _places(x, index, attrs), value)
