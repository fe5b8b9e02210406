"""Two fixed jobs that are timed between a kernel's samples, to tell a slower machine from a slower kernel."""

import numpy as np

from ...backends.device import HOST

# Past this a kernel's data has left a core's own caches, where neighbours begin to matter.
_STREAMING_BYTES = 4 << 20
_COPIED_BYTES = 32 << 20


def _compute() -> None:
    sum(number * number for number in range(3000))


class Pace:
    """For a kernel that moves `nbytes`."""

    def __init__(self, nbytes: int) -> None:
        self._buffers = np.ones((2, _COPIED_BYTES), np.uint8) if nbytes >= _STREAMING_BYTES else None
        self._compute: list[float] = []
        self._memory: list[float] = []

    def take(self) -> None:
        self._compute.append(HOST.time(_compute))
        if (buffers := self._buffers) is not None:
            self._memory.append(HOST.time(lambda: np.copyto(buffers[0], buffers[1])))

    def medians(self) -> dict[str, float]:
        """The fields of a Timing."""
        taken = {"pace_compute_s": self._compute, "pace_memory_s": self._memory}
        return {name: float(np.median(seconds)) for name, seconds in taken.items() if seconds}
