"""Normalisations, and their gradients."""

from collections.abc import Callable, Mapping
from math import inf, prod
from typing import Any, Literal

import numpy as np

from ..language import *

_STATISTIC = DtypeRule.ACCUMULATOR
_SAVED = (_STATISTIC, PRIVATE)
_EPSILONS = tries(1e-12, 0.5)
# AMP leaves the parameters in float32, and pure half precision does not.
_AMP = may_be("float32", within=HALF)
_Layout = Literal["NCHW", "NHWC"]


def _inverse_deviation(variance: Value, epsilon: Any) -> Value:
    if mistake("epsilon were added outside the square root"):
        return 1 / (sqrt(variance) + epsilon)
    return 1 / sqrt(variance + epsilon)


def _statistics(x: Value, axes: Shape) -> tuple[Value, Value]:
    count, mean = prod(x.shape[at] for at in axes), x.mean(axes, keepdims=True)
    divisor = count - 1 if mistake("the variance were divided by n − 1, and not by n") else count
    variance = ((x - mean) ** 2).sum(axes, keepdims=True) / divisor
    if not arithmetic().widens or np.abs(variance.numbers).max(initial=0) * count < arithmetic().working.largest / 16:
        return mean, variance
    # Welford's method squares the distance from a running mean, which may overflow where that from the mean does not.
    return mean, about(variance.numbers, variance.radius, (variance * count).may_overflow(regrouped=True))


def _normalised(x: Value, mean: Value, inverse: Value, *steps: Value) -> Value:
    """A kernel may also take x·inverse − mean·inverse."""
    return regrouped((x - mean) * inverse, lambda: [x * settled(inverse) - settled(mean) * settled(inverse)], *steps)


def _affine(h: Value, scale: Value | None, bias: Value | None) -> Value:
    h = h if scale is None else h * scale
    return h if bias is None else h + bias


def _reported(mean: Value) -> Value:
    """A kernel that updates its statistics as it goes turns ∞ into NaN."""
    return where(abs(mean) == inf, unspecified(), mean)


def _through(x: Value, h: Value, g: Value, mean: Value, inverse: Value, axes: Shape) -> Value:
    """The gradient by x of h = (x − mean)·inverse, through the statistics too, where g is that by h."""
    x_grad = inverse * (g - g.mean(axes, keepdims=True) - h * (g * h).mean(axes, keepdims=True))

    def multiplied_out() -> list[Value]:
        """A kernel may do without the brackets, so that it needs only the sums of g and of g·x."""
        up, r, m = settled(g), settled(inverse), settled(mean)
        slope = (up.mean(axes, keepdims=True) * m - (up * x).mean(axes, keepdims=True)) * r * r * r
        return [slope * settled(x - m), r * up + settled(slope) * x - settled(slope) * m]

    return regrouped(x_grad, multiplied_out)


def _layer_shapes(x: Any, begin_norm_axis: int) -> dict[str, Shape]:
    if not 0 <= begin_norm_axis < x.ndim:
        raise InvalidArgument(f"begin_norm_axis is {begin_norm_axis}, outside rank {x.ndim}")
    rows, width = x.shape[:begin_norm_axis], (prod(x.shape[begin_norm_axis:]),)
    return {"scale": width, "bias": width, "mean": rows, "variance": rows}


_LAYER = Family(
    _layer_shapes,
    Form({"x": "m n"}),
    Form({"x": "a b c"}, {"begin_norm_axis": 2}),
    *(Form({"x": x}, {"begin_norm_axis": at}, Role.CORNER) for x, at in (("n", 0), ("a b c", 1), ("a b c d", 2))),
    Form({"x": "a b c d"}, {"begin_norm_axis": 3}, Role.VARIANT),
    cuts=lambda begin_norm_axis: along(("x", "out", "mean", "variance"), begin_norm_axis),
)


