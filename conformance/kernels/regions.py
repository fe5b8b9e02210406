"""Pooling of boxes into bins, and its gradients. A box is [left, top, right, bottom], in spatial_scale's units."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from ..language import *
from . import pool_indices, warps
from .interpolation import TENT


class _Boxes(Domain):
    """Of every size, from none to more than the image. A third have whole corners, and all do where the draws tie.

    A few have their corners the wrong way round along an axis, as a regressed box may.
    """

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        if drawn.shape[1:] != (4,) or arguments["x"].ndim != 4:
            return np.zeros(drawn.shape)
        corners = np.sort(rng.uniform(-0.2, 1.2, (len(drawn), 2, 2)), axis=1) * arguments["x"].shape[:1:-1]
        # Such a box would ask for a negative count of samples.
        adapts = arguments.get("aligned") and arguments["sampling_ratio"] <= 0
        corners = np.where(rng.random((len(drawn), 1, 2)) < 0.05 * (not adapts), corners[:, ::-1], corners)
        corners = corners.reshape(drawn.shape) / arguments["spatial_scale"]
        whole = (rng.random((len(drawn), 1)) < 1 / 3) | (drawn == np.rint(drawn)).all()
        largest = format_of("float16").largest
        return np.where(whole, np.rint(corners), corners).clip(-largest, largest)

    def check(self, name: str, array: np.ndarray, arguments: Mapping[str, Any]) -> None:
        if not (np.abs(array.astype(np.float64)) * arguments["spatial_scale"] < 2**30).all():
            raise InvalidArgument(f"{name} has a corner that is not finite, or that no int32 holds")


@dataclass(frozen=True)
class _Counts(Domain):
    """How many of the boxes each image has, in order."""

    boxes: str

    def refuses(self, dtype: np.dtype) -> bool:
        return True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        owners = rng.integers(max(drawn.size, 1), size=arguments[self.boxes].shape[:1] or 1)
        return np.bincount(owners, minlength=drawn.size)[: drawn.size].reshape(drawn.shape)

    def check(self, name: str, array: np.ndarray, arguments: Mapping[str, Any]) -> None:
        if array.min(initial=0) < 0 or array.sum() != len(arguments[self.boxes]):
            raise InvalidArgument(f"{name} must share out the {len(arguments[self.boxes])} boxes")


def _family(boxes: str, outputs: Sequence[str], by_bin: bool = False) -> Family:
    def shapes(x: Any, pooled_height: int, pooled_width: int, spatial_scale: float, **given: Any) -> dict[str, Shape]:
        if x.ndim != 4 or 0 in x.shape[2:] or given[boxes].shape[1:] != (4,):
            raise InvalidArgument(
                f"x must be images, and {boxes} [count, 4]; not {list(x.shape)} and {list(given[boxes].shape)}"
            )
        if given[f"{boxes}_num"] is None:
            raise InvalidArgument(f"{boxes}_num is required, since a tensor here has no LoD to stand in for it")
        if not (min(pooled_height, pooled_width) > 0 < spatial_scale < np.inf):
            raise InvalidArgument("pooled_height, pooled_width and spatial_scale must be positive")
        channels = given.get("output_channels", x.shape[1])
        if by_bin and not 0 < channels * pooled_height * pooled_width == x.shape[1]:
            raise InvalidArgument(f"x has {x.shape[1]} channels, and not one for each bin of each output channel")
        out = (given[boxes].shape[0], channels, pooled_height, pooled_width)
        return {f"{boxes}_num": x.shape[:1], **dict.fromkeys(outputs, out)}

    def work(x: Any, pooled_height: int, pooled_width: int, **given: Any) -> int:
        samples = max(given.get("sampling_ratio", 1), 1)
        cells = (x.shape[2] + pooled_height * samples) * (x.shape[3] + pooled_width * samples)
        channels = given.get("output_channels", x.shape[1])
        return x.size + given[boxes].shape[0] * cells * (8 + channels // 2 if "aligned" in given else 1 + channels)

    def form(x: str, height: str, width: str, role: Role) -> Form:
        sizes = {"pooled_height": height, "pooled_width": width, **({"output_channels": "c"} if by_bin else {})}
        fixed = {name: int(each) for name, each in sizes.items() if each.isdigit()}
        tensors = {
            "x": x.replace("c", f"{height}*{width}*c" if by_bin else "c"),
            boxes: "r 4",
            f"{boxes}_num": x.split()[0],
        }
        return Form({**tensors, **{name: each for name, each in sizes.items() if name not in fixed}}, fixed, role)

    forms = [
        ("n c h w", "2", "3", Role.MAIN),
        ("2 c h w", "7", "7", Role.VARIANT),
        ("1 c 9 14", "p", "q", Role.VARIANT),
    ]
    return Family(shapes, *(form(*each) for each in forms), form("n c 9 14", "1", "1", Role.CORNER), work=work)


def _traits(boxes: str, *mixed: Any) -> dict[str, Any]:
    counts = ("int32", _Counts(boxes), *mixed)
    return {boxes: _Boxes(), f"{boxes}_num": counts, "spatial_scale": tries(0.25, 0.0625, 0.3)}


def _owners(counts: Value | None) -> np.ndarray:
    assert counts is not None
    return np.repeat(np.arange(counts.size), counts.numbers)


def _any_way(results: Sequence[Value]) -> Any:
    if arithmetic().dtype.kind == "i" and not results[0].integral:
        return Whole(*results)
    return OneOf(*results) if results[1:] else results[0]


def _aligned(x: Value, boxes: Value, counts: Value | None, attrs: Mapping[str, Any]) -> Iterator[Weights]:
    """[box, row, column, tap], for each count of samples that rounding can give."""
    bins, scale, shift = [attrs["pooled_width"], attrs["pooled_height"]], attrs["spatial_scale"], 0.5 * attrs["aligned"]
    least, wide = -np.inf if attrs["aligned"] else 1, boxes.numbers.astype(np.longdouble)

    def samples(to: Rounding) -> list[np.ndarray]:
        corners = to.total(to.product(wide * scale) - shift)
        sizes = np.maximum(to.total(corners[:, 2:] - corners[:, :2]), least)
        return [
            np.full(sizes.shape, ratio) if (ratio := attrs["sampling_ratio"]) > 0 else np.ceil(to.total(sizes / bins))
        ]

    def along(axis: int, count: np.ndarray) -> Weights:
        start, end = (boxes.numbers[:, at, None, None] * scale - shift for at in (axis, axis + 2))
        extent, count, steps = x.shape[3 - axis], count[:, None, None], np.arange(count.max(initial=1))
        share = (steps < count) / np.maximum(count, 1)
        at = (
            start
            + np.maximum(end - start, least) * (np.arange(bins[axis])[:, None] + (steps + 0.5) * share) / bins[axis]
        )
        # Both corners round, and so do the size, the bin, the sample's part of it and two sums.
        radius, beyond = 4 * arithmetic().roundoff * (abs(start) + abs(end) + 1), np.maximum(-1 - at, at - extent)
        kept = Weights.at(0, 1, share * (beyond <= 0), share * (abs(beyond) <= radius))
        weights = Weights.around(about(at.clip(0, extent - 1), radius), extent, TENT) * kept
        return weights.moved(
            lambda array: np.expand_dims(array.reshape(*at.shape[:2], prod(array.shape[2:])), 2 - (not axis))
        )

    images = Weights.at(_owners(counts)[:, None, None], x.shape[0])
    return (images * along(1, count[:, 1]) * along(0, count[:, 0]) for (count,) in each_rounding(samples))


_WITH_INT32 = (*REAL, "int32")


@kernel(
    _family("boxes", ["out"]),
    _WITH_INT32,
    sampling_ratio=tries(2, 0, 1, 3),
    **_traits("boxes", may_be("int64", within=(*_WITH_INT32, *HALF))),
)
def roi_align(
    x: Value,
    boxes: Value,
    boxes_num: Value | None,
    pooled_height: int = 1,
    pooled_width: int = 1,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = False,
) -> Any:
    """The mean of evenly spread linear samples in each bin: sampling_ratio along each axis, or else ⌈the bin's size⌉.

    With `aligned` a box moves back by half a cell, and otherwise it is at least one cell large. A sample beyond −1 or
    the extent is 0, and so is a mean of none; other samples are kept inside x. Integers may be rounded either way.
    """
    shape, ways = (boxes.shape[0], x.shape[1], pooled_height, pooled_width), _aligned(x, boxes, boxes_num, locals())
    return _any_way([warps.untabled(each.of(warps.table(x)), shape) for each in ways])


@gradient(roi_align, "dx", x=UNREAD)
def roi_align_grad(x: Value, boxes: Value, boxes_num: Value | None, out_grad: Value, **attrs: Any) -> Any:
    """Each out_grad goes to the cells of its bin's samples, with their weights."""
    ways = _aligned(x, boxes, boxes_num, attrs)
    return _any_way([warps.untabled(each.back(warps.table(out_grad)), x.shape) for each in ways])


