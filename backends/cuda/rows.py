"""The template of kernels that reduce a row twice and then write it, in one launch.

`depth` threads share a row, laid out as in `reduction`. Only the first pass comes from memory: the block finds its rows
in the cache for the others.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import Any

from ..tensors import Shape
from .arguments import Buffer, Packs, accumulator
from .formulas import converted, formula, highest, where
from .launch import Launcher, ceil_div
from .operands import laid_out, loader, place
from .packs import cuda, device_function, fit, load, present, quotient, shared_packs, store, zero
from .reduction import IN_FLIGHT, power_above
from .templates import Formula, numbers_of, views


@dataclass(frozen=True)
class Rows:
    """Each formula takes the tensors, the totals that are known by then, and the numbers."""

    name: str
    #: The terms of the first total and of the second, if there is one.
    first: Formula
    second: Formula | None
    element: Formula
    #: Two results for each row, from the totals and the numbers alone.
    statistics: Formula = lambda first, second, *numbers: (first, second)
    #: The first total is the largest term, and not their sum.
    peak: bool = False


def _larger(a: Any, b: Any) -> Any:
    return where(b > a, b, a)


def _lowest(like: Any) -> Any:
    return like - inf


def _pass(term: Formula, inputs: int, peak: bool) -> Any:
    """A device function that gives every thread of a row its total."""
    compute, load_all, fold = formula(term), loader(inputs), highest if peak else fit
    combine, start = (
        (formula(_larger), formula(_lowest)) if peak else (formula(lambda a, b: a + b), formula(lambda a: a))
    )

    @device_function
    def row_total(operands: Any, known: Any, numbers: Any, likes: Any, seat: Any) -> Any:
        row, lane, terms, depth, gap = seat
        wide, narrow = likes
        running = start((zero(wide),), ())[0]
        for at in range(lane, terms, depth):
            running = combine((running, converted(compute(load_all(operands, row, at) + known, numbers)[0], wide)), ())[
                0
            ]
        shared, thread, half = shared_packs(narrow), cuda.threadIdx.x, depth >> 1
        store(shared, thread, fold(running, narrow))
        cuda.syncthreads()
        while half > 0:
            if lane < half:
                store(shared, thread, combine((load(shared, thread), load(shared, thread + half * gap)), ())[0])
            cuda.syncthreads()
            half >>= 1
        total = load(shared, thread - lane * gap)
        cuda.syncthreads()
        return total

    return row_total


@device_function
def no_total(operands: Any, known: Any, numbers: Any, likes: Any, seat: Any) -> Any:
    return known[0]


@cache
def _kernel(rows: Rows, inputs: int) -> Any:
    first, second = _pass(rows.first, inputs, rows.peak), _pass(rows.second, inputs, False) if rows.second else no_total
    element, statistics, load_all = formula(rows.element), formula(rows.statistics), loader(inputs)

    def kernel(operands: Any, numbers: Any, likes: Any, one: Any, other: Any, sizes: Any) -> None:
        count, terms, depth, along_rows = sizes
        thread, across = cuda.threadIdx.x, quotient(cuda.blockDim.x, depth)
        gap = 1 if along_rows else across
        lane = quotient(thread, gap) & (depth - 1)
        slot = quotient(thread, depth) if along_rows else thread & (across - 1)
        out = operands[inputs]
        for base in range(cuda.blockIdx.x * across, count, cuda.gridDim.x * across):
            row = base + slot
            # A thread past the last row still meets the barriers.
            own = terms if row < count else 0
            seat = row, lane, own, depth, gap
            a = first(operands, (), numbers, likes, seat)
            totals = a, second(operands, (a,), numbers, likes, seat)
            if lane == 0 and row < count and present(one):
                results = statistics(totals, numbers)
                store(one, row, converted(results[0], one))
                store(other, row, converted(results[1], other))
            for at in range(lane, own, depth):
                value = element(load_all(operands, row, at) + totals, numbers)[0]
                store(out[0], place(out, row, at), converted(value, out[0]))

    kernel.__name__ = kernel.__qualname__ = f"rows_{rows.name}"
    return cuda.jit(kernel)


def by_rows(
    gpu: Launcher,
    rows: Rows,
    shape: Shape,
    axes: Collection[int],
    out: Buffer,
    inputs: Sequence[Any],
    *numbers: Any,
    statistics: Sequence[Buffer | None] = (None, None),
) -> None:
    """A row runs along `axes`. Both statistics are kept, in the accumulator's dtype, or neither."""
    layout, tuning = laid_out(gpu, out.dtype, shape, views([*inputs, out]), axes, statistics), gpu.tuning
    held, width = accumulator(out.dtype), 1 if layout.along_rows else layout.width
    most = tuning.threads // (1 if layout.along_rows else min(tuning.warp, power_above(layout.outputs)))
    depth = min(most, power_above(layout.terms // IN_FLIGHT + 1))
    gpu.launch(
        _kernel(rows, len(inputs)),
        ceil_div(layout.outputs, tuning.threads // depth),
        layout.operands,
        numbers_of(out.dtype, numbers),
        (Packs(None, held, layout.width), Packs(None, held, width)),
        *(Packs(each, held, width) for each in statistics),
        (layout.outputs, layout.terms, depth, int(layout.along_rows)),
        shared_bytes=tuning.threads * width * held.itemsize,
    )
