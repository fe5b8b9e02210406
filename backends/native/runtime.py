"""A GPU behind the CUDA runtime's C interface: a card behind NVIDIA's library, or the emulator behind its own."""

import ctypes
from collections.abc import Callable
from ctypes import byref, c_char_p, c_float, c_int, c_size_t, c_uint, c_uint64, c_void_p
from functools import partial
from pathlib import Path
from typing import Any

from ..addressed import Addressed, Way
from ..errors import Unavailable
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
_OUT_OF_MEMORY, _RELEASE_THRESHOLD, _ATTACH_GLOBAL = 2, 4, 1
_MULTIPROCESSORS, _MAJOR, _MINOR = 16, 75, 76


class CudaError(RuntimeError):
    pass


class Gpu(Addressed):
    """Everything is queued on the default stream. Raises Unavailable if the runtime has no device."""

    def __init__(self, library: Path) -> None:
        #: What CUDA code for this device is linked to.
        self.library = library
        #: New memory can be read by the host too.
        self.managed = False
        #: The emulator is counting traffic, which depends on the sizes of the launches.
        self.counting = False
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

    def allocate(self, nbytes: int) -> tuple[int, Callable[[], object]]:
        if self.managed:
            address = self._made(self.cuda.cudaMallocManaged, nbytes, _ATTACH_GLOBAL)
            return address, partial(self.cuda.cudaFree, c_void_p(address))
        address = self._made(self.cuda.cudaMallocAsync, nbytes, None)
        return address, partial(self.cuda.cudaFreeAsync, c_void_p(address), None)

    def copy(self, target: int, source: int, nbytes: int, way: Way) -> None:
        self.cuda.cudaMemcpy(target, source, nbytes, way)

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


def card() -> Gpu:
    """Raises Unavailable, with the reason, without one."""
    if not (library := toolkit().library("cudart")):
        raise Unavailable(f"the CUDA runtime, libcudart, is not beside nvcc; {INSTALL}")
    return Gpu(library)