@kernel(_LAYER, REAL, "out mean variance", mean=_SAVED, variance=_SAVED, epsilon=_EPSILONS, scale=_AMP, bias=_AMP)
def layer_norm(
    x: Value, scale: Value | None, bias: Value | None, epsilon: float = 1e-5, begin_norm_axis: int = 1
) -> tuple[Value, ...]:
    """out = (x − mean) / √(variance + epsilon) · scale + bias, over the axes from `begin_norm_axis` on.

    The variance is divided by n, not by n − 1. scale and bias are flat. A row of no elements has no statistics.
    In half precision, scale and bias may both be float32.
    """
    outer = x.shape[:begin_norm_axis]
    rows = x.reshape((prod(outer), prod(x.shape[begin_norm_axis:])))
    if not rows.shape[1]:
        return x, unspecified(outer), unspecified(outer)
    mean, variance = _statistics(rows, (1,))
    out = _affine(_normalised(rows, mean, _inverse_deviation(variance, epsilon), settled(variance)), scale, bias)
    return out.reshape(x.shape), _reported(mean).reshape(outer), variance.reshape(outer)


@gradient(layer_norm, "x_grad scale_grad bias_grad", bias=UNREAD)
def layer_norm_grad(
    x: Value, scale: Value | None, bias: Value | None, mean: Value, variance: Value, out_grad: Value, **attrs: Any
) -> tuple[Value, ...]:
    """x_grad = r·(g − mean(g) − h·mean(g·h)), for r = 1/√(variance + epsilon), h = (x − mean)·r, g = out_grad·scale.

    scale_grad = Σ out_grad·h and bias_grad = Σ out_grad, over the rows. Each is made only if its input is given,
    and has that input's dtype.
    """
    shape = (mean.size, prod(x.shape[attrs["begin_norm_axis"] :]))
    rows, upstream = x.reshape(shape), out_grad.reshape(shape)
    both = zip((mean, variance), _statistics(rows, (1,)), strict=True)
    centre, spread = (either(saved.reshape(again.shape), again) for saved, again in both)
    inverse = _inverse_deviation(spread, attrs["epsilon"])
    x_grad = _through(rows, (rows - centre) * inverse, _affine(upstream, scale, None), centre, inverse, (1,))
    return x_grad.reshape(x.shape), (upstream * _normalised(rows, centre, inverse)).sum(0), upstream.sum(0)


def _channel_axis(x: Any, data_layout: str) -> int:
    if not 2 <= x.ndim <= 5:
        raise InvalidArgument(f"x must have a rank from 2 to 5, not the shape {list(x.shape)}")
    return 1 if data_layout == "NCHW" else x.ndim - 1


def _is_frozen(attrs: Mapping[str, Any]) -> bool:
    return attrs["use_global_stats"] or (attrs["is_test"] and not attrs["trainable_statistics"])


_BY_CHANNEL = ("mean", "variance", "scale", "bias", "mean_out", "variance_out", "saved_mean", "saved_variance")


def _batch_shapes(x: Any, mean: Any, variance: Any, **attrs: Any) -> dict[str, Shape | None]:
    channels = (x.shape[_channel_axis(x, attrs["data_layout"])],)
    if _is_frozen(attrs) and not mean.shape == variance.shape == channels:
        raise InvalidArgument(
            f"the running statistics are used, so mean and variance must be given as {list(channels)}"
        )
    return {**dict.fromkeys(_BY_CHANNEL, channels), "reserve_space": None}


def _batch_form(x: str, layout: str, role: Role = Role.CORNER, **attrs: Any) -> Form:
    return Form({"x": x, "mean": "c", "variance": "c"}, {"data_layout": layout, **attrs}, role, ("reserve_space",))


