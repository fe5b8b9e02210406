"""The template of pointwise kernels. Those without an exponential are bound by memory."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..protocol import Context
from ..tensors import Shape
from .jit import Loop, Values, share
from .lanes import Lanes, formula
from .threads import split
from .tiles import scalar
from .vectors import FAR_BYTES, FOUR, LANES, draw, draw_four, four_of, full, put, put_four


class Rows(NamedTuple):
    """An operand whose rows lie `pitch` apart, or one row for all if that is 0."""

    array: Any
    pitch: int
    start: int = 0


class Pointwise:
    """`function` takes up to three inputs, and returns one output or two.

    With `beside`, its last input is a column: one number for each row.
    """

    def __init__(self, function: Callable[..., Any], beside: bool = False) -> None:
        count = function.__code__.co_argcount

        def both(a: Lanes, b: Lanes, c: Lanes) -> tuple[Lanes, Lanes]:
            result = function(*(a, b, c)[: count - beside], *[c] * beside)
            return result if isinstance(result, tuple) else (result, result)

        self._beside, self._loop = beside, _loop(function, formula(both), count - beside, beside)

    def __call__(self, ctx: Context, *inputs: np.ndarray) -> np.ndarray:
        """For inputs of one shape, and one output."""
        out = ctx.empty(inputs[0].shape, inputs[0].dtype)
        self.over(ctx, (1, out.size), [Rows(out, 0)], [Rows(each, 0) for each in inputs])
        return out

    def over(self, ctx: Context, shape: Shape, outputs: list[Rows], inputs: list[Rows]) -> None:
        """An output may be None."""
        out = next(each.array for each in outputs if each.array is not None)
        team = split(ctx.threads, out.nbytes * (1 + len(inputs)))
        absent = [Rows(None, 0)]
        inputs = [*inputs[:-1], *absent * (3 - len(inputs)), inputs[-1]] if self._beside else inputs + absent * 2
        operands = (field for each in (*(outputs + absent)[:2], *inputs[:3]) for field in each)
        self._loop[out.dtype](*team, *shape, out.nbytes >= FAR_BYTES, *operands)


def _loop(named: Callable[..., Any], compute: Callable[..., Any], count: int, beside: bool) -> Loop:
    def loop(
        task: int,
        tasks: int,
        rows: int,
        width: int,
        far: bool,
        first: Values,
        first_pitch: int,
        first_start: int,
        second: Values,
        second_pitch: int,
        second_start: int,
        a: Values,
        a_pitch: int,
        a_start: int,
        b: Values,
        b_pitch: int,
        b_start: int,
        c: Values,
        c_pitch: int,
        c_start: int,
    ) -> None:
        across = (width + LANES - 1) // LANES
        done, stop = share(task, tasks, rows * across)
        row, start = done // across, done % across
        while done < stop:
            end = min(across, start + stop - done)
            out, other = first + (first_start + row * first_pitch), second + (second_start + row * second_pitch)
            xs, ys, zs = a + (a_start + row * a_pitch), b + (b_start + row * b_pitch), c + (c_start + row * c_pitch)
            fixed = full(scalar(zs, 0)) if beside else full(0.0)
            fixed_four, at, whole = four_of(fixed), start * LANES, min(end * LANES, width)
            while at <= whole - FOUR:
                ones, twos = compute(
                    draw_four(xs, at) if count > 0 else fixed_four,
                    draw_four(ys, at) if count > 1 else fixed_four,
                    draw_four(zs, at) if count > 2 else fixed_four,
                )
                if first:
                    put_four(out, at, ones, far)
                if second:
                    put_four(other, at, twos, far)
                at += FOUR
            for rest in range(at, whole, LANES):
                one, two = compute(
                    draw(xs, rest, width - rest) if count > 0 else fixed,
                    draw(ys, rest, width - rest) if count > 1 else fixed,
                    draw(zs, rest, width - rest) if count > 2 else fixed,
                )
                if first:
                    put(out, rest, width - rest, one, far)
                if second:
                    put(other, rest, width - rest, two, far)
            done, row, start = done + end - start, row + 1, 0

    return Loop(loop, f"{named.__module__}.{named.__name__}{'.beside' * beside}")
