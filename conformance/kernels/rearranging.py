"""Kernels that reverse, rotate, take apart or repeat a tensor along its axes, and their gradients."""

from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np

from ..language import *
from . import movers, repeats
from .places import broadcast_shape, numbered, require_fit, totals
from .registered import EVERY

_COMMON = (*REAL, "int32", "int64")
_WIDER = {"bool": "int64", "int32": "int64"}


def _flippable(x: Any, axis: Ints) -> Shape:
    if len({axis_of(each, x.ndim) for each in axis}) < len(axis):
        raise InvalidArgument(f"axis is {list(axis)}, which names an axis twice")
    return x.shape


_FLIPS = [
    *(Form({"x": "m n"}, {"axis": (axis,)}) for axis in (1, 0)),
    *(Form({"x": x}, {"axis": a}, Role.VARIANT) for x, a in (("n", (0,)), ("a b c", (-2,)), ("a b c d", (2, 3)))),
    *corners("axis", [("m n", (-1, 0)), ("a b c", (0, 2)), ("a b c d e f", (5, 1, 2))]),
]
_FLIP = Family(_flippable, *_FLIPS, *corners("axis", [("", ()), ("m n", ())]))


@kernel(_FLIP, (*_COMMON, *COMPLEX, "bool"), polynomial=True)
def flip(x: Value, axis: Ints) -> Value:
    """x in reverse order along each axis of `axis`."""
    return x.moved(lambda array: np.flip(array, axis if array.ndim else ()))


def _reversible(x: Any, axis: Ints) -> Shape:
    if not (x.ndim and axis):
        raise InvalidArgument(f"x needs an axis and `axis` must name one, not {list(x.shape)} and {list(axis)}")
    return _flippable(x, axis)


@kernel(Family(_reversible, *_FLIPS), (*_COMMON, "uint8", "bool"), polynomial=True)
def reverse(x: Value, axis: Ints) -> Value:
    """`flip`, along at least one axis."""
    return flip.reference(x, axis)


def _rollable(x: Any, shifts: Ints, axis: Ints) -> Shape:
    if len(shifts) != max(len(axis), 1) or not all(-x.ndim <= each < x.ndim for each in axis):
        raise InvalidArgument(f"shifts of {list(shifts)} along the axes {list(axis)} do not fit {list(x.shape)}")
    return x.shape


_ROLLS = [
    ("", (), (1,)),
    ("m n", (1, 1, 0), (2, -1, 0)),
    ("m n", (-2,), (-(2**33) - 1,)),
    ("a b c d e f", (4, 0), (1, 7)),
]
_ROLL = Family(
    _rollable,
    *(Form({"x": "m n", "shifts": "s"}, {"axis": (1,)}), Form({"x": "m n"}, {"shifts": (-1,), "axis": (0,)})),
    Form({"x": "m n", "shifts": "s"}, role=Role.VARIANT),
    # The shifted windows of a vision transformer.
    Form({"x": "a h w c"}, {"shifts": (-3, -3), "axis": (1, 2)}, Role.VARIANT),
    Form({"x": "a b c", "shifts": "-1*s"}, {"axis": (-1,)}, Role.VARIANT),
    *(Form({"x": x}, {"axis": axis, "shifts": shifts}, Role.CORNER) for x, axis, shifts in _ROLLS),
)


@kernel(_ROLL, (*_COMMON, *COMPLEX, "bool"), polynomial=True)
def roll(x: Value, shifts: Ints, axis: Ints = ()) -> Value:
    """Element i moves to i + shift along each axis in turn, round the end. With no axis, x is taken as flat."""
    return x.moved(lambda array: np.roll(array, shifts, axis or None))


@gradient(roll, "x_grad", dtypes=_COMMON + COMPLEX, x=UNREAD)
def roll_grad(x: Value, out_grad: Value, shifts: Ints, axis: Ints) -> Value:
    """out_grad, rolled back."""
    return roll.reference(out_grad, tuple(-each for each in shifts), axis)


