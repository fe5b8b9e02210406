"""The device of any numba.cuda backend, on a GPU or in Numba's simulator."""

from collections.abc import Callable
from importlib import import_module
from math import prod
from typing import Any

import numpy as np

from ..device import Device
from ..errors import Unavailable
from ..native.toolkit import INSTALL
from ..tensors import Shape, contiguous_strides, reach_of

# numba-cuda 0.30 names np.row_stack, which NumPy 2.5 removed, when it first compiles. Fixed on import, since a
# kernel with a signature compiles where it is defined, before its file makes a device.
np.__dict__.setdefault("row_stack", np.vstack)

_WITHOUT_GPU = "--backend cuda:sim runs the built-in kernels without a GPU, and NUMBA_ENABLE_CUDASIM=1 your own"


class CudaDevice(Device):
    """Kernels receive and return numba.cuda device arrays. Raises Unavailable, with the reason, without a GPU.

    With NUMBA_ENABLE_CUDASIM=1 the arrays are the simulator's, and results are marked as simulated. Without `guards`,
    each array is an allocation of exactly its size, so that compute-sanitizer sees a read just past its end.
    """

    guards = True

    def __init__(self, guards: bool = True) -> None:
        self.guards = guards
        try:
            self._cuda: Any = import_module("numba.cuda")
        except ImportError as error:
            raise Unavailable(f"numba.cuda cannot be imported ({error}); {INSTALL}") from None
        self.simulated = bool(import_module("numba").config.ENABLE_CUDASIM)
        self.exclusive = not self.simulated
        if self.simulated:
            from .memory_simulated import SimulatedMemory

            self._memory = SimulatedMemory()
            self.name = "CUDA simulator"
        else:
            if reason := _obstacle(self._cuda):
                raise Unavailable(f"{reason}; {_WITHOUT_GPU}")
            from .memory import GpuMemory

            self._memory = GpuMemory(self._cuda.current_context())
            name = self._cuda.get_current_device().name
            self.name = name.decode() if isinstance(name, bytes) else name
            self._events = self._cuda.event(), self._cuda.event()

    def address(self, array: Any) -> int:
        """The address of an array's first element."""
        return self._memory.address(array)

    def upload(self, array: np.ndarray) -> Any:
        uploaded = self.empty(array.shape, array.dtype)
        self.write(uploaded, array)
        return uploaded

    def download(self, array: Any) -> np.ndarray:
        # `copy_to_host` refuses negative strides, so the span comes over as bytes.
        shape = tuple(array.shape)
        if not array.size:
            return np.empty(shape, array.dtype)
        low, high = reach_of(array)
        return np.ndarray(shape, array.dtype, self._memory.read(array, low, high), -low, array.strides)

    def empty(self, shape: Shape | int, dtype: Any) -> Any:
        dtype = self.numpy_dtype(dtype)
        shape = (int(shape),) if isinstance(shape, int | np.integer) else tuple(map(int, shape))
        return self._memory.empty(shape, contiguous_strides(shape, dtype), dtype, prod(shape) * dtype.itemsize)

    def synchronize(self) -> None:
        self._cuda.synchronize()

    def time(self, work: Callable[[], object]) -> float:
        if self.simulated:
            return super().time(work)
        start, end = self._events
        self.synchronize()
        start.record()
        work()
        end.record()
        self.synchronize()
        return start.elapsed_time(end) / 1000

    def holds(self, value: Any) -> bool:
        return bool(getattr(value, "__cuda_ndarray__", False))

    def numpy_dtype(self, dtype: Any) -> np.dtype:
        # A Numba type, such as `numba.float32`, has NumPy's name for it.
        return np.dtype(dtype.name if type(dtype).__module__.startswith("numba.") else dtype)

    def view(self, buffer: Any, offset: int, shape: Shape, dtype: np.dtype, strides: Shape | None = None) -> Any:
        shape, dtype = tuple(map(int, shape)), np.dtype(dtype)
        strides = contiguous_strides(shape, dtype) if strides is None else tuple(map(int, strides))
        return self._memory.view(buffer, int(offset), shape, strides, dtype)

    def write(self, buffer: Any, data: np.ndarray) -> None:
        if data.nbytes != buffer.nbytes:
            raise ValueError(f"cannot write {data.nbytes} bytes over a buffer of {buffer.nbytes}")
        if data.size:
            # As bytes, because bfloat16 has no buffer format.
            self._memory.write(buffer, np.ascontiguousarray(data).reshape(-1).view(np.uint8))

    def span(self, array: Any) -> tuple[int, int] | None:
        if not self.holds(array) or not array.size:
            return None
        low, high = reach_of(array)
        return self.address(array) + low, self.address(array) + high

    def copier(self, nbytes: int) -> Callable[[], object] | None:
        return self._memory.copier(nbytes)


def _obstacle(cuda: Any) -> str | None:
    """Why kernels cannot run on a GPU here."""
    if getattr(cuda, "implementation", None) != "NVIDIA":
        return f"numba-cuda is not installed ({INSTALL})"
    try:
        if not cuda.is_available():
            error = cuda.cuda_error()
            if error is None:
                return f"the NVVM compiler library was not found ({INSTALL})"
            raise RuntimeError(error)
        cuda.current_context()
    except Exception as error:
        cause = next((line for line in str(error).splitlines() if line.strip()), type(error).__name__)
        return f"there is no usable NVIDIA GPU ({cause.strip(' .:')})"
    try:
        # Numba first asks for it in the middle of a compilation, where its absence would fail a kernel.
        import_module("numba.cuda.cudadrv.nvrtc").get_supported_ccs()
    except Exception:
        return f"the NVRTC library was not found ({INSTALL})"
    return None
