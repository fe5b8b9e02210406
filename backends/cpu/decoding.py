"""One step of decoding with a plain cache. Memory bounds it: the heads of a group share each reading of the cache."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ..numpy.decoding import own as in_place
from ..numpy.decoding import split_heads
from ..protocol import Context
from .folds import highest, minus, over, summed, within
from .jit import Int64s, Loop, Sums, Values, share
from .lanes import Lanes, formula
from .mathematics import decay, larger
from .memory import floats, only_wanted
from .pointers import item_size, prefetch
from .products import rounded_up
from .threads import split
from .tiles import scalar, store
from .vectors import LANES, full, put, take

#: Slots that are taken together. Their keys, or their values, stay in L1 for all the heads of a group.
_SLOTS = 32
_weight, _larger = formula(decay), formula(larger)


def _folding(run: int) -> Callable[..., Any]:
    def fold(x: Lanes) -> Lanes:
        """Each lane gets the sum of its run."""
        for step in (1, 2, 4)[: run // 4 + 1]:
            x = x + x.partners(step)
        return x

    return formula(fold)


@cache
def _loop(run: int) -> Loop:
    """A slot's key lies in runs of so many elements, `slots` runs apart."""
    fold, each = _folding(run), LANES // run

    def loop(
        task: int,
        tasks: int,
        out: Values,
        q: Sums,
        keys: Values,
        values: Values,
        steps: Int64s,
        scratch: Sums,
        heads: int,
        key_heads: int,
        group: int,
        slots: int,
        size: int,
        pitch: int,
    ) -> None:
        runs = scratch + task * (4 * LANES + group * (pitch + size + 2 * LANES))
        scores = runs + 4 * LANES
        sums = scores + group * pitch
        for head in range(*share(task, tasks, heads)):
            count, key, value = steps[head // key_heads] + 1, keys + head * slots * size, values + head * slots * size
            for top in range(0, count, 4 * each):
                left = (count - top) * run
                for own in range(group):
                    a = b = c = d = full(0.0)
                    for part in range(size // run):
                        line, query = (
                            key + (part * slots + top) * run,
                            take(q, ((head * group + own) * size // run + part) * LANES, LANES),
                        )
                        if not own:
                            for ahead in range(256, 256 + 4 * LANES * item_size(key), 64):
                                prefetch(line + ahead // item_size(key))
                        if left >= 4 * LANES:
                            a, b = a + query * take(line, 0, LANES), b + query * take(line, LANES, LANES)
                            c, d = c + query * take(line, 2 * LANES, LANES), d + query * take(line, 3 * LANES, LANES)
                        else:
                            a, b = a + query * take(line, 0, left), b + query * take(line, LANES, max(left - LANES, 0))
                            c += query * take(line, 2 * LANES, max(left - 2 * LANES, 0))
                            d += query * take(line, 3 * LANES, max(left - 3 * LANES, 0))
                    put(runs, 0, LANES, fold(a), False)
                    put(runs, LANES, LANES, fold(b), False)
                    put(runs, 2 * LANES, LANES, fold(c), False)
                    put(runs, 3 * LANES, LANES, fold(d), False)
                    for at in range(4 * each):
                        store(scores, own * pitch + top + at, scalar(runs, at * run))
            for own in range(group):
                row, peak, total = scores + own * pitch, full(-np.inf), full(0.0)
                for at in range(0, count, LANES):
                    peak = _larger(peak, within(take(row, at, LANES), count - at, -np.inf))
                peak = highest(peak)
                for at in range(0, count, LANES):
                    weight = within(_weight(minus(take(row, at, LANES), peak) * full(size**-0.5)), count - at, 0.0)
                    put(row, at, LANES, weight, False)
                    total += weight
                put(sums, own * (size + 2 * LANES) + size + LANES, LANES, summed(total), False)
            for top in range(0, count, _SLOTS):
                for own in range(group):
                    row, mine = scores + own * pitch, sums + own * (size + 2 * LANES)
                    for at in range(0, size, 4 * LANES):
                        a = b = c = d = full(0.0)
                        left = size - at
                        for slot in range(top, min(top + _SLOTS, count)):
                            line, weight = value + (slot * size + at), full(scalar(row, slot))
                            if not own:
                                for ahead in range(0, 4 * LANES, 64 // item_size(value)):
                                    prefetch(line + (_SLOTS * size + ahead))
                            if left >= 4 * LANES:
                                a, b = a + weight * take(line, 0, LANES), b + weight * take(line, LANES, LANES)
                                c, d = (
                                    c + weight * take(line, 2 * LANES, LANES),
                                    d + weight * take(line, 3 * LANES, LANES),
                                )
                            else:
                                a, b = (
                                    a + weight * take(line, 0, left),
                                    b + weight * take(line, LANES, max(left - LANES, 0)),
                                )
                                c += weight * take(line, 2 * LANES, max(left - 2 * LANES, 0))
                                d += weight * take(line, 3 * LANES, max(left - 3 * LANES, 0))
                        for part in range(at, min(at + 4 * LANES, size), LANES):
                            put(mine, part, LANES, take(mine, part, LANES) + a if top else a, False)
                            a, b, c = b, c, d
            for own in range(group):
                mine = sums + own * (size + 2 * LANES)
                for at in range(0, size, LANES):
                    result = over(take(mine, at, LANES), take(mine, size + LANES, LANES)) if count > 0 else full(0.0)
                    put(out, (head * group + own) * size + at, size - at, result, False)

    return Loop(loop, str(run))


def masked_multihead_attention(ctx: Context, x: np.ndarray, cache_kv: np.ndarray, bias: Any, **others: Any) -> Any:
    if others["src_mask"] is not None or others["rotary_emb_dims"]:
        return NotImplemented
    cache, (_, batch, key_heads, slots, size), run = in_place(cache_kv), cache_kv.shape, 16 // x.itemsize
    (q, k, v), steps = split_heads(x, bias, key_heads, size), others["sequence_lengths"].ravel().astype(np.int64)
    live, woven = np.flatnonzero(steps >= 0), (batch, key_heads, size // run, slots, run)
    cache[0].reshape(woven)[live, :, :, steps[live]] = k[live].reshape(len(live), *woven[1:3], run)
    cache[1, live, :, steps[live]] = v[live]
    # Each run of a query is repeated for the slots of one vector.
    queries = floats(ctx, q.size // run, LANES // run, run)
    queries[...] = q.reshape(-1, 1, run)
    out, group, pitch = ctx.empty(ctx.shape("out"), x.dtype), q.shape[1] // key_heads, rounded_up(slots, LANES) | LANES
    threads, tasks = split(ctx.threads, 2 * int(steps.clip(0).sum()) * key_heads * size * x.itemsize)
    scratch = floats(ctx, tasks, 4 * LANES + group * (pitch + size + 2 * LANES))
    _loop(run)[x.dtype](
        threads, tasks, out, queries, *cache, steps, scratch, batch * key_heads, key_heads, group, slots, size, pitch
    )
    return only_wanted(ctx, out=out, cache_kv_out=cache, beam_cache_offset_out=None)
