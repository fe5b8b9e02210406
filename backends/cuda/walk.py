"""From a flat index over some axes of a tensor to an offset in its memory."""

from collections.abc import Iterable
from typing import Any

from ..tensors import Shape
from .launch import Launcher
from .packs import device_function, quotient


def strides_of(shape: Shape) -> list[int]:
    """In elements, for a contiguous tensor. An axis of extent 1 gets 0, so that it broadcasts."""
    strides, step = [], 1
    for extent in reversed(shape):
        strides.append(0 if extent == 1 else step)
        step *= extent
    return strides[::-1]


def in_packs(shape: Shape, width: int) -> Shape:
    return (*shape[:-1], shape[-1] // width) if shape else shape


def walk(gpu: Launcher, axes: Iterable[tuple[int, int]]) -> tuple[Any, int, int]:
    """What `offset` needs, for axes given as (extent, stride), outermost first.

    The outermost axis needs no division and stays out of the table, so the usual walk of one axis reads nothing.
    """
    (_, outer_stride), *inner = [axis for axis in axes if axis[0] != 1] or [(1, 0)]
    return gpu.table(tuple(number for axis in reversed(inner) for number in axis)), len(inner), outer_stride


@device_function
def offset(axes: Any, index: int) -> int:
    table, inner, outer_stride = axes
    total = axis = 0
    # The second test also keeps NVVM from unrolling a loop that seldom runs twice, at each of its many uses.
    while axis < inner and index > 0:
        extent = table[2 * axis]
        above = quotient(index, extent)
        total += (index - above * extent) * table[2 * axis + 1]
        index = above
        axis += 1
    return total + index * outer_stride
