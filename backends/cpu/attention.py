"""Flash attention and its gradient, in memory linear in the length. The multipliers bound both.

Scores are kept with a key to a row and a query to a lane, so a softmax never crosses the lanes of a vector. The heads
that share a key head lie side by side among the queries.
"""

from math import e, log2
from typing import Any

import numpy as np

from ..protocol import Context
from .folds import summed
from .jit import Loop, Sums, Values, called, inline, share
from .lanes import Lanes, formula, where
from .mathematics import decay, exp2, log
from .memory import allocate_zeros, floats, only_wanted
from .products import ROWS, multiply, rounded_up
from .tiles import scalar, store
from .turning import copy_row, pad_row, turn
from .vectors import FOUR, LANES, four_of, full, put, put_four, take, take_four

Array = np.ndarray
#: The queries and the keys of a block, whose scores take 24 KiB of L1.
_QUERIES, _KEYS = FOUR, 96
_INFINITY, _LOG2_E = float("inf"), log2(e)
# Positions are compared as float32.
_LONGEST = 1 << 24


@formula
def _seen(score: Lanes, key: Lanes, query: Lanes) -> Lanes:
    return where(key > query, -_INFINITY, score)


@formula
def _larger(peak: Lanes, score: Lanes) -> Lanes:
    """A NaN is passed over here, and shows in the sum."""
    return where(score > peak, score, peak)


@formula
def _weight(score: Lanes, peak: Lanes, scale: Lanes) -> Lanes:
    return exp2((score - peak) * scale)


@formula
def _finite(peak: Lanes) -> Lanes:
    return where(peak == -_INFINITY, 0, peak)


@formula
def _finish(peak: Lanes, total: Lanes, scale: Lanes) -> tuple[Lanes, Lanes]:
    """The factor of a row's sums, and its log-sum-exp."""
    return where(total == 0, 0, 1 / total), where(total == 0, _INFINITY, peak * scale + log(total))


@formula
def _slope(score: Lanes, lse: Lanes, product: Lanes, level: Lanes, scale: Lanes) -> tuple[Lanes, Lanes]:
    below = score * scale - lse
    weight = decay(where(below > 0, 0, below))
    return weight, weight * (product - level) * scale


@inline
def _row_of(column: int, head: int, shape: Any) -> tuple[int, int]:
    """Where a column starts in q, and where its log-sum-exp is. `head` is a key head, counted through the batch."""
    m, _, key_heads, group, size, lse_pitch = shape
    query, own = divmod(column, group)
    batch, key_head = divmod(head, key_heads)
    return (((batch * m + query) * key_heads + key_head) * group + own) * size, (head * group + own) * lse_pitch + query


