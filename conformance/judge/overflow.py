"""Calls of 2^31 and 2^32 elements, of which an emulator runs the first and last blocks on memory that is not there.

No value is judged. An overflow shows as an access out of bounds, a launch that a GPU refuses, a loop that never ends,
or a tensor whose end is not reached, though it is in a smaller call.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...backends.errors import DeviceFault, InvalidArgument, Unimplemented, Unsupported, UsageError
from ...backends.tensors import map_arrays
from ..claims.findings import Cause, Clue, Finding, Sign
from ..execute.monitored import Monitored, finding_of
from ..execute.returned import by_name, flatten
from ..execute.subject import KernelRaised, context, invoke
from ..files.case import Expectation
from ..inputs.arguments import Arguments, Binder
from ..inputs.instances import instance
from ..inputs.probes.vast import sizes_for
from ..spec.forms import Form
from .trial import Trial

#: A count that has wrapped leaves at least a quarter of these tensors alone; see probes/vast.py.
_NEAR_THE_END = 0.8
_VAST = 1 << 30


@dataclass(frozen=True)
class _Reach:
    """Of one tensor, in elements."""

    furthest: int
    size: int
    by: str

    @property
    def whole(self) -> bool:
        return self.furthest > _NEAR_THE_END * self.size


@dataclass
class Overflow(Trial):
    """The first point of its sweep is the smaller call. If the kernel declines some, the others are still made."""

    def _first_fault(self, expect: Expectation, thorough: bool) -> Finding | None:
        if not (self.backend.device.monitor and self.case.sweep):
            raise Unsupported("only an emulator can run a part of a call")
        self.ledger.admit(self.arguments)
        declined, walked = None, None
        form = self.case.sweep.form
        for point in (sizes_for(form, *each) for counts in self.case.sweep.points for each in counts.items()):
            if not (arguments := self._at(form, point)):
                continue
            shapes = {name: list(each.shape) for name, each in self._inputs(arguments.values).items()}
            try:
                found = self._sampled(arguments)
            except (Unsupported, InvalidArgument, Unimplemented, MemoryError) as error:
                declined, walked = (
                    declined or Unsupported(f"at {_size(arguments):,} elements, {error}"),
                    walked or set(),
                )
                continue
            if not isinstance(found, Finding):
                walked = {name for name, reach in found.items() if reach.whole} if walked is None else walked
                found = _short(found, walked)
            if found:
                return self.ledger.note(found.noting(Clue(Sign.SWEPT, shapes or point)))
        if declined:
            raise declined
        return None

    def _inputs(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return flatten({name: values[name] for name in self.spec.signature.input_names})

    def _at(self, form: Form, point: Mapping[str, int]) -> Arguments | None:
        case = instance(self.spec.signature, form, point, self.case.name)
        with suppress(UsageError, InvalidArgument):
            return Binder(self.spec, case, self.dtype, self.settings.seed).blank()
        return None

    def _sampled(self, arguments: Arguments) -> dict[str, _Reach] | Finding:
        device, signature = self.backend.device, self.spec.signature
        assert device.monitor is not None

        def placed(array: np.ndarray) -> Any:
            return device.upload(array.copy()) if any(array.strides) else device.empty(array.shape, array.dtype)

        with device.monitor.sampling():
            values = signature.handed(arguments.values)
            values |= {name: map_arrays(placed, values[name]) for name in signature.input_names}
            monitored = Monitored(device, self.kernel, signature, values)
            ctx = context(signature, arguments, monitored.lending(device.empty), self.settings.threads)
            try:
                with monitored, self.ledger.watch():
                    outputs = by_name(invoke(self.kernel, ctx, values, device), signature, arguments, device)
                    monitored.outputs = {} if isinstance(outputs, Finding) else outputs
            except DeviceFault as fault:
                return finding_of(fault)
            except (Unsupported, InvalidArgument, Unimplemented, MemoryError):
                raise
            except (Exception, SystemExit) as error:
                raise KernelRaised from error
        if isinstance(outputs, Finding):
            return outputs
        # Indices are drawn, so how far they lead into an input is chance.
        indexed = any(any(each.strides) for each in self._inputs(arguments.values).values())
        arrays = flatten(outputs) | ({} if indexed else self._inputs(values))
        reaches = {name: device.monitor.reach(array) for name, array in arrays.items() if array.size}
        return {
            name: _Reach(nbytes // arrays[name].dtype.itemsize, arrays[name].size, by)
            for name, (nbytes, by) in reaches.items()
        }


def _size(arguments: Arguments) -> int:
    tensors = (*flatten(arguments.values).values(), *arguments.leaves.values())
    return max(int(np.prod(getattr(each, "shape", ()), dtype=object)) for each in tensors)


def _short(reaches: Mapping[str, _Reach], walked: set[str]) -> Finding | None:
    for name, reach in reaches.items():
        if name in walked and reach.size > _VAST and not reach.whole:
            by = f", at {reach.by}" if reach.by else ""
            return Finding.of(Cause.MEMORY, Sign.UNREACHED, name, reach.furthest, reach.size, by)
    return None
