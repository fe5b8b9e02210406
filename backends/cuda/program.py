"""A kernel's host code runs once for each set of shapes, and later calls replay the launches that it queued.

Choosing launches in Python takes longer than a GPU needs for tens of megabytes. The host code gets Buffers in the
place of arrays, so it cannot read a value, and nothing that it decides can go stale.
"""

from collections.abc import Callable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..native.runtime import Gpu
from ..protocol import Context
from ..tensors import Coo, Csr, arrays_of, map_arrays
from .arguments import PACK_BYTES, Buffer
from .launch import Executor, Launcher, Tuning, card_tuning

#: Past this many, the oldest program goes. Each holds a few small tables on the device.
KEPT_PROGRAMS = 256


class Program:
    """What one function allocates, launches and returns. `arrays` has an item for each Buffer, at its place."""

    def __init__(self, device: Gpu, gpu: Launcher, execute: Executor, returned: Any) -> None:
        self._device, self._gpu, self._returned = device, gpu, returned
        self._run = execute(gpu.launches)
        self._tables = {table: device.upload(np.array(*content)) for content, table in gpu.tables.items()}

    def workspace(self) -> list[Any]:
        """`arrays`, with the tables and new scratch, and None for the inputs and outputs."""
        arrays: list[Any] = [None] * self._gpu.places
        for table, array in self._tables.items():
            arrays[table.place] = array
        for buffer in self._gpu.scratches:
            arrays[buffer.place] = self._device.empty(buffer.shape, buffer.dtype)
        return arrays

    def run(self, ctx: Context, inputs: list[Any], workspace: list[Any]) -> Any:
        arrays = inputs + workspace[len(inputs) :]
        for buffer in self._gpu.outputs:
            arrays[buffer.place] = ctx.empty(buffer.shape, buffer.dtype)
        self._run(arrays)

        def real(tensor: Any) -> Any:
            return map_arrays(lambda buffer: arrays[buffer.place], tensor)

        return tuple(map(real, self._returned)) if type(self._returned) is tuple else real(self._returned)


class Programs:
    """The programs of one backend. They share the default stream, so one host thread may call them at a time."""

    def __init__(self, device: Gpu, tuning: Tuning, execute: Executor) -> None:
        self.device = device
        self._tuning, self._execute = tuning, execute
        self._kept: dict[tuple[Any, ...], Program] = {}
        # The latest program keeps its scratch. The emulator's is new each time, so that it counts as unwritten.
        self._keeps_scratch = not device.simulated
        self._latest: Program | None = None
        self._workspace: list[Any] = []

    def kernel(self, function: Callable[..., Any], optional: Sequence[str]) -> Callable[..., Any]:
        """A backend's kernel for `function(gpu, ctx, **arguments)`, which may ask whether `optional` are wanted."""

        def call(ctx: Context, **arguments: Any) -> Any:
            inputs: list[Any] = []
            wanted = tuple(map(ctx.wants, optional))
            key = function, wanted, self.device.counting, self._outline(arguments, inputs)
            program = self._kept.get(key)
            if program is None:
                wants = dict(zip(optional, wanted, strict=True))
                program = self._kept[key] = self._record(function, ctx, wants, arguments)
                if len(self._kept) > KEPT_PROGRAMS:
                    del self._kept[next(iter(self._kept))]
            if program is not self._latest or not self._keeps_scratch:
                # The old scratch goes first, so that the new may take its blocks.
                self._latest, self._workspace = None, []
                self._latest, self._workspace = program, program.workspace()
            return program.run(ctx, inputs, self._workspace)

        return call

    def _outline(self, arguments: Mapping[str, Any], inputs: list[Any]) -> tuple[Any, ...]:
        """All that host code can learn of the arguments. Their arrays are appended to `inputs`."""
        outline = []
        for name, value in arguments.items():
            if isinstance(value, Coo | Csr):
                arrays = arrays_of(value).values()
                outline += name, value.shape
            elif self._is_tensor(value):
                arrays = arrays_of(value).values()
                outline.append(name)
            else:
                arrays = ()
                # As text, since -0.0 equals 0.0.
                outline += name, repr(value)
            for array in arrays:
                inputs.append(array)
                outline += array.shape, array.dtype, array.address % PACK_BYTES
        return tuple(outline)

    def _is_tensor(self, value: Any) -> bool:
        """Or a list of them."""
        return isinstance(value, Coo | Csr) or self.device.holds(value[0] if type(value) is list and value else value)

    def _record(
        self, function: Callable[..., Any], ctx: Context, wants: Mapping[str, bool], arguments: Mapping[str, Any]
    ) -> Program:
        gpu = Launcher(card_tuning(self.device.multiprocessors) if self.device.counting else self._tuning)

        def stand_in(array: Any) -> Buffer:
            return gpu.buffer(tuple(array.shape), array.dtype, array.address % PACK_BYTES)

        outlined = {
            name: map_arrays(stand_in, value) if self._is_tensor(value) else value for name, value in arguments.items()
        }
        # Asking about an output that the key leaves out is an error.
        recorder = SimpleNamespace(
            wants=wants.__getitem__, shape=ctx.shape, shapes=ctx.shapes, dtype=ctx.dtype, empty=gpu.output
        )
        return Program(self.device, gpu, self._execute, function(gpu, recorder, **outlined))
