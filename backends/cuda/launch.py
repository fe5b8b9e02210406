"""The one place where launches are queued, and the sizes that they have."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..tensors import Shape
from .arguments import PACK_BYTES, Absent, Buffer

#: What every card from sm_80 on allows a block. More shared memory would need an attribute set on the kernel.
MOST_THREADS = 1024
MOST_BLOCKS = 2**31 - 1
MOST_SHARED_BYTES = 48 * 1024


class Launch(NamedTuple):
    kernel: Any
    blocks: int
    threads: int
    shared_bytes: int
    arguments: tuple[Any, ...]


#: Makes of some launches a function that runs them, given the array for each Buffer's place.
Executor = Callable[[Sequence[Launch]], Callable[[Sequence[Any]], None]]


@dataclass(frozen=True)
class Tuning:
    """No kernel's source depends on these, so the emulator runs the GPU's code with sizes of its own."""

    #: In a block. A power of two, as is `warp`.
    threads: int
    #: Neighbouring threads that should read neighbouring packs.
    warp: int
    #: Blocks that keep the device busy. A reduction with fewer is split.
    busy_blocks: int
    #: The largest grid. Kernels stride over the rest.
    grid: int
    #: Terms that one thread adds in turn, rather than pay for a second launch.
    serial: int
    #: The fewest terms that a split leaves a thread.
    share: int
    #: Entries under each node of the tree that sums a long sparse row.
    fan: int


def card_tuning(multiprocessors: int) -> Tuning:
    """Reasoned from an H100's figures, and not yet measured on one.

    A multiprocessor holds up to 8 blocks of 256 threads, so 16 are two waves or more, and the last is a small part.
    64 terms, four loads at a time, take about as long as one more launch from Python.
    """
    return Tuning(256, 32, busy_blocks=16 * multiprocessors, grid=64 * multiprocessors, serial=64, share=16, fan=64)


#: Small enough that the suite's small cases reach every split, stride and tail.
EMULATOR_TUNING = Tuning(32, 8, busy_blocks=4, grid=3, serial=8, share=4, fan=4)


def ceil_div(a: int, b: int) -> int:
    return -(-a // b)


class Launcher:
    """Records the buffers and launches of one call."""

    def __init__(self, tuning: Tuning) -> None:
        self.tuning = tuning
        self.places = 0
        self.outputs: list[Buffer] = []
        self.scratches: list[Buffer] = []
        self.tables: dict[tuple[tuple[Any, ...], Any], Buffer] = {}
        self.launches: list[Launch] = []

    def buffer(self, shape: Shape, dtype: Any, misalignment: int = 0) -> Buffer:
        self.places += 1
        return Buffer(self.places - 1, shape, np.dtype(dtype), misalignment)

    def output(self, shape: Shape, dtype: Any) -> Buffer:
        """`ctx.empty`, which aligns as PHI's allocators do, to more than a pack."""
        self.outputs.append(self.buffer(shape, dtype))
        return self.outputs[-1]

    def scratch(self, shape: Shape, dtype: Any) -> Buffer:
        self.scratches.append(self.buffer(shape, dtype))
        return self.scratches[-1]

    def table(self, numbers: tuple[int, ...]) -> Buffer | Absent:
        """Extents and strides."""
        return self.constant(numbers, np.int64) if numbers else Absent()

    def constant(self, numbers: tuple[Any, ...], dtype: Any) -> Buffer:
        """It is uploaded once."""
        if (numbers, dtype) not in self.tables:
            self.tables[numbers, dtype] = self.buffer((len(numbers),), dtype)
        return self.tables[numbers, dtype]

    def launch(self, kernel: Any, blocks: int, *arguments: Any, shared_bytes: int = 0) -> None:
        """Queue `kernel`, which must stride over the blocks that the grid lacks. No blocks is no launch."""
        if not blocks:
            return
        blocks, threads = min(blocks, self.tuning.grid), self.tuning.threads
        shared_bytes = ceil_div(shared_bytes, PACK_BYTES) * PACK_BYTES
        if not (0 < blocks <= MOST_BLOCKS and 0 < threads <= MOST_THREADS and shared_bytes <= MOST_SHARED_BYTES):
            raise ValueError(
                f"{kernel.__name__} cannot be launched with {blocks} blocks of {threads} threads "
                f"and {shared_bytes} bytes of shared memory"
            )
        self.launches.append(Launch(kernel, blocks, threads, shared_bytes, arguments))

    def each(self, kernel: Any, count: int, *arguments: Any) -> None:
        """Launch `kernel(count, *arguments)` with a thread for each of `count` items."""
        self.launch(kernel, ceil_div(count, self.tuning.threads), count, *arguments)

    def width(self, dtype: np.dtype, extent: int, *arrays: Any) -> int:
        """Elements in a pack: 16 bytes of them if every run of `extent` in these arrays is aligned to that, or 1."""
        width = PACK_BYTES // dtype.itemsize
        misaligned = any(array is not None and array.misalignment for array in arrays)
        return 1 if extent % width or misaligned else width
