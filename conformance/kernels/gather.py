"""Kernels that read or write a tensor at given indices, and their gradients. A negative index counts from the end."""

from typing import Any

import numpy as np

from ..language import *
from .integers import one_of
from .registered import SMALL, WIDE

_ANY = WIDE + SMALL + COMPLEX
_COMMON = (*REAL, "int32", "int64")


def _forms(attr: str, main: list[tuple[str, str, int]], *others: tuple[str, str, int]) -> list[Form]:
    rows = {Role.MAIN: main, Role.CORNER: others}
    return [
        Form({"x": x, "index": at}, {attr: axis} if attr else {}, role) for role in rows for x, at, axis in rows[role]
    ]


def _scattered(x: Value, out_grad: Value, take: Any) -> Value:
    """The gradient of a kernel that gives `take(x)`."""
    places = np.ravel(take(np.arange(x.size).reshape(x.shape)))
    return out_grad.reshape((out_grad.size,)).added_at(places, x.size).reshape(x.shape)


def _selected(x: Any, index: Any, axis: int) -> Shape:
    at = axis_of(axis, x.ndim)
    if not x.ndim or index.shape[1:] not in ((), (1,)):
        raise InvalidArgument(
            f"x needs an axis and index is [], [n] or [n, 1], not {list(x.shape)} and {list(index.shape)}"
        )
    return (*x.shape[:at], *index.shape[:1], *x.shape[at + 1 :])


def _taken(array: np.ndarray, index: Value, axis: int) -> np.ndarray:
    return array[(*[slice(None)] * (axis % array.ndim), index.array.reshape(index.shape[:1]))]


def _selection_grad(x: Value, index: Value, out_grad: Value, axis: int) -> Value:
    if axis % x.ndim:
        return _scattered(x, out_grad, lambda array: _taken(array, index, axis))
    return out_grad.reshape((index.size, *x.shape[1:])).added_at(index.array.ravel() % max(x.shape[0], 1), x.shape[0])


_MAIN = [("m d", "n", 0), ("a m 2", "n", 1)]
_OTHERS = [("m", "n", 0), ("a m", "n", -1), ("a b m d e", "n", -3)]


def _each_axis(attr: str, index: str = "") -> list[Form]:
    """The index has this shape, or else that of x with another extent along the axis."""
    return [
        Form({"x": text.format("m"), "index": index or text.format("n")}, {attr: axis}, role)
        for text, axis, role in each_axis()
    ]


_GATHER = Family(
    _selected,
    *_forms("axis", _MAIN, *_OTHERS, ("m d", "n 1", 0), ("m", "", 0), ("a m d", "", 1)),
    *_each_axis("axis", "n"),
)


@kernel(_GATHER, (*_ANY, "bfloat16"), polynomial=True, index=Index("x", "axis", negative=True))
def gather(x: Value, index: Value, axis: Scalar = 0) -> Value:
    """x at each index along `axis`. An index of rank 0 drops the axis."""
    return x.moved(lambda array: _taken(array, index, int(axis)))


@gradient(gather, "x_grad", x=UNREAD)
def gather_grad(x: Value, index: Value, out_grad: Value, axis: Scalar) -> Value:
    """out_grad, added to the places that it was taken from. Repeated indices add up."""
    return _selection_grad(x, index, out_grad, int(axis))


def _index_selected(x: Any, index: Any, dim: int) -> Shape:
    if not index.ndim:
        raise InvalidArgument("index needs an axis")
    return _selected(x, index, dim)


_SELECT = Family(_index_selected, *_forms("dim", _MAIN, *_OTHERS), *_each_axis("dim", "n"))


@kernel(
    _SELECT, (*_COMMON, *COMPLEX, "bfloat16", "bool"), "output", polynomial=True, index=Index("x", "dim", negative=True)
)
def index_select(x: Value, index: Value, dim: int = 0) -> Value:
    """x at each index along `dim`."""
    return x.moved(lambda array: _taken(array, index, dim))


@gradient(index_select, "x_grad", x=UNREAD)
def index_select_grad(x: Value, index: Value, out_grad: Value, dim: int) -> Value:
    """out_grad, added to the places that it was taken from. Repeated indices add up."""
    return _selection_grad(x, index, out_grad, dim)


def _addressed(x: Any, index: Any) -> Shape:
    if not index.ndim or index.shape[-1] > x.ndim or index.ndim - 1 + x.ndim - index.shape[-1] > MAX_RANK:
        raise InvalidArgument(f"the last axis of an index of {list(index.shape)} does not address {list(x.shape)}")
    return (*index.shape[:-1], *x.shape[index.shape[-1] :])


def _at(array: np.ndarray, index: Value) -> np.ndarray:
    return np.broadcast_to(array[tuple(np.moveaxis(index.array, -1, 0))], _addressed(array, index))


_DEEPER = [("a b", "2", 0), ("a b", "n 0", 0), ("a b c", "m n 1", 0), ("a b c d e", "m n 4", 0)]
_ADDRESS = Family(_addressed, *_forms("", [("a b", "n 2", 0), ("a 3 d", "n 2", 0)], *_DEEPER))


