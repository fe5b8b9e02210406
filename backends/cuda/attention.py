"""Flash attention and its gradient, in memory linear in the length. It uses no tensor cores.

A block keeps a tile of rows and their sums in shared memory, in float32, and streams the other side past them. The
gradient does that once for the queries and once for the keys, so it needs no atomics.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..errors import Unsupported
from ..protocol import Context
from .arguments import Absent, Buffer, Entropy, Packs
from .copies import clear
from .dropout import drawn, key_of
from .launch import MOST_SHARED_BYTES, Launcher, ceil_div
from .packs import cuda, device_function, fit, load, plus, present, quotient, scaled, shared_packs, store, times, zero
from .templates import summed

_F32 = np.dtype(np.float32)
_LIKES = Packs(None, _F32), Packs(None, _F32, 4)
_ZERO, _ONE, _HIDDEN = np.float32(0), np.float32(1), np.float32(-np.inf)
_LSE_TILE = 128


@device_function
def fetch(source: Any, start: int, stride: int, rows: int, tile: int, geometry: Any) -> None:
    """Rows that the source lacks, and the end of each that pads it to a pack, are zeros."""
    ones, _, edge, size, pitch = geometry
    width = (size + 3) & -4
    for i in range(cuda.threadIdx.x, edge * width, cuda.blockDim.x):
        row = quotient(i, width)
        at = i - row * width
        value = load(source, start + row * stride + at) if row < rows and at < size else zero(ones)
        store(ones, tile + row * pitch + at, value)


@device_function
def deliver(target: Any, start: int, stride: int, rows: int, tile: int, geometry: Any) -> None:
    ones, _, edge, size, pitch = geometry
    for i in range(cuda.threadIdx.x, min(rows, edge) * size if present(target) else 0, cuda.blockDim.x):
        row = quotient(i, size)
        store(target, start + row * (stride - size) + i, load(ones, tile + row * (pitch - size) + i))


@device_function
def dot(one: int, other: int, geometry: Any) -> Any:
    ones, fours, _, size, _ = geometry
    total = zero(fours)
    for at in range((size + 3) >> 2):
        total = plus(total, times(load(fours, (one >> 2) + at), load(fours, (other >> 2) + at)))
    return fit(total, ones)[0]


@device_function
def gather(sums: int, factors: int, weights: int, steps: Any, tile: int, geometry: Any) -> None:
    """Each row of the sums, times its factor if there are any, gains the rows of a tile by their weights."""
    ones, fours, edge, size, pitch = geometry
    packs = (size + 3) >> 2
    for i in range(cuda.threadIdx.x, edge * packs, cuda.blockDim.x):
        row = quotient(i, packs)
        at, total = i - row * packs, zero(fours)
        for other in range(edge):
            weight = load(ones, weights + row * steps[0] + other * steps[1])
            # What is hidden must not leak, even if it is not finite.
            if weight[0] != _ZERO:
                total = plus(total, times(weight, load(fours, ((tile + other * pitch) >> 2) + at)))
        place = ((sums + row * pitch) >> 2) + at
        before = times(load(ones, factors + row), load(fours, place)) if factors else load(fours, place)
        store(fours, place, plus(before, total))


@device_function
def score(product: Any, head: int, query: int, key: int, problem: Any) -> Any:
    """`head` counts through the batch."""
    (m, n, heads, _, _, causal), (mask, by_batch, by_head, by_query), numbers, _ = problem
    if query >= m or key >= n or (causal and key > query):
        return _HIDDEN
    batch = quotient(head, heads)
    at = batch * by_batch + (head - batch * heads) * by_head + query * by_query + key
    return product * numbers[0] + load(mask, at)[0] if present(mask) else product * numbers[0]


@device_function
def gain(key_bits: int, head: int, query: int, key: int, problem: Any) -> Any:
    """What dropout multiplies a weight by."""
    sizes, _, numbers, threshold = problem
    if not threshold:
        return _ONE
    return numbers[1] if drawn(key_bits, (head * sizes[0] + query) * sizes[1] + key) >= threshold else _ZERO


@cuda.jit
def attend(jobs: int, tensors: Any, saved: Any, problem: Any, likes: Any, tiling: Any) -> None:
    (q, k, v, out), (lse, lse_pitch, given, seed, kept), (edge, pitch) = tensors, saved, tiling
    m, n, heads, group, size, causal = problem[0]
    ones, thread, area, bands = shared_packs(likes[0]), cuda.threadIdx.x, edge * pitch, quotient(m + edge - 1, edge)
    geometry, line = (ones, shared_packs(likes[1]), edge, size, pitch), edge | 1
    streamed, sums, weights, factors = area, 2 * area, 3 * area, 3 * area + edge * line
    seed, shift = (given[0], given[1]) if present(given) else (seed, 0)
    bits = key_of(key_of(seed) + shift)
    if cuda.grid(1) == 0 and present(kept):
        kept[0], kept[1] = seed, shift
    for job in range(cuda.blockIdx.x, jobs, cuda.gridDim.x):
        head = quotient(job, bands)
        batch, top = quotient(head, heads), (job - head * bands) * edge
        own = ((batch * m + top) * heads + head - batch * heads) * size
        stride = quotient(heads, group) * size
        theirs = batch * n * stride + quotient(head - batch * heads, group) * size
        fetch(q, own, heads * size, m - top, 0, geometry)
        fetch(q, 0, 0, 0, sums, geometry)
        peak, total = _HIDDEN, _ZERO
        for first in range(0, min(n, top + edge) if causal else n, edge):
            fetch(k, theirs + first * stride, stride, n - first, streamed, geometry)
            cuda.syncthreads()
            for i in range(thread, edge * edge, cuda.blockDim.x):
                row = quotient(i, edge)
                at = i - row * edge
                product = dot(row * pitch, streamed + at * pitch, geometry)
                store(ones, weights + row * line + at, (score(product, head, top + row, first + at, problem),))
            cuda.syncthreads()
            fetch(v, theirs + first * stride, stride, n - first, streamed, geometry)
            if thread < edge:
                mine, before, part = weights + thread * line, peak, _ZERO
                for at in range(edge):
                    peak = max(peak, load(ones, mine + at)[0])
                level = _ZERO if peak == _HIDDEN else peak
                for at in range(edge):
                    weight = math.exp(load(ones, mine + at)[0] - level)
                    part += weight
                    store(ones, mine + at, (weight * gain(bits, head, top + thread, first + at, problem),))
                factor = math.exp(before - level)
                total = total * factor + part
                store(ones, factors + thread, (factor,))
            cuda.syncthreads()
            gather(sums, factors, weights, (line, 1), streamed, geometry)
            cuda.syncthreads()
        cuda.syncthreads()
        if thread < min(edge, m - top):
            for at in range((sums + thread * pitch) >> 2, (sums + thread * pitch + size + 3) >> 2):
                store(geometry[1], at, scaled(load(geometry[1], at), _ZERO if total == _ZERO else _ONE / total))
            if present(lse):
                store(lse, head * lse_pitch + top + thread, (peak + math.log(total),))
        cuda.syncthreads()
        deliver(out, own, heads * size, m - top, sums, geometry)
        cuda.syncthreads()


@device_function
def slopes(head: int, top: int, first: int, saved: Any, problem: Any, geometry: Any) -> None:
    """From the tiles of q, dout, k and v: each weight after dropout, and the gradient of each product of q and k."""
    (lse, lse_pitch, levels, bits), (ones, _, edge, _, pitch) = saved, geometry
    m, heads, area, line = problem[0][0], problem[0][2], edge * pitch, edge | 1
    batch = quotient(head, heads)
    for i in range(cuda.threadIdx.x, edge * edge, cuda.blockDim.x):
        row = quotient(i, edge)
        at, weight, slope, level = i - row * edge, _ZERO, _ZERO, _ZERO
        raw = score(dot(row * pitch, 2 * area + at * pitch, geometry), head, top + row, first + at, problem)
        if top + row < m and first + at < problem[0][1]:
            level = load(levels, (batch * m + top + row) * heads + head - batch * heads)[0]
            # A dout that is not finite must reach dq, even if every score of its row has overflowed to −∞.
            slope = level * _ZERO
        if raw != _HIDDEN:
            share = math.exp(raw - load(lse, head * lse_pitch + top + row)[0])
            kept = gain(bits, head, top + row, first + at, problem)
            weight = share * kept
            slope = share * (dot(area + row * pitch, 3 * area + at * pitch, geometry) * kept - level) * problem[2][0]
        store(ones, 6 * area + row * line + at, (weight,))
        store(ones, 6 * area + (edge + row) * line + at, (slope,))


@cuda.jit
def attend_back(jobs: int, tensors: Any, saved: Any, problem: Any, likes: Any, tiling: Any) -> None:
    """With dq it holds queries, and streams keys. Otherwise it holds keys, and streams their group's queries."""
    (q, k, v, dout, dq, dk, dv), (lse, lse_pitch, levels, seeds), (edge, pitch) = tensors, saved, tiling
    m, n, heads, group, size, causal = problem[0]
    geometry, area, line = (shared_packs(likes[0]), shared_packs(likes[1]), edge, size, pitch), edge * pitch, edge | 1
    known = lse, lse_pitch, levels, key_of(key_of(seeds[0]) + seeds[1]) if problem[3] else 0
    keyed, wide, narrow = not present(dq), heads * size, quotient(heads, group) * size
    bands, weights = quotient((n if keyed else m) + edge - 1, edge), 6 * area
    for job in range(cuda.blockIdx.x, jobs, cuda.gridDim.x):
        held = quotient(job, bands)
        mine, lowest = (job - held * bands) * edge, held * group if keyed else held
        batch = quotient(lowest, heads)
        keys = batch * n * narrow + quotient(lowest - batch * heads, group) * size
        begin, end = (mine if causal else 0, m) if keyed else (0, min(n, mine + edge) if causal else n)
        fetch(q, 0, 0, 0, 4 * area, geometry)
        fetch(q, 0, 0, 0, 5 * area, geometry)
        for head in range(lowest, lowest + (group if keyed else 1)):
            queries = (batch * (m - 1) * heads + head) * size
            for other in range(begin, end, edge):
                top, first = (other, mine) if keyed else (mine, other)
                if keyed or other == begin:
                    fetch(q, queries + top * wide, wide, m - top, 0, geometry)
                    fetch(dout, queries + top * wide, wide, m - top, area, geometry)
                if not keyed or (other == begin and head == lowest):
                    fetch(k, keys + first * narrow, narrow, n - first, 2 * area, geometry)
                    fetch(v, keys + first * narrow, narrow, n - first, 3 * area, geometry)
                cuda.syncthreads()
                slopes(head, top, first, known, problem, geometry)
                cuda.syncthreads()
                steps = (1, line) if keyed else (line, 1)
                gather(4 * area, 0, weights + edge * line, steps, 0 if keyed else 2 * area, geometry)
                if keyed:
                    gather(5 * area, 0, weights, steps, area, geometry)
                cuda.syncthreads()
        cuda.syncthreads()
        deliver(dq, (batch * (m - 1) * heads + lowest) * size + mine * wide, wide, m - mine, 4 * area, geometry)
        deliver(dk, keys + mine * narrow, narrow, n - mine, 4 * area, geometry)
        deliver(dv, keys + mine * narrow, narrow, n - mine, 5 * area, geometry)
        cuda.syncthreads()


