"""Host memory as the arrays of Numba's simulator."""

from importlib import import_module
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ..tensors import Shape

FakeCUDAArray: Any = import_module("numba.cuda.simulator.cudadrv.devicearray").FakeCUDAArray

#: NaN in every floating dtype and -1 in every index, so that a read of unwritten memory shows.
POISON = 0xFF


class SimulatedMemory:
    def empty(self, shape: Shape, strides: Shape, dtype: np.dtype, nbytes: int) -> Any:
        return FakeCUDAArray(np.ndarray(shape, dtype, np.full(nbytes, POISON, np.uint8), 0, strides))

    def view(self, buffer: Any, offset: int, shape: Shape, strides: Shape, dtype: np.dtype) -> Any:
        return FakeCUDAArray(np.ndarray(shape, dtype, buffer._ary, offset, strides))

    def address(self, array: Any) -> int:
        return array._ary.ctypes.data

    def read(self, array: Any, low: int, high: int) -> np.ndarray:
        """The bytes at these offsets from an array's first element."""
        host = array._ary
        if low:
            host = host[tuple(slice(None, None, -1 if stride < 0 else 1) for stride in host.strides)]
        if host.flags.c_contiguous:
            return host.reshape(-1).view(np.uint8).copy()
        return as_strided(host[(slice(1),) * host.ndim].reshape(1).view(np.uint8), (high - low,), (1,)).copy()

    def write(self, array: Any, data: np.ndarray) -> None:
        array._ary.reshape(-1).view(np.uint8)[...] = data

    def copier(self, nbytes: int) -> None:
        """The host's bandwidth says nothing about a GPU's."""
