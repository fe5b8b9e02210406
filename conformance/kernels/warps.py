"""Sampling at coordinates that a tensor gives, the grids for it, and their gradients."""

from collections.abc import Sequence
from functools import reduce
from itertools import product
from math import prod
from operator import mul
from typing import Any, Literal

import numpy as np

from ..language import *
from .interpolation import TENT

#: The slope of a tent's weight by the coordinate. On a cell, it is that toward the next.
SLOPE = Profile(lambda d: 1.0 * ((d > 0) & (d <= 1)) - ((d > -1) & (d <= 0)), 1, terms=1)
_NEAREST = Profile(lambda d: 1.0 * ((d > -0.5) & (d <= 0.5)), 0.5)


def tapped(coordinates: Sequence[Value], extents: Shape, profile: Profile, sloped: int = -1) -> Weights:
    """The weights of samples in a table of [image and cell, channel], or their slopes along one axis."""
    images = np.arange(len(coordinates[0].numbers)).reshape(-1, *[1] * (coordinates[0].ndim - 1))
    axes = enumerate(zip(coordinates, extents, strict=True))
    each = (Weights.around(at, extent, SLOPE if axis == sloped else profile) for axis, (at, extent) in axes)
    return reduce(mul, each, Weights.at(images, len(images)))


def table(x: Value) -> Value:
    """[image and cell, channel]"""
    return x.transpose((0, *range(2, x.ndim), 1)).reshape((x.shape[0] * prod(x.shape[2:]), x.shape[1]))


def untabled(rows: Value, shape: Shape) -> Value:
    return rows.reshape((shape[0], *shape[2:], shape[1])).transpose((0, len(shape) - 1, *range(1, len(shape) - 1)))


def unless_skipped(total: Value, skipped: Any) -> Value:
    """A kernel may skip these elements, and give 0, or multiply by 0 something that is not finite."""
    return where(skipped & ~np.isfinite(total.numbers), about(0.0, 0.0, True), total)


def _placed(normalised: Value, extent: int, padding: str, corners: bool) -> tuple[Value, Value]:
    """The coordinate in cells, and its slope by the grid."""
    factor, edge = (extent - corners) / 2, 0.5 * (not corners)
    cells = (normalised + 1) * factor - edge
    at, radius, sign, unsure = cells.numbers, cells.radius, np.ones(cells.shape), np.False_
    if padding == "reflection" and factor:
        turns, radius = (
            np.floor((at + edge) / (2 * factor)),
            radius + 4 * arithmetic().roundoff * (abs(at) + 2 * extent),
        )
        sign, rest = 1 - 2 * (turns % 2), at + edge - turns * 2 * factor
        at, unsure = np.where(sign > 0, rest, 2 * factor - rest) - edge, np.minimum(rest, 2 * factor - rest) <= radius
    if padding != "zeros":
        beyond = np.maximum(-at, at - (extent - 1))
        sign, unsure = sign * (beyond < 0), (unsure & (beyond <= radius)) | (np.abs(beyond) <= radius)
        at, radius = np.where(np.isfinite(at), at.clip(0, extent - 1), at), np.where(beyond > radius, 0, radius)
    return about(at, radius, cells.wild), about(sign * factor, unsure * factor)


def _coordinates(x: Value, grid: Value, padding: str, corners: bool) -> list[Any]:
    placed = (_placed(grid[..., -1 - axis], extent, padding, corners) for axis, extent in enumerate(x.shape[2:]))
    return list(zip(*placed, strict=True))


def _sampled_shape(x: Any, grid: Any) -> Shape:
    if x.ndim not in (4, 5) or grid.ndim != x.ndim or (grid.shape[0], grid.shape[-1]) != (x.shape[0], x.ndim - 2):
        raise InvalidArgument(f"a grid of {list(grid.shape)} does not fit x of {list(x.shape)}")
    if 0 in x.shape[2:]:
        raise InvalidArgument("an extent of 0 cannot be sampled")
    return (*x.shape[:2], *grid.shape[1:-1])


