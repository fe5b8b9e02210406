"""The dense matrix product and its gradient, in tiles of shared memory. It uses no tensor cores.

A thread keeps 4×4 outputs in registers, so that two loads of 16 bytes from shared memory feed 16 products.
"""

from collections.abc import Sequence
from math import isqrt, prod
from typing import Any

import numpy as np

from ..protocol import Context
from .arguments import Buffer, Packs, accumulator
from .launch import Launcher, ceil_div
from .packs import cuda, device_function, load, plus, present, quotient, shared_packs, store, times, zero
from .strided import Part, whole
from .templates import summed
from .walk import offset, walk

#: Terms in a tile.
_DEPTH = 16
# After each term's row. It keeps packs aligned, and puts the next row 4 banks on.
_PAD = 4
_SECTOR_BYTES = 32


@device_function
def fetch(
    operand: Any, batch: int, first: int, lines: int, term: int, terms: int, tile: Any, at: int, edge: int
) -> None:
    """`edge` lines of an operand, by term. Neighbouring threads take what is side by side in global memory."""
    packs, batches, stride, along, run = operand
    base = offset(batches, batch)
    for i in range(cuda.threadIdx.x, edge * _DEPTH, cuda.blockDim.x):
        rest = quotient(i, run or edge)
        line = (rest if run else i) & (edge - 1)
        step = i + run * (quotient(rest, edge) - rest) if run else rest
        inside = first + line < lines and term + step < terms
        value = load(packs, base + (first + line) * stride + offset(along, term + step)) if inside else zero(packs)
        store(tile, at + step * (edge + _PAD) + line, value)


@device_function
def put(out: Any, start: int, column: int, columns: int, four: Any) -> None:
    if present(out[0]):
        store(out[0], (start + column) >> 2, four)
    else:
        for at in range(4):
            if column + at < columns:
                store(out[1], start + column + at, (four[0],))
            four = (four[1], four[2], four[3], four[0])


@cuda.jit
def multiply_tiles(a: Any, b: Any, out: Any, likes: Any, sizes: Any) -> None:
    jobs, rows, columns, terms, high, wide, down, across, span = sizes
    tile, fours = shared_packs(likes[0]), shared_packs(likes[1])
    y = quotient(cuda.threadIdx.x, wide >> 2)
    x, second = cuda.threadIdx.x - y * (wide >> 2), _DEPTH * (high + _PAD)
    for job in range(cuda.blockIdx.x, jobs, cuda.gridDim.x):
        band = quotient(job, across)
        batch = quotient(band, down)
        top, left = (band - batch * down) * high, (job - band * across) * wide
        t0 = t1 = t2 = t3 = zero(fours)
        for first in range(0, terms, span):
            s0 = s1 = s2 = s3 = zero(fours)
            for term in range(first, min(first + span, terms), _DEPTH):
                fetch(a, batch, top, rows, term, terms, tile, 0, high)
                fetch(b, batch, left, columns, term, terms, tile, second, wide)
                cuda.syncthreads()
                for step in range(_DEPTH):
                    p = load(fours, step * ((high + _PAD) >> 2) + y)
                    q = load(fours, (second >> 2) + step * ((wide + _PAD) >> 2) + x)
                    s0, s1 = plus(s0, times((p[0],), q)), plus(s1, times((p[1],), q))
                    s2, s3 = plus(s2, times((p[2],), q)), plus(s3, times((p[3],), q))
                cuda.syncthreads()
            t0, t1, t2, t3 = plus(t0, s0), plus(t1, s1), plus(t2, s2), plus(t3, s3)
        for row in range(top + 4 * y, min(top + 4 * y + 4, rows) if left + 4 * x < columns else 0):
            put(out, (batch * rows + row) * columns, left + 4 * x, columns, t0)
            t0, t1, t2 = t1, t2, t3


def _times(x: Any, y: Any) -> Any:
    return x * y


