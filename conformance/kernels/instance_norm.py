"""instance_norm, its gradients, and the second gradient of batch_norm."""

from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from ..language import *
from . import norm, units

_WIDE = DtypeRule.ACCUMULATOR
_TRAINING = {
    "momentum": 0.0,
    "data_layout": "NCHW",
    "is_test": False,
    "use_global_stats": False,
    "trainable_statistics": False,
}


def _shapes(x: Any) -> dict[str, Shape]:
    channels = x.shape[norm._channel_axis(x, "NCHW")]
    return {
        "scale": (channels,),
        "bias": (channels,),
        **dict.fromkeys(("saved_mean", "saved_variance"), (len(x) * channels,)),
    }


_INSTANCES = Family(
    _shapes,
    Form({"x": "n c w"}),
    Form({"x": "n c h w"}, role=Role.VARIANT),
    *(Form({"x": x}, role=Role.CORNER) for x in ("n c", "n c d h w")),
)


def _as_channels(x: Value) -> Value:
    """As a batch of one, whose channels are the instances."""
    return x.reshape((1, prod(x.shape[:2]), prod(x.shape[2:])))


def _tiled(vector: Value | None, x: Value) -> Value | None:
    return None if vector is None else vector.moved(lambda array: np.tile(array, x.shape[0]))


@kernel(
    _INSTANCES,
    REAL,
    "y saved_mean saved_variance",
    **{
        "scale": _WIDE,
        "bias": _WIDE,
        "saved_mean": norm._SAVED,
        "saved_variance": norm._SAVED,
        "epsilon": norm._EPSILONS,
    },
)
def instance_norm(x: Value, scale: Value | None, bias: Value | None, epsilon: float = 1e-5) -> tuple[Value, ...]:
    """batch_norm of each channel of each image by itself. x is [n, c, ...], and saved_variance is 1/√(v + epsilon)."""
    rows = _as_channels(x)
    running = zeros(rows.shape[1:2])
    found = norm.batch_norm.reference(rows, running, running, _tiled(scale, x), _tiled(bias, x), epsilon=epsilon)
    return found[0].reshape(x.shape), found[3], found[4]


@gradient(instance_norm, "x_grad scale_grad bias_grad", bias=UNREAD, epsilon=INERT)
def instance_norm_grad(
    x: Value,
    scale: Value | None,
    bias: Value | None,
    saved_mean: Value,
    saved_variance: Value,
    y_grad: Value,
    epsilon: float,
) -> tuple[Value, ...]:
    """As batch_norm_grad, for each channel of each image. scale_grad and bias_grad are summed over the images."""
    tensors = (
        _as_channels(x),
        _tiled(scale, x),
        None,
        None,
        None,
        saved_mean,
        saved_variance,
        None,
        _as_channels(y_grad),
    )
    x_grad, *others = norm.batch_norm_grad.reference(*tensors, epsilon=epsilon, **_TRAINING)
    return x_grad.reshape(x.shape), *(either(each).reshape(x.shape[:2]).sum(0) for each in others)


def _afresh(first: Definition) -> Definition:
    """A first gradient whose saved statistics follow x, as they must when it is differentiated by x."""

    def reference(x: Value, **others: Any) -> Any:
        layout = others.get("data_layout")
        rows, axes = (x, norm._by_channel(x, layout)[0]) if layout else (_as_channels(x), (0, 2))
        mean, variance = (each.reshape((-1,)) for each in norm._statistics(rows, axes))
        return first.reference(
            x, **others | {"saved_mean": mean, "saved_variance": rsqrt(variance + others["epsilon"])}
        )

    return replace(first, reference=reference)


def _second(x: Value, m: Value, r: Value, axes: Shape | None, dy: Value, *optional: Value | None) -> tuple[Value, ...]:
    """dx, the terms of dscale, and ddy. The statistics were taken over `axes`, or are constants."""
    scale, ddx, ddscale, ddbias = (
        value(absent) if each is None else each for each, absent in zip(optional, (1, 0, 0, 0), strict=True)
    )
    h, ddx = norm._normalised(x, m, r), ddx.broadcast_to(x.shape)
    along_dy, along_ddx = (each * r if axes is None else norm._through(x, h, each, m, r, axes) for each in (dy, ddx))
    dx = ddscale * along_dy
    if axes is not None:
        a, b, both = (each.mean(axes, keepdims=True) for each in (dy * h, ddx * h, ddx * along_dy))
        dx = dx - scale * r * (h * both + b * along_dy + a * along_ddx)
    ddy = units.in_any_grouping(scale * along_ddx + h * ddscale + ddbias, scale, ddx, r)
    return units.in_any_grouping(dx, dy, ddx, scale, r, r), units.in_any_grouping(ddx * along_dy, dy, ddx, r), ddy


@gradient(_afresh(instance_norm_grad), "dx=x dscale=scale ddy=y_grad", names={"dy": "y_grad"}, epsilon=INERT)
def instance_norm_double_grad(
    x: Value,
    scale: Value | None,
    saved_mean: Value,
    saved_variance: Value,
    dy: Value,
    ddx: Value | None,
    ddscale: Value | None,
    ddbias: Value | None,
    epsilon: float,
) -> tuple[Value, ...]:
    """The gradients of instance_norm_grad by x, scale and dy, through the statistics too. An absent dd is zero."""
    rows, up, ddx = (None if each is None else _as_channels(each) for each in (x, dy, ddx))
    tiled = (_tiled(each, x) for each in (scale, ddscale, ddbias))
    axes, m, r, scale, *dd = norm._by_channel(rows, "NCHW", saved_mean, saved_variance, *tiled)  # type: ignore
    dx, dscale, ddy = _second(rows, *_either_statistics(rows, axes, m, r, epsilon), axes, up, scale, ddx, *dd)  # type: ignore
    return dx.reshape(x.shape), dscale.reshape((*x.shape[:2], prod(x.shape[2:]))).sum((0, 2)), ddy.reshape(x.shape)


def _either_statistics(x: Value, axes: Shape, mean: Value, inverse: Value, epsilon: float) -> tuple[Value, Value]:
    """Those that were saved, or the same computed again."""
    centre, spread = norm._statistics(x, axes)
    return either(mean, centre), either(inverse, rsqrt(spread + epsilon))


@gradient(_afresh(norm.batch_norm_grad), "x_grad=x scale_grad=scale y_grad_grad=y_grad")
def batch_norm_double_grad(
    x: Value,
    scale: Value | None,
    mean: Value | None,
    variance: Value | None,
    saved_mean: Value,
    saved_variance: Value,
    y_grad: Value,
    x_grad_grad: Value | None,
    scale_grad_grad: Value | None,
    bias_grad_grad: Value | None,
    **attrs: Any,
) -> tuple[Value, ...]:
    """The gradients of batch_norm_grad by x, scale and y_grad, through the batch's statistics too. Absent is zero."""
    frozen, vectors = norm._is_frozen(attrs), (scale, scale_grad_grad, bias_grad_grad)
    statistics = (mean, variance) if frozen else (saved_mean, saved_variance)
    axes, m, r, scale, *dd = norm._by_channel(x, attrs["data_layout"], *statistics, *vectors)
    m, r = (m, 1 / sqrt(r + attrs["epsilon"])) if frozen else _either_statistics(x, axes, m, r, attrs["epsilon"])
    dx, dscale, ddy = _second(x, m, r, None if frozen else axes, y_grad, scale, x_grad_grad, *dd)
    return dx, dscale.sum(axes), ddy
