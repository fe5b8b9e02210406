"""Launches: Numba makes a kernel's PTX once for each set of argument types, and arrays go as bare pointers."""

import re
from collections.abc import Callable, Iterator, Sequence
from ctypes import addressof, c_double, c_float, c_int64, c_void_p
from importlib import import_module
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np

from ..addressed import Array
from ..native.runtime import Dim3, Gpu
from .arguments import Absent, Buffer, Entropy, Packs
from .launch import Launch
from .packs import ELEMENTS, cuda, types

_dispatcher: Any = import_module("numba.cuda.dispatcher")


class Runner:
    """A pointer is one parameter where a Numba array is seven, and indexing it has no code for negative indices.

    A card and the emulator get the same PTX through the same calls of the CUDA runtime. Numba's own conversion of the
    arguments would take longer than most of these kernels run.
    """

    def __init__(self, device: Gpu) -> None:
        self._device = device
        #: The runtime's handles, by kernel and argument types.
        self._loaded: dict[tuple[Any, tuple[Any, ...]], int] = {}

    def __call__(self, launches: Sequence[Launch]) -> Callable[[Sequence[Array]], None]:
        prepared, launch = [self._prepare(each) for each in launches], self._device.cuda.cudaLaunchKernel

        def run(arrays: Sequence[Array]) -> None:
            for arguments, changing in prepared:
                for source, value in changing:
                    if type(source) is Buffer:
                        value.value = arrays[source.place].address
                    elif type(source) is Entropy:
                        value.value = source.draw()
                launch(*arguments)

        return run

    def _prepare(self, launch: Launch) -> tuple[tuple[Any, ...], list[tuple[Any, Any]]]:
        """The arguments of cudaLaunchKernel, and each parameter with the value that they point at."""
        key = launch.kernel, tuple(map(_numba_type, launch.arguments))
        if key not in self._loaded:
            ptx = ptx_of(*key, self._device.capability)
            self._loaded[key] = self._device.load(ptx, re.findall(r"\.entry ([\w$]+)", ptx)[0])
        parameters = [(each, _value(each)) for each in _flat(launch.arguments)]
        pointers = (c_void_p * len(parameters))(*(addressof(value) for _, value in parameters))
        sizes = Dim3(launch.blocks, 1, 1), Dim3(launch.threads, 1, 1)
        return (self._loaded[key], *sizes, pointers, launch.shared_bytes, None), parameters


def ptx_of(kernel: Any, arguments: Sequence[Any], capability: tuple[int, int]) -> str:
    """With the lines of the source, by which the emulator places a fault."""
    # For a device function Numba asks the driver which card there is, even when it has been told.
    card = SimpleNamespace(compute_capability=capability)
    with patch.object(_dispatcher, "get_current_device", lambda: card):
        return cuda.compile_ptx(kernel.py_func, types.void(*arguments), lineinfo=True, cc=capability)[0]


def _flat(arguments: tuple[Any, ...]) -> Iterator[Any]:
    """As Numba passes tuples."""
    for argument in arguments:
        if type(argument) is tuple:
            yield from _flat(argument)
        else:
            yield argument.array if type(argument) is Packs else argument


def _value(parameter: Any) -> Any:
    """That of a Buffer or of Entropy is set for each call, and an absent array is null."""
    kinds = {np.float32: c_float, np.float64: c_double, int: c_int64}
    return kinds[type(parameter)](parameter) if type(parameter) in kinds else c_int64()


def _numba_type(argument: Any) -> Any:
    kind = type(argument)
    if kind is Packs:
        return types.CPointer(types.UniTuple(ELEMENTS[argument.dtype.name], argument.width))
    if kind is tuple:
        return types.BaseTuple.from_types([_numba_type(each) for each in argument])
    if kind is Buffer or kind is Absent:
        return types.CPointer(getattr(types, argument.dtype.name))
    return {int: types.int64, Entropy: types.int64, np.float32: types.float32, np.float64: types.float64}[kind]
