"""Running totals of integers."""

from typing import Any

import numpy as np

from .arguments import Absent
from .launch import Launcher, ceil_div
from .packs import cuda, present

INT64 = np.dtype(np.int64)


@cuda.jit
def scan_tiles(counts: Any, first: int, step: int, size: int, run: int, before: Any, totals: Any, starts: Any) -> None:
    """A tile is `run` counts for each thread of a block. Write each tile's total, or else each count's start."""
    shared = cuda.shared.array(0, INT64)
    thread, threads = cuda.threadIdx.x, cuda.blockDim.x
    tile = cuda.blockIdx.x
    # One place more than there are counts, for the grand total.
    while tile * threads * run <= size:
        low = (tile * threads + thread) * run
        own = 0
        for i in range(low, min(low + run, size)):
            own += counts[first + i * step]
        upto = own
        distance = 1
        while distance < threads:
            shared[thread] = upto
            cuda.syncthreads()
            if thread >= distance:
                upto += shared[thread - distance]
            cuda.syncthreads()
            distance *= 2
        if present(totals):
            if thread == threads - 1:
                totals[tile] = upto
        else:
            start = upto - own + (before[tile] if present(before) else 0)
            for i in range(low, min(low + run, size + 1)):
                starts[i] = start
                if i < size:
                    start += counts[first + i * step]
        tile += cuda.gridDim.x


def scan(gpu: Launcher, counts: Any, size: int, first: int = 0, step: int = 1) -> Any:
    """The `size` + 1 sums, from 0, of the counts at `first`, `first + step` and so on."""
    threads = gpu.tuning.threads
    starts = gpu.scratch((size + 1,), INT64)
    run = ceil_div(size + 1, threads)
    # Neighbouring threads read a run apart, so a long one is slow however few the counts are.
    if run > gpu.tuning.share:
        run = max(gpu.tuning.share, ceil_div(run, gpu.tuning.busy_blocks))
    tiles = ceil_div(size + 1, threads * run)

    def launch(*arrays: Any) -> None:
        gpu.launch(scan_tiles, tiles, counts, first, step, size, run, *arrays, shared_bytes=threads * INT64.itemsize)

    before = Absent()
    if tiles > 1:
        totals = gpu.scratch((tiles,), INT64)
        launch(Absent(), totals, Absent())
        before = scan(gpu, totals, tiles)
    launch(before, Absent(), starts)
    return starts