def _parts(x: Any, axis: int, num: int | None) -> dict[str, list[Shape]]:
    at = axis_of(axis, x.ndim)
    if not x.ndim or num not in (None, x.shape[at]):
        raise InvalidArgument(f"{list(x.shape)} has no axis {axis}" + f" of extent {num}" * (num is not None))
    return {"outs": [x.shape[:at] + x.shape[at + 1 :]] * x.shape[at]}


def _partings(counted: bool) -> list[Form]:
    rows = {
        Role.MAIN: [("3 m n", 0), ("m n 2", -1)],
        Role.VARIANT: [("m 3 n", 1), ("4 n", 0), ("a b 3 c d", 2)],
        Role.CORNER: [("2", 0), ("n 1", 1), ("a b c 2 d e", -3), ("3 259", 1)],
    }
    return [
        Form({"x": x}, {"axis": axis} | ({"num": int(x.split()[axis])} if counted else {}), role)
        for role in rows
        for x, axis in rows[role]
    ]


@kernel(Family(lambda x, axis: _parts(x, axis, None), *_partings(False)), EVERY + FLOAT8, "outs[]", polynomial=True)
def unbind(x: Value, axis: int = 0) -> list[Value]:
    """x at each place along `axis`, which is dropped."""
    return movers.stack_grad.reference(x, axis)


@kernel(Family(_parts, *_partings(True)), _COMMON + COMPLEX, "outs[]", polynomial=True, num=INERT)
def unstack(x: Value, axis: int = 0, *, num: int) -> list[Value]:
    """`unbind`, where `num` must be the extent of the axis."""
    return unbind.reference(x, axis)


@gradient(unstack, "x_grad", like=movers.stack)
def unstack_grad(out_grad: list[Value], axis: int) -> Value:
    """The tensors of out_grad, stacked along `axis`."""
    return movers.stack.reference(out_grad, axis)


def _interleaved(x: Any, dim: int, total: int, output_size: int) -> Shape:
    at = axis_of(dim, x.ndim, "dim")
    if output_size > 0 and output_size != total:
        raise InvalidArgument(f"output_size is {output_size}, but the repeats give {total}")
    return (*x.shape[:at], total, *x.shape[at + 1 :])


def _evenly(x: Any, repeats: int, dim: int, output_size: int) -> Shape:
    if not x.ndim or repeats < 1:
        raise InvalidArgument(f"x needs an axis and repeats must be positive, not {list(x.shape)} and {repeats}")
    return _interleaved(x, dim, repeats * x.shape[axis_of(dim, x.ndim, "dim")], output_size)


def _repeatings(attr: str, shape: str, total: str) -> list[Form]:
    rows = {
        Role.MAIN: [("n d", 0), ("a n", 1)],
        Role.VARIANT: [("n", 0), ("a n c", 1), ("a b n d", 2)],
        Role.CORNER: [("a b n", -1), ("a n c d e", -4)],
    }
    forms = [Form({"x": x, attr: shape}, {"dim": dim}, role) for role in rows for x, dim in rows[role]]
    return [*forms, Form({"x": "n d", attr: shape, "output_size": total}, {"dim": 0}, Role.VARIANT)]


_REPEATING: dict[str, Any] = {"polynomial": True, "output_size": INERT}


@kernel(Family(_evenly, *_repeatings("repeats", "r", "r*n")), (*_COMMON, "bfloat16"), **_REPEATING)
def repeat_interleave(x: Value, repeats: int, dim: int, output_size: int = -1) -> Value:
    """Each slice of x along `dim`, `repeats` times in a row. A positive `output_size` must be the new extent."""
    return x.moved(lambda array: array.repeat(repeats, dim))


@gradient(repeat_interleave, "x_grad", x=UNREAD)
def repeat_interleave_grad(x: Value, out_grad: Value, repeats: int, dim: int, output_size: int) -> Value:
    """The sum of out_grad over each slice's copies."""
    after = dim % x.ndim + 1
    return out_grad.reshape((prod(x.shape[:after]), repeats, prod(x.shape[after:]))).sum(1).reshape(x.shape)


