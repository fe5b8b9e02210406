"""Launches on a GPU: a kernel is compiled once for each set of argument types, and arrays go as bare pointers."""

from collections.abc import Callable, Iterator, Sequence
from ctypes import c_double, c_float
from importlib import import_module
from typing import Any

import numpy as np

from .arguments import Absent, Buffer, Entropy, Packs
from .device import CudaDevice
from .launch import Launch
from .packs_compiled import ELEMENTS, cuda, types

core: Any = import_module("cuda.core")


class CompiledExecutor:
    """A pointer is one parameter where a Numba array is seven, and indexing it has no code for negative indices.

    Numba compiles and loads a kernel, and it is then launched as Numba's dispatcher would launch it, through
    cuda.core. The dispatcher's own conversion of the arguments would take longer than most of these kernels run.
    """

    def __init__(self, device: CudaDevice) -> None:
        self._address = device.address
        self._stream = core.Stream.from_handle(0)
        #: Numba's dispatchers, by kernel and argument types.
        self._compiled: dict[tuple[Any, tuple[Any, ...]], Any] = {}

    def __call__(self, launches: Sequence[Launch]) -> Callable[[Sequence[Any]], None]:
        prepared = [self._prepare(launch) for launch in launches]

        def run(arrays: Sequence[Any]) -> None:
            addresses = list(map(self._address, arrays))
            for configuration, kernel, parameters, pointers, draws in prepared:
                for position, entropy in draws:
                    parameters[position] = entropy.draw()
                for position, place in pointers:
                    parameters[position] = addresses[place]
                core.launch(self._stream, configuration, kernel, *parameters)

        return run

    def _prepare(self, launch: Launch) -> tuple[Any, ...]:
        """cuda.core's configuration and kernel, the parameters, and those of them that change: addresses and draws."""
        key = launch.kernel, tuple(map(_numba_type, launch.arguments))
        if key not in self._compiled:
            # Without link-time optimisation the card runs the very PTX that the compile check reads.
            self._compiled[key] = cuda.jit(types.void(*key[1]), lto=False)(launch.kernel.py_func)
        (overload,) = self._compiled[key].overloads.values()
        parameters = list(_parameters(launch.arguments))
        return (
            core.LaunchConfig(grid=(launch.blocks, 1, 1), block=(launch.threads, 1, 1), shmem_size=launch.shared_bytes),
            overload.library.get_cufunc().kernel,
            parameters,
            [(position, each.place) for position, each in enumerate(parameters) if type(each) is Buffer],
            [(position, each) for position, each in enumerate(parameters) if type(each) is Entropy],
        )


def _parameters(arguments: tuple[Any, ...]) -> Iterator[Any]:
    """Flat, as Numba passes tuples. cuda.core passes a Python integer in 64 bits, which serves for a pointer too."""
    for argument in arguments:
        kind = type(argument)
        if kind is tuple:
            yield from _parameters(argument)
        elif kind is Packs:
            yield argument.array or 0
        elif kind is np.float32 or kind is np.float64:
            yield (c_float if kind is np.float32 else c_double)(argument)
        else:
            yield 0 if kind is Absent else argument


def _numba_type(argument: Any) -> Any:
    kind = type(argument)
    if kind is Packs:
        return types.CPointer(types.UniTuple(ELEMENTS[argument.dtype.name], argument.width))
    if kind is tuple:
        return types.BaseTuple.from_types([_numba_type(each) for each in argument])
    if kind is Buffer or kind is Absent:
        return types.CPointer(getattr(types, argument.dtype.name))
    return {int: types.int64, Entropy: types.int64, np.float32: types.float32, np.float64: types.float64}[kind]
