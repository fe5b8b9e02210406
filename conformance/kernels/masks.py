"""Kernels that choose elements by a mask, or rows by an id, and their gradients."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from ..language import *
from .movers import one_shape
from .places import broadcast_shape, gathered, numbered, require_fit, spread, totals
from .registered import EVERY


def drawn_mask(rng: np.random.Generator, shape: Shape) -> np.ndarray:
    """Half true as a rule, and at times nearly or wholly one way."""
    return np.asarray(rng.random(shape) < rng.choice([0.5] * 8 + [0.05, 0.95, 0, 1]))


@dataclass(frozen=True)
class _Mask(Domain):
    #: The shape of another input follows from it.
    deciding: bool = False

    def refuses(self, dtype: np.dtype) -> bool:
        return self.deciding

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        return drawn_mask(rng, drawn.shape)


def _joint(x: Any, mask: Any) -> Shape:
    return broadcast_shape([x.shape, mask.shape])


def _filled(x: Any, mask: Any, value: Any) -> Shape:
    require_fit("value", value.shape, _joint(x, mask))
    return _joint(x, mask)


_ROWS = {
    Role.MAIN: [("m n", "m n", ""), ("m n", "n", "1")],
    # Masks of padding and of causality on attention's scores, and values that differ.
    Role.VARIANT: [
        *(("n", "n", "1"), ("a b c", "a b 1", ""), ("a b c d", "a 1 1 d", ""), ("a b c d", "1 1 c d", "1")),
        *(("m n", "m 1", "n"), ("m n", "m n", "m n"), ("n", "m n", "")),
    ],
    Role.CORNER: [("", "", ""), ("m n", "", "1"), ("m 1", "1 n", "m 1"), ("a b c d e f", "b 1 d 1 f", "")],
}
_FILL = Family(
    _filled, *(Form({"x": x, "mask": m, "value": v}, role=role) for role in _ROWS for x, m, v in _ROWS[role])
)


@kernel(_FILL, EVERY, polynomial=True, mask=(_Mask(), "bool"))
def masked_fill(x: Value, mask: Value, value: Value) -> Value:
    """value where the mask holds, and otherwise x. x and the mask broadcast together, and value to their shape."""
    return exactly(np.where, mask, spread(value, _joint(x, mask)), x)


@gradient(masked_fill, "x_grad v_grad", x=UNREAD, value=UNREAD)
def masked_fill_grad(x: Value, mask: Value, value: Value, out_grad: Value) -> tuple[Value, Value]:
    """out_grad goes to the operand that was taken, and is summed down to its shape. The other gets 0."""
    return where(mask.array, 0, out_grad).sum_to(x.shape), gathered(where(mask.array, out_grad, 0), value.shape)


_PAIRS = {
    Role.MAIN: [("m n", "m n"), ("n", "n")],
    Role.VARIANT: [("m n", "m 1"), ("a b c", "c"), ("n", "m n"), ("a b c d", "a 1 1 d")],
    Role.CORNER: [("", ""), ("m n", ""), ("m 1", "1 n"), ("a b c d e f", "b 1 d 1 f")],
}
_SELECTIONS = [Form({"x": x, "mask": mask}, role=role) for role in _PAIRS for x, mask in _PAIRS[role]]


def _selected(array: np.ndarray, mask: np.ndarray) -> np.ndarray:
    array, mask = np.broadcast_arrays(array, mask)
    return array[mask]


_SELECT = Family(lambda x, mask: (AtMost(prod(_joint(x, mask))),), *_SELECTIONS)


@kernel(_SELECT, EVERY, polynomial=True, mask=(_Mask(), "bool"))
def masked_select(x: Value, mask: Value) -> Value:
    """A vector of the elements at which the mask holds, in row-major order. x and the mask broadcast together."""
    return x.moved(lambda array: _selected(array, mask.array))


def _counted(x: Any, mask: Any) -> dict[str, Shape]:
    return {"out_grad": (int(np.count_nonzero(mask)) * prod(_joint(x, mask)) // max(mask.size, 1),)}


_UNSELECT = Family(_counted, *_SELECTIONS, work=lambda x, mask: prod(_joint(x, mask)))


@gradient(masked_select, "x_grad", family=_UNSELECT, fitted=_counted, x=UNREAD, mask=_Mask(deciding=True))
def masked_select_grad(x: Value, mask: Value, out_grad: Value) -> Value:
    """out_grad, added to the places that it was taken from, and zeros elsewhere."""
    return totals(x.shape, _selected(numbered(x.shape), mask.array), out_grad)


@dataclass(frozen=True)
class _Choice(Index):
    """The place of a tensor in a list, or in as many as an attribute says."""

    def refuses(self, dtype: np.dtype) -> bool:
        return True

    def extent(self, arguments: Mapping[str, Any]) -> int:
        return len(into) if isinstance(into := arguments[self.into], list) else into


def _chosen(shape: Shape, count: int, ids: Any) -> Shape:
    if count < 2 or len(shape) < 2 or ids.shape[1:] != (1,) or ids.shape[0] > shape[0]:
        raise InvalidArgument(f"ids of {list(ids.shape)} do not choose rows of {count} tensors of {list(shape)}")
    return (ids.shape[0], *shape[1:])


_CANDIDATES = [("m n", 3, Role.MAIN), ("m a b", 2, Role.VARIANT), ("m 2", 33, Role.CORNER)]
_MULTIPLEX = Family(
    lambda ins, ids: _chosen(one_shape(ins), len(ins), ids),
    *(Form({**{f"ins[{at}]": x for at in range(count)}, "ids": "m 1"}, role=role) for x, count, role in _CANDIDATES),
    Form({"ins[0]": "2*m n", "ins[1]": "2*m n", "ids": "m 1"}, role=Role.RARE),
)


@kernel(_MULTIPLEX, (*REAL, *COMPLEX, "int32", "int64"), polynomial=True, ids=(_Choice("ins"), "int32"))
def multiplex(ins: list[Value], ids: Value) -> Value:
    """Row i is row i of the tensor ins[ids[i]]. There are two or more of one shape, and ids is a column."""
    return joined(np.stack, ins)[ids.array[:, 0], np.arange(ids.size)]


def _unchosen(ids: Any, out_grad: Any, count: int) -> dict[str, Any]:
    shape = _chosen(out_grad.shape, count, ids)
    return {"out_grad": shape, "ins_grad": [shape] * count}


_DEMULTIPLEX = Family(
    _unchosen,
    *(Form({"out_grad": x, "ids": "m 1"}, {"count": count}, role) for x, count, role in _CANDIDATES),
    Form({"out_grad": "9 2", "ids": "9 1"}, {"count": 259}, Role.CORNER),
)


@gradient(multiplex, "ins_grad", family=_DEMULTIPLEX, ids=(_Choice("count"), "int32"), count=describes("ins_grad"))
def multiplex_grad(ids: Value, out_grad: Value, count: int) -> list[Value]:
    """For each of `count` tensors, out_grad in the rows that chose it, and zeros in the others.

    PHI's kernel has no `count`, and finds it as the length of ins_grad.
    """
    column = ids.array.reshape(ids.size, *[1] * (out_grad.ndim - 1))
    return [where(column == at, out_grad, 0) for at in range(count)]
