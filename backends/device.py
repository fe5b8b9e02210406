"""Where a backend's arrays live. The host is the identity device."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from math import prod
from time import perf_counter
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.lib.array_utils import byte_bounds

from .errors import DeviceFault
from .tensors import Shape


class Traffic(NamedTuple):
    """What one line of source asked of memory. A request is one instruction of one warp."""

    #: Requests to global memory, the bytes that they named, and those of the 32-byte sectors that they touched.
    requests: int
    used: int
    moved: int
    #: Those that touched more sectors than their bytes would fill.
    uncoalesced: int
    #: Requests to shared memory, and the extra turns that they took because of its banks.
    shared: int
    conflicts: int


class Monitor(Protocol):
    """Sees every access that a device's kernels make, as an emulator can."""

    def begin(self, contested: bool, swapped: bool, again: bool) -> None:
        """A call starts, or starts `again` after Unsettled.

        If it is `contested`, several threads may write one element. `swapped` gives unwritten memory other contents.
        """

    def lend(self, name: str, array: Any, written: bool, writable: bool) -> None:
        """Until the call ends, nothing in the array's allocation may be touched but the array."""

    def end(self, outputs: Mapping[str, Any]) -> DeviceFault | None:
        """Raises the call's first DeviceFault, or Unsupported. Gives one that is the cause if the outputs are wrong."""

    def sampling(self) -> AbstractContextManager[object]:
        """Meanwhile new arrays take no memory and hold zeros, and only a few blocks of each launch run."""
        ...

    def counted(self) -> AbstractContextManager[dict[str, Traffic]]:
        """When it ends, it has filled in the last call's traffic by line."""
        ...

    def reach(self, array: Any) -> tuple[int, str]:
        """After a sampled call: the bytes of a lent array up to the furthest that was touched, and by whom."""
        ...


class Device:
    """Subclass this for kernels that take a device's own arrays.

    `upload`, `download` and `empty` are required. `view`, `write` and `span` give guard bands, strided inputs and
    aliasing checks: implement all three, then set `guards`.
    """

    name: str = "device"
    guards: bool = False
    #: One worker at a time holds the device, unless `--jobs` says otherwise.
    exclusive: bool = True
    #: `upload` and `download` copy nothing, so a large case needs no room for copies.
    shares_memory: bool = False
    #: Results are marked as simulated, and nothing is timed.
    simulated: bool = False
    #: Bytes after an output that its allocator gives every kernel to write.
    padding: int = 0
    monitor: Monitor | None = None

    def upload(self, array: np.ndarray) -> Any:
        """A device array with the shape, dtype and values of a C-contiguous host array, which may be 0-D or empty."""
        raise NotImplementedError(f"{type(self).__name__} must define upload(array)")

    def download(self, array: Any) -> np.ndarray:
        """The values of a device array on the host. It may share the device array's memory."""
        raise NotImplementedError(f"{type(self).__name__} must define download(array)")

    def empty(self, shape: Shape, dtype: Any) -> Any:
        """Uninitialised memory. `dtype` is NumPy's, or one that `numpy_dtype` knows."""
        raise NotImplementedError(f"{type(self).__name__} must define empty(shape, dtype)")

    def overwrite(self, array: Any, values: np.ndarray, changed: slice) -> Any:
        """`array` with new `values`, which differ in the flat range `changed`, for timing on a device without `guards`.

        Keep its memory if you can, so that a kernel which remembers addresses is found out.
        """
        return self.upload(values.copy())

    def synchronize(self) -> None:
        """Wait for queued work, and raise its error if it had one."""

    def time(self, work: Callable[[], object]) -> float:
        """The seconds that `work` takes on the device."""
        self.synchronize()
        start = perf_counter()
        work()
        self.synchronize()
        return perf_counter() - start

    def holds(self, value: Any) -> bool:
        """Whether `value` is an array on this device, and so a legal output."""
        return True

    def numpy_dtype(self, dtype: Any) -> np.dtype:
        """NumPy's dtype for one that a kernel passed to `ctx.empty`."""
        return np.dtype(dtype)

    def view(self, buffer: Any, offset: int, shape: Shape, dtype: np.dtype, strides: Shape | None = None) -> Any:
        """An array whose first element is `offset` bytes into a 1-D uint8 `buffer`.

        `strides` are in bytes, and None means C-contiguous. Raise Unsupported for strides that the device lacks.
        """
        raise NotImplementedError(f"{type(self).__name__} sets guards, so it must define view")

    def write(self, buffer: Any, data: np.ndarray) -> None:
        """Overwrite a 1-D uint8 `buffer` with as many bytes from the host."""
        raise NotImplementedError(f"{type(self).__name__} sets guards, so it must define write")

    def span(self, array: Any) -> tuple[int, int] | None:
        """The address of a non-empty array's lowest byte and the one past its highest, or None if unknown."""
        return None

    def copier(self, nbytes: int) -> Callable[[], object] | None:
        """A function that copies `nbytes` within the device, for the roofline, or None for no roofline."""
        return None


class Host(Device):
    name = "host"
    guards = True
    exclusive = False
    shares_memory = True

    def upload(self, array: np.ndarray) -> np.ndarray:
        return array

    def download(self, array: Any) -> np.ndarray:
        return np.asarray(array)

    def empty(self, shape: Shape, dtype: Any) -> np.ndarray:
        return np.empty(shape, dtype)

    def holds(self, value: Any) -> bool:
        # NumPy turns a 0-D result into a scalar, which still has the shape and dtype of one.
        return type(value) is np.ndarray or isinstance(value, np.generic)

    def view(self, buffer: Any, offset: int, shape: Shape, dtype: np.dtype, strides: Shape | None = None) -> Any:
        return np.ndarray(shape, dtype, buffer, offset, strides)

    def write(self, buffer: Any, data: np.ndarray) -> None:
        buffer[...] = data

    def span(self, array: Any) -> tuple[int, int] | None:
        if not isinstance(array, np.ndarray):
            return None
        if not array.flags.c_contiguous:
            return byte_bounds(array)
        start = array.__array_interface__["data"][0]
        return start, start + array.nbytes


HOST = Host()
#: By address, the arrays from `ctx.empty` that compiled code has not let go of. Their memory must not serve again.
HELD: dict[int, Any] = {}


def aligned_empty(shape: Any, dtype: Any, alignment: int = 64, allocate: Callable[..., Any] = np.empty) -> np.ndarray:
    """NumPy itself aligns to 16 bytes."""
    shape = tuple(shape) if np.iterable(shape) else (shape,)
    memory = allocate(prod(shape) * np.dtype(dtype).itemsize + alignment, np.uint8)
    return np.ndarray(shape, dtype, memory, -memory.__array_interface__["data"][0] % alignment)
