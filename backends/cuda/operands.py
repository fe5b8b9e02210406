"""Tensors that one kernel walks together, each by strides of its own, and the device code that loads them."""

from collections.abc import Collection, Sequence
from functools import cache
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ..tensors import Shape
from .arguments import Buffer, Packs
from .launch import Launcher
from .packs import device_function, load
from .walk import offset, strides_of, walk


class View(NamedTuple):
    """`strides` are in elements, for the last axes of the shape that is walked. 0 broadcasts."""

    array: Buffer
    strides: Sequence[int]
    start: int = 0


def view(array: Buffer, shape: Shape | None = None) -> View:
    return View(array, strides_of(array.shape if shape is None else shape))


class Layout(NamedTuple):
    #: For each view: its packs, its start, and its walks over the kept axes and over the reduced ones.
    operands: tuple[Any, ...]
    width: int
    #: In packs.
    outputs: int
    terms: int
    along_rows: bool


def laid_out(
    gpu: Launcher,
    dtype: np.dtype,
    shape: Shape,
    views: Sequence[View],
    reduced: Collection[int] = (),
    results: Any = (),
) -> Layout:
    """Packs are of 16 bytes of `dtype` where every view, and each array of `results` of the reduction, allows that."""
    axes: list[tuple[int, bool, list[int]]] = []
    for at in (at for at in range(-len(shape), 0) if shape[at] != 1):
        extent, summed = shape[at], at + len(shape) in reduced
        strides = [each.strides[at] if -at <= len(each.strides) else 0 for each in views]
        if axes and axes[-1][1:] == (summed, [stride * extent for stride in strides]):
            extent *= axes.pop()[0]
        axes.append((extent, summed, strides))
    extent, along_rows, last = axes[-1] if axes else (1, False, [0] * len(views))
    running = [each for each, stride in zip(views, last, strict=True) if stride]
    width = gpu.width(dtype, extent, *(each.array for each in running), *([] if along_rows else results))
    steps = (
        step for at, stride in enumerate(last) if stride for step in (views[at].start, *(s[at] for *_, s in axes[:-1]))
    )
    width = 1 if set(last) - {0, 1} or any(step % width for step in steps) else width
    extents = [extent for extent, _, _ in axes[:-1]] + [extent // width] * bool(axes)

    def operand(at: int) -> tuple[Any, ...]:
        own = width if last[at] else 1
        strides = [each[at] // own for *_, each in axes[:-1]] + [last[at]] * bool(axes)
        sides = (
            [(extent, stride) for extent, stride, axis in zip(extents, strides, axes, strict=True) if axis[1] == side]
            for side in (False, True)
        )
        return (
            Packs(views[at].array, views[at].array.dtype, own),
            views[at].start // own,
            *(walk(gpu, each) for each in sides),
        )

    counts = (prod(n for n, axis in zip(extents, axes, strict=True) if axis[1] == side) for side in (False, True))
    return Layout(tuple(map(operand, range(len(views)))), width, next(counts), next(counts), along_rows)


@device_function
def place(operand: Any, output: int, term: int) -> int:
    return operand[1] + offset(operand[2], output) + offset(operand[3], term)


@device_function
def load_none(operands: Any, output: int, term: int) -> Any:
    return ()


@cache
def loader(count: int) -> Any:
    """A device function that loads the first `count` operands. They differ in type, so no loop could."""
    if not count:
        return load_none
    earlier, last = loader(count - 1), count - 1

    @device_function
    def load_all(operands: Any, output: int, term: int) -> Any:
        return earlier(operands, output, term) + (load(operands[last][0], place(operands[last], output, term)),)  # noqa: RUF005

    return load_all
