"""Families: what kernels of one kind share. That is a shape rule, the forms to probe, and how a reference is run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import cache
from typing import Any

import numpy as np

from ...backends.errors import InvalidArgument
from ...backends.prototype import Prototype
from ...backends.shapes import align, place
from ...backends.tensors import Shape
from ..claims.claim import Claim, call_with, parameters
from ..numerics.arithmetic import arithmetic
from ..numerics.functions import in_any_order, joined
from ..numerics.terms import BLOCK
from ..numerics.values import Value, value
from .forms import FIRST, Broadcast, Form, Generator, along_each_axis, corners, of_any_rank
from .notation import ShapeString

#: Runs a reference, and gives a value for each output.
Run = Callable[[Mapping[str, Any]], Sequence[Any]]
#: An axis of each of some tensors, along which a call falls into pieces that share no work. It may also name the
#: attribute that counts the smallest such pieces, as `groups` does.
Cut = Mapping[str, int]


class Family:
    """`rule` takes the arguments that it names, and raises InvalidArgument or gives the shapes of the other tensors.

    It returns the one shape of all outputs, a list with a shape for each, or shapes by name, inputs included. None is
    an output that these arguments do not make. Any tensor that it leaves out has the shape of the first input.
    A shape string such as "m k, k n -> m n" is a rule that brings forms of its own.
    In place of forms it takes a function that makes a Generator, when one is needed.
    `cuts` takes the arguments that it names too, and gives the ways in which a large call can be judged in pieces.
    So does `work`, for a kernel that does much more than read its tensors: it gives the elements that cost as much.

    `chosen` are forms with no symbols, each called once, whatever it costs. The series then keep to small calls.
    These take the arguments that they name too. `arrange` changes a probe's random tensors in place, with `rng`, to
    show more. `draws` says whether the call makes random draws that its gradient must repeat. `cost` gives `bench`
    the bytes that a call moves, or None for all its tensors, and its operations; `backward` is true of a gradient.
    """

    def __init__(
        self,
        rule: Callable[..., Any] | str,
        *forms: Form | Callable[[], Generator],
        cuts: Callable[..., Iterable[Cut]] = lambda: (),
        work: Callable[..., int] | None = None,
        chosen: Callable[[], Iterable[Form]] = tuple,
        arrange: Callable[..., None] | None = None,
        draws: Callable[..., bool] = lambda: False,
        cost: Callable[..., tuple[int | None, int]] | None = None,
    ) -> None:
        self.chosen, self.arrange, self.draws, self.cost = chosen, arrange, draws, cost
        self._string = ShapeString(rule) if isinstance(rule, str) else None
        self._rule, self._forms, self._cuts, self.work = dict if isinstance(rule, str) else rule, forms, cuts, work

    @property
    def infers(self) -> bool:
        """Whether its rule can do without the inputs that a gradient does not take."""
        return self._string is not None

    def cuts(self, root: Prototype, arguments: Mapping[str, Any]) -> Iterable[Cut]:
        return call_with(self._cuts, arguments)

    def generator(self, root: Prototype, attrs: Mapping[str, Any]) -> Generator:
        """`root` is the forward kernel, and `attrs` are those of the kernel or the gradient that is probed."""
        if self._forms and callable(self._forms[0]):
            return self._forms[0]()
        first = {FIRST: root.input_names[0]} if root.inputs else {}
        forms = (*(self._string.forms(root) if self._string else ()), *self._forms)
        return Generator(*(form.renamed(lambda name: [first.get(name, name)]) for form in forms))  # type: ignore

    def shapes(self, root: Prototype, arguments: Mapping[str, Any]) -> dict[str, Any]:
        if self._string:
            return self._string.shapes(root, arguments)
        found, free = call_with(self._rule, arguments), parameters(self._rule)
        if not isinstance(found, Mapping):
            each = found if isinstance(found, list) else [found] * len(root.outputs)
            found = dict(zip(root.output_names, each, strict=True))
        following = [name for name in root.input_names[1:] if free is not None and name not in free]
        rest = [name for name in (*following, *root.output_names) if name not in found]
        return {**found, **dict.fromkeys(rest, arguments[root.input_names[0]].shape if rest else None)}

    def evaluate(self, run: Run, values: Mapping[str, Any], shapes: Sequence[Any]) -> Sequence[Any]:
        return run(values)

    def placed(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The same arguments, in a form that needs none of the attributes that only a gradient has."""
        return dict(arguments)


