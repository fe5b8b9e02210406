"""Kernels that add to a tensor, or otherwise combine with it, at given indices; and `index_sample`."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ..language import *
from . import gather
from .integers import fits, in_integers, quotient
from .places import accumulated, assigned, backward_forms, cleared, flat, numbered, overwritten, writers_grad
from .registered import WIDE
from .slopes import passed

_COMMON = (*REAL, "int32", "int64")


@kernel("b m, b n -> b n", _COMMON + COMPLEX, polynomial=True, index=Index("x", 1))
def index_sample(x: Value, index: Value) -> Value:
    """x[i, index[i, j]]. A negative index is invalid."""
    return gather.take_along_axis.reference(x, index, 1)


@gradient(index_sample, "in_grad", x=UNREAD)
def index_sample_grad(x: Value, index: Value, out_grad: Value) -> Value:
    """out_grad, added to the places that it was taken from. Repeated indices add up."""
    return gather.take_along_axis_grad.reference(x, index, out_grad, 1)


def _places(reader: Definition, x: Value, *arguments: Any) -> np.ndarray:
    """Those from which this kernel reads."""
    return reader.reference(verbatim(numbered(x.shape)), *arguments).array


def _slices(x: Any, index: Any, axis: int) -> Shape:
    at = axis_of(axis, x.ndim)
    if not x.ndim or index.ndim != 1:
        raise InvalidArgument(f"x needs an axis and index is a vector, not {list(x.shape)} and {list(index.shape)}")
    return (*x.shape[:at], index.size, *x.shape[at + 1 :])


def _forms(rows: dict[Role, list[tuple[Any, ...]]], *names: str) -> list[Form]:
    """Each row has the shapes of x and of `names`, and may end with an axis."""
    return [
        Form(dict(zip(("x", *names), row, strict=False)), {"axis": row[-1]} if row[1 + len(names) :] else {}, role)
        for role in rows
        for row in rows[role]
    ]


_SLICES = {
    Role.MAIN: [("m d", "n", 0), ("a m 2", "n", 1)],
    Role.VARIANT: [("m", "n", 0), ("a m", "n", 1), ("m b c", "n", 0), ("a b m", "n", -1), ("a b m d", "n", 2)],
    Role.CORNER: [("a b m d e", "n", -3)],
}
_ADD = Family(lambda x, index, axis: {"add_value": _slices(x, index, axis)}, *_forms(_SLICES, "index"))


@kernel(_ADD, (*_COMMON, "float16"), "output", polynomial=True, index=Index("x", "axis", negative=True))
def index_add(x: Value, index: Value, add_value: Value, axis: int = 0) -> Value:
    """x, with each slice of add_value along `axis` added to the slice at its index. Repeated indices add up."""
    return accumulated(x, _places(gather.index_select, x, index, axis), add_value)


def _grads(name: str, shape: Shape, out_grad: Any) -> dict[str, Shape]:
    return {name: shape, f"{name}_grad": shape, "x_grad": out_grad.shape}


_UNADD = Family(
    lambda out_grad, index, axis: _grads("add_value", _slices(out_grad, index, axis), out_grad),
    *backward_forms(_forms(_SLICES, "index")),
)


@gradient(index_add, "x_grad add_value_grad", family=_UNADD, add_value=UNREAD, index=Index("out_grad", "axis", True))
def index_add_grad(index: Value, add_value: Value, out_grad: Value, axis: int) -> tuple[Value, Value]:
    """x_grad is out_grad, and add_value_grad is its slices at the indices."""
    return out_grad, gather.index_select.reference(out_grad, index, axis)


def _addressed(x: Any, index: Any) -> Shape:
    return gather.gather_nd.lineage.shapes({"x": x, "index": index})["out"]


_ADDRESSES = {
    Role.MAIN: [("m d", "n 1"), ("a b", "n 2")],
    Role.VARIANT: [("m", "n 1"), ("a 3 d", "n 2"), ("a b c", "m n 3")],
    Role.CORNER: [("a b", "2"), ("a b", "n 0"), ("a b c d e", "m n 4")],
}
_ADD_AT = Family(lambda x, index: {"updates": _addressed(x, index)}, *_forms(_ADDRESSES, "index"))


@kernel(_ADD_AT, (*_COMMON, "uint8"), polynomial=True, index=Coordinates("x", negative=True))
def scatter_nd_add(x: Value, index: Value, updates: Value) -> Value:
    """x, with updates added to what `gather_nd` reads. Repeated indices add up."""
    return accumulated(x, _places(gather.gather_nd, x, index), updates)


_UNADD_AT = Family(
    lambda out_grad, index: _grads("updates", _addressed(out_grad, index), out_grad),
    *backward_forms(_forms(_ADDRESSES, "index")),
)


@gradient(
    scatter_nd_add, "x_grad updates_grad", family=_UNADD_AT, updates=UNREAD, index=Coordinates("out_grad", -1, True)
)
def scatter_nd_add_grad(index: Value, updates: Value, out_grad: Value) -> tuple[Value, Value]:
    """x_grad is out_grad, and updates_grad is what `gather_nd` reads of it."""
    return out_grad, gather.gather_nd.reference(out_grad, index)


@dataclass(frozen=True)
class _Meeting(Over):
    """The elements of a vector that go to each of `size` places."""

    places: np.ndarray
    size: int

    def __call__(self, combine: Any, array: np.ndarray) -> np.ndarray:
        found = np.full(self.size, combine.identity, array.dtype)
        combine.at(found, self.places, array)
        return found


class _Peers(_Meeting):
    """For each element, the others that go to its place."""

    def __call__(self, combine: Any, array: np.ndarray) -> np.ndarray:
        order, found = np.argsort(self.places, kind="stable"), np.full(array.shape, combine.identity, array.dtype)
        for way in (order, order[::-1]):
            # A scan by doubling over those that come before it, which stops at another place.
            places, before, reach = self.places[way], np.full(array.shape, combine.identity, array.dtype), 1
            np.copyto(before[1:], array[way[:-1]], where=places[1:] == places[:-1])
            while (same := places[reach:] == places[:-reach]).any():
                before[reach:] = np.where(same, combine(before[reach:], before[:-reach]), before[reach:])
                reach *= 2
            found[way] = combine(found[way], before)
        return found


def _put_shape(x: Any, index: Any, value: Any, axis: int) -> Shape:
    gather.take_along_axis.lineage.shapes({"x": x, "index": index, "axis": axis})
    if value.ndim != index.ndim or any(np.less(value.shape, index.shape)):
        raise InvalidArgument(f"an index of {list(index.shape)} does not lie within value's {list(value.shape)}")
    return x.shape


def _corner(index: Value) -> tuple[slice, ...]:
    return tuple(map(slice, index.shape))


def _members(x: Value, places: np.ndarray, given: Value, include_self: bool) -> tuple[Value, _Meeting, np.ndarray]:
    """All that is combined, where each goes, and the places of x that come first among them."""
    kept = np.flatnonzero(include_self | (np.bincount(places.ravel(), minlength=x.size) == 0))
    meeting = _Meeting((0,), np.concatenate([kept, places.ravel()]), x.size)
    return joined(np.concatenate, [flat(x)[kept], flat(given)]), meeting, kept


def _combined(members: Value, meeting: _Meeting, reduce: str) -> Value:
    if reduce in ("mul", "multiply"):
        return multiplied(members, meeting)
    if reduce in ("amax", "amin"):
        found = np.empty(meeting.size, members.numbers.dtype)
        found[meeting.places] = members.numbers
        (np.maximum if reduce == "amax" else np.minimum).at(found, meeting.places, members.numbers)
        return value(found.astype(members.array.dtype))
    total = members.added_at(meeting.places, meeting.size)
    if reduce == "add":
        return total
    counts = meeting.counts(members.shape)
    return open_at(~fits(total), total.numbers // counts) if in_integers() else total / counts


_PUTS = {
    Role.MAIN: [("a m", "a n", "a n", 1), ("m d", "n d", "n d", 0)],
    Role.VARIANT: [("m", "n", "n", 0), ("a m c", "a n c", "a n c", 1), ("a b m", "a b n", "a b n", 2)],
    Role.CORNER: [
        *(("5 m 4", "3 n 2", "3 n 2", 1), ("4 m", "3 2", "5 4", 1), ("3 3", "3 3", "3 3", -1)),
        *(("3 m 2", "3 n 2", "3 n 2", -2), ("m 3 2", "n 3 2", "n 3 2", -3)),
        ("a b m d e", "a b n d e", "a b n d e", 2),
    ],
}
_PUT = Family(_put_shape, *_forms(_PUTS, "index", "value"), work=lambda x, index: 2 * (x.size + index.size))
_Reduce = Literal["assign", "add", "mul", "multiply", "mean", "amax", "amin"]


@kernel(_PUT, (*WIDE, "uint8"), index=Index("x", "axis", negative=True), out=CONTESTED)
def put_along_axis(
    x: Value,
    index: Value,
    value: Value,
    axis: int,
    reduce: _Reduce = "assign",
    include_self: bool = True,
    *,
    out: Returned,
) -> Value:
    """x, with value put where `take_along_axis` reads. Of a value that is larger than index, the leading corner counts.

    For "assign", any writer of a repeated index may win. Otherwise a place's values are reduced, and with
    `include_self` x's too. NaN wins. A mean of integers is rounded down, and unspecified where their sum overflows.
    """
    places, given = _places(gather.take_along_axis, x, index, axis), value[_corner(index)]
    if reduce == "assign":
        return overwritten(x, places, given, out)
    return _combined(*_members(x, places, given, include_self)[:2], reduce).reshape(x.shape)


def _shares(members: Value, meeting: _Meeting, out: Value, up: Value, reduce: str, own: int) -> Value:
    """The gradient of each member, from `out` and its gradient at the member's place. The first `own` are x's."""
    places = meeting.places
    counts = meeting.counts(members.shape)[places]
    if reduce in ("add", "mean"):
        return up if reduce == "add" else quotient(up, value(counts))
    if reduce in ("amax", "amin"):
        tied = (members.numbers == out.numbers) | ((counts == 1) & (np.arange(members.size) < own))
        ties = meeting(np.add, tied.astype(np.int64))[places]
        return open_at(Condition(ties == 0), passed(tied, quotient(up, value(ties.clip(1))), up))
    direct = up * multiplied(members, _Peers((0,), places, meeting.size))
    if in_integers():
        return direct
    total = either(out, multiplied(members, meeting)[places])
    divided = either(direct, up * (total / members), up * total / members)
    return where(meeting.any(members.numbers == 0)[places] | (counts == 1), direct, divided)


@gradient(put_along_axis, "x_grad value_grad")
def put_along_axis_grad(
    x: Value, index: Value, value: Value, out: Value, out_grad: Value, axis: int, reduce: str, include_self: bool
) -> tuple[Value, Value | Claim]:
    """For "assign", out_grad goes to the last writer of a repeated index; or else to all of them, or to the first.

    For "amax" and "amin" those that tie share it evenly, and beside a NaN it is unspecified. For a product, each factor
    gets out_grad times the others; where none is 0, a kernel may take them as out over that factor.
    """
    places, corner = _places(gather.take_along_axis, x, index, axis), numbered(value.shape)[_corner(index)]

    def padded(grad: Value) -> Value:
        return assigned(zeros(value.shape), corner, grad.reshape(index.shape))

    if reduce == "assign":
        return cleared(out_grad, places), writers_grad(out_grad, places, padded)
    members, meeting, kept = _members(x, places, value[_corner(index)], include_self)
    shares = _shares(members, meeting, flat(out)[meeting.places], flat(out_grad)[meeting.places], reduce, len(kept))
    return assigned(zeros(x.shape), kept, shares[: len(kept)]), padded(shares[len(kept) :])
