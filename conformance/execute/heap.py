"""The C heap: poisoned around a call, so that memory which a kernel allocates for itself is not right by luck."""

import ctypes
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np

# glibc fills each new block with the complement of this setting. Other C libraries have no mallopt.
_M_PERTURB = -6
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_MMAP_MAX = -1, -3, -4
# The first is the most that glibc takes.
_KEPT_BLOCK_BYTES, _KEPT_BYTES = 32 << 20, 384 << 20
_mallopt = getattr(ctypes.CDLL(None), "mallopt", None)
# NumPy and glibc each keep up to 7 freed blocks of each small size, and hand them out again as they were.
_CACHED_BYTES, _CACHED_BLOCKS = 1040, 8


@contextmanager
def poisoned_heap(poison: int, sizes: Iterable[int]) -> Iterator[None]:
    """`sizes` are those of the blocks that the kernel is likely to ask for."""
    for size in sizes:
        if 0 < size <= _CACHED_BYTES:
            for block in [np.empty(size, np.uint8) for _ in range(_CACHED_BLOCKS)]:
                block.fill(poison)
    if _mallopt:
        # A setting of 0 would turn it off, and only the low byte is used.
        _mallopt(_M_PERTURB, 0x100 | poison ^ 0xFF)
    try:
        yield
    finally:
        if _mallopt:
            _mallopt(_M_PERTURB, 0)


@cache
def keep_freed_memory() -> None:
    """For the rest of this process. By default glibc hands the reference's temporaries back to the system, and the
    faults that bring them in again took 45% of the judge's time on calls of 150,000 elements."""
    if _mallopt:
        _mallopt(_M_MMAP_THRESHOLD, _KEPT_BLOCK_BYTES)
        _mallopt(_M_TRIM_THRESHOLD, _KEPT_BYTES)


@cache
def keep_all_memory() -> None:
    """For timing. Otherwise each block over 32 MiB is mapped afresh, and its page faults outlast most kernels."""
    keep_freed_memory()
    if _mallopt:
        _mallopt(_M_MMAP_MAX, 0)
        _mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