_SAMPLING = Family(
    _sampled_shape,
    Form({"x": "n c h w", "grid": "n p q 2"}),
    Form({"x": "2 c d h w", "grid": "2 2 p 3 3"}, role=Role.VARIANT),
    Form({"x": "n 2 2 3 2", "grid": "n d 2 q 3"}, role=Role.CORNER),
    work=lambda x, grid: grid.size // grid.shape[-1] * (3 ** (x.ndim - 2) + 2 * x.shape[1]) + x.size,
    cuts=lambda: [{"x": 0, "grid": 0, "out": 0}],
)


@kernel(_SAMPLING, REAL, grid=Within(-1.5, 1.5))
def grid_sample(
    x: Value,
    grid: Value,
    mode: Literal["bilinear", "nearest"] = "bilinear",
    padding_mode: Literal["zeros", "border", "reflection"] = "zeros",
    align_corners: bool = True,
) -> Any:
    """x at each point of the grid, whose coordinates run from the last axis of x to the first.

    −1 and 1 are the centres of the outer cells with `align_corners`, and otherwise their outer edges. Halfway between
    two cells, either is the nearest. The sample at a point that is not finite is unspecified.
    """
    at, shape = _coordinates(x, grid, padding_mode, align_corners)[0], _sampled_shape(x, grid)
    if mode == "bilinear":
        return untabled(tapped(at, x.shape[2:], TENT).of(table(x)), shape)

    def cells(each: Value) -> list[Value]:
        lost = np.where(each.wild | (np.asarray(each.radius) > 0.5), np.nan, 0)
        ends = (np.ceil(each.numbers - each.radius - 0.5) + lost, np.floor(each.numbers + each.radius + 0.5) + lost)
        return list(map(about, {end.tobytes(): end for end in ends}.values()))

    ways = [untabled(tapped(way, x.shape[2:], _NEAREST).of(table(x)), shape) for way in product(*map(cells, at))]
    return AnyOf(*ways) if ways[1:] else ways[0]


@gradient(grid_sample, "x_grad grid_grad", x_grad=reads("grid", "out_grad"))
def grid_sample_grad(
    x: Value, grid: Value, out_grad: Value, mode: str, padding_mode: str, align_corners: bool
) -> tuple[Value, Value]:
    """Each out_grad goes to the cells of its sample, and times that sample's slopes to its point.

    A slope is 0 for `nearest`, and where the point was moved to the border. On a cell, that of either side is right. If
    a point is not finite, x_grad is unspecified.
    """
    (at, factors), rows, upstream = _coordinates(x, grid, padding_mode, align_corners), table(x), table(out_grad)
    x_grad = untabled(tapped(at, x.shape[2:], TENT if mode == "bilinear" else _NEAREST).back(upstream), x.shape)
    if mode == "nearest":
        return x_grad, zeros(grid.shape)
    parts = []
    for axis, factor in enumerate(factors):
        slopes = tapped(at, x.shape[2:], TENT, axis)
        total = (slopes.of(rows) * upstream).sum(1).reshape(factor.shape) * factor
        total = unless_skipped(total, (factor.numbers == 0) | ~slopes.numbers.any(-1))
        parts.append(where(np.isinf(slopes.radius).any(-1), unspecified(), total))
    return x_grad, joined(lambda arrays: np.stack(arrays[::-1], -1), parts)


def _grid_shapes(outputShape: Ints, images: int) -> list[Shape]:
    """Those of the matrices and of the grid."""
    if (rank := len(outputShape) - 2) not in (2, 3) or min(outputShape[2:]) < 1:
        raise InvalidArgument(f"outputShape is {list(outputShape)}; it needs 2 or 3 positive spatial extents")
    return [(images, rank, rank + 1), (images, *outputShape[2:], rank)]


def _points(extents: Shape, corners: bool) -> list[Value]:
    """[cell, coordinate and 1], with each place that a lone cell may have. A kernel may step there from −1."""

    def points(lone: float) -> Value:
        lines = (np.linspace(-1, 1, n) * (1 - (not corners) / n) if n > 1 else [lone * corners] for n in extents)
        columns = [*np.meshgrid(*lines, indexing="ij")[::-1], np.ones(extents)]
        radius = np.append([3 * arithmetic().roundoff] * len(extents), 0)
        return about(np.stack(columns, -1).reshape(prod(extents), -1), radius * np.ones((prod(extents), 1)))

    return [points(0), *[points(-1)] * (corners and 1 in extents)]