class _Tiling(NamedTuple):
    edge: int
    #: An odd count of packs, so that neighbouring rows start in different banks.
    pitch: int
    shared_bytes: int


def _tiling(gpu: Launcher, size: int, tiles: int) -> _Tiling:
    pitch = 4 * (ceil_div(size, 4) | 1)
    for edge in (each for each in (32, 24, 16, 8, 4, 2, 1) if each <= gpu.tuning.warp):
        if (nbytes := 4 * edge * (tiles * pitch + 2 * (edge | 1))) <= MOST_SHARED_BYTES:
            return _Tiling(edge, pitch, nbytes)
    raise Unsupported(f"a head of size {size} does not fit in shared memory")


def _problem(q: Buffer, k: Buffer, mask: Buffer | None, causal: bool, dropout: float) -> tuple[Any, ...]:
    (_, m, heads, size), n = q.shape, k.shape[1]
    own_heads, rows = mask.shape[1:3] if mask else (1, 1)
    strides = own_heads * rows * n, rows * n * (own_heads > 1), n * (rows > 1)
    numbers = np.float32(size**-0.5), np.float32(1 / (1 - dropout))
    sizes = m, n, heads, heads // k.shape[2], size, int(causal)
    return sizes, (Packs(mask, q.dtype), *strides), numbers, round(dropout * 2**32)