def _half_away(numbers: np.ndarray) -> np.ndarray:
    return np.trunc(numbers + np.copysign(0.5, numbers))


def _bins(x: Value, spans: Any, heights: int, widths: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """[box, row, column, tap]: places, and whether they are inside, for each way to round.

    `spans(to)` gives [box, axis] each: a whole number to add last, a start and a size.
    """

    def edges(to: Rounding) -> Iterator[np.ndarray]:
        for axis, count in ((1, heights), (0, widths)):
            shift, start, size = (each[:, axis, None] for each in spans(to))
            at = to.total(to.product(np.arange(count + 1) * to.quotient(size / count)) + start)
            yield from (
                (each + shift).clip(0, x.shape[3 - axis]) for each in (np.floor(at[:, :-1]), np.ceil(at[:, 1:]))
            )

    for way in each_rounding(lambda to: list(edges(to))):
        rows, columns = Windows.between(*way[:2]), Windows.between(*way[2:])
        places = rows.places[:, :, None, :, None] * x.shape[3] + columns.places[:, None, :, None, :]
        inside = rows.inside[:, :, None, :, None] & columns.inside[:, None, :, None, :]
        yield places.reshape(shape := (*places.shape[:3], prod(places.shape[3:]))), inside.reshape(shape)


def _planes(x: Value, counts: Value | None) -> np.ndarray:
    """[box, channel]: the number of each plane of x."""
    return _owners(counts)[:, None] * x.shape[1] + np.arange(x.shape[1])


@kernel(_family("boxes", ["out", "arg_max"]), _WITH_INT32, "out arg_max", arg_max="int64", **_traits("boxes"))
def roi_pool(
    x: Value,
    boxes: Value,
    boxes_num: Value | None,
    pooled_height: int = 1,
    pooled_width: int = 1,
    spatial_scale: float = 1.0,
) -> tuple[Any, ...]:
    """The largest in each bin, and the place of the first such in its channel; or 0 and −1 for a bin outside x.

    The corners are rounded to cells, which both belong to the box. Each bin is widened to whole cells, from ends that
    may be rounded to float32. NaN wins, and its place is unspecified.
    """

    def spans(to: Rounding) -> list[np.ndarray]:
        corners = _half_away(to.total(boxes.numbers.astype(np.longdouble) * spatial_scale))
        return [corners[:, :2], 0 * corners[:, :2], np.maximum(corners[:, 2:] - corners[:, :2] + 1, 1)]

    results, starts = [], _planes(x, boxes_num)[..., None, None, None] * prod(x.shape[2:])
    for places, inside in _bins(x, spans, pooled_height, pooled_width):
        peak, place = pool_indices.largest(
            x.reshape((x.size,))[starts + places[:, None]], places[:, None], inside[:, None]
        )
        results.append(
            (where(place < 0, 0, peak), about(place, np.where(np.isnan(peak.numbers) & (place >= 0), np.inf, 0)))
        )
    return tuple(map(_any_way, zip(*results, strict=True)))


_SHAPED_BY = dict.fromkeys(("pooled_height", "pooled_width", "spatial_scale"), INERT)


@gradient(roi_pool, "dx", x=UNREAD, boxes=UNREAD, arg_max=pool_indices.Places(), **_SHAPED_BY)  # type: ignore
def roi_pool_grad(
    x: Value, boxes: Value, boxes_num: Value | None, arg_max: Value, out_grad: Value, **attrs: Any
) -> Value:
    """Each out_grad is added at the place that arg_max names, unless that is −1."""
    return pool_indices.routed(out_grad, _planes(x, boxes_num), arg_max.numbers, x.shape)


def _by_position(x: Value, rois: Value, counts: Value | None, attrs: Mapping[str, Any]) -> Iterator[tuple[Any, ...]]:
    """[box, channel, row, column, tap]: places in x, and whether they are inside; and the count of those."""
    bins = attrs["pooled_height"], attrs["pooled_width"]

    def spans(to: Rounding) -> list[np.ndarray]:
        corners = (_half_away(rois.numbers.astype(np.longdouble)) + np.array([0, 0, 1, 1])) * attrs["spatial_scale"]
        start = to.total(corners[:, :2])
        return [0 * start, start, np.maximum(to.total(to.product(corners[:, 2:]) - start), to.total(0.1))]

    starts = _planes(x, counts).reshape(rois.shape[0], attrs["output_channels"], *bins, 1) * prod(x.shape[2:])
    for places, inside in _bins(x, spans, *bins):
        yield *np.broadcast_arrays(starts + places[:, None], inside[:, None]), np.maximum(inside.sum(-1), 1)[:, None]


@kernel(_family("rois", ["out"], by_bin=True), REAL, **_traits("rois"))
def psroi_pool(
    x: Value,
    rois: Value,
    rois_num: Value | None,
    pooled_height: int = 1,
    pooled_width: int = 1,
    *,
    output_channels: int,
    spatial_scale: float = 1.0,
) -> Any:
    """The mean of bin (i, j) in channel (c·pooled_height + i)·pooled_width + j, or 0 for a bin outside x.

    The corners are rounded before they are scaled, and the far ones moved on by 1. A box is at least 0.1 large. Each
    bin is widened to whole cells, from ends that may be rounded to float32.
    """
    ways, flat = _by_position(x, rois, rois_num, dict(locals())), x.reshape((x.size,))
    return _any_way([where(inside, flat[places], 0).sum(-1) / count for places, inside, count in ways])


@gradient(psroi_pool, "dx", x=UNREAD)
def psroi_pool_grad(x: Value, rois: Value, rois_num: Value | None, dout: Value, **attrs: Any) -> Any:
    """Each dout goes evenly to the cells of its bin."""
    return _any_way(
        [
            (dout / count)[np.nonzero(inside)[:-1]].added_at(places[inside], x.size).reshape(x.shape)
            for places, inside, count in _by_position(x, rois, rois_num, attrs)
        ]
    )
