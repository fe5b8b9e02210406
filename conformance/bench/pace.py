"""What else the machine is doing: fixed jobs that show its speed, and the time that threads wait for a CPU."""

import threading
from collections.abc import Callable
from contextlib import suppress
from os import listdir
from time import perf_counter, process_time, thread_time

import numpy as np

from ...backends.device import HOST, Device

# Past this a kernel's data has left a core's own caches, where neighbours begin to matter.
_STREAMING_BYTES = 4 << 20
_COPIED_BYTES = 32 << 20
# BLAS multiplies matrices of this order on the calling thread.
_ORDER = 64
#: A call is the work of one thread if the others used less than this share of its time.
HELPED = 0.05


def _waited(thread: int | str) -> float:
    """The seconds that a thread has been ready to run but had no CPU; 0 where the system does not say."""
    with suppress(OSError, IndexError), open(f"/proc/self/task/{thread}/schedstat", "rb", buffering=0) as file:
        return int(file.read().split()[1]) / 1e9
    return 0.0


def waits() -> dict[str, float]:
    """`_waited` for each thread of this process."""
    with suppress(OSError):
        return {thread: _waited(thread) for thread in listdir("/proc/self/task")}
    return {}


def timed(device: Device, work: Callable[[], object]) -> float:
    """The seconds that `work` takes. If no other thread ran, waiting for a CPU is left out.

    CPU time would not do: it also leaves out a kernel's sleeps and locks.
    """
    if device.exclusive:
        return device.time(work)
    thread, others = threading.get_native_id(), process_time() - thread_time()
    start, before = perf_counter(), _waited(thread)
    seconds = device.time(work)
    waited = _waited(thread) - before
    # A wait may have fallen just outside the timed call.
    outside = perf_counter() - start - seconds
    helped = process_time() - thread_time() - others > HELPED * seconds
    return seconds if helped or not 0 < waited - outside < seconds else seconds - (waited - outside)


class Yardsticks:
    """Fixed jobs to time beside a kernel that reads `nbytes`. Saved baselines hold their times, so they never change.

    On a shared core an interpreted loop slowed 1.7 times where vector arithmetic slowed 1.3 times, so there is one of
    each, and a copy for the kernels that stream through memory.
    """

    def __init__(self, nbytes: int) -> None:
        self._matrices = np.ones((2, _ORDER, _ORDER), np.float32)
        self._buffers = np.ones((2, _COPIED_BYTES), np.uint8) if nbytes >= _STREAMING_BYTES else None
        self._loop: list[float] = []
        self._vector: list[float] = []
        self._copy: list[float] = []

    def _multiply(self) -> None:
        factor, product = self._matrices
        for _ in range(16):
            np.matmul(factor, factor, out=product)

    def time_arithmetic(self) -> None:
        self._loop.append(timed(HOST, lambda: sum(number * number for number in range(3000))))
        self._vector.append(timed(HOST, self._multiply))

    def time_copy(self) -> None:
        """This one empties the caches."""
        if (buffers := self._buffers) is not None:
            self._copy.append(timed(HOST, lambda: np.copyto(buffers[0], buffers[1])))

    def medians(self) -> tuple[float, float, float]:
        """Of the loop, the arithmetic and the copy; 0 for one that was not timed."""
        loop, vector, copy = (float(np.median(each or [0])) for each in (self._loop, self._vector, self._copy))
        return loop, vector, copy
