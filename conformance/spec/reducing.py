"""The families of reductions and of scans, and the draws without which a long row would show nothing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from ...backends.dtypes import is_floating
from ...backends.errors import InvalidArgument
from ...backends.prototype import Prototype
from ...backends.tensors import Shape
from ..numerics.groups import by_rows
from ..numerics.terms import Terms
from ..numerics.values import Value, value
from .domains import Arguments, Domain
from .families import Cut, Family, Run, axis_of
from .forms import FIRST, Form, Role, along_each_axis, each_axis, of_any_rank, ranks

_MOST_FACTORS = 4096
# Shapes and axes. The first, a middle and the last axis are each reduced at length, and so are all at once.
_SETS = {
    Role.MAIN: [("m n", (-1,)), ("m n", (0,)), ("a b c", (1,)), ("n", ())],
    Role.CORNER: [
        *(("", axes) for axes in ((), (0,), (-1,))),
        *((text, (0, 2)) for text in ("a b c", "a b 1031", "259 b 67")),
        *(("m n", axes) for axes in ((), (1,), (0, 1), (-1, -2))),
        *(("a b c", axes) for axes in ((), (-3,), (2,), (0, 1), (1, 2), (-1, 0))),
        *(("a b c d", axes) for axes in ((-2,), (1, 3), (0, 2, 3), (3, -4, 1))),
        ("n", (0,)),
        ("a 1 c", (1,)),
        ("a 1 c", (0, 1)),
        ("a b c d e", (1, 2, 4)),
        ("a b c d e f", (0, 3)),
        ("a b c d e f g h i", (0, 2, 4, 6, 8)),
    ],
}
# What models reduce over besides one axis: everything, all rows, an image, and all but its channels.
_SEVERAL = [*((text, ()) for text in ranks(2)), ("a b c", (0, 1)), ("a b c d", (2, 3)), ("a b c d", (0, 2, 3))]
_SINGLES = {
    Role.MAIN: [("m n", -1), ("m n", 0), ("a b c", 1), ("n", 0)],
    Role.CORNER: [
        *(("", axis) for axis in (0, -1)),
        *(("a b c", axis) for axis in (-3, 2)),
        ("m n", 1),
        ("a 1 c", 1),
        ("a b c d", -2),
        ("a b c d e f", 3),
        ("a b c d e f g h i", 4),
    ],
}


def _source(arguments: Mapping[str, Any]) -> str:
    """The name of the tensor that is reduced, in a kernel or in its gradient."""
    return "x" if "x" in arguments else "in_"


def _shaped(results: Sequence[Any], shapes: Sequence[Any]) -> list[Any]:
    both = zip(results, shapes, strict=True)
    return [each if isinstance(each, Terms) else value(each).reshape(shape) for each, shape in both]


class Reducing(Family):
    """x is reduced over the attribute `axes`: a list, in which none means all, or with `single`, one axis.

    The attribute `keep` leaves 1s in their place, and `every`, where a kernel has it, reduces all axes. Without an
    `identity`, an axis of extent 0 cannot be reduced.

    The reference gets the axes as a sorted tuple counted from 0, an x of rank 1 or more, and any reduced tensor with
    its 1s kept. Its results are reshaped for it.
    """

    def __init__(
        self,
        axes: str = "dims",
        keep: str = "keep_dim",
        every: str = "reduce_all",
        *,
        single: bool = False,
        identity: bool = True,
    ) -> None:
        table = _SINGLES if single else _SETS
        forms = [Form({FIRST: text}, {axes: at}, role) for role, rows in table.items() for text, at in rows]
        kept = (Form(each.shapes, {**each.attrs, keep: True}, Role.CORNER) for each in forms[4::3])
        rows = [(text.format("n"), at if single else (at,), role) for text, at, role in each_axis()]
        rows += [] if single else [(text, at, Role.VARIANT) for text, at in _SEVERAL]
        super().__init__(dict, *forms, *kept, *(Form({FIRST: text}, {axes: at}, role) for text, at, role in rows))
        self._axes, self._keep, self._every, self._identity = axes, keep, every, identity

    def axes(self, arguments: Mapping[str, Any]) -> Shape:
        rank, given = len(arguments[_source(arguments)].shape), arguments[self._axes]
        given = given.array.item() if isinstance(given, Value) else given
        listed = given if isinstance(given, Sequence) else [given]
        axes = sorted(axis_of(axis, rank, self._axes) for axis in listed)
        if len(set(axes)) < len(axes):
            raise InvalidArgument(f"{self._axes} is {list(listed)}, which repeats an axis")
        return tuple(axes if axes and not arguments.get(self._every) else range(max(rank, 1)))

    def shapes(self, root: Prototype, arguments: Mapping[str, Any]) -> dict[str, Any]:
        shape, axes = arguments["x"].shape, self.axes(arguments)
        for axis in (at for at, extent in enumerate(shape) if at in axes and not extent and not self._identity):
            raise InvalidArgument(f"axis {axis} has extent 0, and {root.name} of no elements has no value")
        kept = (1 if at in axes else n for at, n in enumerate(shape) if arguments[self._keep] or at not in axes)
        return dict.fromkeys(root.output_names, tuple(kept))

    def cuts(self, root: Prototype, arguments: Mapping[str, Any]) -> Iterable[Cut]:
        axes = self.axes(arguments)
        for at, axis in enumerate(axis for axis in range(arguments["x"].ndim) if axis not in axes):
            yield {"x": axis, **dict.fromkeys(root.output_names, axis if arguments[self._keep] else at)}

    def evaluate(self, run: Run, values: Mapping[str, Any], shapes: Sequence[Any]) -> Sequence[Any]:
        source, axes = _source(values), self.axes(values)
        full = values[source].shape or (1,)
        kept = tuple(1 if at in axes else extent for at, extent in enumerate(full))
        tensors = {name: each for name, each in values.items() if isinstance(each, Value) and name != self._axes}
        tensors = {name: each.reshape(full if name == source else kept) for name, each in tensors.items()}
        return _shaped(run({**values, **tensors, self._axes: axes}), shapes)


def whole(shape: Shape) -> Family:
    """Every axis is reduced, to a result of this shape."""
    return Family(lambda x: shape, *of_any_rank(FIRST))


class Scanning(Family):
    """x is scanned along the attribute `axis`. With `flatten` it is first made flat, and so is the result.

    The reference gets the axis as a tuple of one, and tensors of rank 1 or more that are already flat if they must be.
    """

    def __init__(self, axis: str = "axis", *, flattens: bool = True) -> None:
        def attrs(at: int, role: Role) -> dict[str, Any]:
            return {axis: at} | ({"flatten": False} if flattens and role is Role.MAIN and at > 0 else {})

        forms = [Form({FIRST: text}, attrs(at, role), role) for role, rows in _SINGLES.items() for text, at in rows]
        modes = [("", {"exclusive": True}), ("a b c d", {"exclusive": True, "reverse": True})]
        modes += [(text, {"flatten": True}) for text in ("", "a b c d") if flattens]
        modes += [("a b c", {"flatten": True, "exclusive": True, "reverse": True})] * flattens
        forms += [Form({FIRST: text}, {axis: 0, **mode}, Role.CORNER) for text, mode in modes]
        super().__init__(dict, *forms, *along_each_axis(axis))
        self._axis = axis

    def _scanned(self, arguments: Mapping[str, Any]) -> tuple[Shape, int]:
        shape, given = arguments["x"].shape, arguments[self._axis]
        shape = (prod(shape),) if arguments.get("flatten") else shape
        return shape, axis_of(given.array.item() if isinstance(given, Value) else given, len(shape), self._axis)

    def axes(self, arguments: Mapping[str, Any]) -> Shape:
        """Those of x itself that a row runs along."""
        axis = self._scanned(arguments)[1]
        return tuple(range(len(arguments["x"].shape))) if arguments.get("flatten") else (axis,)

    def shapes(self, root: Prototype, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return dict.fromkeys(root.output_names, self._scanned(arguments)[0])

    def evaluate(self, run: Run, values: Mapping[str, Any], shapes: Sequence[Any]) -> Sequence[Any]:
        shape, axis = self._scanned(values)
        tensors = {name: each for name, each in values.items() if isinstance(each, Value) and name != self._axis}
        tensors = {name: each.reshape(shape or (1,)) for name, each in tensors.items()}
        return _shaped(run({**values, **tensors, self._axis: (axis,)}), shapes)


@dataclass(frozen=True)
class Arranged(Domain):
    """Any values are valid, but `arrange` changes each drawn row that the family reduces or scans, in place."""

    family: Reducing | Scanning
    arrange: Callable[[np.ndarray, np.random.Generator], None]
    porous: bool = False  # type: ignore
    native = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Arguments) -> np.ndarray:
        def arranged(rows: np.ndarray) -> np.ndarray:
            self.arrange(rows, rng)
            return rows

        try:
            axes = self.family.axes(arguments)
        except InvalidArgument:
            return drawn
        return np.ascontiguousarray(by_rows(drawn, axes, arranged)) if drawn.size > 1 else drawn


def _needles(rows: np.ndarray, rng: np.random.Generator, share: float) -> tuple[np.ndarray, np.ndarray]:
    """Some of the rows, and in each a place that is easily missed: an end, a side of a tile's edge, or any other."""
    length, chosen = rows.shape[1], np.flatnonzero(rng.random(len(rows)) < share)
    bits = rng.integers(length.bit_length(), size=len(chosen))
    edge = np.where(rng.random(len(chosen)) < 0.5, 1 << bits, (length - 1) >> bits << bits)
    places = [0, length - 1, length - 1, edge - 1, edge, rng.integers(length, size=len(chosen))]
    return chosen, np.choose(rng.integers(len(places), size=len(chosen)), places).clip(0, length - 1)


