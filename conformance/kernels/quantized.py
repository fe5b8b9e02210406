"""Quantisation to whole levels that stay in floating point, its scales, its inverse and its gradients."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..language import *
from .adaptive import single

# Up to here PHI adds 10^-6 to a scale before it divides.
_LEAST_SCALE = 1e-30
_FLOAT8 = {448: "float8_e4m3fn", 57344: "float8_e5m2"}
_SINGLES = ("in_scale", "in_accum", "in_state", "iter")
_SCALE = Among((0.003, 0.75, 2.1, 40))
_FORMAT: dict[str, Any] = {"bit_length": tries(2, 4, 16), "round_type": tries(0)}
# Where x cannot pass its scale, the two types differ only on a boundary.
_OWN_SCALE: dict[str, Any] = _FORMAT | {"round_type": (tries(0), INERT)}
_AVERAGED: dict[str, Any] = {"in_accum": _SCALE, "in_state": Among((1, 1.9, 9.5)), "moving_rate": tries(0.5)}


def _top(bit_length: int) -> int:
    return 2 ** (bit_length - 1) - 1


def _levels(x: Value, scale: Value, top: int, round_type: int) -> Value:
    """Where rounding decides between two levels, the bound holds both and no other. The ends are exact."""
    ratio, float8 = x * (1 / scale) * top, not round_type and _FLOAT8.get(top)
    nearest = format_of(float8).rounded if float8 else np.rint
    reach = 2 * np.where(np.isfinite(ratio.numbers), ratio.radius, 0)
    ends = (np.clip(ratio.numbers + side * reach, -top - (not round_type and not float8), top) for side in (-1, 1))
    low, high = (nearest(np.asarray(each)).astype(np.float64) for each in ends)
    scaled = (scale.numbers > _LEAST_SCALE) & (scale.numbers < np.inf)
    known = (scaled | ((x.numbers == 0) & (scale.numbers == 0))) & ~np.isnan(x.numbers) & (scale.radius < np.inf)
    return about(
        np.where(scaled & known, (low + high) / 2, 0), np.where(known, np.where(scaled, (high - low) / 4, 0), np.inf)
    )


def _restored(x: Value, scale: Value, top: Any) -> Value:
    return either(x * scale / top, lambda: x * (scale / top), lambda: x / top * scale)


def _peak(x: Value, axis: int = -1) -> Value:
    """The largest magnitude in x, or in each channel, in a shape that broadcasts. A NaN leaves it open."""
    peak = maximum(abs(x).max([at for at in range(x.ndim) if at != axis], keepdims=axis >= 0), 0)
    return open_at(isnan(peak), peak)


def _beside(scale: Value, x: Value, axis: int) -> Value:
    return scale.reshape(() if axis < 0 else (x.shape[axis], *[1] * (x.ndim - 1 - axis)))


def _averaged(x: Value, accum: Any, state: Any, rate: float) -> tuple[Value, ...]:
    """The scale, the state and the accumulator."""
    state, accum = either(rate * state + 1), either(rate * accum + _peak(x))
    return (accum.reshape(()) / state.reshape(())).reshape((1,)), state, accum


def _channels(x: Any, axis: int, *others: int) -> Shape:
    if axis not in (0, 1, *others) or axis >= x.ndim:
        raise InvalidArgument(f"quant_axis is {axis}, and not 0 or 1 within the rank {x.ndim}")
    return x.shape[axis : axis + 1] if axis >= 0 else (1,)


def _shapes(x: Any, **others: Any) -> dict[str, Any]:
    if not 2 <= others.get("bit_length", 8) <= 16 or others.get("round_type", 0) not in (0, 1):
        raise InvalidArgument("bit_length must be from 2 to 16, and round_type 0 or 1")
    found: dict[str, Any] = {name: single(others[name]) for name in _SINGLES if name in others}
    scale = _channels(x, others["quant_axis"]) if "quant_axis" in others else found.get("in_scale", (1,))
    if others.get("is_test"):
        if "quant_axis" in others:
            raise InvalidArgument("is_test is not specified, since it reads the scales from an output")
        return found | dict.fromkeys(("out_scale", "out_state", "out_accum", "out_scales"))
    for name in (name for name in found if others[name] is None):
        raise InvalidArgument(f"without is_test, {name} is needed")
    if others.get("window_size", 1) < 1:
        raise InvalidArgument("window_size must be positive")
    state = {"out_state": found.get("in_state"), "out_accum": found.get("in_accum")}
    return found | state | {"out_scale": scale, "out_scales": (others.get("window_size"),)}


def _whole(*needed: str) -> Family:
    return Family(_shapes, Form({"x": "n", **dict.fromkeys(needed, "1")}), *of_any_rank("x")[1:])


_CHANNELS = (Form({"x": "m n"}), Form({"x": "a b c d"}, role=Role.VARIANT), Form({"x": "a b c"}, role=Role.CORNER))
_BY_CHANNEL = Family(_shapes, *_CHANNELS, Form({"x": "n"}, {"quant_axis": 0}, Role.CORNER))
_MOVING = _whole("in_accum", "in_state")
_MOVING_TRAITS: dict[str, Any] = {**_FORMAT, **_AVERAGED, "in_scale": _SCALE, "out_scale": updates("in_scale")}


@kernel(_whole(), ["float32"], "out out_scale", **_OWN_SCALE)
def fake_quantize_abs_max(x: Value, bit_length: int = 8, round_type: int = 1) -> tuple[Value, Value]:
    """The nearest whole number to x/out_scale·top, for out_scale = max |x| and top = 2^(bit_length − 1) − 1.

    On a boundary either neighbour is right. Levels end at ±top, or for a `round_type` of 0 at −top − 1 below.
    A level is unspecified for NaN, and under a scale that is infinite or at most 10^−30, but for 0 under 0.
    """
    return _levels(x, peak := _peak(x), _top(bit_length), round_type), peak.reshape((1,))


@kernel(_whole(), ["float32"], "out out_scale", **_OWN_SCALE)
def fake_quantize_dequantize_abs_max(x: Value, bit_length: int = 8, round_type: int = 1) -> tuple[Value, Value]:
    """The levels of fake_quantize_abs_max, times out_scale/top."""
    levels, scale = fake_quantize_abs_max.reference(x, bit_length, round_type)
    return _restored(levels, scale.reshape(()), _top(bit_length)), scale


@kernel(_BY_CHANNEL, ["float32"], "out out_scale", quant_axis=tries(1), is_test=(tries(False), INERT), **_OWN_SCALE)
def fake_channel_wise_quantize_abs_max(
    x: Value, bit_length: int = 8, round_type: int = 1, quant_axis: int = 0, is_test: bool = False
) -> tuple[Value, Value]:
    """fake_quantize_abs_max of each channel. `is_test`, which reads the scales from out_scale, is refused."""
    return _levels(x, peak := _peak(x, quant_axis), _top(bit_length), round_type), peak.reshape((x.shape[quant_axis],))


@kernel(_BY_CHANNEL, ["float32"], "out out_scale", quant_axis=tries(1), **_OWN_SCALE)
def fake_channel_wise_quantize_dequantize_abs_max(
    x: Value, bit_length: int = 8, round_type: int = 1, quant_axis: int = 0
) -> tuple[Value, Value]:
    """fake_quantize_dequantize_abs_max of each channel."""
    levels, scale = fake_channel_wise_quantize_abs_max.reference(x, bit_length, round_type, quant_axis)
    return _restored(levels, _beside(scale, x, quant_axis), _top(bit_length)), scale


@kernel(_MOVING, ["float32"], "out out_scale out_state out_accum", **_MOVING_TRAITS)
def fake_quantize_moving_average_abs_max(
    x: Value,
    in_scale: Value,
    in_accum: Value | None,
    in_state: Value | None,
    moving_rate: float = 0.9,
    bit_length: int = 8,
    is_test: bool = False,
    round_type: int = 1,
) -> tuple[Any, ...]:
    """Levels as in fake_quantize_abs_max, under the scale of moving_average_abs_max_scale. `is_test` takes in_scale."""
    scale, *state = (in_scale, None, None) if is_test else _averaged(x, in_accum, in_state, moving_rate)
    used = scale if is_test else stored(scale)
    return _levels(x, used.reshape(()), _top(bit_length), round_type), scale.reshape(in_scale.shape), *state


@kernel(_MOVING, ["float32"], "out out_scale out_state out_accum", **_MOVING_TRAITS)
def fake_quantize_dequantize_moving_average_abs_max(
    x: Value,
    in_scale: Value,
    in_accum: Value | None,
    in_state: Value | None,
    moving_rate: float = 0.9,
    bit_length: int = 8,
    is_test: bool = False,
    round_type: int = 1,
) -> tuple[Any, ...]:
    """The levels of fake_quantize_moving_average_abs_max, times their scale over top."""
    levels, scale, *state = fake_quantize_moving_average_abs_max.reference(**locals())
    return _restored(levels, (scale if is_test else stored(scale)).reshape(()), _top(bit_length)), scale, *state


@kernel(
    _MOVING,
    ["float32"],
    "out out_scale out_state out_accum",
    out_state=updates("in_state"),
    out_accum=updates("in_accum"),
    **_AVERAGED,
)
def moving_average_abs_max_scale(
    x: Value, in_accum: Value | None, in_state: Value | None, moving_rate: float = 0.9, is_test: bool = False
) -> tuple[Any, ...]:
    """out is x. Unless `is_test`, out_scale = out_accum/out_state, each moving_rate of the old plus max |x|, or 1."""
    return x, *((None,) * 3 if is_test else _averaged(x, in_accum, in_state, moving_rate))


_RANGE_TRAITS: dict[str, Any] = {
    **{"in_scale": _SCALE, "iter": (Among((0, 1, 2, 7, 10_001)), "int64"), "window_size": tries(3, usual=9)},
    **{"out_scale": updates("in_scale"), **_FORMAT},
}


@kernel(_whole("iter"), ["float32"], "out out_scale out_scales", **_RANGE_TRAITS)
def fake_quantize_range_abs_max(
    x: Value,
    in_scale: Value,
    iter: Value | None,
    window_size: int = 10_000,
    bit_length: int = 8,
    is_test: bool = False,
    round_type: int = 1,
    *,
    out_scale: Returned,
) -> tuple[Any, ...]:
    """Levels as in fake_quantize_abs_max, under out_scale = max(max |x|, in_scale). `is_test` takes in_scale.

    out_scales[iter % window_size] is max |x|. The rest of that window is state which the call does not show, so it is
    unspecified; and once iter has filled it, out_scale may be anything from max |x| up to the larger of the two.
    """
    levels = _levels(x, (in_scale if is_test else out_scale).reshape(()), _top(bit_length), round_type)
    if is_test or iter is None:
        return levels, None, None
    step, peak = int(iter.array.flat[0]), _peak(x)
    scale = open_at(isnan(abs(x).max()), maximum(peak, in_scale))
    if step >= window_size and peak.numbers < scale.numbers:
        between = Holds(
            "it must be from max |x| to in_scale",
            lambda out_scale: (peak.numbers <= out_scale) & (out_scale <= in_scale.numbers),
        )
        scale = Valid(in_scale.numbers, between)
    return (
        levels,
        scale,
        open_at(Condition(np.arange(window_size) != step % window_size), peak.broadcast_to((window_size,))),
    )


def _straight_through(name: str, attrs: str) -> Callable[[Callable[..., Any]], Definition]:
    """Declares a gradient that takes its kernel for the identity, on which its attributes have no effect."""
    inert: dict[str, Any] = dict.fromkeys(attrs.split(), INERT)
    return gradient(kernel(Pointwise(), ["float32"], name=name)(lambda x: x), "dx", **inert)


@gradient(kernel(Pointwise(), ["float32"], name="assign")(lambda x: x), "x_grad")
def straight_through_estimator_grad(out_grad: Value) -> Value:
    """out_grad, as if nothing had been rounded."""
    return out_grad


@_straight_through("fake_quantize_dequantize_abs_max", "bit_length round_type")
def fake_quantize_dequantize_abs_max_grad(dout: Value, bit_length: int = 8, round_type: int = 1) -> Value:
    """dout, as if nothing had been rounded."""
    return dout


@_straight_through("fake_channel_wise_quantize_dequantize_abs_max", "bit_length round_type quant_axis")
def fake_channel_wise_quantize_dequantize_abs_max_grad(
    dout: Value, bit_length: int = 8, round_type: int = 1, quant_axis: int = 0
) -> Value:
    """dout, as if nothing had been rounded."""
    return dout


@_straight_through("fake_quantize_dequantize_moving_average_abs_max", "moving_rate bit_length is_test round_type")
def fake_quantize_dequantize_moving_average_abs_max_grad(
    dout: Value, moving_rate: float = 0.9, bit_length: int = 8, is_test: bool = False, round_type: int = 1
) -> Value:
    """dout, as if nothing had been rounded or clipped."""
    return dout