_RANKS = {"NCHW": ("n c", "n c w", "n c h w", "n c 1 1", "n c d h w"), "NHWC": ("n c", "n w c", "n h w c", "n d h w c")}
_BATCH = Family(
    _batch_shapes,
    *(_batch_form("n c 2 w", "NCHW", Role.MAIN), _batch_form("2 w c", "NHWC", Role.MAIN)),
    *(_batch_form(x, layout, is_test=test) for layout in _RANKS for x in _RANKS[layout] for test in (False, True)),
    *(
        _batch_form(x, layout, Role.VARIANT)
        for x, layout in (("n c", "NCHW"), ("n c h w", "NCHW"), ("n h w c", "NHWC"))
    ),
    cuts=lambda x, data_layout: [
        {**dict.fromkeys(("x", "y"), _channel_axis(x, data_layout)), **dict.fromkeys(_BY_CHANNEL, 0)}
    ],
)
_BATCH_TRAITS: dict[str, Any] = {
    **dict.fromkeys(_BY_CHANNEL, _STATISTIC),
    **{"saved_mean": _SAVED, "saved_variance": _SAVED, "reserve_space": PRIVATE},
    "variance": (_STATISTIC, Within(0, porous=False)),
    **{f"{name}_out": (_STATISTIC, updates(name)) for name in ("mean", "variance")},
}


def _by_channel(x: Value, data_layout: str, *vectors: Value | None) -> list[Any]:
    """The axes that are normalised over, then each vector in a shape that broadcasts."""
    axis = _channel_axis(x, data_layout)
    shape = (x.shape[axis], *[1] * (x.ndim - 1 - axis))
    return [
        tuple(at for at in range(x.ndim) if at != axis),
        *(None if each is None else each.reshape(shape) for each in vectors),
    ]


@kernel(
    _BATCH,
    REAL,
    f"y {' '.join(_BY_CHANNEL[4:])} reserve_space",
    momentum=tries(0.25),
    epsilon=_EPSILONS,
    **_BATCH_TRAITS,
)
def batch_norm(
    x: Value,
    mean: Value,
    variance: Value,
    scale: Value | None,
    bias: Value | None,
    is_test: bool = False,
    momentum: float = 0.9,
    epsilon: float = 1e-5,
    data_layout: _Layout = "NCHW",
    use_global_stats: bool = False,
    trainable_statistics: bool = False,
) -> tuple[Value | Claim | None, ...]:
    """y = (x − m)/√(v + epsilon)·scale + bias, for each channel's mean m and variance v, which is divided by n.

    mean_out = momentum·mean + (1 − momentum)·m, and variance_out likewise. That may also take v·n/(n − 1), in every
    channel, as cuDNN's does. saved_variance is 1/√(v + epsilon).
    With `use_global_stats`, or `is_test` without `trainable_statistics`, m and v are mean and variance, which stay as
    they are, and the saved ones are unspecified. reserve_space is scratch: a kernel may return anything.
    """
    frozen, anything = _is_frozen(locals()), unspecified(mean.shape)
    axes, m, v, scale, bias = _by_channel(x, data_layout, mean, variance, scale, bias)
    if frozen:
        return (
            _affine(_normalised(x, m, _inverse_deviation(v, epsilon)), scale, bias),
            mean,
            variance,
            anything,
            anything,
            None,
        )
    if not x.size:
        return x, *[anything] * 4, None
    m, v = _statistics(x, axes)
    inverse = _inverse_deviation(v, epsilon)
    y = _affine(_normalised(x, m, inverse, settled(v)), scale, bias)
    m, v, count = _reported(m).reshape(mean.shape), v.reshape(mean.shape), x.size // mean.size
    momentum = 1 - momentum if mistake("momentum weighted the batch, and not the running statistics") else momentum

    def running(old: Value, new: Value) -> Value:
        return either(momentum * old + (1 - momentum) * new, old + (1 - momentum) * (new - old))

    batch = [v, v * (value(count) / (count - 1))] if count > 1 else [v]
    variance_out = OneOf(*(running(variance, each) for each in batch))
    return y, running(mean, m), variance_out, m, regrouped(inverse.reshape(mean.shape), settled(v)), None


