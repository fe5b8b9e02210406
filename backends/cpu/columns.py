"""The template of a pass over [rows, width] that has float32 factors for each column, and may sum down the columns."""

from collections.abc import Callable
from math import isqrt
from typing import Any

import numpy as np

from ..protocol import Context
from .blocks import SUM_ROWS
from .jit import Loop, Sums, Values, share
from .lanes import Lanes, formula
from .sums import reduce
from .threads import split
from .vectors import FAR_BYTES, LANES, draw, full, put, take

FLOAT32 = np.dtype(np.float32)


def bands(threads: int, rows: int, nbytes: int) -> tuple[int, int, int]:
    """The threads, the tasks, and the bands of rows that each make a row of partial sums, which blocks long sums."""
    threads, tasks = split(threads, nbytes)
    count = max(-(-rows // max(SUM_ROWS, isqrt(rows))), min(tasks, rows // 8))
    return min(threads, count), min(tasks, count), count


def total(ctx: Context, partial: np.ndarray, dtype: np.dtype) -> np.ndarray:
    count, width = partial.shape
    return reduce(ctx, partial, ((count, True), (width, False)), (width,), dtype).reshape(width)


class ByColumns:
    """`function` takes `inputs` whole operands, and then up to four factors.

    It returns the element of the output if it `writes`, and then up to two terms to sum.
    """

    def __init__(self, function: Callable[..., Any], inputs: int, writes: bool, sums: int = 0) -> None:
        factors = function.__code__.co_argcount - inputs

        def padded(a: Lanes, b: Lanes, *rest: Lanes) -> tuple[Lanes, Lanes, Lanes]:
            result = function(*(a, b)[:inputs], *rest[:factors])
            each = *[a] * (not writes), *(result if isinstance(result, tuple) else [result]), a, a
            return each[0], each[1], each[2]

        self._sums, self._loop = sums, _loop(function, formula(padded), inputs, factors, sums)

    def __call__(
        self, ctx: Context, width: int, inputs: list[np.ndarray], *factors: np.ndarray, out: np.ndarray | None = None
    ) -> list[np.ndarray]:
        """Returns the sums, in float32."""
        like = inputs[0]
        *team, count = bands(ctx.threads, like.size // width, like.nbytes * (len(inputs) + 1))
        partials = [ctx.empty((count, width), FLOAT32) for _ in range(self._sums)]
        operands = (*(*inputs, None)[:2], *(*factors, *[None] * 4)[:4], *(*partials, None, None)[:2])
        self._loop[like.dtype](*team, count, like.size // width, width, like.nbytes >= FAR_BYTES, out, *operands)
        return [total(ctx, each, FLOAT32) for each in partials]


def _loop(named: Callable[..., Any], compute: Callable[..., Any], inputs: int, factors: int, sums: int) -> Loop:
    def loop(
        task: int,
        tasks: int,
        count: int,
        rows: int,
        width: int,
        far: bool,
        out: Values,
        a: Values,
        b: Values,
        p: Sums,
        q: Sums,
        r: Sums,
        s: Sums,
        first: Sums,
        second: Sums,
    ) -> None:
        zero = full(0.0)
        for band in range(*share(task, tasks, count)):
            top, bottom = share(band, count, rows)
            for row in range(top, bottom):
                for at in range(0, width, LANES):
                    left, cell, own = width - at, row * width + at, band * width + at
                    result, one, two = compute(
                        draw(a, cell, left),
                        draw(b, cell, left) if inputs > 1 else zero,
                        take(p, at, left) if factors > 0 else zero,
                        take(q, at, left) if factors > 1 else zero,
                        take(r, at, left) if factors > 2 else zero,
                        take(s, at, left) if factors > 3 else zero,
                    )
                    if out:
                        put(out, cell, left, result, far)
                    if sums > 0:
                        put(first, own, left, take(first, own, left) + one if row > top else one, False)
                    if sums > 1:
                        put(second, own, left, take(second, own, left) + two if row > top else two, False)

    return Loop(loop, f"{named.__module__}.{named.__name__}")
