"""A kernel set up to be called again and again, on new values in the same buffers."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

import numpy as np

from ...backends.protocol import Backend
from ...backends.tensors import map_arrays
from ..claims.findings import Finding
from ..execute.returned import by_name, flatten, is_index, owner, unpacked
from ..execute.subject import context
from ..judge.trial import Trial
from .variation import Variant, Variation

# An output that starts just past an input, modulo a page, made mv_grad 2.8 times slower on a Zen 4, and malloc puts
# neighbours so. Inputs therefore start at another place in their page for each look, whatever the heap's history.
_PAGE, _OFFSET_STEP = 4096, 25 * 64
_BYTE = np.dtype(np.uint8)
#: A call's outputs on the host, or the way in which it broke the protocol.
Outputs = Mapping[str, Any] | Finding


class _Buffer:
    """An input's `array` on the device, and its values on the `host`. Where they can, the two share their memory."""

    def __init__(self, backend: Backend, values: np.ndarray, offset: int) -> None:
        device = self._device = backend.device
        memory = np.empty(values.nbytes + _PAGE, np.uint8)
        self.host = np.ndarray(values.shape, values.dtype, memory, (offset - memory.ctypes.data) % _PAGE)
        self.host[...] = values
        self.array, self._bytes = backend.upload(self.host), None
        seen = device.download(self.array)
        self.mapped = (
            seen.flags.writeable and seen.flags.c_contiguous and np.may_share_memory(seen, device.download(self.array))
        )
        if self.mapped:
            self.host = seen
        elif device.guards and values.size:
            self._bytes = device.empty((values.nbytes,), _BYTE)
            self.array = device.view(self._bytes, 0, values.shape, values.dtype)
        self.flat = self.host.reshape(-1)
        self.send(0, values.size)

    def send(self, start: int, stop: int) -> None:
        """These elements have changed on the host."""
        if self.mapped or start == stop:
            return
        if self._bytes is None:
            self.array = self._device.overwrite(self.array, self.host, slice(start, stop))
        else:
            data = self.flat[start:stop].view(_BYTE)
            self._device.write(self._device.view(self._bytes, start * self.flat.itemsize, data.shape, _BYTE), data)


class Rig:
    def __init__(self, trial: Trial, look: int) -> None:
        self.trial, self.kernel, self.device = trial, trial.kernel, trial.backend.device
        self.rng = Random(f"{trial.settings.seed} {look}")
        self.variation, self.variant = Variation(trial.spec, trial.arguments, self.rng), Variant()
        signature, offset = trial.spec.signature, (_PAGE // 2 + look * _OFFSET_STEP) % _PAGE
        self._ctx = context(signature, trial.arguments, trial.backend.empty, trial.settings.threads)
        self._values = signature.handed(trial.arguments.values)
        self.buffers = {name: _Buffer(trial.backend, array, offset) for name, array in self.variation.arrays.items()}
        self.on_host = self.device.shares_memory or any(each.mapped for each in self.buffers.values())
        self._updated = [name for name in self.buffers if owner(name) in self.kernel.inplace.values()]
        #: Whether a preparation serves only the values that it saw, as one that converts them does.
        self.captures = bool(self.kernel.prepare)
        #: The kernel's arguments, and what its last call returned.
        self.prepared: Mapping[str, Any] = {}
        self.returned: Any = None
        #: The seconds that each call of these hooks took.
        self.preparing: list[float] = []
        self.finishing: list[float] = []
        self._gather()

    def _gather(self) -> None:
        self._values |= self.variation.tensors(lambda name: self.buffers[name].array)
        self.prepared = self.prepared if self.kernel.prepare else self._values

    def _fill(self, names: Iterable[str], variant: Variant) -> None:
        for name in names:
            buffer = self.buffers[name]
            buffer.send(0, self.variation.fill(name, buffer.host, variant).size)

    def load(self, variant: Variant) -> None:
        """Get ready for a call on these values."""
        self.returned, self.variant = None, variant
        self._fill(dict.fromkeys([*self.variation.names, *self._updated]), variant)
        self._gather()
        if self.captures:
            self.prepare()

    def edit(self) -> None:
        """Get ready for a call on which one element differs from the last. That leaves the caches as they are."""
        self.returned, mapped = None, True
        if self.variation.names:
            self.variant = self.variation.edited(self.variant)
            name, at, value = self.variant.edits[-1]
            buffer = self.buffers[name]
            buffer.flat[at], mapped = value, buffer.mapped
            buffer.send(at, at + 1)
        self._fill(self._updated, self.variant)
        if self._updated or not mapped:
            self._gather()
        if self.captures:
            self.prepare()

    def scramble(self) -> None:
        """Change the inputs under a call that has returned, apart from those that are now its outputs."""
        self._fill((name for name in self.variation.names if name not in self._updated), self.variation.renewed())

    def prepare(self) -> None:
        def work() -> None:
            assert self.kernel.prepare
            self.prepared = self.kernel.prepare(self._ctx, **self._values)

        if self.kernel.prepare:
            self.prepared = {}
            self.preparing.append(self.device.time(work))

    def call(self) -> None:
        self.returned = self.kernel.function(self._ctx, **self.prepared)

    def finish(self, fetch: bool = True, spoil: bool = True) -> Outputs:
        """Ends a call. Without `fetch`, no outputs are copied."""
        finished = [self.returned]
        if finish := self.kernel.finish:
            self.finishing.append(self.device.time(lambda: finished.append(finish(self.returned))))
        outputs = by_name(finished[-1], self.trial.spec.signature, self.trial.arguments, self.device)
        if isinstance(outputs, Finding):
            return outputs
        copies = {name: map_arrays(self._copy, tensor) for name, tensor in outputs.items() if fetch}
        if spoil and self.on_host:
            self._spoil(outputs)
        return unpacked(copies, self.trial.arguments)

    def _copy(self, array: Any) -> np.ndarray:
        return np.array(self.device.download(array), order="C")

    def _spoil(self, outputs: Mapping[str, Any]) -> None:
        """The next call may be given this memory, and must not find its answer there, even if it has no inputs."""
        for array in (self.device.download(array) for name, array in flatten(outputs).items() if not is_index(name)):
            shared = any(np.may_share_memory(array, each.host) for each in self.buffers.values())
            if array.size and array.flags.writeable and array.flags.c_contiguous and not shared:
                array.reshape(-1, 1).view(_BYTE)[self.rng.randrange(array.size)] = 0xFF
