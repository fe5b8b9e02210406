"""What follows a matrix product in one pass: a bias, an activation, quantisation, dropout and a residual."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from ..language import *
from . import activation, dropout

_CODES = {127: "int8", 448: "float8_e4m3fn"}
#: The attributes of each quantised mode, for a form.
QUANTIZED = [{"quant_scale": 0.75, "quant_max_bound": most, "quant_min_bound": -most} for most in (127.0, 448.0)]


def _out_dtype(kernel: str, quant_scale: float, quant_max_bound: float, compute_dtype: str = "default") -> str:
    return _CODES.get(int(quant_max_bound), kernel) if quant_scale > 0 else _working_dtype(kernel, compute_dtype)


def _working_dtype(kernel: str, compute_dtype: str) -> str:
    return kernel if compute_dtype == "default" else format_of(compute_dtype).name


# With a bound of 127 the only exact ties are ±63.5, which both of PHI's roundings take to ±64.
QUANTIZING: dict[str, Any] = {
    "out": _out_dtype,
    "quant_scale": tries(0.01, 0.25, 3.0),
    "quant_round_type": (tries(0, 1), INERT),
    "quant_max_bound": tries(448.0),
    "quant_min_bound": tries(-32.0, -128.0),
}


def check_quantization(quant_scale: float, quant_max_bound: float, quant_min_bound: float, **_: Any) -> None:
    if quant_scale > 0 and quant_max_bound not in _CODES:
        raise InvalidArgument(f"quant_max_bound is {quant_max_bound}, not 127 for int8 or 448 for float8_e4m3fn")
    if quant_scale > 0 and not (format_of(_CODES[int(quant_max_bound)]).lowest <= quant_min_bound < 0):
        raise InvalidArgument(f"quant_min_bound is {quant_min_bound}, not a negative number that out can hold")


def whole_between(x: Value, low: float, high: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """x rounded and then clamped, and the least and the most that a right kernel gets. A tie may go either way."""
    reach = np.where(np.isnan(x.numbers) | x.wild, np.inf, 2 * x.radius)
    centre = np.nan_to_num(x.numbers)
    steps = np.rint(centre), np.ceil(centre - reach - 0.5), np.floor(centre + reach + 0.5)
    nearest, least, most = (np.trunc(np.nan_to_num(each).clip(low, high)) for each in steps)
    return nearest, np.where(np.isinf(reach), -np.inf, least), np.where(np.isinf(reach), np.inf, most)


def quantized(x: Value, scale: float, most: float, least: float) -> Value | Claim:
    if scale <= 0:
        return x
    if most != 127:
        held = clamped(x * scale * most, least, most)
        return about(held.numbers, held.radius, held.wild | x.wild)
    nearest, low, high = whole_between(x * scale * most, least, most)
    return Valid(nearest, Holds("it must be the rounded and clamped result", lambda own: (low <= own) & (own <= high)))


def kept(x: Value, dtype: str) -> Value:
    """As `stored`, for a kernel that works in another dtype than its own."""
    own, size = format_of(dtype), np.abs(x.numbers)
    lost = np.nan_to_num(np.maximum(own.roundoff * size, own.smallest / 2), posinf=0)
    return about(x.numbers, x.radius + lost, x.wild | (size > own.largest))


def rectified(x: Value) -> Value:
    """NaN may become 0, as it does in PHI's epilogues and cuBLASLt's."""
    return either(maximum(x, 0), where(x > 0, x, 0))


def _act_shapes(x: Any, shift: Any, smooth: Any, act_method: str, **attrs: Any) -> dict[str, Shape]:
    check_quantization(**attrs)
    halves = 1 + act_method.endswith("glu")
    if x.ndim < 2 or not x.size or x.shape[-1] % halves:
        raise InvalidArgument(f"{act_method} cannot take an x of shape {list(x.shape)}")
    if (shift is None) != (smooth is None):
        raise InvalidArgument("shift and smooth come together")
    beyond = shift is not None or attrs["dequant_scales"] is not None
    if beyond and attrs["quant_scale"] > 0 and attrs["quant_max_bound"] != 127:
        raise InvalidArgument("a float8 result is not specified with shift, smooth or dequant_scales")
    width = (x.shape[-1] // halves,)
    whole = x.shape[-1:]
    return {"bias": whole, "dequant_scales": whole, "shift": width, "smooth": width, "out": x.shape[:-1] + width}


@dataclass(frozen=True)
class _Accumulated(Integers):
    """An integer x is what an int8 product has accumulated."""

    def check(self, name: str, array: np.ndarray, arguments: Any) -> None:
        if (array.dtype == np.int32) != (arguments["dequant_scales"] is not None):
            raise InvalidArgument("dequant_scales comes with an x of int32 and a compute_dtype, and only with them")


def _act_form(x: str, role: Role, *absent: str, **attrs: Any) -> Form:
    plain = "compute_dtype" not in attrs
    return Form({"x": x}, {"compute_dtype": "default", **attrs}, role, absent + ("dequant_scales",) * plain)


_SMOOTHING = ("shift", "smooth")
_ACT = Family(
    _act_shapes,
    # The design leaves out whatever the first form does, so that form has every input.
    _act_form("m 2*n", Role.VARIANT, compute_dtype="bf16"),
    _act_form("1 m 2*n", Role.MAIN, *_SMOOTHING),
    _act_form("a b n", Role.VARIANT, *_SMOOTHING),
    _act_form("m 2*n", Role.VARIANT),
    *(_act_form("m 2*n", Role.VARIANT, *_SMOOTHING, **attrs) for attrs in QUANTIZED),
    _act_form("m 2*n", Role.CORNER, **QUANTIZED[0]),
    *(_act_form("m 2*n", Role.CORNER, compute_dtype=each, **QUANTIZED[0]) for each in ("fp16", "bf16")),
    *(_act_form("m 2*n", Role.CORNER, compute_dtype=each) for each in ("fp16", "fp32")),
    cuts=lambda x: along(("x", "out"), x.ndim, -1),
    # The activation counts as one operation.
    cost=lambda x, bias: (None, x.size * (1 + (bias is not None))),
)
_FLOATS = ("float32", *HALF)
_ACT_TRAITS: dict[str, Any] = dict.fromkeys(("bias", *_SMOOTHING), _working_dtype) | {
    "x": (
        lambda kernel, compute_dtype: kernel if compute_dtype == "default" else "int32",
        _Accumulated(-70_000, 70_000),
        may_be(*_FLOATS, within=_FLOATS, probed=False),
    ),
    "dequant_scales": ("float32", Within(0, 1e-4)),
}


@kernel(_ACT, ["float32"], **QUANTIZING, **_ACT_TRAITS)
def fused_bias_act(
    x: Value,
    bias: Value | None,
    dequant_scales: Value | None,
    shift: Value | None,
    smooth: Value | None,
    act_method: Literal["gelu", "relu", "geglu", "swiglu"] = "gelu",
    compute_dtype: Literal["default", "bf16", "fp16", "fp32"] = "default",
    quant_scale: float = -1.0,
    quant_round_type: int = 1,
    quant_max_bound: float = 127.0,
    quant_min_bound: float = -127.0,
) -> Value | Claim:
    """(act(x·dequant_scales + bias) + shift)·smooth. geglu and swiglu give act(first half)·second half. gelu has erf.

    With a `compute_dtype`, x is int32 in every kernel, and each step may round to it, or else to x's dtype.
    If quant_scale > 0, out is that times quant_scale·quant_max_bound, clamped to the bounds: int8 for a bound of 127,
    where a tie may go either way, and float8_e4m3fn for 448, which is refused with shift or dequant_scales.
    Read in Paddle 3.0's GPU kernel; run against PyTorch.
    """
    dtype = _working_dtype(arithmetic().dtype.name, compute_dtype)
    z = x if dequant_scales is None else kept(value(x.numbers * 1.0) * dequant_scales, dtype)
    z, half = z if bias is None else kept(z + bias, dtype), x.shape[-1] // 2
    act = {"relu": rectified, "swiglu": activation.silu.reference}.get(act_method, activation.gelu.reference)
    out = kept(act(z[..., :half]), dtype) * z[..., half:] if act_method.endswith("glu") else act(z)
    if shift is not None and smooth is not None:
        out = kept(kept(out, dtype) + shift, dtype) * smooth
    return quantized(kept(out, dtype) if quant_scale > 0 else out, quant_scale, quant_max_bound, quant_min_bound)


def _dropout_shapes(p: float) -> dict[str, Shape]:
    if not 0 <= p <= 1:
        raise InvalidArgument(f"p is {p}, outside 0 to 1")
    return {"seed_tensor": (1,), "seed_offset": (2,)}


def _dropout_forms(name: str, absent: tuple[str, ...] = ()) -> list[Form]:
    others = (Form({name: text}, role=Role.VARIANT if text else Role.CORNER) for text in ("", "n", "a b c"))
    return [Form({name: "m n"}, absent=absent), *others, Form({name: "64 65"}, role=Role.CORNER)]


def _by_chance(x: Value, y: Value | None, p: Value, is_test: bool, mode: str, *seeds: Any) -> Value | Claim:
    """`seeds` are seed_tensor, seed and fix_seed. Without y, the mask is the same in every call."""
    (then, law), (otherwise, _) = (
        dropout.dropout.reference(x, seeds[0], p, is_test, mode, *seeds[1:], mask=value(np.full(x.shape, keeps)))
        for keeps in (True, False)
    )
    if y is None:
        law = bernoulli(1 - float(p), repeats=True)
    else:
        then, otherwise = (stored(then) if (mode == "upscale_in_train") != is_test else then) + y, otherwise + y
    return then if is_test else ByChance(law, then, otherwise)


_SEEDS: dict[str, Any] = {"seed_tensor": ("int32", Among((7, 2024))), "seed": tries(42, 2**31 - 1)}
_DROPOUT = Family(_dropout_shapes, *_dropout_forms("x", ("seed_tensor",)), cost=lambda x: (None, 2 * x.size))


@kernel(_DROPOUT, REAL, "out seed_offset", seed_offset="int64", p=tries(0, 0.1, 0.75, 1), **_SEEDS)
def fused_dropout_add(
    x: Value,
    y: Value,
    seed_tensor: Value | None,
    p: Scalar = 0.5,
    is_test: bool = False,
    mode: Literal["upscale_in_train", "downgrade_in_infer"] = "upscale_in_train",
    seed: int = 0,
    fix_seed: bool = False,
) -> tuple[Value | Claim, Value]:
    """dropout(x) + y, with dropout's attributes. The scaled x may be rounded first.

    No mask is returned: seed_offset is any two numbers from which the backend's gradient draws the same one again.
    Read in Paddle 3.0's GPU kernel; run against PyTorch.
    """
    return _by_chance(x, y, p, is_test, mode, seed_tensor, seed, fix_seed), unspecified((2,))


class _Seeded(MadeBy):
    """The forward kernel shows its mask on x = 1 and y = 0."""

    opaque = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        return rng.integers(1, 1 << 20, drawn.shape) * 4

    def source(self, array: np.ndarray, arguments: Any) -> dict[str, Any]:
        ones = np.ones_like(arguments["out_grad"])
        attrs = {name: arguments[name] for name in ("p", "is_test", "mode", "fix_seed")}
        return {"x": ones, "y": np.zeros_like(ones), "seed": int(array[0]) % 2**31, **attrs}

    def disagreement(self, arguments: Any, made: Any, outputs: Any) -> str | None:
        up = np.abs(arguments["out_grad"].astype(np.float64))
        telling = np.isfinite(up) & (up > 4 * format_of(made["out"].dtype).smallest_normal)
        if arguments["is_test"] or "x_grad" not in outputs:
            return None
        off = np.argwhere(np.atleast_1d(telling & ((made["out"] != 0) != (outputs["x_grad"] != 0))))
        return f"x_grad has another mask than out, at {off[0].tolist()} and {len(off) - 1} more" if len(off) else None


@unsaved
@gradient(
    fused_dropout_add,
    "x_grad y_grad",
    family=Family(
        lambda out_grad, p: _dropout_shapes(p) | dict.fromkeys(("x_grad", "y_grad"), out_grad.shape),
        *(replace(form, shapes={**form.shapes, "seed_offset": "2"}) for form in _dropout_forms("out_grad")),
        cost=lambda out_grad: (None, out_grad.size),
    ),
    seed_offset=_Seeded(fused_dropout_add, "seed_offset"),
    fix_seed=INERT,
)
def fused_dropout_add_grad(
    seed_offset: Value, out_grad: Value, p: Scalar, is_test: bool, mode: str, fix_seed: bool
) -> tuple[Value | Claim, Value]:
    """x_grad is out_grad, masked and scaled as x was, and y_grad is out_grad.

    Where the backend has the forward kernel, seed_offset comes from it, and the two masks must agree.
    Read in Paddle 3.0's GPU kernel; run against PyTorch.
    """
    return _by_chance(out_grad, None, p, is_test, mode, None, 0, True), out_grad
