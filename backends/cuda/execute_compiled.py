"""Launches on a GPU: a kernel is compiled once for each set of argument types, and arrays go as bare pointers."""

import warnings
from typing import Any

import numpy as np

from .arguments import Absent, Packs
from .device import CudaDevice
from .packs_compiled import ELEMENTS, cuda, types


class CompiledExecutor:
    """A pointer is one parameter where a Numba array is seven, and indexing it has no code for negative indices."""

    def __init__(self, device: CudaDevice) -> None:
        self._address = device.address
        #: Numba's dispatchers, by kernel and argument types.
        self.compiled: dict[tuple[Any, tuple[Any, ...]], Any] = {}
        self._by_kinds: dict[tuple[Any, tuple[Any, ...]], Any] = {}
        # A small tensor needs few blocks.
        warnings.filterwarnings("ignore", message=r".*Grid size \d+ will likely result in GPU under-utilization")

    def __call__(self, kernel: Any, blocks: int, threads: int, shared_bytes: int, arguments: tuple[Any, ...]) -> None:
        kinds, values = self._marshal(arguments)
        dispatcher = self._by_kinds.get((kernel, kinds))
        if dispatcher is None:
            dispatcher = self._by_kinds[kernel, kinds] = self._compile(kernel, tuple(map(_numba_type, kinds)))
        dispatcher[blocks, threads, 0, shared_bytes](*values)

    def _compile(self, kernel: Any, signature: tuple[Any, ...]) -> Any:
        if (kernel, signature) not in self.compiled:
            # Without link-time optimisation the card runs the very PTX that the compile check reads.
            self.compiled[kernel, signature] = cuda.jit(types.void(*signature), lto=False)(kernel.py_func)
        return self.compiled[kernel, signature]

    def _marshal(self, arguments: tuple[Any, ...]) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
        """What each argument is, in a form that hashes faster than Numba's types, and the value to pass for it."""
        kinds, values = [], []
        for argument in arguments:
            kind: Any = type(argument)
            if kind is int or kind is np.float32:
                value = argument
            elif kind is Packs:
                kind = Packs(None, argument.dtype, argument.width)
                value = 0 if argument.array is None else self._address(argument.array)
            elif kind is tuple:
                kind, value = self._marshal(argument)
            elif kind is Absent:
                kind, value = argument.dtype.str, 0
            else:
                kind, value = argument.dtype.str, self._address(argument)
            kinds.append(kind)
            values.append(value)
        return tuple(kinds), tuple(values)


def _numba_type(kind: Any) -> Any:
    if isinstance(kind, Packs):
        return types.CPointer(types.UniTuple(ELEMENTS[kind.dtype.name], kind.width))
    if isinstance(kind, tuple):
        return types.BaseTuple.from_types([_numba_type(each) for each in kind])
    if isinstance(kind, str):
        return types.CPointer(getattr(types, np.dtype(kind).name))
    return types.int64 if kind is int else types.float32
