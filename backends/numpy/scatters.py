"""Kernels that add to a tensor, or otherwise combine with it, at given indices; and `index_sample`."""

from typing import Any

import numpy as np

from ..plain import Formulas
from . import gather

Array = np.ndarray
_COMBINERS = {"add": np.add, "mean": np.add, "mul": np.multiply, "multiply": np.multiply}
_COMBINERS |= {"amax": np.maximum, "amin": np.minimum}


def index_add(x: Array, index: Array, add_value: Array, axis: int) -> Array:
    np.add.at((out := x.copy()).swapaxes(0, axis), index, add_value.swapaxes(0, axis))
    return out


def scatter_nd_add(x: Array, index: Array, updates: Array) -> Array:
    return x + gather.FORMULAS["gather_nd_grad"](x, index, updates)


def _cells(index: Array, axis: int) -> tuple[Any, ...]:
    cells: list[Any] = list(np.indices(index.shape, sparse=True))
    cells[axis] = index
    return tuple(cells)


def _at(combine: Any, start: Array, cells: tuple[Any, ...], values: Any) -> Array:
    combine.at(out := start.copy(), cells, values)
    return out


def _divided(x: Array, counts: Array) -> Array:
    """Integers are cut toward 0."""
    return (x - np.fmod(x, counts)) // counts if x.dtype.kind in "iu" else x / counts.astype(x.dtype)


def _taking_part(x: Array, cells: tuple[Any, ...], include_self: bool) -> tuple[Array, Array]:
    """Whether each element of x is among those that are reduced to its place, and how many they are."""
    writers = _at(np.add, np.zeros(x.shape, np.int64), cells, 1)
    own = include_self | (writers == 0)
    return own, writers + own


def put_along_axis(x: Array, index: Array, value: Array, axis: int, reduce: str, include_self: bool) -> Array:
    cells, given, out = _cells(index, axis), value[tuple(map(slice, index.shape))], x.copy()
    if reduce == "assign" or not include_self:
        neutral = _COMBINERS[reduce].identity if reduce != "assign" else None
        out[cells] = given if neutral is None else neutral
    out = out if reduce == "assign" else _at(_COMBINERS[reduce], out, cells, given)
    if reduce != "mean":
        return out
    counts = _taking_part(x, cells, include_self)[1]
    return out // counts if out.dtype.kind in "iu" else _divided(out, counts)


def _other_factors(x: Array, cells: tuple[Any, ...], given: Array) -> tuple[Array, Array]:
    """For x, and for each value. A scan in each direction, one writer of every place at a time."""
    places = np.arange(x.size).reshape(x.shape)[cells].ravel()
    order = np.argsort(places, kind="stable")
    turns = np.arange(order.size) - np.searchsorted(places[order], places[order])
    rounds = np.split(order[np.argsort(turns, kind="stable")], np.cumsum(np.bincount(turns))[:-1])
    wide = np.result_type(x, np.int64)
    others, factors = np.ones(given.size, wide), given.ravel()
    for running, way in ((x.astype(wide).ravel(), rounds), (whole := np.ones(x.size, wide), rounds[::-1])):
        for writers in way:
            others[writers] *= running[places[writers]]
            running[places[writers]] *= factors[writers]
    return whole.reshape(x.shape), others.reshape(given.shape)


def put_along_axis_grad(
    x: Array, index: Array, value: Array, out: Array, out_grad: Array, axis: int, reduce: str, include_self: bool
) -> tuple[Array, Array]:
    cells, corner = _cells(index, axis), tuple(map(slice, index.shape))
    own, counts = _taking_part(x, cells, include_self and reduce != "assign")
    x_grad, taken = out_grad, out_grad[cells]
    if reduce in ("amax", "amin"):
        own, tied = own & ((x == out) | (counts == 1)), value[corner] == out[cells]
        counts, taken = _at(np.add, own.astype(np.int64), cells, tied).clip(1), np.where(tied, taken, 0)
    if reduce in ("mean", "amax", "amin"):
        x_grad, taken = _divided(x_grad, counts), _divided(taken, counts[cells])
    if reduce in ("mul", "multiply"):
        beside_x, beside_value = _other_factors(np.where(own, x, 1), cells, value[corner])
        x_grad, taken = x_grad * beside_x, taken * beside_value
    value_grad = np.zeros(value.shape, taken.dtype)
    value_grad[corner] = taken
    return np.where(own, x_grad, 0), value_grad


FORMULAS: Formulas = {
    "index_sample": lambda x, index: np.take_along_axis(x, index, 1),
    "index_sample_grad": lambda x, index, up: _at(np.add, np.zeros(x.shape, up.dtype), _cells(index, 1), up),
    "index_add_grad": lambda index, add_value, up, axis: (up, up.take(index, axis)),
    "scatter_nd_add_grad": lambda index, updates, up: (up, gather.FORMULAS["gather_nd"](up, index)),
}
