"""Sums of rows by key. Sorted by key, each sum is made in registers and written once, by one thread."""

import numpy as np

from ..protocol import Context
from .blocks import prefetch_each
from .folds import over
from .grouping import LOOKAHEAD, balance, group_pairs
from .jit import Indices, Loop, Values, share
from .pointers import CACHE_LINE, prefetch
from .threads import split
from .vectors import FAR_BYTES, LANES, full, put, take


def sums_by_key(
    ctx: Context, out: np.ndarray, rows: np.ndarray, keys: np.ndarray, picks: np.ndarray | None, mean: bool = False
) -> np.ndarray:
    """out[k] sums rows[picks[e]], or else rows[e], over each e whose key is k. Returns the groups' starts."""
    width = out.size // len(out)
    groups = group_pairs(ctx, keys, keys if picks is None else picks, len(out), len(rows))
    team = split(ctx.threads, (keys.size + len(out)) * max(width * out.itemsize, CACHE_LINE))
    sizes = keys.size, width, int(picks is None), mean, out.nbytes >= FAR_BYTES
    _sum_rows[out.dtype, groups.starts.dtype](*team, out, rows, *groups, *sizes)
    return groups.starts


@Loop
def _sum_rows(
    task: int,
    tasks: int,
    out: Values,
    rows: Values,
    starts: Indices,
    members: Indices,
    slices: int,
    count: int,
    entries: int,
    width: int,
    field: int,
    mean: bool,
    far: bool,
) -> None:
    """64 columns at a time. It is bound by the lines that it fetches at random."""
    before, after = share(task, tasks, entries + count)
    for key in range(balance(starts, slices, count, before), balance(starts, slices, count, after)):
        target, terms = out + key * width, 0
        for index in range(slices):
            terms += starts[index * (count + 1) + key + 1] - starts[index * (count + 1) + key]
        for at in range(0, 0 if terms else width, LANES):
            put(target, at, width - at, full(0.0), far)
        for at in range(0, width if terms else 0, 4 * LANES):
            a = b = c = d = full(0.0)
            left = min(width - at, 4 * LANES)
            for index in range(slices):
                for slot in range(starts[index * (count + 1) + key], starts[index * (count + 1) + key + 1]):
                    row = rows + (members[2 * slot + field] * width + at)
                    coming = rows + (members[2 * (slot + LOOKAHEAD) + field] * width + at)
                    prefetch_each(coming, (0, LANES, min(2 * LANES, left - 1), min(3 * LANES, left - 1)))
                    prefetch(coming + (left - 1))
                    a += take(row, 0, left)
                    if left > LANES:
                        b += take(row, LANES, left - LANES)
                    if left > 2 * LANES:
                        c, d = c + take(row, 2 * LANES, left - 2 * LANES), d + take(row, 3 * LANES, left - 3 * LANES)
            if mean:
                a, b, c, d = over(a, float(terms)), over(b, float(terms)), over(c, float(terms)), over(d, float(terms))
            put(target, at, left, a, far)
            if left > LANES:
                put(target, at + LANES, left - LANES, b, far)
            if left > 2 * LANES:
                put(target, at + 2 * LANES, left - 2 * LANES, c, far)
                put(target, at + 3 * LANES, left - 3 * LANES, d, far)
