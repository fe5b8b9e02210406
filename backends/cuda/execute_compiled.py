"""Launches on a GPU: a kernel is compiled once for each set of argument types, and arrays go as bare pointers."""

from ctypes import c_float
from functools import lru_cache
from importlib import import_module
from typing import Any

import numpy as np

from .arguments import Absent, Packs
from .device import CudaDevice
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
        self.compiled: dict[tuple[Any, tuple[Any, ...]], Any] = {}
        self._loaded: dict[tuple[Any, tuple[Any, ...]], Any] = {}

    def __call__(self, kernel: Any, blocks: int, threads: int, shared_bytes: int, arguments: tuple[Any, ...]) -> None:
        parameters: list[Any] = []
        key = kernel, self._marshal(arguments, parameters)
        loaded = self._loaded.get(key)
        if loaded is None:
            loaded = self._loaded[key] = self._load(kernel, tuple(map(_numba_type, key[1])))
        core.launch(self._stream, _configuration(blocks, threads, shared_bytes), loaded, *parameters)

    def _load(self, kernel: Any, signature: tuple[Any, ...]) -> Any:
        if (kernel, signature) not in self.compiled:
            # Without link-time optimisation the card runs the very PTX that the compile check reads.
            self.compiled[kernel, signature] = cuda.jit(types.void(*signature), lto=False)(kernel.py_func)
        (overload,) = self.compiled[kernel, signature].overloads.values()
        return overload.library.get_cufunc().kernel

    def _marshal(self, arguments: tuple[Any, ...], parameters: list[Any]) -> tuple[Any, ...]:
        """Append the flat parameters, and say what each argument is, in a form that hashes faster than Numba's types.

        cuda.core passes a Python integer in 64 bits, which serves for a pointer too.
        """
        kinds = []
        for argument in arguments:
            kind: Any = type(argument)
            if kind is int:
                parameters.append(argument)
            elif kind is Packs:
                array, dtype, width = argument
                kind = Packs(None, dtype, width)
                parameters.append(0 if array is None else self._address(array))
            elif kind is tuple:
                kind = self._marshal(argument, parameters)
            elif kind is np.float32:
                parameters.append(c_float(argument))
            else:
                parameters.append(0 if kind is Absent else self._address(argument))
                kind = argument.dtype.char
            kinds.append(kind)
        return tuple(kinds)


@lru_cache(maxsize=256)
def _configuration(blocks: int, threads: int, shared_bytes: int) -> Any:
    return core.LaunchConfig(grid=(blocks, 1, 1), block=(threads, 1, 1), shmem_size=shared_bytes)


def _numba_type(kind: Any) -> Any:
    if isinstance(kind, Packs):
        return types.CPointer(types.UniTuple(ELEMENTS[kind.dtype.name], kind.width))
    if isinstance(kind, tuple):
        return types.BaseTuple.from_types([_numba_type(each) for each in kind])
    if isinstance(kind, str):
        return types.CPointer(getattr(types, np.dtype(kind).name))
    return types.int64 if kind is int else types.float32
