"""Matrix products of float8, and quantisation to it in blocks of 128."""

from typing import Any, Literal

import numpy as np

from ..language import *
from . import epilogues, fused_linear, matmul, quantized_weights

_E4M3, _BLOCK = "float8_e4m3fn", 128
# Much past 2 to this power, what a right kernel may lose to underflow under the other scale would hide a fault.
_FARTHEST = 80


def _blocks(extent: int, size: int = _BLOCK) -> int:
    return -(-extent // size)


def _half_shapes(x: Any, y: Any, transpose_x: bool, transpose_y: bool) -> dict[str, Shape]:
    (m, k), (depth, n) = (each.shape[-2:][:: 1 - 2 * flag] for each, flag in _pair(x, y, transpose_x, transpose_y))
    if x.shape[:-2] != y.shape[:-2] or k != depth or k % 16:
        raise InvalidArgument(f"{list(x.shape)} and {list(y.shape)} need the same batches, and a depth of 16·k")
    return {"bias": (n,), "out": (*x.shape[:-2], m, n)}


def _pair(x: Any, y: Any, *flags: bool) -> list[tuple[Any, bool]]:
    if min(x.ndim, y.ndim) < 2:
        raise InvalidArgument("x and y must be matrices, or batches of them")
    return list(zip((x, y), flags, strict=True))


def _half_form(x: str, y: str, role: Role) -> Form:
    return Form({"x": x, "y": y}, {"transpose_x": x.endswith("m"), "transpose_y": y.endswith("k")}, role)


_HALF = Family(
    _half_shapes,
    _half_form("m 16*k", "n 16*k", Role.MAIN),
    _half_form("b m 16*k", "b n 16*k", Role.VARIANT),
    *(_half_form(x, y, Role.CORNER) for x, y in (("m 16*k", "16*k n"), ("16*k m", "n 16*k"), ("16*k m", "16*k n"))),
    cost=lambda x, y, transpose_y: (None, 2 * x.size * y.shape[-1 - transpose_y]),
)


def _output_dtype(output_dtype: str) -> str:
    return output_dtype


@kernel(_HALF, FLOAT8, bias=_output_dtype, out=_output_dtype, scale=tries(0.03, 2.0**-20, 300.0))
def fp8_fp8_half_gemm_fused(
    x: Value,
    y: Value,
    bias: Value | None,
    transpose_x: bool = False,
    transpose_y: bool = False,
    scale: float = 1.0,
    output_dtype: Literal["float16", "bfloat16"] = "float16",
    activation_type: Literal["identity", "relu", "gelu"] = "identity",
) -> Value | Claim:
    """activation(scale·(x @ y) + bias), summed in float32. gelu may have tanh or erf.

    Read in Paddle 3.0's GPU kernel, which takes any x and y as e4m3 with only y transposed; run against PyTorch.
    """
    z = scale * matmul.matmul.reference(*(value(each.numbers) for each in (x, y)), transpose_x, transpose_y)
    act = {"relu": epilogues.rectified, "gelu": fused_linear.gelu_of_either_kind}.get(activation_type, value)
    return act(z if bias is None else z + bias)


def _gemm_shapes(A: Any, B: Any, bias: Any, pre_gelu: Any, workspace: Any, **attrs: Any) -> dict[str, Shape]:
    if not attrs["transa"] or attrs["transb"] or bias.size or pre_gelu.size:
        raise InvalidArgument("only transa without transb is specified, with an empty bias and pre_gelu")
    if not (attrs["is_A_1d_scaled"] or attrs["is_B_1d_scaled"]):
        raise InvalidArgument("at most one of A and B may be scaled in square blocks")
    if A.ndim != 2 or B.ndim != 2 or A.shape[1] != B.shape[1] or A.shape[1] % _BLOCK or not A.shape[1]:
        raise InvalidArgument(f"A of {list(A.shape)} and B of {list(B.shape)} need rows of the same whole blocks")
    depth, out = A.shape[1] // _BLOCK, (len(B), len(A))
    scales = {
        f"{name}_scale": (depth, rows) if attrs[f"is_{name}_1d_scaled"] else (_blocks(rows), 4 * _blocks(depth, 4))
        for name, rows in zip("BA", out, strict=True)
    }
    return scales | {
        "input_result": out,
        "output": out,
        "pre_gelu_out": pre_gelu.shape,
        "workspace_out": workspace.shape,
    }


def _gemm_form(n: str, m: str, k: str, role: Role, **attrs: Any) -> Form:
    shapes = {"A": f"{n} {k}", "B": f"{m} {k}", "bias": "0", "pre_gelu": "0", "workspace": "256"}
    return Form(shapes, {"transa": True, "transb": False, **attrs}, role)


def _gemm_cost(A: Any, A_scale: Any, B: Any, B_scale: Any, input_result: Any, accumulate: bool) -> tuple[int, int]:
    read = sum(each.nbytes for each in (A, A_scale, B, B_scale))
    return read + (1 + accumulate) * input_result.nbytes, 2 * A.size * len(B)


def _far_apart(A_scale: np.ndarray, B_scale: np.ndarray, rng: np.random.Generator) -> None:
    """In one call of eight, one scale is huge and the other tiny. Two alike would only give zeros or overflow."""
    if rng.random() < 1 / 8:
        gain = np.float32(2.0 ** rng.choice([-_FARTHEST, _FARTHEST]))
        A_scale *= gain
        B_scale /= gain


_GEMM = Family(
    _gemm_shapes,
    _gemm_form("4*n", "8", "256", Role.MAIN),
    _gemm_form("4*n", "4*m", "128*k", Role.VARIANT),
    _gemm_form("128*n", "4*m", "512", Role.VARIANT, is_A_1d_scaled=False, is_B_1d_scaled=True),
    _gemm_form("4*n", "128*m", "384", Role.CORNER, is_A_1d_scaled=True, is_B_1d_scaled=False),
    cost=_gemm_cost,
    arrange=_far_apart,
    work=lambda A, B: 4 * (A.size + B.size + len(A) * len(B)),
    chosen=lambda: [
        _gemm_form("384", "132", "4096", Role.CORNER, is_A_1d_scaled=False, is_B_1d_scaled=True),
        # The last square is partial, as in DeepSeek's projection to 576.
        _gemm_form("576", "12", "256", Role.CORNER, is_A_1d_scaled=False, is_B_1d_scaled=True),
        _gemm_form("12", "576", "256", Role.CORNER, is_A_1d_scaled=True, is_B_1d_scaled=False),
    ],
)
_SCALES = (DtypeRule.ACCUMULATOR, quantized_weights.Scales())
_GEMM_TRAITS: dict[str, Any] = {
    **{"A": lambda: _E4M3, "B": (lambda: _E4M3, may_be("float8_e5m2", within=("bfloat16", "float32")))},
    **{"A_scale": _SCALES, "B_scale": _SCALES, "output": updates("input_result")},
    **{"bias": ("float32", UNREAD), "pre_gelu": ("float32", UNREAD), "workspace": ("uint8", UNREAD)},
    **{"pre_gelu_out": ("float32", updates("pre_gelu")), "workspace_out": ("uint8", updates("workspace"))},
    **dict.fromkeys(("transa", "transb", "grad", "use_split_accumulator", "math_sm_count"), INERT),
}


@kernel(_GEMM, ["bfloat16"], "output pre_gelu_out workspace_out", also=["float32"], **_GEMM_TRAITS)
def fp8_gemm_blockwise(
    A: Value,
    A_scale: Value,
    B: Value,
    B_scale: Value,
    input_result: Value,
    bias: Value,
    pre_gelu: Value,
    workspace: Value,
    transa: bool = True,
    transb: bool = False,
    grad: bool = False,
    accumulate: bool = False,
    use_split_accumulator: bool = True,
    math_sm_count: int = 112,
    is_A_1d_scaled: bool = True,
    is_B_1d_scaled: bool = True,
) -> tuple[Value, Value, Value]:
    """(B·B_scale) @ (A·A_scale)ᵀ, plus input_result if `accumulate`. The kernel's dtype is the result's.

    A scale serves 128 elements of a row, and is [k/128, rows]; or 128 × 128, and is [rows/128, k/128 padded to 4].
    As in PHI, other transpositions, a bias and two square scales are refused.
    Read in Paddle's GPU kernel after 3.1, and the scales' layout in its Python; run against PyTorch.
    """

    def by_row(rows: int, scale: Value, flat: bool) -> np.ndarray:
        each = scale.numbers.T if flat else scale.numbers[np.arange(rows) // _BLOCK, : A.shape[1] // _BLOCK]
        return np.roll(each, -1, 1) if mistake("each block had the scale of the next") else each

    a, b = by_row(A.shape[0], A_scale, is_A_1d_scaled), by_row(B.shape[0], B_scale, is_B_1d_scaled)
    product = matrix_product(value(B.numbers * b.repeat(_BLOCK, 1)), value((A.numbers * a.repeat(_BLOCK, 1)).T))
    unscaled = value(A.shape[1] * format_of(_E4M3).largest * format_of(B.array.dtype).largest)
    out = in_any_order(
        about(product.numbers, product.radius, product.wild), [value(a.max(1)), value(b.max(1)[:, None]), unscaled]
    )
    return out + input_result if accumulate else out, unspecified(pre_gelu.shape), unspecified(workspace.shape)


def _scale_shape(rows: int, columns: int, attrs: dict[str, Any]) -> Shape:
    each_row = attrs["using_1x128_vec_quant"] or attrs["using_ue8m0_scale"]
    shape = (
        4 * _blocks(rows, 4) if each_row else rows // _BLOCK,
        _blocks(columns, _BLOCK << 2 * attrs["using_ue8m0_scale"]),
    )
    return shape[::-1] if attrs["output_scale_transpose"] else shape


def _quant_shapes(x: Any, **attrs: Any) -> list[Shape | None]:
    if attrs["using_e5m2"] or (attrs["return_transpose_only"] and not attrs["input_transpose"]):
        raise InvalidArgument("using_e5m2 is not specified, nor return_transpose_only without input_transpose")
    if x.ndim != 2 or x.shape[1] % 4 or not x.size:
        raise InvalidArgument(f"x must be a matrix with rows of 4·n elements, not of shape {list(x.shape)}")
    if any(n % _BLOCK for n in x.shape) and (attrs["input_transpose"] or not attrs["using_1x128_vec_quant"]):
        raise InvalidArgument(f"square blocks and input_transpose need whole blocks, which {list(x.shape)} is not")
    sides = ((x.shape, not attrs["return_transpose_only"]), (x.shape[::-1], attrs["input_transpose"]))
    return [each if made else None for shape, made in sides for each in (shape, _scale_shape(*shape, attrs))]  # type: ignore


def _exponents(words: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(words, "<i4").view(np.uint8)


def _quantized(x: Value, returned: Value, attrs: dict[str, Any]) -> tuple[Value, Value | Claim]:
    (rows, columns), packs, flips = x.shape, attrs["using_ue8m0_scale"], attrs["output_scale_transpose"]
    tall, shape = 1 if attrs["using_1x128_vec_quant"] else _BLOCK, _scale_shape(rows, columns, attrs)
    peak = np.maximum.reduceat(np.abs(x.numbers), np.arange(0, columns, _BLOCK), 1)
    peak = np.maximum(peak.reshape(rows // tall, tall, -1).max(1), attrs["epsilon"]).repeat(tall, 0)
    free, faint = ~np.isfinite(peak), peak <= 448 * 2.0**-127
    fraction, exponent = np.frexp(np.where(free | (peak == 0), 448, np.maximum(peak, 448 * 2.0**-127)) / 448)
    power_of_two = attrs["using_pow2_scale"] or packs
    exact = np.ldexp(np.where(fraction == 0.5, 0.5, 1) if power_of_two else fraction, exponent)

    def by_row(given: np.ndarray) -> np.ndarray:
        given = given.T if flips else given
        given = np.exp2(_exponents(given) - 127.0) if packs else given.repeat(tall, 0)
        return given[:rows, : exact.shape[1]]

    used = by_row(returned.numbers) if returned.array.dtype != np.int64 else exact
    used = np.where((used > 0) & (used < np.inf), used, exact)
    used = np.roll(used, -1, 1) if mistake("each block had the scale of the next") else used
    wide = np.arange(columns) // _BLOCK
    q = open_at(Condition(free[:, wide]), x / value(used[:, wide]))

    def laid_out(each: np.ndarray, padding: float = 0) -> np.ndarray:
        whole = np.full(shape[::-1] if flips else shape, padding, each.dtype)
        whole[: len(each)] = each
        return whole.T if flips else whole

    if packs:
        codes = np.pad(np.log2(exact) + 127, ((0, 0), (0, -exact.shape[1] % 4))).astype(np.uint8)
        words = "each byte must be the exponent of its block's scale"
        return q, Valid(laid_out(codes.view("<i4")), Holds(words, lambda own: (by_row(own) == exact) | free | faint))
    radius = np.where(free, np.inf, np.where(faint, 0.5, 0 if power_of_two else (1 / (1 / value(exact))).radius))
    return q, about(laid_out(exact[::tall]), laid_out(radius[::tall], np.inf))


def _scale_dtype(using_ue8m0_scale: bool) -> str:
    return "int32" if using_ue8m0_scale else "float32"


_ROWS_ONLY = {"using_1x128_vec_quant": True, "input_transpose": False, "return_transpose_only": False}
_QUANT = Family(
    _quant_shapes,
    Form({"x": "m 4*n"}, {"using_e5m2": False, **_ROWS_ONLY}),
    Form({"x": "m 128*n"}, {"using_e5m2": False, **_ROWS_ONLY}, Role.VARIANT),
    Form({"x": "128*m 128*n"}, {"using_e5m2": False}, Role.VARIANT),
    *(Form({"x": x}, {"using_e5m2": False, "input_transpose": True}, Role.CORNER) for x in ("256 640", "640 128")),
    # A comparison and a division, for each copy.
    cost=lambda x, input_transpose, return_transpose_only: (
        None,
        2 * x.size * (1 + input_transpose - return_transpose_only),
    ),
)
_QUANT_TRAITS: dict[str, Any] = dict.fromkeys(("out", "out_transposed"), _E4M3) | {"using_e5m2": INERT}
_QUANT_TRAITS |= dict.fromkeys(("scale", "scale_transposed"), _scale_dtype) | {"epsilon": tries(1e-4, 5.0)}


@kernel(_QUANT, HALF, "out scale out_transposed scale_transposed", **_QUANT_TRAITS)
def fp8_quant_blockwise(
    x: Value,
    epsilon: float = 0.0,
    using_1x128_vec_quant: bool = True,
    input_transpose: bool = False,
    output_scale_transpose: bool = True,
    return_transpose_only: bool = False,
    using_e5m2: bool = False,
    using_pow2_scale: bool = True,
    using_ue8m0_scale: bool = False,
    *,
    scale: Returned,
    scale_transposed: Returned,
) -> tuple[Value | Claim | None, ...]:
    """out = x/scale in e4m3, where scale = max(|x|, epsilon)/448 over 1 × 128 or 128 × 128, or the next power of two.

    `input_transpose` does the same to xᵀ. Scales of rows are padded to 4 rows. `using_ue8m0_scale` gives each row its
    exponents, four in an int32. A block of zeros, or one whose scale would be subnormal, may have any scale up to 1,
    and one that is not finite is unspecified. As in PHI, e5m2 is refused.
    Read in Paddle's GPU kernel after 3.3, with shapes from running 3.3.1's rule; run against PyTorch.
    """
    attrs = dict(locals())
    plain = (None, None) if return_transpose_only else _quantized(x, scale, attrs)
    return *plain, *(_quantized(x.transpose((1, 0)), scale_transposed, attrs) if input_transpose else (None, None))