def along(names: Iterable[str], rank: int, *but: int) -> list[Cut]:
    """The cuts of these tensors along any one axis, `but` those."""
    return [dict.fromkeys(names, axis) for axis in range(rank) if axis not in (each % rank for each in but)]


class Pointwise(Family):
    """All tensors have one shape, and each element of an output depends on the same element of the inputs.

    `check` takes the arguments that it names, and may raise InvalidArgument.
    """

    def __init__(self, check: Callable[..., None] = lambda: None) -> None:
        super().__init__(check, *of_any_rank(FIRST))

    def shapes(self, root: Prototype, arguments: Mapping[str, Any]) -> dict[str, Any]:
        call_with(self._rule, arguments)
        return dict.fromkeys((*root.input_names, *root.output_names), arguments[root.input_names[0]].shape)

    def cuts(self, root: Prototype, arguments: Mapping[str, Any]) -> Iterable[Cut]:
        first = arguments[root.input_names[0]]
        return along((*root.input_names, *root.output_names), first.ndim)

    def evaluate(self, run: Run, values: Mapping[str, Any], shapes: Sequence[Any]) -> Sequence[Any]:
        shape = next(each for each in shapes if each is not None)
        size = int(np.prod(shape))
        if size <= BLOCK or (size <= 4 * BLOCK and arithmetic().narrow):
            return [
                each if isinstance(each, Claim) else each.broadcast_to(shape) for each in _in_any_order(run, values)
            ]
        # A block at a time, so that the temporaries of a long formula stay in the cache.
        flat = {name: each.reshape((size,)) for name, each in values.items() if getattr(each, "shape", 0) == shape}
        parts = []
        for start in range(0, size, BLOCK):
            block = {name: each[start : start + BLOCK] for name, each in flat.items()}
            results = self.evaluate(run, {**values, **block}, [(min(BLOCK, size - start),)])
            if any(isinstance(each, Claim) for each in results):
                return _in_any_order(run, values)
            parts.append(list(map(_evaluated, results)))
        return [joined(np.concatenate, each).reshape(shape) for each in zip(*parts, strict=True)]


def _in_any_order(run: Run, values: Mapping[str, Any]) -> Sequence[Any]:
    inputs = [each for each in values.values() if isinstance(each, Value) and each.verbatim and not each.integral]
    return [each if isinstance(each, Claim) else in_any_order(value(each), inputs) for each in run(values)]


def _evaluated(part: Value) -> Value:
    return part if part.exact is not None else Value.of_ball(part.ball)