def _grid_family(names: Sequence[str], side: int) -> Family:
    """`names` are those of the matrices and the grid, of which the one at `side` is the input."""

    def shapes(outputShape: Ints, **given: Any) -> dict[str, Shape]:
        return dict(zip(names, _grid_shapes(outputShape, (*given[names[side]].shape, 1)[0]), strict=True))

    rows = [("n 2 3", "n h w 2", "n 3 h w", Role.MAIN), ("n 3 4", "n d h w 3", "n 1 d h w", Role.VARIANT)]
    return Family(
        shapes, *(Form({names[side]: each[side], "outputShape": out}, role=role) for *each, out, role in rows)
    )


@kernel(_grid_family(("input", "output"), 0), REAL, "output")
def affine_grid(input: Value, outputShape: Ints, align_corners: bool = True) -> Any:
    """Each matrix times (x, y, 1) or (x, y, z, 1), for the centre of each cell of outputShape in grid_sample's terms.

    With `align_corners`, the one cell of an extent of 1 may be at 0 or at −1.
    """
    shape, matrices = _grid_shapes(outputShape, input.shape[0])[1], input.transpose((0, 2, 1))
    ways = [matrix_product(each, matrices).reshape(shape) for each in _points(outputShape[2:], align_corners)]
    return OneOf(*ways) if ways[1:] else ways[0]


@gradient(affine_grid, "input_grad", family=_grid_family(("input_grad", "output_grad"), 1))
def affine_grid_grad(output_grad: Value, outputShape: Ints, align_corners: bool) -> Any:
    """The sum over the cells of the outer product of output_grad with (x, y, 1) or (x, y, z, 1)."""
    rows = output_grad.reshape((output_grad.shape[0], prod(outputShape[2:]), output_grad.shape[-1])).transpose(
        (0, 2, 1)
    )
    ways = [matrix_product(rows, each) for each in _points(outputShape[2:], align_corners)]
    return OneOf(*ways) if ways[1:] else ways[0]


def _by_channel(x: Any, data_layout: str) -> Shape:
    """The shape in which a vector broadcasts along the channels."""
    if x.ndim < 2:
        raise InvalidArgument(f"x of {list(x.shape)} has no channels")
    return (x.shape[1], *[1] * (x.ndim - 2)) if data_layout == "NCHW" else x.shape[-1:]


_CHANNELS = Family(
    lambda x, data_layout: dict.fromkeys(("scale", "bias"), _by_channel(x, data_layout)[:1]),
    *(Form({"x": x}, {"data_layout": layout}) for x, layout in (("n c h w", "NCHW"), ("n h w c", "NHWC"))),
    *(Form({"x": "n c"}, {"data_layout": layout}, Role.VARIANT) for layout in ("NCHW", "AnyLayout")),
    Form({"x": "n h w c"}, {"data_layout": "AnyLayout"}, Role.CORNER),
)


@kernel(_CHANNELS, REAL, polynomial=True)
def affine_channel(
    x: Value, scale: Value, bias: Value, data_layout: Literal["AnyLayout", "NCHW", "NHWC"] = "AnyLayout"
) -> Value:
    """x·scale + bias, by channel. As in PHI, AnyLayout has the channels last."""
    return x * scale.reshape(_by_channel(x, data_layout)) + bias.reshape(_by_channel(x, data_layout))


_READS = {"x_grad": reads("scale", "out_grad"), "scale_grad": reads("x", "out_grad"), "bias_grad": reads("out_grad")}


@gradient(affine_channel, "x_grad scale_grad bias_grad", **_READS)  # type: ignore
def affine_channel_grad(x: Value, scale: Value, bias: Value, out_grad: Value, data_layout: str) -> tuple[Value, ...]:
    """out_grad·scale, and the sums over each channel of out_grad·x and of out_grad."""
    shape = _by_channel(x, data_layout)
    return out_grad * scale.reshape(shape), *(
        each.sum_to(shape).reshape(scale.shape) for each in (out_grad * x, out_grad)
    )
