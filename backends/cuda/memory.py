"""A GPU's memory as numba.cuda arrays, with freed blocks kept for the next call."""

from collections.abc import Callable
from ctypes import c_void_p
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from ..tensors import Shape

driver: Any = import_module("numba.cuda.cudadrv.driver")
DeviceNDArray: Any = import_module("numba.cuda.cudadrv.devicearray").DeviceNDArray

#: Freed blocks are kept up to this many, and up to this share of the card; past either, the idle ones all go.
KEPT_BLOCKS = 256
KEPT_SHARE = 1 / 8


class GpuMemory:
    """cuMemFree waits for the device, so a timed call must not allocate from the driver, just as PyTorch's do not.

    Reuse is safe because launches and copies are ordered on the default stream. A block serves only its exact size,
    so that compute-sanitizer sees where each array ends.
    """

    def __init__(self, context: Any) -> None:
        self._context = context
        self._budget = context.get_memory_info().total * KEPT_SHARE
        self._idle: dict[int, list[Any]] = {}
        self._idle_blocks = self._idle_bytes = 0

    def empty(self, shape: Shape, strides: Shape, dtype: np.dtype, nbytes: int) -> Any:
        return DeviceNDArray(shape, strides, dtype, gpu_data=self._lend(nbytes) if nbytes else None)

    def view(self, buffer: Any, offset: int, shape: Shape, strides: Shape, dtype: np.dtype) -> Any:
        return DeviceNDArray(shape, strides, dtype, gpu_data=None if 0 in shape else buffer.gpu_data.view(offset))

    def address(self, array: Any) -> int:
        return array.device_ctypes_pointer.value or 0

    def read(self, array: Any, low: int, high: int) -> np.ndarray:
        """The bytes at these offsets from an array's first element."""
        data = np.empty(high - low, np.uint8)
        source = driver.MemoryPointer(self._context, c_void_p(self.address(array) + low), data.size)
        driver.device_to_host(data, source, data.size)
        return data

    def write(self, array: Any, data: np.ndarray) -> None:
        driver.host_to_device(array, data, data.size)

    def copier(self, nbytes: int) -> Callable[[], object]:
        return partial(driver.device_to_device, self._lend(nbytes), self._lend(nbytes), nbytes)

    def _lend(self, nbytes: int) -> Any:
        """A pointer whose block comes back when the last array or view on it is dropped."""
        if idle := self._idle.get(nbytes):
            block = idle.pop()
            self._idle_blocks -= 1
            self._idle_bytes -= nbytes
        else:
            block = self._allocate(nbytes)
        return driver.MemoryPointer(self._context, block.device_pointer, nbytes, finalizer=partial(self._keep, block))

    def _keep(self, block: Any) -> None:
        self._idle.setdefault(block.size, []).append(block)
        self._idle_blocks += 1
        self._idle_bytes += block.size

    def _allocate(self, nbytes: int) -> Any:
        if self._idle_blocks > KEPT_BLOCKS or self._idle_bytes > self._budget:
            self._release()
        try:
            return self._context.memalloc(nbytes)
        except driver.CudaAPIError as error:
            if error.code != driver.binding.CUresult.CUDA_ERROR_OUT_OF_MEMORY:
                raise
            if not self._idle_blocks:
                raise MemoryError(f"the GPU has no room for {nbytes:,} more bytes") from None
        self._release()
        return self._allocate(nbytes)

    def _release(self) -> None:
        self._idle = {}
        self._idle_blocks = self._idle_bytes = 0
