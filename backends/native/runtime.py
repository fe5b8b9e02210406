"""A GPU behind the CUDA runtime's C interface: a card behind NVIDIA's library, or the emulator behind its own."""

import ctypes
import weakref
from collections.abc import Callable
from ctypes import byref, c_char_p, c_float, c_int, c_size_t, c_uint, c_uint64, c_void_p
from dataclasses import dataclass
from functools import partial
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from ..device import Device
from ..errors import Unavailable
from ..tensors import Shape, contiguous_strides, reach_of
from .toolkit import INSTALL, toolkit


class Dim3(ctypes.Structure):
    _fields_ = (("x", c_uint), ("y", c_uint), ("z", c_uint))


_FUNCTIONS = {
    "cudaGetDeviceCount": [c_void_p],
    "cudaGetDeviceProperties": [c_void_p, c_int],
    "cudaDeviceGetAttribute": [c_void_p, c_int, c_int],
    "cudaDeviceGetDefaultMemPool": [c_void_p, c_int],
    "cudaMemPoolSetAttribute": [c_void_p, c_int, c_void_p],
    "cudaMallocAsync": [c_void_p, c_size_t, c_void_p],
    "cudaMallocManaged": [c_void_p, c_size_t, c_uint],
    "cudaMemcpy": [c_void_p, c_void_p, c_size_t, c_int],
    "cudaDeviceSynchronize": [],
    "cudaGetLastError": [],
    "cudaEventCreate": [c_void_p],
    "cudaEventRecord": [c_void_p, c_void_p],
    "cudaEventElapsedTime": [c_void_p, c_void_p, c_void_p],
    "cudaLibraryLoadData": [c_void_p, c_char_p, c_void_p, c_void_p, c_uint, c_void_p, c_void_p, c_uint],
    "cudaLibraryGetKernel": [c_void_p, c_void_p, c_char_p],
    "cudaLaunchKernel": [c_void_p, Dim3, Dim3, c_void_p, c_size_t, c_void_p],
}
# Of the runtime's enumerations.
_BY_ADDRESS, _OUT_OF_MEMORY, _RELEASE_THRESHOLD, _ATTACH_GLOBAL = 4, 2, 4, 1
_MULTIPROCESSORS, _MAJOR, _MINOR = 16, 75, 76


class CudaError(RuntimeError):
    pass


class _Allocation:
    """It is freed with the last array in it."""


@dataclass(frozen=True, eq=False)
class Array:
    """An array in a GPU's memory. Strides are in bytes."""

    address: int
    shape: Shape
    dtype: np.dtype
    strides: Shape
    allocation: _Allocation

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    def data_ptr(self) -> int:
        return self.address


