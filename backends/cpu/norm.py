"""Layer and batch normalisation, and their gradients.

A row or a channel is read from memory once, and stays in the cache for the passes that follow. The variance is taken
about the mean, never as E[x²] − E[x]². With channels last there is no such locality, and each pass is over all of x.
"""

from math import prod
from typing import Any

import numpy as np

from ..protocol import Context
from .columns import FLOAT32, ByColumns, bands, total
from .folds import minus, over, summed, within
from .jit import Loop, Mixed, Sums, Values, inline, share
from .lanes import Lanes, formula
from .memory import only_wanted
from .pointers import prefetch
from .sums import reduce
from .threads import split
from .tiles import scalar
from .vectors import FAR_BYTES, LANES, draw, full, put, take

Array = np.ndarray
Optional = Array | None


def layer_norm(ctx: Context, x: Array, scale: Optional, bias: Optional, epsilon: float, begin_norm_axis: int) -> Any:
    out, shape = ctx.empty(x.shape, x.dtype), x.shape[:begin_norm_axis]
    mean, variance, rows = ctx.empty(shape, FLOAT32), ctx.empty(shape, FLOAT32), prod(shape)
    sizes = rows, x.size // rows, epsilon, x.nbytes >= FAR_BYTES
    loop = _layer_norm[x.dtype, next(each.dtype for each in (scale, bias, x) if each is not None)]
    loop(*split(ctx.threads, 2 * x.nbytes), out, mean, variance, x, scale, bias, *sizes)
    return only_wanted(ctx, out=out, mean=mean, variance=variance)


def layer_norm_grad(
    ctx: Context, x: Array, scale: Optional, mean: Array, variance: Array, out_grad: Array, epsilon: float, **_: Any
) -> Any:
    rows, width = mean.size, x.size // mean.size
    *team, count = bands(ctx.threads, rows, 3 * x.nbytes)
    dx = ctx.empty(x.shape, x.dtype) if ctx.wants("x_grad") else None
    partials = {
        name: ctx.empty((count, width), FLOAT32) if ctx.wants(name) else None for name in ("scale_grad", "bias_grad")
    }
    sizes = count, rows, width, epsilon, x.nbytes >= FAR_BYTES
    loop = _layer_norm_grad[x.dtype, (x if scale is None else scale).dtype]
    loop(*team, dx, *partials.values(), x, scale, mean, variance, out_grad, *sizes)
    return dx, *(None if each is None else total(ctx, each, ctx.dtype(name)) for name, each in partials.items())


@formula
def _inverse_deviation(variance: Lanes, epsilon: Lanes) -> Lanes:
    return 1 / (variance + epsilon).sqrt()


@inline
def _moments(x: Values, runs: int, pitch: int, width: int, ahead: int) -> tuple[Any, Any]:
    """The mean and the variance of `runs` runs of `width` elements. What lies `ahead` of them is fetched meanwhile."""
    mean = variance = full(0.0)
    for run in range(runs):
        partial = full(0.0)
        for at in range(0, width, LANES):
            partial += take(x, run * pitch + at, width - at)
        mean += partial
    mean = over(summed(mean), float(runs * width))
    for run in range(runs):
        partial = full(0.0)
        for at in range(0, width, LANES):
            prefetch(x + (run * pitch + at + ahead))
            centred = minus(take(x, run * pitch + at, width - at), mean)
            centred = centred if width - at >= LANES else within(centred, width - at, 0.0)
            partial += centred * centred
        variance += partial
    return mean, over(summed(variance), float(runs * width))


@Loop
def _layer_norm(
    task: int,
    tasks: int,
    out: Values,
    means: Sums,
    variances: Sums,
    x: Values,
    scale: Mixed,
    bias: Mixed,
    rows: int,
    width: int,
    epsilon: float,
    far: bool,
) -> None:
    for row in range(*share(task, tasks, rows)):
        source = x + row * width
        mean, variance = _moments(source, 1, 0, width, width)
        put(means, row, 1, mean, False)
        put(variances, row, 1, variance, False)
        inverse = _inverse_deviation(variance, epsilon)
        for at in range(0, width, LANES):
            value = minus(take(source, at, width - at), mean) * inverse
            if scale:
                value = value * take(scale, at, width - at)
            if bias:
                value += take(bias, at, width - at)
            put(out, row * width + at, width - at, value, far)


