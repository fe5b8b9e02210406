"""Resizing by interpolation, and its gradients. The kernels share one signature, and differ in `interp_method`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any, Literal

import numpy as np

from ..language import *

TENT = Profile(lambda d: np.maximum(1 - np.abs(d), 0), 1, terms=1)
_OUT = ("out_d", "out_h", "out_w")
_SIZERS = ("out_size", "size_tensor", "scale_tensor")


def _cubic(a: float) -> Profile:
    def weight(distance: np.ndarray) -> np.ndarray:
        d = np.minimum(np.abs(distance), 2)
        return np.where(d < 1, (1 - d) * (1 + d - (a + 2) * d * d), a * (d - 1) * (d - 2) ** 2)

    return Profile(weight, 2, terms=-20 * a)


@dataclass(frozen=True)
class _Axis:
    """Neighbouring outputs lie `top / bottom` cells apart."""

    at: int
    extent: int
    count: int
    top: float
    bottom: float


def _spatial(x: Any, data_layout: str) -> range:
    return range(2, x.ndim) if data_layout == "NCHW" else range(1, x.ndim - 1)


def _axes(x: Any, given: Mapping[str, Any]) -> list[_Axis]:
    out_size, size_tensor, scale_tensor = (given[name] for name in _SIZERS)
    spatial, rank = _spatial(x, given["data_layout"]), x.ndim - 2
    extents, sizes = [x.shape[at] for at in spatial], [given[name] for name in _OUT[-rank:]]

    def read(tensor: Any, *counts: int) -> list[Any]:
        if tensor.ndim > 1 or tensor.size not in counts:
            raise InvalidArgument(f"a tensor of {list(tensor.shape)} cannot give sizes or scales to {rank} axes")
        return getattr(tensor, "array", tensor).ravel().tolist()

    scales = given["scale"] if isinstance(given["scale"], tuple) else [given["scale"]] * rank * (given["scale"] > 0)
    if isinstance(size_tensor, list) and size_tensor:
        sizes, scales = [read(each, 1)[0] for each in size_tensor], []
    else:
        scales = scales if scale_tensor is None else (read(scale_tensor, 1, rank) * rank)[:rank]
        if len(scales) not in (0, rank) or not all(0 < each < np.inf for each in scales):
            raise InvalidArgument(f"the scales are {list(scales)}; give none, or {rank} positive numbers")
        sizes = [int(n * each) for n, each in zip(extents, scales, strict=False)] or sizes
        sizes = sizes if out_size is None else read(out_size, rank)
    if len(sizes) != rank or min(*sizes, *extents) < 1:
        raise InvalidArgument(f"the extents {extents} cannot be resized to {sizes}")
    if given["align_corners"]:
        steps = [(n - 1, size - 1) if size > 1 else (0, 1) for n, size in zip(extents, sizes, strict=True)]
    else:
        steps = [(1, each) for each in scales] if scales and sizes != extents else zip(extents, sizes, strict=True)
    axes = zip(spatial, extents, sizes, steps, strict=True)
    return [_Axis(at, n, size, top, bottom) for at, n, size, (top, bottom) in axes]


def _shape(x: Any, **given: Any) -> Shape:
    counts = {axis.at: axis.count for axis in _axes(x, given)}
    return tuple((dict(enumerate(x.shape)) | counts).values())


def _coordinates(axis: _Axis, centred: bool, unit: float) -> tuple[np.ndarray, np.ndarray]:
    """With the radius of three roundings: of the step, of its product and of the shift."""
    product = (np.arange(axis.count) + 0.5 * centred) * axis.top / axis.bottom
    return product - 0.5 * centred, 3 * unit * (product + 0.5 * centred)


def _weights(axis: _Axis, given: Mapping[str, Any], antialias: bool) -> Weights:
    cubic, corners = given["interp_method"] == "bicubic", given["align_corners"]
    centred = antialias or (not corners and (cubic or given["align_mode"] == 0))
    at, radius = _coordinates(axis, centred, arithmetic().roundoff)
    if antialias:
        (weight, support, terms), stretch = _cubic(-0.5) if cubic else TENT, max(axis.top / axis.bottom, 1)
        wide = Profile(lambda d: weight(d / stretch), support * stretch, terms + 2)
        return Weights.around(about(at, radius), axis.extent, wide).normalised()
    at = at if cubic else at.clip(0, axis.extent - 1)
    return Weights.around(about(at, radius), axis.extent, _cubic(-0.75) if cubic else TENT, clamped=True)


def _blended(source: Value, axes: list[_Axis], given: Mapping[str, Any], antialias: bool, back: bool) -> Any:
    ways, places = [axes], [axis.at for axis in axes]
    if not antialias and any(axis.count == 1 < axis.extent and axis.top for axis in axes):
        ways.append([replace(axis, top=0) if axis.count == 1 else axis for axis in axes])
    results = [resampled(source, [_weights(axis, given, antialias) for axis in way], places, back) for way in ways]
    if not source.integral:
        return OneOf(*results) if results[1:] else results[0]

    def saturated(x: Value, radius: float = 0) -> Value:
        return about(x.numbers.clip(0, 255), x.radius + radius)

    if antialias:
        # As in Pillow, the rows may be resized first, and kept as uint8. A radius is half a bound.
        rows = saturated(_weights(axes[1], given, True).of(source, places[1]), 0.25)
        results = map(saturated, [*results, _weights(axes[0], given, True).of(rows, places[0])])
    return Whole(*results)


def _cells(axis: _Axis, corners: bool) -> list[np.ndarray]:
    """The nearest cell of each output: exactly, and then with its coordinate in float32 rounded down and up."""
    at, radius = _coordinates(axis, False, format_of("float32").roundoff)
    step = axis.top / axis.bottom
    radius *= (float(np.float32(step)) != step) | (np.float32(at + 0.5 * corners) != at + 0.5 * corners)
    return [np.minimum(at + 0.5 * corners + by, axis.extent - 1).astype(np.int64) for by in (0, -radius, radius)]


def _nearest(x: Value, axes: list[_Axis], corners: bool) -> Any:
    def taken(cells: Any) -> Value:
        chosen = {axis.at: each for axis, each in zip(axes, cells, strict=True)}
        return x[np.ix_(*(chosen.get(at, np.arange(n)) for at, n in enumerate(x.shape)))]

    ways = list(map(taken, product(*({c.tobytes(): c for c in _cells(axis, corners)}.values() for axis in axes))))
    return AnyOf(*ways) if ways[1:] else ways[0]


def _nearest_grad(dout: Value, axes: list[_Axis], corners: bool) -> Any:
    def cells(to: Rounding) -> list[np.ndarray]:
        products = (to.product(np.arange(a.count) * to.quotient(np.longdouble(a.top) / a.bottom)) for a in axes)
        return [np.minimum(to.total(at + 0.5 * corners), a.extent - 1) for at, a in zip(products, axes, strict=True)]

    ways = [*zip(*(_cells(axis, corners) for axis in axes), strict=True), *each_rounding(cells)]
    results = [
        resampled(dout, [Weights.at(c, a.extent) for c, a in zip(way, axes, strict=True)], [a.at for a in axes], True)
        for way in {np.concatenate(way).tobytes(): way for way in ways}.values()
    ]
    return OneOf(*results) if results[1:] else results[0]


@dataclass(frozen=True)
class _Sizes(Domain):
    """Fixed numbers, from the `first` of these, since the shape of the output follows from them."""

    values: tuple[float, ...]
    first: int = 0

    def item(self, place: int) -> Domain:
        return replace(self, first=place)

    def refuses(self, dtype: np.dtype) -> bool:
        return True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        return np.resize(self.values[self.first :], drawn.shape)


def _forms(rank: int, legacy: bool, main: Role = Role.MAIN) -> Iterator[Form]:
    def form(x: str, role: Role, layout: str, sizes: str = "", scale: Any = (), **tensors: str) -> Form:
        images, channels, *spatial = x.split()
        x = " ".join([images, channels, *spatial[-rank:]] if layout == "NCHW" else [images, *spatial[-rank:], channels])
        named = dict(list(zip(_OUT, sizes.split(), strict=False))[-rank:])
        attrs = {name: int(named.get(name, -1)) for name in _OUT if named.get(name, "1").isdigit()}
        attrs |= {"data_layout": layout, "scale": (scale[-1] if scale else 0.0) if legacy else scale[-rank:]}
        shapes = {"x": x, **{name: each for name, each in named.items() if name not in attrs}, **tensors}
        return Form(shapes, attrs, role, () if tensors else _SIZERS)

    yield form("2 c 3 h w", main, "NCHW", "2 p q")
    yield form("n c d h w", main, "NCHW", scale=(2.0, 2.0, 2.0))
    yield form("n c 2 h w", Role.VARIANT, "NHWC", scale=(2.0, 2.5, 1.5))
    yield (
        form("2 c 2 3 w", Role.VARIANT, "NHWC", "s p q")
        if rank == 3
        else form("2 c 3 w", Role.VARIANT, "NHWC", "1 5 q")
    )
    for layout, each in zip(
        ["NCHW", "NHWC"] * 3, ["9 15 21", "3 5 7", "1 1 1", "3 1 7", "2 5 1", "7 11 29"], strict=True
    ):
        yield form("n c 3 5 7", Role.CORNER, layout, each)
    for scale in ((0.5, 0.5, 0.5), (0.4, 0.7, 0.3), (1.0, 1.1, 1.05), (1.0, 3.0, 1.0)):
        yield form("n c 5 9 14", Role.CORNER, "NCHW", "2 2 2", scale)
    for layout, one, scales in (("NCHW", "1", str(rank)), ("NHWC", "", "1")):
        tensors = {"out_size": str(rank), **{f"size_tensor[{at}]": one for at in range(rank)}, "scale_tensor": scales}
        yield form("2 c 3 4 w", Role.VARIANT, layout, "2 2 2", **tensors)
    # Each tensor beside attributes that give other sizes, so that a kernel shows which it follows.
    tensors = {"out_size": str(rank), **{f"size_tensor[{at}]": "1" for at in range(rank)}, "scale_tensor": str(rank)}
    for kept in ("size_tensor", "out_size", "scale_tensor"):
        own = {name: each for name, each in tensors.items() if name.startswith(kept)}
        absent = tuple(name for name in _SIZERS if name != kept)
        yield replace(form("n c 4 5 6", Role.CORNER, "NCHW", "2 2 2", (1.25, 1.5, 1.75), **own), absent=absent)


def _family(ranks: Ints, legacy: bool, taps: int) -> Family:
    def shape(x: Any, **given: Any) -> Shape:
        if x.ndim - 2 not in ranks:
            raise InvalidArgument(f"x must have {' or '.join(map(str, ranks))} spatial axes, not {list(x.shape)}")
        return _shape(x, **given)

    def work(x: Any, **given: Any) -> int:
        return 2 * max(x.size, prod(_shape(x, **given)), *(taps * max(a.extent, a.count) for a in _axes(x, given)))

    def cuts(x: Any, data_layout: str) -> list[Any]:
        return along(("x", "output"), x.ndim, *_spatial(x, data_layout))

    others = (form for rank in ranks[1:] for form in _forms(rank, legacy, Role.VARIANT))
    return Family(shape, *_forms(ranks[0], legacy), *others, work=work, cuts=cuts)


_SIZES = """
    The output's extents are those in size_tensor, or else in out_size, or else x's times scale_tensor or `scale`, cut
    to whole numbers, or else out_d, out_h and out_w. Outputs lie r cells apart: (in − 1)/(out − 1) with
    `align_corners`, and otherwise 1/scale or in/out. If no extent changes, r is 1. A kernel may round r and each
    coordinate.