class Gpu(Device):
    """Everything is queued on the default stream. Raises Unavailable if the runtime has no device."""

    guards = True

    def __init__(self, library: Path) -> None:
        #: What CUDA code for this device is linked to.
        self.library = library
        #: New memory can be read by the host too.
        self.managed = False
        self.cuda = ctypes.CDLL(str(library))
        self.cuda.cudaGetErrorString.restype = c_char_p
        for name, parameters in _FUNCTIONS.items():
            if function := getattr(self.cuda, name, None):
                function.argtypes, function.errcheck = parameters, self._raise
        try:
            self.cuda.cudaGetDeviceCount(byref(c_int()))
        except CudaError as error:
            raise Unavailable(f"there is no usable NVIDIA GPU ({error})") from None
        # The name comes first in the structure, whose size differs between releases.
        properties = ctypes.create_string_buffer(4096)
        self.cuda.cudaGetDeviceProperties(properties, 0)
        self.name = properties.value.decode()
        self.capability = self._attribute(_MAJOR), self._attribute(_MINOR)
        self.multiprocessors = self._attribute(_MULTIPROCESSORS)
        self._events = self._made(self.cuda.cudaEventCreate), self._made(self.cuda.cudaEventCreate)
        # The pool keeps what is freed, so that a timed call does not allocate from the driver.
        pool = self._made(self.cuda.cudaDeviceGetDefaultMemPool, 0)
        self.cuda.cudaMemPoolSetAttribute(pool, _RELEASE_THRESHOLD, byref(c_uint64(2**64 - 1)))

    @property
    def architecture(self) -> str:
        """What nvcc compiles for."""
        return "sm_{}{}".format(*self.capability)

    def _raise(self, code: int, *_: object) -> None:
        if code:
            raise (MemoryError if code == _OUT_OF_MEMORY else CudaError)(self.cuda.cudaGetErrorString(code).decode())

    def _made(self, function: Callable[..., Any], *arguments: Any) -> int:
        """The address that `function` stores through its first parameter."""
        address = c_void_p()
        function(byref(address), *arguments)
        return address.value or 0

    def _attribute(self, which: int) -> int:
        return self._made(self.cuda.cudaDeviceGetAttribute, which, 0)

    def load(self, ptx: str, name: str) -> int:
        """The kernel of this name, for `cuda.cudaLaunchKernel`."""
        library = self._made(self.cuda.cudaLibraryLoadData, ptx.encode(), None, None, 0, None, None, 0)
        return self._made(self.cuda.cudaLibraryGetKernel, library, name.encode())

    def empty(self, shape: Shape | int, dtype: Any) -> Array:
        dtype = np.dtype(dtype)
        shape = (int(shape),) if isinstance(shape, int | np.integer) else tuple(map(int, shape))
        address, allocation = 0, _Allocation()
        if nbytes := prod(shape) * dtype.itemsize:
            if self.managed:
                address, free = self._made(self.cuda.cudaMallocManaged, nbytes, _ATTACH_GLOBAL), self.cuda.cudaFree
            else:
                address, free = self._made(self.cuda.cudaMallocAsync, nbytes, None), self.cuda.cudaFreeAsync
            weakref.finalize(allocation, free, c_void_p(address), None).atexit = False
        return Array(address, shape, dtype, contiguous_strides(shape, dtype), allocation)

    def view(self, buffer: Array, offset: int, shape: Shape, dtype: np.dtype, strides: Shape | None = None) -> Array:
        shape, dtype = tuple(map(int, shape)), np.dtype(dtype)
        strides = contiguous_strides(shape, dtype) if strides is None else tuple(map(int, strides))
        return Array(buffer.address + int(offset), shape, dtype, strides, buffer.allocation)

    def upload(self, array: np.ndarray) -> Array:
        uploaded = self.empty(array.shape, array.dtype)
        self.write(uploaded, array)
        return uploaded

    def write(self, buffer: Array, data: np.ndarray) -> None:
        if data.nbytes != buffer.nbytes:
            raise ValueError(f"cannot write {data.nbytes} bytes over a buffer of {buffer.nbytes}")
        data = np.ascontiguousarray(data)
        self._copy(buffer.address, data.ctypes.data, data.nbytes)

    def download(self, array: Array) -> np.ndarray:
        if not array.size:
            return np.empty(array.shape, array.dtype)
        low, high = reach_of(array)
        data = np.empty(high - low, np.uint8)
        self._copy(data.ctypes.data, array.address + low, data.size)
        return np.ndarray(array.shape, array.dtype, data, -low, array.strides)

    def _copy(self, target: int, source: int, nbytes: int) -> None:
        if nbytes:
            self.cuda.cudaMemcpy(target, source, nbytes, _BY_ADDRESS)

    def synchronize(self) -> None:
        self.cuda.cudaDeviceSynchronize()
        # Such as that of a launch that was refused.
        self.cuda.cudaGetLastError()

    def time(self, work: Callable[[], object]) -> float:
        self.synchronize()
        self.cuda.cudaEventRecord(self._events[0], None)
        work()
        self.cuda.cudaEventRecord(self._events[1], None)
        self.synchronize()
        milliseconds = c_float()
        self.cuda.cudaEventElapsedTime(byref(milliseconds), *self._events)
        return milliseconds.value / 1000

    def holds(self, value: Any) -> bool:
        return type(value) is Array

    def span(self, array: Any) -> tuple[int, int] | None:
        if not self.holds(array) or not array.size:
            return None
        low, high = reach_of(array)
        return array.address + low, array.address + high

    def copier(self, nbytes: int) -> Callable[[], object] | None:
        def copy(target: Array, source: Array) -> None:
            self._copy(target.address, source.address, nbytes)

        return partial(copy, self.empty(nbytes, np.uint8), self.empty(nbytes, np.uint8))


def card() -> Gpu:
    """Raises Unavailable, with the reason, without one."""
    if not (library := toolkit().library("cudart")):
        raise Unavailable(f"the CUDA runtime, libcudart, is not beside nvcc; {INSTALL}")
    return Gpu(library)