def _through(x: Lanes, up: Lanes, mean: Lanes, gain: Lanes, level: Lanes, slope: Lanes) -> Lanes:
    """x's gradient. `level` and `slope` are what flows back through the mean and through the variance."""
    return gain * (up - level - (x - mean) * slope)


_x_grad = formula(_through)


@Loop
def _layer_norm_grad(
    task: int,
    tasks: int,
    dx: Values,
    scale_sums: Sums,
    bias_sums: Sums,
    x: Values,
    scale: Mixed,
    means: Sums,
    variances: Sums,
    up: Values,
    count: int,
    rows: int,
    width: int,
    epsilon: float,
    far: bool,
) -> None:
    for band in range(*share(task, tasks, count)):
        top, bottom = share(band, count, rows)
        for row in range(top, bottom):
            mean, inverse = full(scalar(means, row)), full(_inverse_deviation(scalar(variances, row), epsilon))
            level = slope = full(0.0)
            for at in range(0, width, LANES):
                left, cell, own = width - at, row * width + at, band * width + at
                given, h = draw(up, cell, left), minus(draw(x, cell, left), mean) * inverse
                h = h if left >= LANES else within(h, left, 0.0)
                if scale_sums:
                    put(
                        scale_sums,
                        own,
                        left,
                        take(scale_sums, own, left) + given * h if row > top else given * h,
                        False,
                    )
                if bias_sums:
                    put(bias_sums, own, left, take(bias_sums, own, left) + given if row > top else given, False)
                given = given * take(scale, at, left) if scale else given
                level += given
                slope += given * h
            level, slope = over(summed(level), float(width)), over(summed(slope), float(width))
            for at in range(0, width if dx else 0, LANES):
                left, cell = width - at, row * width + at
                prefetch(x + (cell + width))
                prefetch(up + (cell + width))
                given = take(up, cell, left) * take(scale, at, left) if scale else take(up, cell, left)
                h = minus(take(x, cell, left), mean) * inverse
                put(dx, cell, left, _x_grad(h, given, 0.0, inverse, level, slope), far)


def _squares(x: Lanes, mean: Lanes) -> Lanes:
    return (x - mean) * (x - mean)


def _normalised(x: Lanes, mean: Lanes, inverse: Lanes, scale: Lanes, bias: Lanes) -> Lanes:
    return (x - mean) * inverse * scale + bias


def _terms(x: Lanes, up: Lanes, mean: Lanes, inverse: Lanes) -> tuple[Lanes, Lanes]:
    return up * ((x - mean) * inverse), up


_column_squares = ByColumns(_squares, inputs=1, writes=False, sums=1)
_column_norm = ByColumns(_normalised, inputs=1, writes=True)
_column_terms = ByColumns(_terms, inputs=2, writes=False, sums=2)
_column_x_grad = ByColumns(_through, inputs=2, writes=True)
_y, _both_terms = formula(_normalised), formula(_terms)


def _frozen(attrs: dict[str, Any]) -> bool:
    return attrs["use_global_stats"] or (attrs["is_test"] and not attrs["trainable_statistics"])


def _runs(x: Array, channels: int, layout: str) -> tuple[int, int, int]:
    """x as [images, channels, width]."""
    images = len(x) if layout == "NCHW" else x.size // channels
    return images, channels, x.size // (images * channels)


def batch_norm(
    ctx: Context, x: Array, mean: Array, variance: Array, scale: Optional, bias: Optional, **attrs: Any
) -> Any:
    images, channels, width = sizes = _runs(x, mean.size, attrs["data_layout"])
    frozen, epsilon, momentum = _frozen(attrs), attrs["epsilon"], attrs["momentum"]
    y, centre, spread = ctx.empty(x.shape, x.dtype), mean.copy(), variance.copy()
    scale, bias = (np.full_like(mean, n) if each is None else each for each, n in ((scale, 1), (bias, 0)))
    if width > 1:
        team = split(ctx.threads, 2 * x.nbytes)
        _batch_norm[x.dtype](*team, y, centre, spread, x, scale, bias, *sizes, epsilon, frozen, x.nbytes >= FAR_BYTES)
    elif not frozen:
        centre = (
            reduce(ctx, x, ((images, True), (channels, False)), (channels,), FLOAT32)
            if images > 1
            else x.ravel().astype(FLOAT32)
        ) / images
        spread = _column_squares(ctx, channels, [x], centre)[0] / images
    inverse = 1 / np.sqrt(spread + epsilon)
    if width == 1:
        _column_norm(ctx, channels, [x], centre, inverse, scale, bias, out=y)
    mean, variance = (
        old.copy() if frozen else momentum * old + (1 - momentum) * new
        for old, new in ((mean, centre), (variance, spread))
    )
    statistics = {"mean_out": mean, "variance_out": variance, "saved_mean": centre, "saved_variance": inverse}
    return only_wanted(ctx, y=y, **statistics, reserve_space=None)


