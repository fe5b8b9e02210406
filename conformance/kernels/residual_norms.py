"""A bias and a residual, a normalisation and a quantisation, in one pass."""

from collections.abc import Callable
from math import prod
from typing import Any

from ..language import *
from . import epilogues, norm, rms_norm


def _shapes(x: Any, bias: Any, residual: Any, begin_norm_axis: int, **attrs: Any) -> dict[str, Shape | None]:
    epilogues.check_quantization(**attrs)
    if not 0 < begin_norm_axis < x.ndim or not prod(x.shape[begin_norm_axis:]):
        raise InvalidArgument(f"begin_norm_axis is {begin_norm_axis}, which leaves no rows of {list(x.shape)}")
    if bias is not None and residual is None:
        raise InvalidArgument("a bias without a residual is not specified: PHI ignores it")
    vectors = dict.fromkeys(("bias", "norm_weight", "norm_bias"), (prod(x.shape[begin_norm_axis:]),))
    return {**vectors, "residual": x.shape, "residual_out": None if residual is None else x.shape}


def _layer_shapes(x: Any, residual: Any, norm_weight: Any, norm_bias: Any, **others: Any) -> dict[str, Shape | None]:
    shapes = _shapes(x=x, residual=residual, **others)
    if norm_weight is None and norm_bias is None:
        if others["quant_scale"] > 0:
            raise InvalidArgument("quantisation without norm_weight or norm_bias is not specified")
        if residual is not None:
            return shapes | dict.fromkeys(("residual_out", "mean", "variance"))
    return shapes | dict.fromkeys(("mean", "variance"), (prod(x.shape[: others["begin_norm_axis"]]),))


def _family(rule: Callable[..., Any], *statistics: str) -> Family:
    return Family(
        rule,
        Form({"x": "m n"}, {"begin_norm_axis": 1}),
        Form({"x": "a b c"}, {"begin_norm_axis": 2}, Role.VARIANT),
        Form({"x": "m n"}, {"begin_norm_axis": 1}, Role.VARIANT, ("bias", "residual")),
        *(Form({"x": "m n"}, {"begin_norm_axis": 1, **attrs}, Role.VARIANT) for attrs in epilogues.QUANTIZED),
        *(Form({"x": x}, {"begin_norm_axis": 1}, Role.CORNER) for x in ("a b c", "3 4096")),
        cuts=lambda x: along(("x", "residual", "out", "residual_out", *statistics), 1) * (x.ndim == 2),
        cost=lambda x, bias, residual: (
            None,
            x.size * (2 + 2 * len(statistics) + sum(each is not None for each in (bias, residual))),
        ),
    )


def _total(x: Value, bias: Value | None, residual: Value | None) -> Value:
    if residual is None or bias is None:
        return x if residual is None else x + residual
    return either(stored(x + bias) + residual, lambda: stored(x + residual) + bias)


_RMS = _family(lambda **given: _shapes(**given) | {"inv_var": given["x"].shape[: given["begin_norm_axis"]]}, "inv_var")
_TRAITS: dict[str, Any] = {**epilogues.QUANTIZING, "epsilon": tries(1e-6, 0.5)}


@kernel(_RMS, ["float32"], "out residual_out inv_var", inv_var="float32", **_TRAITS)
def fused_rms_norm_quant(
    x: Value,
    bias: Value | None,
    residual: Value | None,
    norm_weight: Value,
    norm_bias: Value | None,
    epsilon: float = 1e-5,
    begin_norm_axis: int = 1,
    quant_scale: float = -1.0,
    quant_round_type: int = 0,
    quant_max_bound: float = 127.0,
    quant_min_bound: float = -127.0,
) -> tuple[Value | Claim, ...]:
    """residual_out = x + bias + residual, and out = rms_norm(residual_out)·norm_weight + norm_bias.

    Each sum may be rounded. out is quantised as fused_bias_act's is. A bias without a residual is refused.
    Read in Paddle 3.0's GPU kernel; run against PyTorch. PHI's CPU kernel needs AVX-512, and does not quantise.
    """
    total = _total(x, bias, residual)
    rows = rms_norm.as_rows(x if residual is None else stored(total), begin_norm_axis)
    inverse = rms_norm.inverse_rms(rows, epsilon)
    out = rms_norm.scaled(rows, inverse, norm_weight)
    out = (out if norm_bias is None else stored(out) + norm_bias).reshape(x.shape)
    out = epilogues.quantized(out, quant_scale, quant_max_bound, quant_min_bound)
    return out, total, inverse.reshape(x.shape[:begin_norm_axis])


_FLOAT32 = dict.fromkeys(("norm_weight", "norm_bias", "mean", "variance"), DtypeRule.ACCUMULATOR)
_LAYER = _family(_layer_shapes, "mean", "variance")


@kernel(_LAYER, ["float32"], "out residual_out mean variance", **_FLOAT32, **_TRAITS)
def fused_bias_residual_layernorm(
    x: Value,
    bias: Value | None,
    residual: Value | None,
    norm_weight: Value | None,
    norm_bias: Value | None,
    epsilon: float = 1e-5,
    residual_alpha: float = 1.0,
    begin_norm_axis: int = 1,
    quant_scale: float = -1.0,
    quant_round_type: int = 0,
    quant_max_bound: float = 127.0,
    quant_min_bound: float = -127.0,
) -> tuple[Value | Claim | None, ...]:
    """residual_out = x + bias + residual_alpha·residual, and out is its layer_norm, quantised as fused_bias_act's is.

    Each sum may be rounded. With a residual and neither norm_weight nor norm_bias, out is the sum, and the only output.
    variance may also be 1/√(variance + epsilon), as it is in some of PHI's paths. A bias without a residual is refused.
    Read in Paddle 3.0's GPU kernel; run against PyTorch. PHI's CPU kernel needs AVX-512, and does not quantise.
    """
    if residual is not None and residual_alpha != 1:
        residual = stored(residual * stored(residual_alpha))
    total = _total(x, bias, residual)
    if residual is not None and norm_weight is None and norm_bias is None:
        return total, None, None, None
    rows = rms_norm.as_rows(x if residual is None else stored(total), begin_norm_axis)
    out, mean, variance = norm.layer_norm.reference(rows, norm_weight, norm_bias, epsilon, 1)
    out = epilogues.quantized(out.reshape(x.shape), quant_scale, quant_max_bound, quant_min_bound)
    return out, total, mean, OneOf(variance, 1 / sqrt(variance + epsilon))
