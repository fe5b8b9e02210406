"""Levels back to real numbers, and the pair of kernels that an exported model quantises with."""

from typing import Any

import numpy as np

from ..language import *
from .adaptive import single
from .quantized import _AVERAGED, _CHANNELS, _SCALE, _averaged, _beside, _channels, _levels, _peak, _restored, _top

_ONE_SCALE = Family(lambda scale: {"scale": single(scale)}, *of_any_rank("x"))
_RANGES = tries(7.0, 32767.0)


@kernel(_ONE_SCALE, REAL, scale=_SCALE, max_range=_RANGES)
def fake_dequantize_max_abs(x: Value, scale: Value, max_range: float = 127.0) -> Value:
    """x·scale/max_range."""
    return _restored(x, scale.reshape(()), stored(max_range))


def _real(x: Value) -> Value:
    return value(x.numbers.astype(np.float64)) if x.integral else x


@kernel(_ONE_SCALE, ("int8", "int16"), scale=(_SCALE, "float32"), out="float32", max_range=_RANGES)
def dequantize_abs_max(x: Value, scale: Value, max_range: float = 127.0) -> Value:
    """x·scale/max_range, in float32."""
    return _restored(_real(x), scale.reshape(()), max_range)


def _scale_axis(scales: Any, quant_axis: int, x_num_col_dims: int) -> int:
    return quant_axis if len(scales) == 1 else max(x_num_col_dims, 1)


def _scales_shapes(x: Any, scales: Any, quant_bits: Ints, quant_axis: int, x_num_col_dims: int) -> dict[str, Any]:
    axis, count = _scale_axis(quant_bits, quant_axis, x_num_col_dims), len(quant_bits)
    if count not in (1, 2) or not all(2 <= each <= 16 for each in quant_bits):
        raise InvalidArgument("quant_bits must be one or two numbers from 2 to 16, and scales as many tensors")
    return {"scales": [_channels(x, axis, *[axis] * (count - 1)), (1,)][:count]}


def _scaled_form(x: str, bits: Ints, role: Role = Role.CORNER, **attrs: Any) -> Form:
    return Form({"x": x}, {"quant_bits": bits, **attrs}, role)


_SCALES = Family(
    _scales_shapes,
    *(_scaled_form("m n", (8,), Role.MAIN), _scaled_form("a b c d", (4,), Role.VARIANT)),
    *(
        _scaled_form("a b c", (8, 4), Role.VARIANT),
        _scaled_form("m n", (8, 8)),
        _scaled_form("a b c", (16, 8), x_num_col_dims=2),
    ),
)


@kernel(_SCALES, REAL, scales=_SCALE, quant_axis=tries(1))
def fake_channel_wise_dequantize_max_abs(
    x: Value, scales: list[Value], quant_bits: Ints = (8,), quant_axis: int = 0, x_num_col_dims: int = 1
) -> Value:
    """x times each of scales over 2^(bits − 1) − 1. The first has a scale for each channel, and any second is one.

    The channels are along `quant_axis`, or with two scales, along `x_num_col_dims`.
    """
    scale = _beside(scales[0], x, _scale_axis(scales, quant_axis, x_num_col_dims))
    if len(scales) == 1:
        return _restored(x, scale, stored(_top(quant_bits[0])))
    return _restored(either(x * scale), scales[1].reshape(()), stored(_top(quant_bits[0])) * _top(quant_bits[1]))


def _linear_shapes(x: Any, scale: Any, zero_point: Any, quant_axis: int, **others: Any) -> dict[str, Any]:
    if scale is None or others["qmax"] < 1 or others["round_type"] not in (0, 1):
        raise InvalidArgument("scale is needed, qmax must be positive, and round_type 0 or 1")
    shape = _channels(x, quant_axis) if quant_axis != -1 else single(scale)
    offsets = zero_point.shape if zero_point.size == 1 else shape
    found = {"scale": shape, "zero_point": offsets} | {name: single(others[name]) for name in ("in_accum", "in_state")}
    return found | dict.fromkeys(("out_state", "out_accum", "out_scale"))