@gradient(batch_norm, "x_grad=x scale_grad=scale bias_grad=bias", bias=UNREAD, reserve_space=UNREAD, momentum=INERT)
def batch_norm_grad(
    x: Value,
    scale: Value | None,
    bias: Value | None,
    mean: Value | None,
    variance: Value | None,
    saved_mean: Value,
    saved_variance: Value,
    reserve_space: Value | None,
    y_grad: Value,
    momentum: float,
    epsilon: float,
    data_layout: str,
    is_test: bool,
    use_global_stats: bool,
    trainable_statistics: bool,
) -> tuple[Value, ...]:
    """As layer_norm_grad, over each channel. Where the running statistics were used, x_grad = y_grad·scale·r."""
    frozen = _is_frozen(locals())
    axes, scale, m, r = _by_channel(
        x, data_layout, scale, *((mean, variance) if frozen else (saved_mean, saved_variance))
    )
    if frozen:
        r = _inverse_deviation(r, epsilon)
    elif x.size:
        centre, spread = _statistics(x, axes)
        m, r = either(m, centre), either(r, _inverse_deviation(spread, epsilon))
    g = _affine(y_grad, scale, None)
    factors = [each for each in (y_grad, scale, r) if each is not None]
    x_grad = in_any_order(g * r, factors) if frozen else _through(x, (x - m) * r, g, m, r, axes)
    if not frozen and x.size:
        # PHI divides scale·r by the count first, which may underflow, and multiplies y_grad by the count.
        count = prod(x.shape[at] for at in axes)
        terms = settled(abs(y_grad) * count + abs(y_grad.sum(axes, keepdims=True)))
        x_grad = regrouped(x_grad, lambda: [settled(_affine(r, scale, None)) / count * terms])
    return x_grad, _scale_grad(x, y_grad, m, r, lambda *both: _normalised(x, *both), axes), y_grad.sum(axes)


def _scale_grad(
    x: Value, upstream: Value, mean: Value, inverse: Value, h: Callable[[Value, Value], Value], axes: Shape
) -> Value:
    """Σ upstream·h(mean, inverse). A kernel may multiply by the inverse last, and sum upstream·x and upstream apart."""
    up, m, r = settled(upstream), settled(mean), settled(inverse)
    if not x.size:
        # A sum of no terms, times an inverse that is not finite, is NaN.
        return either(upstream.sum(axes), (upstream.sum(axes, keepdims=True) * inverse).sum(axes))
    if not arithmetic().tight:
        main = (upstream * h(mean, inverse)).sum(axes)
        return regrouped(main, lambda: [(settled(abs(upstream) * (abs(x) + abs(mean))) * r).sum(axes)])

    def steps() -> list[Value]:
        """The terms that share a mean and an inverse share their errors, which so scale the sum and not each term."""
        extents = (1,) * (x.ndim - inverse.ndim) + inverse.shape
        shared = [at for at in axes if extents[at] == 1]
        centred, total = (settled(each.sum(shared, keepdims=True)) for each in (up * (x - m), up))
        return [each.sum(axes) for each in ((centred - (mean - m) * total) * inverse, up * x * r, up * m * r)]

    return regrouped((upstream * h(m, r)).sum(axes), steps)


def _group_shapes(x: Any, groups: int, data_layout: str) -> dict[str, Shape]:
    channels = x.shape[_channel_axis(x, data_layout)]
    if groups < 1 or channels % groups or channels < groups:
        raise InvalidArgument(f"{channels} channels cannot be {groups} groups")
    return {"scale": (channels,), "bias": (channels,), **dict.fromkeys(("mean", "variance"), (x.shape[0], groups))}


def _group_cuts(x: Any, data_layout: str) -> list[dict[str, int]]:
    by_group = {
        **dict.fromkeys(("x", "y"), _channel_axis(x, data_layout)),
        "scale": 0,
        "bias": 0,
        "mean": 1,
        "variance": 1,
    }
    return [dict.fromkeys(("x", "y", "mean", "variance"), 0), {**by_group, "groups": 0}]