"""
_LINEAR = """Output i is at r·i or, if align_mode is 0 and the corners are not aligned, at r·(i + ½) − ½, kept inside x.
    An axis with one output may also take r = 0, as PHI does. Integers may be rounded either way."""
_NEAREST = """Output i is cell ⌊r·i⌋, or ⌊r·i + ½⌋ with `align_corners`. Where float32 cannot hold r or r·i, and that
    lies at a cell's edge, either cell is right. The gradient must round all such coordinates in one way."""
_CUBIC = """Keys's cubic with a = −0.75, at r·i with `align_corners` and otherwise at r·(i + ½) − ½. Taps outside read
    the edge. An axis with one output may also take r = 0, as PHI does."""
_ANTIALIAS = """A triangle, or Keys's cubic with a = −0.5, at r·(i + ½) − ½, and stretched by r where that is more than
    1. The weights inside x are scaled to sum to 1. uint8 saturates, and may be rounded after each axis."""


def _specified(name: str, ranks: Ints, methods: tuple[str, ...], integers: Any, summary: str) -> list[Definition]:
    legacy, antialias, nearest = name.startswith("legacy"), name == "interp_antialias", methods == ("nearest",)
    no_scale: Any = 0.0 if legacy else ()

    def forward(
        x: Value,
        out_size: Value | None,
        size_tensor: list[Value] | None,
        scale_tensor: Value | None,
        data_layout: Literal["NCHW", "NHWC"] = "NCHW",
        *,
        out_d: int,
        out_h: int,
        out_w: int,
        scale: Scalars = no_scale,
        interp_method: str = methods[0],
        align_corners: bool = True,
        align_mode: int = 1,
    ) -> Any:
        axes = _axes(x, given := dict(locals()))
        return _nearest(x, axes, align_corners) if nearest else _blended(x, axes, given, antialias, False)

    def backward(
        x: Value,
        out_size: Value | None,
        size_tensor: list[Value] | None,
        scale_tensor: Value | None,
        out_grad: Value,
        **attrs: Any,
    ) -> Any:
        """Each element of out_grad goes to the cells that its output was taken from, with the same weights."""
        axes = _axes(x, {**locals(), **attrs})
        if nearest:
            return _nearest_grad(out_grad, axes, attrs["align_corners"])
        return _blended(out_grad, axes, attrs, antialias, True)

    forward.__doc__ = f"{summary}\n{_SIZES}"
    forward.__annotations__["scale"] = float if legacy else Scalars
    family = _family(ranks, legacy, 4 + 4 * ("bicubic" in methods))
    traits: dict[str, Any] = {
        "out_size": ("int32", _Sizes((5, 2, 9))),
        "size_tensor": ("int32", _Sizes((3, 7, 4))),
        "scale_tensor": ("float32", _Sizes((1.5, 2.25, 1))),
        "interp_method": (tries(*methods), *[INERT] * (len(methods) == 1)),
        "align_corners": tries(False, True, usual=False),
        "align_mode": (tries(0), *[INERT] * (antialias or "linear" not in methods[0])),
    }
    spec = kernel(family, (*REAL, *HALF, *integers), "output", name=name, **traits)(forward)

    def fitted(x: Any, **given: Any) -> dict[str, Shape]:
        return {"out_grad": _shape(x, **given)} if x.ndim - 2 in ranks else {}

    return [
        spec,
        gradient(spec, "x_grad", name=f"{name}_grad", dtypes=(*REAL, *HALF), fitted=fitted, x=UNREAD)(backward),
    ]