def _product(gpu: Launcher, out: Buffer, a: Part, b: Part, reduced: Sequence[int] = ()) -> None:
    """a @ b, whose leading axes broadcast, summed over those of them that are `reduced`."""
    (rows, depth), columns = a.places.shape[-2:], b.places.shape[-1]
    lead = np.broadcast_shapes(a.places.shape[:-2], b.places.shape[:-2])
    shape = (*lead, rows, columns, depth)
    left = a.through(lambda each: np.broadcast_to(each[..., None, :], shape)).view
    right = b.through(lambda each: np.broadcast_to(each.mT[..., None, :, :], shape)).view
    summing, kept = [*reduced, len(shape) - 1], [at for at in range(len(lead)) if at not in reduced]
    terms, held = prod(shape[at] for at in summing), accumulator(out.dtype)
    if min(rows, columns) < 4 or not terms:
        # Memory bounds it, and a tile would be nearly empty.
        summed(gpu, _times, shape, summing, out, [left, right])
        return

    def operand(view: Any, axis: int) -> tuple[Any, ...]:
        batches, along = (walk(gpu, [(shape[at], view.strides[at]) for at in axes]) for axes in (kept, summing))
        # Where terms are neighbours, threads take a sector of them. 4 lines of 8 then meet every bank once.
        run = 0 if view.strides[axis] == 1 else max(_SECTOR_BYTES // out.dtype.itemsize, 8)
        return Packs(view.array, out.dtype), batches, view.strides[axis], along, run

    wide = 4 * min(gpu.tuning.warp, 16)
    high = 16 * gpu.tuning.threads // wide
    down, across = ceil_div(rows, high), ceil_div(columns, wide)
    jobs = prod(shape[at] for at in kept) * down * across
    # Two levels of running sums, each of about the root of the terms.
    span = _DEPTH * max(ceil_div(isqrt(terms), _DEPTH), 4)
    gpu.launch(
        multiply_tiles,
        jobs,
        operand(left, -3),
        operand(right, -2),
        (Packs(None if columns % 4 else out, out.dtype, 4), Packs(out, out.dtype)),
        (Packs(None, held), Packs(None, held, 4)),
        (jobs, rows, columns, terms, high, wide, down, across, span),
        shared_bytes=_DEPTH * (high + wide + 2 * _PAD) * held.itemsize,
    )


def _turned(part: Part, transposed: bool = True) -> Part:
    return part.through(lambda each: each.mT) if transposed else part


def _matrices(x: Any, y: Any, transpose_x: bool, transpose_y: bool) -> tuple[Part, Part]:
    a = _turned(whole(x), transpose_x) if x.shape[1:] else whole(x, (1, *x.shape))
    return a, _turned(whole(y), transpose_y) if y.shape[1:] else whole(y, (*y.shape, 1))


def matmul(gpu: Launcher, ctx: Context, x: Any, y: Any, transpose_x: bool, transpose_y: bool) -> Any:
    out = ctx.empty(ctx.shape("out"), x.dtype)
    _product(gpu, out, *_matrices(x, y, transpose_x, transpose_y))
    return out


def matmul_grad(gpu: Launcher, ctx: Context, x: Any, y: Any, dout: Any, transpose_x: bool, transpose_y: bool) -> Any:
    a, b = _matrices(x, y, transpose_x, transpose_y)
    lead = np.broadcast_shapes(a.places.shape[:-2], b.places.shape[:-2])
    up = whole(dout, (*lead, a.places.shape[-2], b.places.shape[-1]))

    def gradient(of: Any, factors: tuple[Part, Part], transposed: bool) -> Any:
        own = (1,) * (len(lead) - len(of.shape[:-2])) + of.shape[:-2]
        first, second = (_turned(factors[1]), _turned(factors[0])) if transposed and of.shape[1:] else factors
        out = ctx.empty(of.shape, of.dtype)
        _product(gpu, out, first, second, [at for at, extent in enumerate(lead) if extent != own[at]])
        return out

    dx = gradient(x, (up, _turned(b)), transpose_x) if ctx.wants("dx") else None
    return dx, gradient(y, (_turned(a), up), transpose_y) if ctx.wants("dy") else None


KERNELS = {"matmul": matmul, "matmul_grad": matmul_grad}
