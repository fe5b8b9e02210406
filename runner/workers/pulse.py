"""Memory that a worker shares with its parent, to say since when it has been inside a kernel."""

import mmap
import os
import struct
import time

_LAYOUT = struct.Struct("d?II")
SIZE = _LAYOUT.size


class Pulse:
    """As a context manager it marks a kernel call. A message for each would cost more than most calls do."""

    def __init__(self, descriptor: int) -> None:
        self._memory = mmap.mmap(descriptor, SIZE)

    def beat(self, in_kernel: bool = False, calls: int = 0) -> None:
        _LAYOUT.pack_into(self._memory, 0, time.monotonic(), in_kernel, calls, os.getpid())

    @property
    def calls(self) -> int:
        """How many the worker has begun for this request."""
        return _LAYOUT.unpack(self._memory)[2]

    @property
    def pid(self) -> int:
        """Of the process that beat last. In a kernel, that is the worker or its fork."""
        return _LAYOUT.unpack(self._memory)[3]

    def read(self) -> tuple[float, bool]:
        """The seconds since the last beat, and whether they were spent in a kernel."""
        # A beat is not atomic, so a reading counts only if it is seen twice.
        while (seen := self._memory[:]) != self._memory[:]:
            pass
        since, in_kernel, *_ = _LAYOUT.unpack(seen)
        return (time.monotonic() - since if since else 0.0), in_kernel

    def __enter__(self) -> None:
        self.beat(True, self.calls + 1)

    def __exit__(self, *_: object) -> None:
        self.beat(False, self.calls)
