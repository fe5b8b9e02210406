"""The limits and counters that all processes of one trace share, in a mapped file. log.h has the same layout."""

import ctypes
import mmap
from enum import IntEnum
from pathlib import Path

#: Distinct launches, and launches with values. More would not fit in a case file.
MOST_KINDS, MOST_SAVED = 100_000, 50_000
UNLIMITED = 2**64 - 1


class Stop(IntEnum):
    """Why the tracer ended the program."""

    STEPS = 1
    LAUNCHES = 2
    KINDS = 3
    DISK_FULL = 4


class Drop(IntEnum):
    """Why a launch's values were not kept."""

    SIZE = 0
    COUNT = 1
    UNREADABLE = 2
    DISK_FULL = 3


class Tally(ctypes.Structure):
    """`largest` bounds the bytes of one launch's outputs. `running` is 1 more than the kind of launch under way."""

    _fields_ = (
        *((name, ctypes.c_uint64) for name in ("most_launches", "most_kinds", "most_saved", "most_bytes", "largest")),
        *((name, ctypes.c_uint64) for name in ("recording", "steps", "stopped", "launches", "kinds", "saved", "bytes")),
        *((name, ctypes.c_uint64) for name in ("first_saved", "first_bytes", "running")),
        ("counts", ctypes.c_uint64 * MOST_KINDS),
        ("dropped", ctypes.c_uint64 * len(Drop) * MOST_KINDS),
    )


def mapped(folder: Path) -> Tally:
    with (folder / "tally").open("r+b") as file:
        return Tally.from_buffer(mmap.mmap(file.fileno(), 0))