def moving(find: Callable[..., np.ndarray]) -> Callable[[np.ndarray, np.random.Generator], None]:
    """Moves the element that `np.argmax` or its like finds to a place that is easily missed, in half of the rows."""

    def arrange(rows: np.ndarray, rng: np.random.Generator) -> None:
        chosen, places = _needles(rows, rng, 0.5)
        found = find(rows[chosen], 1)
        rows[chosen, places], rows[chosen, found] = rows[chosen, found], rows[chosen, places]

    return arrange


def lone(truth: bool) -> Callable[[np.ndarray, np.random.Generator], None]:
    """Leaves one element of this truth, or none, in most rows. As drawn, every long row would have the same answer."""

    def arrange(rows: np.ndarray, rng: np.random.Generator) -> None:
        chosen, places = _needles(rows, rng, 0.85)
        nonzero = np.where(rows == 0, np.ones((), rows.dtype), rows)
        usual, odd = (np.zeros_like(rows), nonzero) if truth else (nonzero, np.zeros_like(rows))
        rows[chosen] = usual[chosen]
        planted = rng.random(len(chosen)) < 0.5
        rows[chosen[planted], places[planted]] = odd[chosen[planted], places[planted]]

    return arrange


def factors(rows: np.ndarray, rng: np.random.Generator) -> None:
    """Keeps a long product in range in every order, with about one zero a row where any were drawn.

    As drawn, 140 normal values underflow float32, and 64 even integers wrap to 0. The signs are kept.
    """
    length = rows.shape[1]
    if length <= 8:
        return
    zero = (rows == 0) & (rng.random(rows.shape) < 3 / length)
    if is_floating(rows.dtype):
        wide = np.where(rows == 0, 1, rows.astype(np.complex128 if rows.dtype.kind == "c" else np.float64))
        # A million factors would each be so near 1 that their roundings all go one way. So most are 1 in size.
        count = min(length, _MOST_FACTORS)
        logs = min(2 / count**0.5, 100 / count) * rng.standard_normal(rows.shape)
        logs[:, 1:-1] *= rng.random(length - 2) < count / length
        rows[...] = np.sign(wide) * np.exp(logs)
    else:
        rows |= 1
    rows[zero] = 0
