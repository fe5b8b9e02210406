"""Shape rules that kernels and specifications both need. Each raises InvalidArgument for what it refuses."""

from collections.abc import Sequence
from functools import lru_cache
from math import prod

from .errors import InvalidArgument
from .tensors import Shape


def place(shape: Shape, rank: int, axis: int) -> Shape:
    """Pad `shape` with 1s to `rank`, so that it starts at `axis`, or ends last for -1. A full rank stays as it is."""
    spare = rank - len(shape)
    if spare == 0:
        return shape
    start = spare if axis == -1 else axis
    if not 0 <= start <= spare:
        raise InvalidArgument(f"shape {list(shape)} does not fit in rank {rank} at axis {axis}")
    return (1,) * start + shape + (1,) * (spare - start)


@lru_cache(maxsize=256)
def align(x: Shape, y: Shape, axis: int) -> tuple[Shape, Shape, Shape]:
    """The operands of an elementwise kernel padded to one rank, and the shape that they broadcast to."""
    if x == y:
        return x, y, x
    if len(x) == len(y) and axis not in (-1, 0):
        raise InvalidArgument(f"axis must be -1 or 0 for shapes {list(x)} and {list(y)} of one rank, not {axis}")
    rank = max(len(x), len(y))
    left, right = place(x, rank, axis), place(y, rank, axis)
    if any(a != b and a != 1 and b != 1 for a, b in zip(left, right, strict=True)):
        raise InvalidArgument(f"shapes {list(x)} and {list(y)} do not broadcast at axis {axis}")
    return left, right, tuple(b if a == 1 else a for a, b in zip(left, right, strict=True))


@lru_cache(maxsize=256)
def collapse(full: Shape, *operands: Shape) -> tuple[Shape, ...]:
    """Drop the axes of extent 1, and merge neighbours along which each operand is broadcast alike.

    The operands have the rank of `full`. Returns the new `full`, then each new operand; all may have rank 0.
    """
    merged: list[tuple[int, tuple[bool, ...]]] = []
    for axis, extent in enumerate(full):
        if extent == 1:
            continue
        kept = tuple(operand[axis] == extent for operand in operands)
        if merged and merged[-1][1] == kept:
            extent *= merged.pop()[0]
        merged.append((extent, kept))
    shapes = [tuple(extent if kept[which] else 1 for extent, kept in merged) for which in range(len(operands))]
    return tuple(extent for extent, _ in merged), *shapes


def resolve_reshape(source: Shape, shape: Sequence[int]) -> Shape:
    """The shape that reshape's `shape` attribute asks for, with its -1 and 0s worked out."""
    cells = prod(source)
    extents = list(shape)
    if extents.count(-1) > 1 or min(extents, default=0) < -1:
        raise InvalidArgument(f"shape {extents} may have one -1 and no other negative extent")
    if 0 in extents:
        if cells == 0 and -1 in extents:
            raise InvalidArgument(f"the -1 in shape {extents} cannot be inferred beside an extent of 0")
        if cells and 0 in extents[len(source) :]:
            raise InvalidArgument(f"a 0 in shape {extents} has no extent to copy from {list(source)}")
        if cells:
            extents = [extent or source[axis] for axis, extent in enumerate(extents)]
    if -1 in extents:
        extents[extents.index(-1)] = cells // -prod(extents)
    if prod(extents) != cells:
        raise InvalidArgument(f"shape {list(shape)} cannot hold the {cells} cells of {list(source)}")
    return tuple(extents)
