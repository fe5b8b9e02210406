"""One of Paddle's devices, with its memory in the harness's hands, so that arrays lie between guard bands."""

from collections.abc import Callable
from ctypes import byref, c_size_t, c_void_p
from functools import partial

from ..addressed import Addressed, Way
from ..paddle.device import PaddleDevice
from .shim import PhiError, made, shim


class PhiDevice(Addressed):
    """An `exact` one has no bands: each array is a block of the plugin's own, for a sanitizer to watch."""

    def __init__(self, text: str, exact: bool = False) -> None:
        # That refuses a device which is not there, and makes this one the process's.
        self.kind = PaddleDevice(text).kind
        self.name, self.guards, self._shim, padding = text, not exact, shim(), c_size_t()
        self.index = int(text.partition(":")[2] or 0)
        self._memory = made(self._shim.memory_open, self.kind.encode(), self.index, byref(padding))
        self.padding = padding.value

    def allocate(self, nbytes: int) -> tuple[int, Callable[[], object]]:
        address, exact = c_void_p(), not self.guards
        try:
            owner = made(self._shim.memory_allocate, self._memory, nbytes + self.padding * exact, exact, byref(address))
        except PhiError as error:
            raise MemoryError(f"{self.name} has no room for {nbytes:,} more bytes: {error}") from None
        return address.value or 0, partial(self._shim.memory_free, owner)

    def copy(self, target: int, source: int, nbytes: int, way: Way) -> None:
        self._shim.memory_copy(self._memory, target, source, nbytes, way)

    def synchronize(self) -> None:
        self._shim.memory_wait(self._memory)