_ALL = ("uint8", "int32", "int64")
_ONE_SCALE = "\n    One `scale` serves all axes, unless it is 0 or less."
INTERPOLATIONS = [
    *_specified("linear_interp", (1,), ("linear",), ["uint8"], f"Linear, along one axis.\n\n    {_LINEAR}"),
    *_specified("bilinear_interp", (2,), ("bilinear",), ["uint8"], f"Linear, along two axes.\n\n    {_LINEAR}"),
    *_specified("trilinear_interp", (3,), ("trilinear",), ["uint8"], f"Linear, along three axes.\n\n    {_LINEAR}"),
    *_specified("nearest_interp", (2, 3), ("nearest",), _ALL, f"The nearest cell, in 2 or 3 axes.\n\n    {_NEAREST}"),
    *_specified("bicubic_interp", (2,), ("bicubic",), [], f"Cubic, along two axes.\n\n    {_CUBIC}"),
    *_specified(
        "interp_antialias", (2,), ("bilinear", "bicubic"), ["uint8"], f"As Pillow resizes.\n\n    {_ANTIALIAS}"
    ),
    *_specified(
        "legacy_bilinear_interp", (2,), ("bilinear",), _ALL, f"bilinear_interp, of old programs.\n{_ONE_SCALE}"
    ),
    *_specified("legacy_nearest_interp", (2,), ("nearest",), _ALL, f"nearest_interp, of old programs.\n{_ONE_SCALE}"),
]