def _observed_shapes(**arguments: Any) -> dict[str, Any]:
    found = _linear_shapes(**arguments)
    if arguments["is_test"] or arguments["quant_axis"] >= 0:
        return found | {"out_scale": None if arguments["is_test"] else found["scale"]}
    if arguments["in_accum"] is None or arguments["in_state"] is None:
        raise InvalidArgument("without is_test, a scale for all of x needs in_accum and in_state")
    return found | {"out_scale": found["scale"], "out_state": found["in_state"], "out_accum": found["in_accum"]}


_LINEAR_FORMS = (
    Form({"x": "m n", "scale": "1"}, {"quant_axis": -1}),
    *(Form(each.shapes, {"quant_axis": at}, Role.VARIANT) for each in _CHANNELS[:2] for at in (0, 1)),
    *(Form({"x": x, "scale": "", "zero_point": ""}, {"quant_axis": -1}, Role.CORNER) for x in ("", "a b c d")),
)
_LINEAR_TRAITS: dict[str, Any] = {"zero_point": (Among((0,)), UNREAD), "bit_length": INERT, "qmin": INERT}
_QUANTIZE_TRAITS: dict[str, Any] = {
    **{"scale": _SCALE, "in_accum": _SCALE, "in_state": _AVERAGED["in_state"], "round_type": tries(1)},
    **{f"out_{name}": updates(f"in_{name}") for name in ("state", "accum")},
    **{"out_scale": updates("scale"), "qmax": tries(7, 448, 32767, 57344), **_LINEAR_TRAITS},
}


@kernel(Family(_observed_shapes, *_LINEAR_FORMS), ["float32"], "out out_state out_accum out_scale", **_QUANTIZE_TRAITS)
def quantize_linear(
    x: Value,
    scale: Value | None,
    zero_point: Value,
    in_accum: Value | None,
    in_state: Value | None,
    quant_axis: int = 0,
    bit_length: int = 8,
    qmin: int = -128,
    qmax: int = 127,
    round_type: int = 0,
    is_test: bool = True,
    only_observer: bool = False,
) -> tuple[Any, ...]:
    """Levels as in fake_quantize_abs_max with qmax for top, by channel or, for a `quant_axis` of −1, under one scale.

    With a `round_type` of 0, a qmax of 448 or 57344 gives the nearest float8 instead. Without `is_test`, the scale is
    each channel's max |x|, or that of moving_average_abs_max_scale at 0.9. `only_observer` leaves out as x.
    As in PHI, zero_point and qmin are not read.
    """
    assert scale is not None
    used, state = scale, [None, None]
    if not is_test:
        found, *state = (
            _averaged(x, in_accum, in_state, float(np.float32(0.9)))
            if quant_axis < 0
            else (_peak(x, quant_axis), *state)
        )
        used, scale = stored(found) if quant_axis < 0 else found, found.reshape(scale.shape)
    return x if only_observer else _levels(x, _beside(used, x, quant_axis), qmax, round_type), *state, scale


def _scale_dtype(kernel: str) -> str:
    return "float32" if kernel == "int8" else kernel


_DEQUANTIZE_TRAITS: dict[str, Any] = {
    **{"scale": (_SCALE, _scale_dtype), "zero_point": (*_LINEAR_TRAITS["zero_point"], _scale_dtype)},
    **{"out": lambda kernel, only_observer: kernel if only_observer else _scale_dtype(kernel), "qmax": tries(7, 448)},
    **dict.fromkeys(("in_accum", "in_state"), (UNREAD, _scale_dtype)),
    **dict.fromkeys(("bit_length", "qmin", "round_type", "is_test"), INERT),
}


@kernel(
    Family(_linear_shapes, *_LINEAR_FORMS), (*REAL, "int8"), "out out_state out_accum out_scale", **_DEQUANTIZE_TRAITS
)
def dequantize_linear(
    x: Value,
    scale: Value | None,
    zero_point: Value,
    in_accum: Value | None,
    in_state: Value | None,
    quant_axis: int = 0,
    bit_length: int = 8,
    qmin: int = -128,
    qmax: int = 127,
    round_type: int = 0,
    is_test: bool = True,
    only_observer: bool = False,
) -> tuple[Any, ...]:
    """x·scale/qmax, by channel or under one scale, which is float32 for int8. `only_observer` leaves out as x.

    As in PHI, zero_point is not read, and the other outputs are not made.
    """
    assert scale is not None
    return x if only_observer else _restored(_real(x), _beside(scale, x, quant_axis), qmax), None, None, None
