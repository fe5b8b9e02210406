"""The families of reductions and of scans."""

from collections.abc import Iterable, Mapping, Sequence
from math import prod
from typing import Any

from ...backends.errors import InvalidArgument
from ...backends.prototype import Prototype
from ...backends.tensors import Shape
from ..claims.claim import Claim
from ..numerics.terms import Terms
from ..numerics.values import Value, value
from .families import Cut, Family, Run, axis_of
from .forms import FIRST, Form, Role, along_each_axis, each_axis, ranks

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
    return [
        each
        if isinstance(each, Terms)
        else each.reshaped(shape)
        if isinstance(each, Claim)
        else value(each).reshape(shape)
        for each, shape in both
    ]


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
