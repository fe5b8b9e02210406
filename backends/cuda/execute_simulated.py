"""Launches in Numba's simulator, with the threads of a block taking turns."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from .arguments import Absent, Entropy, Packs
from .launch import Launch
from .lockstep import Lockstep
from .memory_simulated import POISON
from .packs_simulated import IndexPointer, PackPointer

_simulator: Any = import_module("numba.cuda.simulator.kernel")
_Dim3: Any = import_module("numba.cuda.simulator.kernelapi").Dim3


class SimulatedExecutor:
    """Numba's own block manager starts a thread for each of a block's and polls them, at milliseconds a barrier."""

    def __init__(self) -> None:
        self._lockstep = Lockstep()

    def __call__(self, launches: Sequence[Launch]) -> Callable[[Sequence[Any]], None]:
        return partial(self._run, launches)

    def _run(self, launches: Sequence[Launch], arrays: Sequence[Any]) -> None:
        stock, _simulator.BlockManager = _simulator.BlockManager, partial(_Block, self._lockstep)
        try:
            for kernel, blocks, threads, shared_bytes, arguments in launches:
                kernel[blocks, threads, 0, shared_bytes](*_marshal(arguments, arrays))
        finally:
            _simulator.BlockManager = stock


class _Block:
    """Stands in for Numba's BlockManager."""

    def __init__(self, lockstep: Lockstep, function: Any, grid: Any, block: Any, debug: bool) -> None:
        self._lockstep, self._function, self._threads = lockstep, function, block[0]

    def run(self, position: tuple[int, int, int], *arguments: Any) -> None:
        _simulator._get_kernel_context().shared._dynshared.view(np.uint8).fill(POISON)
        block = _Dim3(*position)

        def body(host: Any, thread: int) -> None:
            # The simulator's `cuda` looks these up on the running thread.
            host.blockIdx, host.threadIdx, host.syncthreads = block, _Dim3(thread, 0, 0), self._lockstep.barrier
            with np.errstate(all="ignore"):
                self._function(*arguments)

        # Both orders, since each hides the missing barriers that the other shows.
        order = range(self._threads)
        self._lockstep.run(body, order[::-1] if position[0] % 2 else order)


def _marshal(argument: Any, arrays: Sequence[Any]) -> Any:
    kind = type(argument)
    if kind in (int, np.float32, np.float64):
        return argument
    if kind is Entropy:
        return argument.draw()
    if kind is Packs:
        array = np.empty(0, argument.dtype) if argument.array is None else arrays[argument.array.place]._ary
        return PackPointer(array, argument.dtype, argument.width)
    if kind is tuple:
        return tuple(_marshal(each, arrays) for each in argument)
    return IndexPointer(np.empty(0, argument.dtype) if kind is Absent else arrays[argument.place]._ary)