class _Counts(Domain):
    """Small counts, zeros among them, which add up to a positive `output_size`. Draws that tie give one most of it."""

    indexes = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        total = arguments["output_size"] if arguments["output_size"] > 0 else drawn.size + min(drawn.size, 3)
        weights = rng.random(drawn.size) + (np.arange(drawn.size) == 0) * drawn.size * (len(np.unique(drawn)) < 5)
        counts = rng.multinomial(total, rng.permutation(weights) / weights.sum()) if drawn.size else drawn
        return counts.reshape(drawn.shape)


def _unevenly(x: Any, repeat_tensor: Any, dim: int, output_size: int) -> Shape:
    if not x.ndim or repeat_tensor.shape != (x.shape[axis_of(dim, x.ndim, "dim")],) or (repeat_tensor < 0).any():
        raise InvalidArgument(f"each slice of {list(x.shape)} along axis {dim} needs a count that is not negative")
    return _interleaved(x, dim, int(repeat_tensor.sum()), output_size)


_UNEVEN = Family(_unevenly, *_repeatings("repeat_tensor", "n", "k"))


@kernel(_UNEVEN, (*_COMMON, "bfloat16"), repeat_tensor=_Counts(), **_REPEATING)
def repeat_interleave_with_tensor_index(x: Value, repeat_tensor: Value, dim: int, output_size: int = -1) -> Value:
    """`repeat_interleave`, with a count for each slice, which may be 0."""
    return x.moved(lambda array: array.repeat(repeat_tensor.numbers, dim))


@gradient(
    repeat_interleave_with_tensor_index,
    "x_grad",
    names={"repeats_tensor": "repeat_tensor"},
    fitted=lambda x, repeats_tensor, dim, output_size: {"out_grad": _unevenly(x, repeats_tensor, dim, output_size)},
    x=UNREAD,
)
def repeat_interleave_with_tensor_index_grad(
    x: Value, repeats_tensor: Value, out_grad: Value, dim: int, output_size: int
) -> Value:
    """The sum of out_grad over each slice's copies, or 0 if there are none."""
    return totals(x.shape, numbered(x.shape).repeat(repeats_tensor.numbers, dim), out_grad)


def _expanded(x: Any, y: Any, target_shape: Ints) -> Shape:
    shape = target_shape if y is None else y.shape
    if not x.ndim <= len(shape) == len(target_shape) <= MAX_RANK or min(shape, default=0) < 0:
        raise InvalidArgument(f"shape {list(x.shape)} cannot be expanded to {list(target_shape)}")
    require_fit("x", x.shape, shape)
    return shape


_EXPANSIONS = {
    Role.MAIN: [("n", "m n"), ("m 1", "m n")],
    Role.VARIANT: [("a 1 c", "a b c"), ("a 1 1 d", "a b c d"), ("", "m n")],
    Role.CORNER: [("", ""), ("m n", "m n"), ("a b 1 d 1 f", "a b c d e f")],
}


def _expansions(name: str) -> list[Form]:
    return [
        Form({"x": x, name: to, "target_shape": to}, role=role) for role in _EXPANSIONS for x, to in _EXPANSIONS[role]
    ]


_ANOTHER = may_be("float32", *HALF, "int64", "bool", within=(*_COMMON, *HALF, "bool"))


@kernel(Family(_expanded, *_expansions("y")), (*_COMMON, "bool"), polynomial=True, y=(UNREAD, _ANOTHER))
def expand_as(x: Value, y: Value | None, target_shape: Ints) -> Value:
    """x, broadcast to y's shape, or without a y to `target_shape`. The two have one rank."""
    return x.broadcast_to(_expanded(x, y, target_shape))


_UNEXPANDING = Family(
    lambda x, out_grad, target_shape: {"out_grad": _expanded(x, out_grad, target_shape)}, *_expansions("out_grad")
)


@gradient(expand_as, "in_grad", family=_UNEXPANDING, dtypes=_COMMON, x=UNREAD, target_shape=INERT)
def expand_as_grad(x: Value, out_grad: Value, target_shape: Ints) -> Value:
    """out_grad, summed over the axes that were broadcast."""
    return repeats.expand_grad.reference(x, out_grad, target_shape)


def _reduced(x: Any, target: Any) -> Shape:
    if target.ndim > x.ndim:
        raise InvalidArgument(f"shape {list(x.shape)} cannot be reduced to {list(target.shape)}")
    require_fit("target", target.shape, x.shape)
    return target.shape


