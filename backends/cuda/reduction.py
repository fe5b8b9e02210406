"""Many sums at once: the frame that broadcast gradients, mv and SDDMM each fill with their own terms.

All are bound by memory. `depth` threads share an output and meet in a tree in shared memory. Where the terms of an
output lie side by side (a row sum), those threads are neighbours; otherwise (a column sum) neighbours take
neighbouring outputs. Either way a warp reads one run of memory. When outputs are too few to fill the device, the
terms are split across blocks and a second launch adds the partial sums. There are no atomics, so every run agrees.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import isqrt
from typing import Any

import numpy as np

from .arguments import Packs, accumulator
from .launch import Launcher, Tuning, ceil_div
from .packs import cuda, device_function, fit, load, plus, present, quotient, scaled, shared_packs, store, zero
from .walk import offset, walk

#: Loads that a thread has in flight in the loops written out by hand, and so the fewest terms worth a thread.
IN_FLIGHT = 4
ONE = np.float32(1)


@dataclass(frozen=True)
class Plan:
    #: Threads of a block that share an output.
    depth: int
    #: Blocks that cover the outputs once.
    tiles: int
    #: Blocks that share an output, and the terms that each takes.
    splits: int
    span: int


@lru_cache(maxsize=256)
def plan(tuning: Tuning, outputs: int, terms: int, along_rows: bool) -> Plan:
    # A thread's running sum rounds once for each term, and the error allowed to k terms grows only as the root of k.
    chain = max(tuning.serial, isqrt(terms))
    wanted = power_above(max(ceil_div(tuning.busy_blocks * tuning.threads, outputs), ceil_div(terms, chain)))
    if along_rows:
        depth = min(max(wanted, tuning.warp), tuning.threads)
    else:
        depth = min(wanted, tuning.threads // min(tuning.warp, power_above(outputs)))
    depth = min(depth, power_above(terms // IN_FLIGHT + 1) // 2 or 1)
    tiles = ceil_div(outputs, tuning.threads // depth)
    if terms <= depth * tuning.serial:
        return Plan(depth, tiles, 1, terms)
    splits = max(min(tuning.busy_blocks // tiles, terms // (depth * tuning.share)), ceil_div(terms, depth * chain))
    span = ceil_div(terms, splits * depth) * depth
    return Plan(depth, tiles, ceil_div(terms, span), span)


def power_above(number: int) -> int:
    """The least power of two that is at least `number`."""
    return 1 << (number - 1).bit_length()


def reduction_kernel(gather: Any) -> Any:
    """A kernel for `reduce`. `gather(operands, output, first, stop, step)` sums that range of one output's terms."""

    def kernel(operands: Any, out: Any, partials: Any, factor: Any, sizes: Any) -> None:
        outputs, terms, depth, tiles, splits, span, along_rows = sizes
        thread = cuda.threadIdx.x
        across = quotient(cuda.blockDim.x, depth)
        gap = 1 if along_rows else across
        lane = quotient(thread, gap) & (depth - 1)
        slot = quotient(thread, depth) if along_rows else thread & (across - 1)
        shared = shared_packs(partials)
        job = cuda.blockIdx.x
        while job < tiles * splits:
            split = quotient(job, tiles)
            output = (job - split * tiles) * across + slot
            total = zero(partials)
            if output < outputs:
                first = split * span
                total = fit(gather(operands, output, first + lane, min(first + span, terms), depth), partials)
            half = depth >> 1
            while half > 0:
                if half <= lane < 2 * half:
                    store(shared, thread, total)
                cuda.syncthreads()
                if lane < half:
                    total = plus(total, load(shared, thread + half * gap))
                half >>= 1
            if lane == 0 and output < outputs:
                if splits > 1:
                    store(partials, split * outputs + output, total)
                else:
                    store(out, output, scaled(total, factor))
            job += cuda.gridDim.x
            # In a deeper tree, its own barriers already part each read from the next write to that place.
            if depth == 2 and job < tiles * splits:
                cuda.syncthreads()

    kernel.__name__ = kernel.__qualname__ = f"reduce_{gather.__name__}"
    return cuda.jit(kernel)


def reduce(
    gpu: Launcher, kernel: Any, operands: Any, out: Packs, outputs: int, terms: int, along_rows: bool, factor: Any = ONE
) -> None:
    """Write to each of `outputs` packs of `out` the sum of its `terms`, times `factor`."""
    if not outputs:
        return
    layout = plan(gpu.tuning, outputs, terms, along_rows)
    held = accumulator(out.dtype)
    size = outputs * out.width
    partials = gpu.scratch((layout.splits, size), held) if layout.splits > 1 else None
    gpu.launch(
        kernel,
        layout.tiles * layout.splits,
        operands,
        out,
        Packs(partials, held, out.width),
        factor if terms else ONE,
        (outputs, terms, layout.depth, layout.tiles, layout.splits, layout.span, int(along_rows)),
        shared_bytes=gpu.tuning.threads * out.width * held.itemsize,
    )
    if partials is not None:
        columns = Packs(partials, held), Packs(None, held), walk(gpu, [(size, 1)]), walk(gpu, [(layout.splits, size)])
        reduce(gpu, sum_axes, columns, Packs(out.array, out.dtype), size, layout.splits, False, factor)


@device_function
def elements(operands: Any, output: int, term: int, stop: int, step: int) -> Any:
    """Terms that are a tensor's own elements. Each is read once in all, so a copy of the tensor comes free."""
    source, copy, kept, summed = operands
    base = offset(kept, output)
    total = zero(source)
    while term + 3 * step < stop:
        i, j = base + offset(summed, term), base + offset(summed, term + step)
        k, m = base + offset(summed, term + 2 * step), base + offset(summed, term + 3 * step)
        a, b, c, d = load(source, i), load(source, j), load(source, k), load(source, m)
        if present(copy):
            store(copy, i, a)
            store(copy, j, b)
            store(copy, k, c)
            store(copy, m, d)
        total = plus(total, plus(plus(a, b), plus(c, d)))
        term += 4 * step
    while term < stop:
        i = base + offset(summed, term)
        a = load(source, i)
        if present(copy):
            store(copy, i, a)
        total = plus(total, a)
        term += step
    return total


sum_axes = reduction_kernel(elements)
