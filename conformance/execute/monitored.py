"""One call under a device's monitor, which is told what the kernel may touch."""

import itertools
from collections.abc import Callable, Mapping
from typing import Any, Self

from ...backends.device import Device
from ...backends.errors import DeviceFault, Unsupported
from ...backends.protocol import Kernel
from ...backends.prototype import Prototype
from ..claims.findings import Cause, Clue, Finding, Sign
from .arena import POISONS, allocation
from .returned import flatten, owner


class Monitored:
    """A context manager, whose end raises the DeviceFault of the call. On a device with no monitor it does nothing."""

    def __init__(
        self,
        device: Device,
        kernel: Kernel,
        prototype: Prototype,
        values: Mapping[str, Any],
        poison: int = POISONS[0],
        again: bool = False,
    ) -> None:
        self._monitor, self._prototype, self._values = device.monitor, prototype, values
        self._how = any(each.contested for each in prototype.outputs), poison != POISONS[0], again
        #: Afterwards: what goes with the finding, if the outputs are wrong.
        self.clues: tuple[Clue, ...] = ()
        self._taken, self._allocations = set(kernel.inplace.values()), itertools.count()
        #: Set this to what the kernel has returned.
        self.outputs: Mapping[str, Any] = {}

    def lending(self, empty: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
        """`ctx.empty`."""
        if not (monitor := self._monitor):
            return empty

        def lend(shape: Any, dtype: Any) -> Any:
            array = empty(shape, dtype)
            monitor.lend(allocation(next(self._allocations)), array, written=False, writable=True)
            return array

        return lend

    def __enter__(self) -> Self:
        if self._monitor:
            self._monitor.begin(*self._how)
            inputs = flatten({name: self._values[name] for name in self._prototype.input_names})
            # One tensor may be passed twice, and then it may be written if either may.
            for name in sorted(inputs, key=lambda name: owner(name) in self._taken):
                self._monitor.lend(name, inputs[name], written=True, writable=owner(name) in self._taken)
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        """A host's error may follow from the device's fault, but a fault may follow from a lacking function."""
        try:
            if self._monitor and (suspicion := self._monitor.end(flatten(self.outputs))):
                self.clues = finding_of(suspicion).clues
        except DeviceFault:
            if not isinstance(error, Unsupported):
                raise


def finding_of(fault: DeviceFault) -> Finding:
    return Finding.of(Cause.MEMORY, Sign.MONITORED, *fault.args)
