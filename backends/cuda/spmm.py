"""Sparse times dense, for entries grouped by the row of the result that they add to.

Neighbouring threads take neighbouring packs of a row, so each gathered row of the dense operand is one coalesced
read. Long rows are cut by entries: every aligned run of `fan` entries within one row is summed first, by threads of
its own, then every run of `fan` such sums, and so on. A row adds fewer than 2 * fan items from each level, so no
thread is held up by the longest row, and no running sum is long enough to drift.

Atomic adds would be shorter to write, but in float32 a GPU flushes their subnormals, and a long row's would queue.
"""

from typing import Any

from .arguments import Packs, accumulator
from .grouping import Groups
from .launch import Launcher, ceil_div
from .packs import cuda, device_function, load, plus, present, quotient, scaled, store, times, zero


@device_function
def entry_at(order: Any, place: int) -> int:
    return order[place] if present(order) else place


@device_function
def add_items(operands: Any, base: int, column: int, first: int, stop: int) -> Any:
    """The sum of some items of one level: entries for a `base` of -1, or else the sums stored from `base` on."""
    order, sources, values, dense, sums, across = operands
    total = zero(dense)
    if base < 0:
        for place in range(first, stop):
            entry = entry_at(order, place)
            total = plus(total, times(load(dense, sources[entry] * across + column), load(values, entry)))
    else:
        for place in range(base + first, base + stop):
            total = plus(total, load(sums, place * across + column))
    return total


@cuda.jit
def sum_runs(count: int, operands: Any, keys: Any, fan: int, covers: int, below: int, base: int) -> None:
    """Build the level at `base` from the one at `below`. Each of its sums `covers` that many entries."""
    order, _, _, _, sums, across = operands
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        run = quotient(i, across)
        if keys[entry_at(order, run * covers)] == keys[entry_at(order, (run + 1) * covers - 1)]:
            store(sums, base * across + i, add_items(operands, below, i - run * across, run * fan, (run + 1) * fan))


@cuda.jit
def sum_groups(count: int, operands: Any, starts: Any, tree: Any, alpha: Any, addend: Any, beta: Any, out: Any) -> None:
    across = operands[5]
    nnz, fan, levels = tree
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        row = quotient(i, across)
        column = i - row * across
        low, high = starts[row], starts[row + 1]
        empty = low == high
        total = zero(out)
        base, items, level = -1, nnz, 0
        while low < high:
            first_run, end_run = quotient(low + fan - 1, fan), quotient(high, fan)
            if level == levels or first_run >= end_run:
                total = plus(total, add_items(operands, base, column, low, high))
                break
            total = plus(total, add_items(operands, base, column, low, first_run * fan))
            total = plus(total, add_items(operands, base, column, end_run * fan, high))
            low, high = first_run, end_run
            base = base + items if level else 0
            items = quotient(items, fan)
            level += 1
        # A sum over nothing is zero, even for an infinite alpha.
        if not empty:
            total = scaled(total, alpha)
        if present(addend):
            total = plus(total, scaled(load(addend, i), beta))
        store(out, i, total)


def spmm(
    gpu: Launcher, groups: Groups, sources: Any, values: Any, dense: Any, out: Any, alpha: Any, addend: Any, beta: Any
) -> None:
    """out[k] = alpha * (the sum of values[e] * dense[sources[e]] over the entries e of group k) + beta * addend[k]."""
    dtype, held, n, nnz = out.dtype, accumulator(out.dtype), out.shape[-1], values.size
    width = gpu.width(dtype, n, dense, out, addend)
    across = n // width
    # A wider fan where the sums would otherwise outgrow the operands.
    fan = max(gpu.tuning.fan, ceil_div(nnz * n, nnz + dense.size + out.size))
    sizes = [nnz]
    while sizes[-1] > 2 * fan:
        sizes.append(sizes[-1] // fan)
    sums = gpu.scratch((sum(sizes[1:]), n), held)
    operands = groups.order, sources, Packs(values, dtype), Packs(dense, dtype, width), Packs(sums, held, width), across
    below, base = -1, 0
    for level, size in enumerate(sizes[1:], 1):
        gpu.each(sum_runs, size * across, operands, groups.keys, fan, fan**level, below, base)
        below, base = base, base + size
    tree = nnz, fan, len(sizes) - 1
    arguments = alpha, Packs(addend, dtype, width), beta, Packs(out, dtype, width)
    gpu.each(sum_groups, out.size // width, operands, groups.starts, tree, *arguments)
