"""The convolution whose taps are moved by offsets, and its gradient."""

from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np

from ..language import *
from . import conv, warps
from .interpolation import TENT


def _plain(x: Any, filter: Any, attrs: Mapping[str, Any]) -> Convolution:
    return conv._convolution(
        Convolution.OUTPUT, x, filter, {**attrs, "padding_algorithm": "EXPLICIT", "data_format": "NCHW"}
    )


def _shapes(x: Any, filter: Any, **attrs: Any) -> dict[str, Shape]:
    (n, outputs, *counts), parts, step = (
        _plain(x, filter, attrs).shape,
        attrs["deformable_groups"],
        attrs["im2col_step"],
    )
    if parts < 1 or x.shape[1] % parts or outputs % parts:
        raise InvalidArgument(f"{x.shape[1]} inputs and {outputs} outputs cannot both be {parts} deformable groups")
    if len(attrs["paddings"]) != 2 or step < 1 or (n > step and n % step):
        raise InvalidArgument(f"paddings needs 2 numbers, and im2col_step must divide a larger batch, here of {n}")
    taps = parts * prod(filter.shape[2:])
    return {"offset": (n, 2 * taps, *counts), "mask": (n, taps, *counts), "out": (n, outputs, *counts)}


def _work(x: Any, filter: Any, **attrs: Any) -> int:
    taps = prod(_shapes(x, filter, **attrs)["mask"])
    return taps * 9 + taps // attrs["deformable_groups"] * x.shape[1] * (2 + filter.shape[0] // 50)


def _form(x: str, filter: str, role: Role, **attrs: Any) -> Form:
    plain = {"strides": (1, 1), "paddings": (1, 1), "dilations": (1, 1), "deformable_groups": 1, "groups": 1}
    sizes = {name: each for name, each in attrs.items() if isinstance(each, str)}
    fixed = {name: each for name, each in {**plain, "im2col_step": 1, **attrs}.items() if name not in sizes}
    return Form({"x": x, "filter": filter, **sizes}, fixed, role)


_DEFORMABLE = Family(
    _shapes,
    _form("1 c 2 w", "o c 3 3", Role.MAIN),
    _form("n c h w", "o c 3 3", Role.VARIANT),
    _form(
        "2 6*c h w",
        "6 3*c 2 3",
        Role.VARIANT,
        groups=2,
        deformable_groups=3,
        strides=(2, 1),
        dilations=(1, 2),
        paddings=(1, 2),
    ),
    _form("2*n 2*c 5 6", "2*o 2*c 3 3", Role.VARIANT, deformable_groups=2, strides=(2, 2), im2col_step=2),
    _form("3 g 4 5", "g 1 1 1", Role.CORNER, groups="g", deformable_groups="g", paddings=(0, 0), im2col_step=64),
    _form("2 c 2*i j", "3 c i j", Role.CORNER, strides="i j"),
    _form("1 c 3 2", "2 c 3 2", Role.CORNER, paddings="p q", dilations="p q"),
    _form("s 2 2 2", "3 2 1 1", Role.CORNER, im2col_step="s"),
    work=_work,
)


