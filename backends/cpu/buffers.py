"""Large arrays reuse the memory of earlier ones, since clearing new pages takes longer than most kernels."""

import sys
import threading
from typing import Any

import numpy as np

from .pointers import CACHE_LINE

#: Smaller arrays are left to malloc, which reuses them well.
LEAST_BYTES = 1 << 20
#: The most that the pool keeps alive. Past it, the blocks that were handed out longest ago are let go.
MOST_BYTES = 512 << 20
#: Arrays start at different places in their pages, or those that one loop walks together would share sets of the cache.
_STAGGER, _PLACES = 9 * CACHE_LINE, 7


class Pool:
    """An array and each view of it refer to their block, so a block that only the pool refers to is free."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._most, self._lock, self._turn = most_bytes, threading.Lock(), 0
        self._blocks: list[np.ndarray] = [np.empty(0, np.uint8)]
        self._unshared = self._references(0)

    def _references(self, at: int) -> int:
        return sys.getrefcount(self._blocks[at])

    @property
    def nbytes(self) -> int:
        return sum(block.nbytes for block in self._blocks)

    def empty(self, shape: Any, dtype: Any) -> np.ndarray:
        """`ctx.empty`. A caller that finds the pool busy, as a forked child may for good, does without."""
        array = np.empty(shape, dtype)
        if not LEAST_BYTES <= array.nbytes <= self._most // 2 or not self._lock.acquire(blocking=False):
            return array
        try:
            block = self._block(array.nbytes + _STAGGER * _PLACES)
            self._turn = (self._turn + 1) % _PLACES
            return np.ndarray(array.shape, array.dtype, block, -block.ctypes.data % CACHE_LINE + self._turn * _STAGGER)
        finally:
            self._lock.release()

    def _block(self, nbytes: int) -> np.ndarray:
        """The free one that was used last, unless it is a quarter too large."""
        fitting = (at for at in reversed(range(len(self._blocks))) if 1 <= self._blocks[at].nbytes / nbytes < 1.25)
        free = next((at for at in fitting if self._references(at) == self._unshared), None)
        self._blocks.append(block := np.empty(nbytes, np.uint8) if free is None else self._blocks.pop(free))
        while self.nbytes > self._most:
            del self._blocks[0]
        return block
