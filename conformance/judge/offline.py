"""The calls of a case that can be made elsewhere: those that a trial makes, as far as their arguments differ."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import inf, prod
from typing import Any

from ...backends.errors import InvalidArgument, UsageError
from ...backends.protocol import Backend
from ...backends.tensors import Layout, arrays_of
from ..claims.findings import Sign
from ..execute.subject import USUAL
from ..files.bits import Bits
from ..files.case import Case, Refusal
from ..files.manifest import Role
from ..inputs.arguments import Arguments, Binder
from ..inputs.footprint import LEAN_BYTES
from ..numerics.allowances import Allowed
from ..spec.definition import Definition
from .series import Steps


class Invalid(Exception):
    """The shape check refuses the case, as the case expects. `check` calls no kernel for it either."""


@dataclass(frozen=True)
class Planned:
    arguments: Arguments
    role: Role
    where: str = ""


def stand_in(name: str, spec: Definition, dtype: str, allow: tuple[str, ...] = ()) -> Backend:
    """A plain backend that has the kernel, which is never called."""
    backend = Backend(name)
    backend.kernel(spec.name, [dtype], allow=allow)(lambda ctx, **arguments: None)
    return backend


class Offline:
    """Iterating gives the calls. `most` limits the elements of any one array."""

    def __init__(self, spec: Definition, case: Case, dtype: str, seed: int, allow: Allowed, most: float = inf) -> None:
        self._spec, self._case, self._dtype, self._seed, self._allow, self._most = spec, case, dtype, seed, allow, most
        #: Set as it goes: a call was too large; a call differed from another only in what a file cannot hold.
        self.limited = self.unplaced = False

    def __iter__(self) -> Iterator[Planned]:
        for planned in self._calls():
            dense = (leaf.shape for leaf in planned.arguments.leaves.values() if leaf.layout is Layout.DENSE)
            if self._fits(planned.arguments.values, max(map(prod, dense), default=0)):
                yield planned
            elif planned.role is Role.FIRST:
                return

    def _fits(self, values: Mapping[str, Any], made: int = 0) -> bool:
        arrays = (array for name in self._spec.signature.input_names for array in arrays_of(values[name]).values())
        fits = max([made, *(array.size for array in arrays)]) <= self._most
        self.limited |= not fits
        return fits

    def _calls(self) -> Iterator[Planned]:
        case, binder = self._case, Binder(self._spec, self._case, self._dtype, self._seed, allow=self._allow)
        # Before its values are drawn, which for a large case takes gigabytes.
        if self._most < inf and not case.sweep and not self._fits(binder.outlined()):
            return
        first = binder.first()
        if isinstance(first.shapes, InvalidArgument):
            if case.generated or case.expect.error is Refusal.INVALID_ARGUMENT:
                raise Invalid
            raise UsageError(f"invalid arguments: {first.shapes}")
        if any(isinstance(source, Bits) for source in case.inputs.values()):
            yield Planned(first, Role.SWEEP)
        elif case.expect.error or first.nbytes > LEAN_BYTES:
            yield Planned(first, Role.FIRST)
        elif case.sweep:
            yield from self._steps(first, Role.SERIES)
        else:
            yield Planned(first, Role.FIRST)
            if binder.varies and not case.expect.outputs:
                yield Planned(binder.second(), Role.SECOND)
            yield from self._steps(first, Role.FURTHER)

    def _steps(self, first: Arguments, role: Role) -> Iterator[Planned]:
        backend, last = stand_in("board", self._spec, self._dtype), first if role is Role.FURTHER else None
        for step in Steps(backend, self._spec, self._case, first, self._seed, self._allow):
            self.unplaced |= step.placement != USUAL or step.primer is not None
            if step.arguments is not last:
                swept = (fact for clue in step.clues if clue.sign is Sign.SWEPT for fact in clue.facts[0].items())
                yield Planned(last := step.arguments, role, ", ".join(f"{name} is {value}" for name, value in swept))