class Broadcasting(Family):
    """An elementwise kernel of operands that broadcast. A gradient is summed down to its operand's shape for it.

    Any third operand is probed with the shape of the second, and in the `forms` given.
    """

    def __init__(self, *forms: Form) -> None:
        super().__init__(dict, *forms)

    def generator(self, root: Prototype, attrs: Mapping[str, Any]) -> Generator:
        generator = copy(_broadcast(root.input_names, root.output_names, "axis" if "axis" in attrs else None))
        generator.forms += self._forms  # type: ignore
        return generator

    def shapes(self, root: Prototype, arguments: Mapping[str, Any]) -> dict[str, Any]:
        shape, *others = (arguments[name].shape for name in root.input_names if arguments[name] is not None)
        for other in others:
            shape = align(shape, other, arguments.get("axis", -1))[2]
        return dict.fromkeys(root.output_names, shape)

    def cuts(self, root: Prototype, arguments: Mapping[str, Any]) -> Iterable[Cut]:
        shapes = {name: arguments[name].shape for name in root.input_names if arguments[name] is not None}
        shapes |= self.shapes(root, arguments)
        rank = max(map(len, shapes.values()))
        for axis in range(-rank, 0) if arguments.get("axis", -1) == -1 else ():
            if cut := {name: len(s) + axis for name, s in shapes.items() if len(s) >= -axis and s[axis] > 1}:
                yield cut

    def placed(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        tensors = {name: each for name, each in arguments.items() if getattr(each, "ndim", 0)}
        rank, axis = max((each.ndim for each in tensors.values()), default=0), arguments.get("axis", -1)
        return {**arguments, **{name: each.reshape(place(each.shape, rank, axis)) for name, each in tensors.items()}}

    def evaluate(self, run: Run, values: Mapping[str, Any], shapes: Sequence[Any]) -> Sequence[Any]:
        operands, axis = self.placed(values), values.get("axis", -1)
        full = np.broadcast_shapes(*(each.shape for each in operands.values() if isinstance(each, Value)))

        def fitted(result: Any, shape: Shape) -> Any:
            if isinstance(result, Claim):
                return result
            # An operand that is handed on is a sum of one term, in which −0 may become +0.
            if shape == full and result.exact is not None and not any(result is each for each in operands.values()):
                return result.broadcast_to(full)
            if arithmetic().dtype == bool and result.terms is None:
                result = value(result != 0)  # Truths do not cancel.
            return result.broadcast_to(full).sum_to(place(shape, len(full), axis if shape else -1)).reshape(shape)

        results = zip(_in_any_order(run, operands), shapes, strict=True)
        return [None if shape is None else fitted(each, shape) for each, shape in results]


@cache
def _broadcast(inputs: tuple[str, ...], outputs: tuple[str, ...], axis: str | None) -> Broadcast:
    return Broadcast(inputs[:1], inputs[1:], outputs, axis)


def axis_of(axis: int, rank: int, name: str = "axis") -> int:
    """An axis that may count from the end. A tensor of rank 0 has the one axis that one of rank 1 has."""
    if axis % 1 or not -max(rank, 1) <= axis < max(rank, 1):
        raise InvalidArgument(f"{name} is {axis}, outside rank {rank}")
    return int(axis) % max(rank, 1)


class Rowwise(Family):
    """All tensors have one shape, and each row along the attribute `axis` is computed by itself."""

    def __init__(self, axis: str = "axis") -> None:
        main = (Form({FIRST: text}, {axis: at}) for text, at in [("m n", -1), ("m n", 0), ("a b c", 1)])
        super().__init__(dict, *main, *along_each_axis(axis), *corners(axis, [("", -1), ("", 0), ("a b c d e f", 3)]))
        self._axis = axis

    def shapes(self, root: Prototype, arguments: Mapping[str, Any]) -> dict[str, Any]:
        shape = arguments[root.input_names[0]].shape
        axis_of(arguments[self._axis], len(shape), self._axis)
        return dict.fromkeys((*root.input_names, *root.output_names), shape)

    def cuts(self, root: Prototype, arguments: Mapping[str, Any]) -> Iterable[Cut]:
        rank = arguments[root.input_names[0]].ndim
        return along((*root.input_names, *root.output_names), rank, arguments[self._axis])

    def evaluate(self, run: Run, values: Mapping[str, Any], shapes: Sequence[Any]) -> Sequence[Any]:
        if shapes[0]:
            return run(values)
        rows = {name: each.reshape((1,)) for name, each in values.items() if isinstance(each, Value) and each.verbatim}
        return [each.reshaped(()) if isinstance(each, Claim) else each.reshape(()) for each in run({**values, **rows})]