@kernel(_ADDRESS, _ANY, polynomial=True, index=Coordinates("x", negative=True))
def gather_nd(x: Value, index: Value) -> Value:
    """x at each row of index, which holds a place along each of its leading axes."""
    return x.moved(lambda array: _at(array, index))


@gradient(gather_nd, "x_grad", x=UNREAD)
def gather_nd_grad(x: Value, index: Value, out_grad: Value) -> Value:
    """out_grad, added to the places that it was taken from. Repeated indices add up."""
    return _scattered(x, out_grad, lambda array: _at(array, index))


def _alongside(x: Any, index: Any, axis: int) -> Shape:
    at = axis_of(axis, x.ndim)
    if not 0 < x.ndim == index.ndim or any(index.shape[each] > x.shape[each] for each in range(x.ndim) if each != at):
        raise InvalidArgument(f"an index of {list(index.shape)} does not lie within {list(x.shape)} beside axis {axis}")
    return index.shape


def _along(array: np.ndarray, index: Value, axis: int) -> np.ndarray:
    places: list[Any] = list(np.indices(index.shape, sparse=True))
    places[axis] = index.array
    return array[tuple(places)]


_SMALLER = [("m", "n", 0), ("a m c", "a n c", -2), ("5 m 4", "3 n 1", 1), ("a b c m", "a b c n", -1)]
_ALONG = Family(_alongside, *_forms("axis", [("a m", "a n", 1), ("m d", "n d", 0)], *_SMALLER), *_each_axis("axis"))


@kernel(_ALONG, (*WIDE, "uint8"), polynomial=True, index=Index("x", "axis", negative=True))
def take_along_axis(x: Value, index: Value, axis: int) -> Value:
    """For each element of index, x at the same place but for that index along `axis`. Nothing broadcasts."""
    return x.moved(lambda array: _along(array, index, axis))


@gradient(take_along_axis, "x_grad", x=UNREAD)
def take_along_axis_grad(x: Value, index: Value, out_grad: Value, axis: int) -> Value:
    """out_grad, added to the places that it was taken from. Repeated indices add up."""
    return _scattered(x, out_grad, lambda array: _along(array, index, axis))


def _updated(x: Any, index: Any) -> dict[str, Shape]:
    return {"updates": _selected(x, index, 0), "out": x.shape}


def _updates_grads(out_grad: Any, index: Any) -> dict[str, Shape]:
    return {**dict.fromkeys(("updates", "updates_grad"), _selected(out_grad, index, 0)), "x_grad": out_grad.shape}


_ROWS = _forms("", [("m d", "n", 0)], ("m", "n", 0), ("m d", "n 1", 0), ("m d", "", 0), ("m a b c", "n", 0))


def _written(x: Value, index: Value) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each update's row; how many there are of each row; and the last of them, in shapes that broadcast."""
    rows = index.array.ravel() % max(x.shape[0], 1)
    last = np.zeros(x.shape[0], np.int64)
    np.maximum.at(last, rows, np.arange(len(rows)))
    return rows, np.bincount(rows, minlength=x.shape[0]).reshape(-1, *[1] * (x.ndim - 1)), last


@kernel(Family(_updated, *_ROWS), _COMMON, polynomial=True, index=Index("x", negative=True), out=CONTESTED)
def scatter(x: Value, index: Value, updates: Value, overwrite: bool = True, *, out: Returned) -> Value:
    """x, with the row at each index replaced by that of updates. Of a repeated index, any writer may win.

    Without `overwrite`, the row is replaced by the sum of all its updates.
    """
    (rows, counts, last), updates = _written(x, index), updates.reshape((index.size, *x.shape[1:]))
    if not (overwrite and rows.size):
        return where(counts == 0, x, 0).sum(()) + updates.added_at(rows, x.shape[0])
    got, given = out.array.astype(x.array.dtype), updates.array
    won = np.zeros(x.shape, bool)
    np.logical_or.at(won, rows, (got[rows] == given) | ((got[rows] != got[rows]) & (given != given)))
    return verbatim(np.where(counts == 0, x.array, np.where(won & (counts > 1), got, given[last])))


_UNWRITING = Family(
    _updates_grads, *(each.renamed(lambda name: ["out_grad" if name == "x" else name]) for each in _ROWS)
)
_UNWRITING_TRAITS: dict[str, Any] = {"updates": UNREAD, "index": Index("out_grad", negative=True)}


@gradient(scatter, "x_grad updates_grad", family=_UNWRITING, **_UNWRITING_TRAITS)
def scatter_grad(index: Value, updates: Value, out_grad: Value, overwrite: bool) -> tuple[Value, Value]:
    """x_grad is out_grad with zeros in the rows that were written, and updates_grad is those rows.

    PHI gives each writer of a repeated index the whole row. With `overwrite`, one that may have lost may also get less.
    """
    rows, counts, last = _written(out_grad, index)
    taken, beside = out_grad[rows].sum(()), (-1, *[1] * (out_grad.ndim - 1))
    if overwrite and (counts > 1).any():
        winners = where((last[rows] == np.arange(len(rows))).reshape(beside), taken, 0)
        taken = where(counts[rows] > 1, one_of(one_of(winners, taken), 0 * taken), taken)
    return where(counts == 0, out_grad, 0), taken.reshape(updates.shape)