def flash_attn(gpu: Launcher, ctx: Context, q: Any, k: Any, v: Any, attn_mask: Any, causal: bool, **others: Any) -> Any:
    out, lse, seeds = (
        ctx.empty(ctx.shape(name), ctx.dtype(name)) if ctx.wants(name) else None
        for name in ("out", "softmax_lse", "seed_offset")
    )
    (batch, m, heads, size), dropout = q.shape, others["dropout"] * (not others["is_test"])
    tiling, tensors = _tiling(gpu, size, 3), tuple(Packs(each, q.dtype) for each in (q, k, v, out))
    seeding = others["fixed_seed_offset"] or Absent(), Entropy() if dropout else 0, seeds or Absent()
    saved = Packs(lse, _F32), ceil_div(m, _LSE_TILE) * _LSE_TILE, *seeding
    jobs, problem = batch * heads * ceil_div(m, tiling.edge), _problem(q, k, attn_mask, causal, dropout)
    if lse:
        clear(gpu, lse)
    gpu.launch(attend, jobs or 1, jobs, tensors, saved, problem, _LIKES, tiling[:2], shared_bytes=tiling.shared_bytes)
    return out, None, lse, seeds


def _times(x: Any, y: Any) -> Any:
    return x * y


def flash_attn_grad(gpu: Launcher, ctx: Context, q: Any, k: Any, v: Any, out: Any, dout: Any, **others: Any) -> Any:
    given = {"dq": q, "dk": k, "dv": v}
    dq, dk, dv = (ctx.empty(each.shape, each.dtype) if ctx.wants(name) else None for name, each in given.items())
    levels, tiling, lse = gpu.scratch(q.shape[:3], _F32), _tiling(gpu, q.shape[3], 6), others["softmax_lse"]
    summed(gpu, _times, q.shape, [3], levels, [out, dout])
    saved = Packs(lse, _F32), lse.shape[2], Packs(levels, _F32), others["seed_offset"]
    problem = _problem(q, k, others["attn_mask"], others["causal"], others["dropout"])
    for held, results in ((q, (dq, None, None)), (k, (None, dk, dv))):
        jobs = held.shape[0] * held.shape[2] * ceil_div(held.shape[1], tiling.edge) * any(results)
        tensors = tuple(Packs(each, q.dtype) for each in (q, k, v, dout, *results))
        gpu.launch(
            attend_back, jobs, jobs, tensors, saved, problem, _LIKES, tiling[:2], shared_bytes=tiling.shared_bytes
        )
    return dq, dk, dv


KERNELS = {"flash_attn": flash_attn, "flash_attn_grad": flash_attn_grad}