@called
def _fetch_keys(target: Sums, source: Values, head: int, shape: Any, pitch: int) -> None:
    _, n, key_heads, _, size, _ = shape
    start = source + (head // key_heads * n * key_heads + head % key_heads) * size
    for key in range(n):
        pad_row(target + key * pitch, start + key * key_heads * size, size)


@called
def _fetch_queries(
    rows: Sums, turned: Sums, source: Values, first: int, count: int, head: int, shape: Any, pitch: int
) -> None:
    """Both ways round, with zeros up to a whole vector of queries."""
    size, whole = shape[4], (count + LANES - 1) // LANES * LANES
    for at in range(count):
        pad_row(rows + at * pitch, source + _row_of(first + at, head, shape)[0], size)
    for at in range(count * pitch, whole * pitch, LANES):
        put(rows, at, LANES, full(0.0), False)
    turn(turned, _QUERIES, rows, pitch, whole, (size + LANES - 1) // LANES * LANES, False)


@called
def _deliver(
    target: Values, turned: Sums, rows: Sums, first: int, count: int, head: int, shape: Any, pitch: int
) -> None:
    turn(rows, pitch, turned, _QUERIES, shape[4], count, False)
    for at in range(count):
        copy_row(target + _row_of(first + at, head, shape)[0], rows + at * pitch, shape[4])


@called
def _score(
    scores: Sums, keys: Sums, queries: Sums, places: Sums, top: int, sizes: Any, pitch: int, hidden_from: int
) -> None:
    """Of the keys from `top`. Those from `hidden_from` are hidden from the queries before them."""
    multiply(scores, _QUERIES, keys + top * pitch, pitch, 1, queries, _QUERIES, sizes, False)
    for key in range(max(hidden_from - top, 0), sizes[0]):
        for at in range(0, sizes[1], LANES):
            cell = key * _QUERIES + at
            put(scores, cell, LANES, _seen(take(scores, cell, LANES), float(top + key), take(places, at, LANES)), False)


@called
def _weigh(scores: Sums, sums: Sums, peaks: Sums, totals: Sums, high: int, size: int, new: bool, scale: float) -> None:
    """One step of the online softmax, which turns scores to weights. Lanes past the last query hold anything."""
    peak = before = four_of(full(-_INFINITY)) if new else take_four(peaks, 0)
    for cell in range(0, high * _QUERIES, _QUERIES):
        peak = _larger(peak, take_four(scores, cell))
    put_four(peaks, 0, peak, False)
    level, total = _finite(peak), four_of(full(0.0))
    if not new:
        factor = _weight(before, level, scale * _LOG2_E)
        total = factor * take_four(totals, 0)
        for cell in range(0, size * _QUERIES, _QUERIES):
            put_four(sums, cell, factor * take_four(sums, cell), False)
    own = four_of(full(0.0))
    for cell in range(0, high * _QUERIES, _QUERIES):
        weight = _weight(take_four(scores, cell), level, scale * _LOG2_E)
        put_four(scores, cell, weight, False)
        own += weight
    put_four(totals, 0, total + own, False)


@inline
def _note_places(places: Sums, first: int, group: int) -> None:
    for at in range(_QUERIES):
        put(places, at, 1, full(float((first + at) // group)), False)


@Loop
def _attend(
    task: int,
    tasks: int,
    out: Values,
    lse: Sums,
    q: Values,
    k: Values,
    v: Values,
    scratch: Sums,
    room: int,
    pitch: int,
    heads: int,
    parts: int,
    causal: bool,
    scale: float,
    m: int,
    n: int,
    key_heads: int,
    group: int,
    size: int,
    lse_pitch: int,
) -> None:
    shape, tile = (m, n, key_heads, group, size, lse_pitch), (pitch + LANES) * _QUERIES
    rows = scratch + task * room
    queries, sums, scores = rows + tile, rows + 2 * tile, rows + 3 * tile
    peaks = scores + _KEYS * _QUERIES
    totals, places, keys = peaks + _QUERIES, peaks + 2 * _QUERIES, peaks + 3 * _QUERIES
    values = keys + (n + ROWS) * pitch
    for job in range(*share(task, tasks, heads * parts)):
        head = job // parts
        _fetch_keys(keys, k, head, shape, pitch)
        _fetch_keys(values, v, head, shape, pitch)
        # Parts take turns, since under a causal mask the later queries cost more.
        for first in range(job % parts * _QUERIES, m * group, parts * _QUERIES):
            count = min(m * group - first, _QUERIES)
            _fetch_queries(rows, queries, q, first, count, head, shape, pitch)
            _note_places(places, first, group)
            end = min(n, (first + count - 1) // group + 1) if causal else n
            for top in range(0, end, _KEYS):
                high = min(end - top, _KEYS)
                _score(
                    scores, keys, queries, places, top, (high, count, size), pitch, first // group + 1 if causal else n
                )
                _weigh(scores, sums, peaks, totals, high, size, top == 0, scale)
                multiply(sums, _QUERIES, values + top * pitch, 1, pitch, scores, _QUERIES, (size, count, high), top > 0)
            for at in range(0, count, LANES):
                factor, logs = _finish(take(peaks, at, LANES), take(totals, at, LANES), scale)
                put(totals, at, LANES, logs, False)
                for cell in range(at, size * _QUERIES, _QUERIES):
                    put(sums, cell, LANES, factor * take(sums, cell, LANES), False)
            for at in range(count):
                store(lse, _row_of(first + at, head, shape)[1], scalar(totals, at))
            _deliver(out, sums, rows, first, count, head, shape, pitch)


@Loop
def _attend_back(
    task: int,
    tasks: int,
    dq: Values,
    dk: Values,
    dv: Values,
    q: Values,
    k: Values,
    v: Values,
    out: Values,
    lse: Sums,
    dout: Values,
    scratch: Sums,
    room: int,
    pitch: int,
    heads: int,
    causal: bool,
    scale: float,
    m: int,
    n: int,
    key_heads: int,
    group: int,
    size: int,
    lse_pitch: int,
) -> None:
    shape, tile, long = (m, n, key_heads, group, size, lse_pitch), (pitch + LANES) * _QUERIES, (n + ROWS) * pitch
    rows = scratch + task * room
    queries, up_rows, ups, sums, scores = (
        rows + tile,
        rows + 2 * tile,
        rows + 3 * tile,
        rows + 4 * tile,
        rows + 5 * tile,
    )
    slopes, logs = scores + _KEYS * _QUERIES, scores + 2 * _KEYS * _QUERIES
    levels, places, keys = logs + _QUERIES, logs + 2 * _QUERIES, logs + 3 * _QUERIES
    values, key_sums, value_sums = keys + long, keys + 2 * long, keys + 3 * long
    for head in range(*share(task, tasks, heads)):
        _fetch_keys(keys, k, head, shape, pitch)
        _fetch_keys(values, v, head, shape, pitch)
        for at in range(0, 2 * long, LANES):
            put(key_sums, at, LANES, full(0.0), False)
        for first in range(0, m * group, _QUERIES):
            count = min(m * group - first, _QUERIES)
            _fetch_queries(rows, queries, q, first, count, head, shape, pitch)
            _fetch_queries(up_rows, ups, dout, first, count, head, shape, pitch)
            _note_places(places, first, group)
            for column in range(count):
                (start, saved), level = _row_of(first + column, head, shape), full(0.0)
                for at in range(0, size, LANES):
                    level += take(out, start + at, size - at) * take(up_rows, column * pitch + at, LANES)
                put(levels, column, 1, summed(level), False)
                store(logs, column, scalar(lse, saved))
            end = min(n, (first + count - 1) // group + 1) if causal else n
            for top in range(0, end, _KEYS):
                high = min(end - top, _KEYS)
                _score(
                    scores, keys, queries, places, top, (high, count, size), pitch, first // group + 1 if causal else n
                )
                multiply(slopes, _QUERIES, values + top * pitch, pitch, 1, ups, _QUERIES, (high, count, size), False)
                for cell in range(0, high * _QUERIES, _QUERIES):
                    weight, slope = _slope(
                        take_four(scores, cell),
                        take_four(logs, 0),
                        take_four(slopes, cell),
                        take_four(levels, 0),
                        scale,
                    )
                    put_four(scores, cell, weight, False)
                    put_four(slopes, cell, slope, False)
                # The rest of the last tile, whose keys have sums of their own.
                for cell in range(high * _QUERIES, (high + ROWS - 1) // ROWS * ROWS * _QUERIES, LANES):
                    put(scores, cell, LANES, full(0.0), False)
                    put(slopes, cell, LANES, full(0.0), False)
                if dq:
                    multiply(
                        sums, _QUERIES, keys + top * pitch, 1, pitch, slopes, _QUERIES, (size, count, high), top > 0
                    )
                if dk:
                    multiply(key_sums + top * pitch, pitch, slopes, _QUERIES, 1, rows, pitch, (high, size, count), True)
                if dv:
                    multiply(
                        value_sums + top * pitch, pitch, scores, _QUERIES, 1, up_rows, pitch, (high, size, count), True
                    )
            if dq:
                _deliver(dq, sums, rows, first, count, head, shape, pitch)
        for key in range(n):
            start = ((head // key_heads * n + key) * key_heads + head % key_heads) * size
            if dk:
                copy_row(dk + start, key_sums + key * pitch, size)
            if dv:
                copy_row(dv + start, value_sums + key * pitch, size)


def _plan(ctx: Context, q: Array, k: Array, tasks: int, copies: int) -> tuple[Array, int, int, int]:
    """The scratch, each task's share of it, the pitch of its rows, and the key heads of the batch."""
    # An odd count of cache lines, so that a column meets every set of the cache.
    pitch = rounded_up(q.shape[3], LANES) | LANES
    room = 5 * (pitch + LANES) * _QUERIES + (2 * _KEYS + 3) * _QUERIES + copies * (k.shape[1] + ROWS) * pitch
    return floats(ctx, tasks, room), room, pitch, len(k) * k.shape[2]


def _sizes(q: Array, k: Array, lse: Array) -> tuple[Any, ...]:
    return q.shape[3] ** -0.5, q.shape[1], k.shape[1], k.shape[2], q.shape[2] // k.shape[2], q.shape[3], lse.shape[2]


def _threads(ctx: Context, q: Array, k: Array) -> int:
    return max(1, min(ctx.threads, q.size * k.shape[1] >> 20))


def flash_attn(ctx: Context, q: Array, k: Array, v: Array, attn_mask: Any, causal: bool, **others: Any) -> Any:
    if attn_mask is not None or (others["dropout"] and not others["is_test"]) or max(*q.shape, *k.shape) > _LONGEST:
        return NotImplemented
    out, lse = (
        ctx.empty(q.shape, q.dtype),
        allocate_zeros(ctx, (len(q), q.shape[2], rounded_up(q.shape[1], 128)), np.dtype("f4")),
    )
    threads, heads = _threads(ctx, q, k), len(k) * k.shape[2]
    parts = threads // np.gcd(threads, heads).item() if heads < 4 * threads else 1
    _attend[q.dtype](
        threads, threads, out, lse, q, k, v, *_plan(ctx, q, k, threads, 2), parts, causal, *_sizes(q, k, lse)
    )
    return only_wanted(
        ctx, out=out, softmax=None, softmax_lse=lse, seed_offset=allocate_zeros(ctx, (2,), np.dtype("i8"))
    )


def flash_attn_grad(ctx: Context, q: Array, k: Array, v: Array, softmax_lse: Array, causal: bool, **others: Any) -> Any:
    if others["attn_mask"] is not None or others["dropout"] or max(*q.shape, *k.shape) > _LONGEST:
        return NotImplemented
    threads, heads, group = _threads(ctx, q, k), len(k) * k.shape[2], q.shape[2] // k.shape[2]
    # A task is a key head. Where those are few, each is copied for a part of its group, and the gradients are added.
    copies = max(each for each in range(1, -(-threads // heads) + 1) if not group % each)
    keys, values = (np.repeat(each, copies, 2) for each in (k, v)) if copies > 1 else (k, v)
    like, threads = {"dq": q, "dk": keys, "dv": values}, min(threads, heads * copies)
    dq, *shares = (ctx.empty(each.shape, each.dtype) if ctx.wants(name) else None for name, each in like.items())
    inputs = q, keys, values, others["out"], softmax_lse, others["dout"]
    plan, sizes = _plan(ctx, q, keys, threads, 4), _sizes(q, keys, softmax_lse)
    _attend_back[q.dtype](threads, threads, dq, *shares, *inputs, *plan, causal, *sizes)

    def added(parts: Array) -> Array:
        total = ctx.empty(k.shape, k.dtype)
        total[...] = parts.reshape(*k.shape[:3], copies, -1).sum(3, np.float32)
        return total

    return dq, *(each if each is None or copies == 1 else added(each) for each in shares)