def batch_norm_grad(
    ctx: Context, x: Array, scale: Optional, saved_mean: Array, saved_variance: Array, y_grad: Array, **attrs: Any
) -> Any:
    if _frozen(attrs):
        return NotImplemented
    images, channels, width = sizes = _runs(x, saved_mean.size, attrs["data_layout"])
    dx = ctx.empty(x.shape, x.dtype) if ctx.wants("x_grad") else None
    gain = saved_variance if scale is None else saved_variance * scale
    if width > 1:
        sums = moment, level = [ctx.empty((channels,), FLOAT32) for _ in range(2)]
        arrays = dx, *sums, x, y_grad, saved_mean, saved_variance, gain
        _batch_norm_grad[x.dtype](*split(ctx.threads, 3 * x.nbytes), *arrays, *sizes, x.nbytes >= FAR_BYTES)
    else:
        moment, level = _column_terms(ctx, channels, [x, y_grad], saved_mean, saved_variance)
        factors = saved_mean, gain, level / images, moment / images * saved_variance
        if dx is not None:
            _column_x_grad(ctx, channels, [x, y_grad], *factors, out=dx)
    return dx, *only_wanted(ctx, scale_grad=moment, bias_grad=level)


@Loop
def _batch_norm(
    task: int,
    tasks: int,
    y: Values,
    means: Sums,
    variances: Sums,
    x: Values,
    scale: Sums,
    bias: Sums,
    images: int,
    channels: int,
    width: int,
    epsilon: float,
    frozen: bool,
    far: bool,
) -> None:
    for channel in range(*share(task, tasks, channels)):
        mean, variance = full(scalar(means, channel)), full(scalar(variances, channel))
        if not frozen:
            mean, variance = _moments(x + channel * width, images, channels * width, width, 0)
            put(means, channel, 1, mean, False)
            put(variances, channel, 1, variance, False)
        inverse, gain, shift = _inverse_deviation(variance, epsilon), scalar(scale, channel), scalar(bias, channel)
        for image in range(images):
            first = (image * channels + channel) * width
            for at in range(first, first + width, LANES):
                left = first + width - at
                prefetch(x + (at + width))
                put(y, at, left, _y(take(x, at, left), mean, inverse, gain, shift), far)


@Loop
def _batch_norm_grad(
    task: int,
    tasks: int,
    dx: Values,
    moments: Sums,
    levels: Sums,
    x: Values,
    up: Values,
    means: Sums,
    inverses: Sums,
    gains: Sums,
    images: int,
    channels: int,
    width: int,
    far: bool,
) -> None:
    for channel in range(*share(task, tasks, channels)):
        mean, inverse, gain = scalar(means, channel), scalar(inverses, channel), scalar(gains, channel)
        moment = level = full(0.0)
        for image in range(images):
            first = (image * channels + channel) * width
            products = sums = full(0.0)
            for at in range(first, first + width, LANES):
                left = first + width - at
                product, given = _both_terms(draw(x, at, left), draw(up, at, left), mean, inverse)
                products += product if left >= LANES else within(product, left, 0.0)
                sums += given
            moment, level = moment + products, level + sums
        moment, level = summed(moment), summed(level)
        put(moments, channel, 1, moment, False)
        put(levels, channel, 1, level, False)
        slope, level = over(moment, float(images * width)) * inverse, over(level, float(images * width))
        for image in range(images if dx else 0):
            first = (image * channels + channel) * width
            for at in range(first, first + width, LANES):
                left = first + width - at
                put(dx, at, left, _x_grad(draw(x, at, left), draw(up, at, left), mean, gain, level, slope), far)