_GROUPED = [("n 6", 2, "NCHW"), ("n 6 h w", 1, "NCHW"), ("n 6 h w", 6, "NCHW"), ("n 6 d h w", 3, "NCHW")]
_GROUPED += [
    ("n w 6", 2, "NHWC"),
    ("n h w 6", 1, "NHWC"),
    ("n h w 6", 6, "NHWC"),
    ("n d h w 6", 3, "NHWC"),
    ("2 64 7 7", 32, "NCHW"),
]
_GROUP = Family(
    _group_shapes,
    Form({"x": "n 3*g w", "groups": "g"}, {"data_layout": "NCHW"}),
    Form({"x": "2 h 1 3*c"}, {"groups": 3, "data_layout": "NHWC"}),
    *(Form({"x": x}, {"groups": groups, "data_layout": layout}, Role.CORNER) for x, groups, layout in _GROUPED),
    Form({"x": "n g*c h w", "groups": "g"}, {"data_layout": "NCHW"}, Role.VARIANT),
    Form({"x": "n 32*c h w"}, {"groups": 32, "data_layout": "NCHW"}, Role.VARIANT),
    cuts=_group_cuts,
)


def _by_group(x: Value, groups: int, data_layout: str) -> tuple[Shape, Shape, Shape]:
    """x's shape with an axis for the groups, that of scale beside it, and the axes that are normalised over."""
    if data_layout == "NCHW":
        return (x.shape[0], groups, x.shape[1] // groups, prod(x.shape[2:])), (groups, -1, 1), (2, 3)
    return (x.shape[0], prod(x.shape[1:-1]), groups, x.shape[-1] // groups), (groups, -1), (1, 3)


@kernel(_GROUP, REAL, "y mean variance", mean=_SAVED, variance=_SAVED, epsilon=_EPSILONS)
def group_norm(
    x: Value,
    scale: Value | None,
    bias: Value | None,
    epsilon: Double = 1e-5,
    *,
    groups: int,
    data_layout: _Layout = "NCHW",
) -> tuple[Value, ...]:
    """layer_norm over each group of channels of each image, with a scale and a bias for each channel."""
    (shape, beside, axes), outer = _by_group(x, groups, data_layout), (x.shape[0], groups)
    if not x.size:
        return x, unspecified(outer), unspecified(outer)
    scale, bias = (None if each is None else each.reshape(beside) for each in (scale, bias))
    mean, variance = _statistics(grouped := x.reshape(shape), axes)
    y = _affine(_normalised(grouped, mean, _inverse_deviation(variance, epsilon), settled(variance)), scale, bias)
    return y.reshape(x.shape), _reported(mean).reshape(outer), variance.reshape(outer)


@gradient(group_norm, "d_x d_scale d_bias")
def group_norm_grad(
    x: Value, scale: Value | None, bias: Value | None, y: Value, mean: Value, variance: Value, d_y: Value, **attrs: Any
) -> tuple[Value, ...]:
    """As layer_norm_grad, over each group. A kernel may take h from y, as (y − bias)/scale, where scale is not 0."""
    shape, beside, axes = _by_group(x, attrs["groups"], attrs["data_layout"])
    scale, bias = (None if each is None else each.reshape(beside) for each in (scale, bias))
    grouped, upstream, y = x.reshape(shape), d_y.reshape(shape), y.reshape(shape)
    both = zip((mean, variance), _statistics(grouped, axes), strict=True)
    m, spread = (either(saved.reshape(again.shape), again) for saved, again in both)
    r, over = _inverse_deviation(spread, attrs["epsilon"]), (0, 3) if axes == (2, 3) else (0, 1)
    unbiased = y if bias is None else y - bias

    def h(m: Value, r: Value) -> Value:
        direct = _normalised(grouped, m, r)
        return either(direct, lambda: unbiased if scale is None else where(scale == 0, direct, unbiased / scale))

    d_x = _through(grouped, h(m, r), _affine(upstream, scale, None), m, r, axes)
    return (
        d_x.reshape(x.shape),
        _scale_grad(grouped, upstream, m, r, h, over).reshape((-1,)),
        upstream.sum(over).reshape((-1,)),
    )