_REDUCING = Family(
    _reduced, *(Form({"x": x, "target": to}, role=role) for role in _EXPANSIONS for to, x in _EXPANSIONS[role])
)


@kernel(_REDUCING, EVERY, polynomial=True, target=UNREAD, out=lambda kernel: _WIDER.get(kernel, kernel))
def reduce_as(x: Value, target: Value) -> Any:
    """x, summed over the axes along which target would be broadcast to it. As in `sum`, bool and int32 give int64."""
    return terms(x.array, shape=(1,) * (x.ndim - target.ndim) + target.shape)


@gradient(reduce_as, "x_grad", x=UNREAD, target=UNREAD, out_grad=DtypeRule.KERNEL)
def reduce_as_grad(x: Value, target: Value, out_grad: Value) -> Value:
    """out_grad, broadcast to x's shape."""
    return out_grad.broadcast_to(x.shape)


def _lists(name: str, rows: Mapping[Role, list[tuple[str, ...]]]) -> list[Form]:
    return [
        Form({f"{name}[{at}]": each for at, each in enumerate(row)}, role=role) for role in rows for row in rows[role]
    ]


_OPERANDS = {
    Role.MAIN: [("m 1", "n")],
    Role.VARIANT: [("m n", "m n"), ("a 1 c", "b 1", "c"), ("a b c d", "1 b 1 1"), ("n", "")],
    Role.CORNER: [("n",), ("a 1 c 1 e", "b 1 d 1"), ("m 1", "n", "1") * 3],
}
_TOGETHER = Family(lambda x: {"out": [broadcast_shape([each.shape for each in x])] * len(x)}, *_lists("x", _OPERANDS))


@kernel(_TOGETHER, (*_COMMON, *COMPLEX, "float16", "bool"), "out[]", polynomial=True)
def broadcast_tensors(x: list[Value]) -> list[Value]:
    """Each tensor of x, broadcast to the shape that they have together."""
    return [each.broadcast_to(broadcast_shape([other.shape for other in x])) for each in x]


@gradient(broadcast_tensors, "dx", names={"inputs": "x"}, dtypes=(*_COMMON, *COMPLEX, "float16"), inputs=UNREAD)
def broadcast_tensors_grad(inputs: list[Value], dout: list[Value]) -> list[Value]:
    """Each tensor of dout, summed over the axes along which its input was broadcast."""
    return [up.sum_to(each.shape) for each, up in zip(inputs, dout, strict=True)]


def _grids(inputs: list[Any]) -> dict[str, list[Shape]]:
    if len(inputs) > MAX_RANK or any(each.ndim > 1 for each in inputs):
        raise InvalidArgument(f"a grid takes up to {MAX_RANK} tensors, each of rank 0 or 1")
    return {"outputs_": [tuple(each.size for each in inputs)] * len(inputs)}


def _axis_shapes(inputs: list[Value]) -> list[Shape]:
    return [(each.size, *[1] * (len(inputs) - 1 - at)) for at, each in enumerate(inputs)]


_AXES = {Role.MAIN: [("m", "n")], Role.VARIANT: [("a", "b", "c")], Role.CORNER: [("n",), ("", "n"), tuple("abcdef")]}


@kernel(Family(_grids, *_lists("inputs", _AXES)), _COMMON + COMPLEX, "outputs_[]", polynomial=True)
def meshgrid(inputs: list[Value]) -> list[Value]:
    """Output i has input i along axis i, repeated along the others. An input of rank 0 is a vector of one element."""
    grid = tuple(each.size for each in inputs)
    return [each.reshape(shape).broadcast_to(grid) for each, shape in zip(inputs, _axis_shapes(inputs), strict=True)]


@gradient(meshgrid, "inputs_grad", inputs=UNREAD)
def meshgrid_grad(inputs: list[Value], outputs_grad: list[Value]) -> list[Value]:
    """Each tensor of outputs_grad, summed over all axes but its own."""
    rows = zip(inputs, outputs_grad, _axis_shapes(inputs), strict=True)
    return [up.sum_to(shape).reshape(each.shape) for each, up, shape in rows]
