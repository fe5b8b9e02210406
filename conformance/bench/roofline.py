"""The most that a device could do for one row: bandwidth at the row's working set, and the arithmetic peak."""

import ctypes
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Barrier
from time import perf_counter, thread_time

import numpy as np

from ...backends.device import Device

#: Larger than the last-level cache of an H100 (50 MB), and than one core's share of any CPU's.
UNCACHED_BYTES = 256 << 20
# A shorter pass would mostly time the call from Python.
_LEAST_BYTES = 128 << 10
_PROBE_SECONDS, _LEAST_PASSES = 0.005, 3
_PEAK_ORDER = 768
# A time is out of reach at this many times the measured bandwidth. A busy neighbour on the core halves that measure,
# and a GPU's cache is about three times as fast as its memory.
_MARGIN = 6
# No machine is taken to be slower, which spares most rows the measurement.
_SLOWEST_BYTES_PER_S = 5e9

_memcmp = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)(
    ("memcmp", ctypes.CDLL(None))
)
#: A pass over two buffers, given their addresses and the size of each. The C library's are tuned for each CPU.
_Pass = Callable[[int, int, int], object]


def _fill(first: int, second: int, size: int) -> None:
    ctypes.memset(first, 1, 2 * size)


def _best_seconds(work: Callable[[], object], least_seconds: float = 0.0) -> float:
    """Each pass counts by its CPU time where that is less, so that a busy machine does not lower the ceiling."""
    times, deadline = [], perf_counter() + least_seconds
    while len(times) < _LEAST_PASSES or perf_counter() < deadline:
        used, start = thread_time(), perf_counter()
        work()
        seconds = perf_counter() - start
        times.append(min(seconds, thread_time() - used or seconds))
    return min(times)


def _host_rates(nbytes: int, threads: int) -> tuple[float, float, float]:
    """Bytes a second when reading, writing and copying, with each thread on its own share of `nbytes`."""
    half, together = max(nbytes // threads, _LEAST_BYTES) // 8192 * 4096, Barrier(threads)
    memory = np.ones((threads, 2 * half), np.uint8)

    def rate(probe: _Pass, share: np.ndarray) -> float:
        address = share.ctypes.data
        together.wait()
        return 2 * half / _best_seconds(lambda: probe(address, address + half, half), _PROBE_SECONDS)

    with ThreadPoolExecutor(threads) as pool:
        read, write, copy = (sum(pool.map(rate, [each] * threads, memory)) for each in (_memcmp, _fill, ctypes.memmove))
    return read, write, copy


def bandwidth(device: Device, threads: int, nbytes: int, written: int, cold: bool) -> float:
    """Bytes a second for a call that moves `nbytes`, of which it writes `written`; 0 if the device cannot say."""
    working_set = UNCACHED_BYTES if cold else min(max(nbytes, _LEAST_BYTES), UNCACHED_BYTES)
    # A small copy on a device mostly times its launch, so the large one may be the faster.
    rates = [
        2 * size / min(device.time(copy) for _ in range(6))
        for size in {working_set // 2, UNCACHED_BYTES}
        if (copy := device.copier(size))
    ]
    if rates or device.exclusive:
        return max(rates, default=0.0)
    read, write, copy = _host_rates(working_set, threads)
    writing = min(written / max(nbytes, 1), 1)
    return max(copy, 1 / ((1 - writing) / read + writing / write))


@cache
def peak(dtype: np.dtype) -> float:
    """BLAS's operations a second on the host; 0 for a dtype that BLAS lacks, whose peak may be higher."""
    if dtype.char not in "fdFD":
        return 0.0
    matrix = np.ones((_PEAK_ORDER, _PEAK_ORDER), dtype.char.lower())
    return 2 * _PEAK_ORDER**3 / _best_seconds(lambda: matrix @ matrix)


def beyond_reach(device: Device | None, cores: int, read: int, written: int, seconds: float) -> float:
    """The bandwidth of the device, or else of the host's caches, if no kernel could move these bytes in `seconds`."""
    nbytes = read + written
    if nbytes <= _MARGIN * _SLOWEST_BYTES_PER_S * seconds or (device and not device.copier(1)):
        return 0.0
    if device:
        rate = bandwidth(device, 1, nbytes, written, cold=False)
    else:
        reading, writing, copying = _host_rates(_LEAST_BYTES, 1)
        rate = cores * max(copying, nbytes / (read / reading + written / writing))
    return rate if nbytes > _MARGIN * rate * seconds else 0.0