class _Taps:
    """Each is a sample, of [image and deformable group, tap, window], from the channels of its group."""

    def __init__(self, x: Value, offset: Value, filter: Value, mask: Value | None, attrs: Mapping[str, Any]) -> None:
        rows, columns = _plain(x, filter, attrs).windows
        n, parts, groups, taps = x.shape[0], attrs["deformable_groups"], attrs["groups"], prod(filter.shape[2:])
        self.shape = (n * parts, taps, rows.count * columns.count)
        self.x = x.reshape((n * parts, x.shape[1] // parts, *x.shape[2:]))
        self.weights = filter.reshape((groups, filter.shape[0] // groups, filter.shape[1] * taps))
        self.mask = None if mask is None else mask.reshape((prod(self.shape), 1))
        self._columns, self.at = (n, groups, filter.shape[1] * taps, self.shape[2]), []
        unmoved = np.broadcast_arrays(rows.taps.T[:, None, :, None], columns.taps.T[None, :, None, :])
        for axis, start in enumerate(unmoved):
            by = offset.numbers.reshape(n * parts, taps, 2, self.shape[2])[:, :, axis]
            at = start.reshape(self.shape[1:]) + by
            radius = np.where(by == np.rint(by), 0, arithmetic().roundoff * (np.abs(at) + np.abs(by) + 1))
            # As in PHI, a tap at −1 is outside, and so has no slope.
            self.at.append(about(np.where((at == -1) & (radius == 0), -3, at), radius))

    def tapped(self, sloped: int = -1) -> Weights:
        return warps.tapped(self.at, self.x.shape[2:], TENT, sloped)

    def masked(self, samples: Value) -> Value:
        return samples if self.mask is None else samples * self.mask

    def columns(self, samples: Value) -> Value:
        """[image, group, channel and tap, window]"""
        return warps.untabled(self.masked(samples), (*self.x.shape[:2], *self.shape[1:])).reshape(self._columns)


def _times(factors: Value, samples: Value, shape: Shape) -> Value:
    """The matrix product, summed to this shape. An infinity times a sample whose sign rounding decides has no value."""
    product, infinite = matrix_product(factors, samples, shape), np.isinf(factors.numbers)
    if not infinite.any():
        return product
    unsure = (1.0 * infinite) @ (1.0 * (np.abs(samples.numbers) < samples.radius))
    return where(unsure.sum(tuple(range(unsure.ndim - len(shape)))) > 0, unspecified(), product)


@kernel(_DEFORMABLE, REAL, im2col_step=INERT)
def deformable_conv(
    x: Value,
    offset: Value,
    filter: Value,
    mask: Value | None,
    strides: Ints,
    paddings: Ints,
    dilations: Ints,
    deformable_groups: int,
    groups: int,
    im2col_step: int,
) -> Value:
    """conv2d, with each tap moved by its offset, sampled linearly among zeros, and scaled by its mask.

    offset is [image, deformable group and tap and (down, across), row, column]. A tap that is moved by NaN or infinity
    is unspecified.
    """
    taps = _Taps(x, offset, filter, mask, locals())
    columns = taps.columns(taps.tapped().of(warps.table(taps.x)))
    out = _times(taps.weights, columns, (x.shape[0], *taps.weights.shape[:2], taps.shape[2]))
    return out.reshape((x.shape[0], filter.shape[0], *offset.shape[2:]))


@gradient(deformable_conv, "dx offset_grad filter_grad mask_grad")
def deformable_conv_grad(
    x: Value, offset: Value, filter: Value, mask: Value | None, out_grad: Value, **attrs: Any
) -> tuple[Value | None, ...]:
    """On a cell, an offset has the slope toward the next. If an offset is not finite, dx is unspecified."""
    taps = _Taps(x, offset, filter, mask, attrs)
    rows, weights = warps.table(taps.x), taps.tapped()
    samples, upstream = weights.of(rows), out_grad.reshape((x.shape[0], *taps.weights.shape[:2], taps.shape[2]))
    shares = matrix_product(taps.weights.transpose((0, 2, 1)), upstream)
    shares = warps.table(shares.reshape((*taps.x.shape[:2], *taps.shape[1:])))

    def summed(values: Value, by: Weights) -> Value:
        total = warps.unless_skipped((values * shares).sum(1).reshape(taps.shape), ~by.numbers.any(-1))
        return where(np.isinf(by.radius).any(-1), unspecified(), total)

    slopes = [summed(taps.masked(each.of(rows)), each) for each in map(taps.tapped, (0, 1))]
    return (
        warps.untabled(weights.back(taps.masked(shares)), taps.x.shape).reshape(x.shape),
        joined(lambda arrays: np.stack(arrays, 2), slopes).reshape(offset.shape),
        _times(upstream, taps.columns(samples).transpose((0, 1, 3, 2)), taps.weights.shape).reshape(filter.shape),
        None if mask is None else summed(samples, weights).reshape(mask.shape),
    )
