"""Weights of int8 and int4 with a scale for each channel or group, and the kernels that read them."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from typing import Any, Literal

import numpy as np

from ..language import *
from . import epilogues

_ARCHS = (70, 75, 80, 86, 89, 90)
# 32 MiB in half precision.
_WIDEST_IDENTITY = 4096


def _bits(words: str) -> int:
    return 4 if words.endswith("int4") else 8


def _largest(words: str) -> int:
    return 7 if _bits(words) == 4 else 127


def _tiling(k: int, n: int, bits: int, arch: int) -> tuple[Shape, Shape]:
    """A shape that splits the axes of the [k, n] matrix, and the order in which memory has the new axes."""
    pairs = 16 // bits
    if arch == 70:
        return (k * n // (2 * pairs), pairs, 2), (0, 2, 1)
    return (k // 64, 8 // pairs, pairs, 4, 2, n // pairs, pairs), (5, 0, 6, 1, 3, 4, 2)


def packed(q: np.ndarray, algo: str, arch: int) -> np.ndarray:
    """The whole numbers of a [k, n] matrix, in PHI's layout."""
    (k, n), bits = q.shape, _bits(algo)
    if algo == "llm.int8":
        return np.ascontiguousarray(q.T, np.int8)
    split, order = _tiling(k, n, bits, arch)
    codes = (q.astype(np.int16) + 2 ** (bits - 1)).astype(np.uint8).reshape(split).transpose(order).ravel()
    return (codes if bits == 8 else codes[::2] | codes[1::2] << 4).view(np.int8).reshape(n * bits // 8, k)


def unpacked(weight: np.ndarray, algo: str, arch: int) -> np.ndarray:
    bits, codes = _bits(algo), weight.astype(np.uint8).ravel()
    if algo == "llm.int8":
        return weight.T
    if bits == 4:
        halves = [codes & 15, codes >> 4]
        codes = np.stack(halves[:: -1 if _swapped() else 1], 1)
    k, n = weight.shape[1], weight.shape[0] * 8 // bits
    split, order = _tiling(k, n, bits, arch)
    matrix = codes.reshape([split[at] for at in order]).transpose(np.argsort(order)).reshape(k, n)
    return matrix.astype(np.int16) - 2 ** (bits - 1)


def _swapped() -> bool:
    """Domains and claims unpack too, where no reference is running."""
    return arithmetic(None) is not None and mistake("the two int4 of each byte were swapped")


def _scale_shape(k: int, n: int, group_size: int, arch: int = 80) -> Shape:
    if k % 64 or n % 16 or not k * n:
        raise InvalidArgument(f"a weight of [{k}, {n}] is not whole tiles of [64, 16]")
    if group_size not in (-1, 64, 128) or arch not in _ARCHS:
        raise InvalidArgument(f"group_size must be -1, 64 or 128, and arch one of {', '.join(map(str, _ARCHS))}")
    return (n,) if group_size < 0 else (-(-k // group_size), n)


def _spread(scale: np.ndarray, k: int, group_size: int) -> np.ndarray:
    """In a shape that broadcasts with the [k, n] matrix."""
    return scale if group_size < 0 else scale[np.arange(k) // group_size]


def _quantize_shapes(x: Any, algo: str, arch: int, group_size: int) -> list[Shape]:
    if x.ndim != 2:
        raise InvalidArgument(f"x must be a matrix, not of shape {list(x.shape)}")
    return [(x.shape[1] * _bits(algo) // 8, x.shape[0]), _scale_shape(x.shape[0], x.shape[1], group_size, arch)]


def _work(x: Any) -> int:
    """Each element is moved several times on its way into the layout."""
    return 8 * x.size


def _of_a_model(attr: str, prefix: str, **shapes: str) -> list[Form]:
    """Some channels of a 7B model's layer, in the two usual formats."""
    return [Form(shapes, {attr: prefix + kind, "group_size": size}) for kind, size in (("int8", -1), ("int4", 128))]


_MODES: dict[str, Any] = {"arch": tries(70, 86), "group_size": tries(64, 128)}


@kernel(
    Family(
        _quantize_shapes,
        Form({"x": "64*k 16"}),
        Form({"x": "64*k 16*n"}, role=Role.VARIANT),
        Form({"x": "128*k 64*n"}, role=Role.VARIANT),
        # A comparison and a division.
        cost=lambda x: (None, 2 * x.size),
        work=_work,
        chosen=lambda: _of_a_model("algo", "weight_only_", x="4096 320"),
    ),
    HALF,
    "out scale",
    out="int8",
    scale=lambda kernel, algo: "float32" if algo == "llm.int8" else kernel,
    **_MODES,
)
def weight_quantize(
    x: Value,
    algo: Literal["weight_only_int8", "weight_only_int4", "llm.int8"] = "weight_only_int8",
    arch: int = 80,
    group_size: int = -1,
) -> tuple[Claim, Value]:
    """scale is the largest |x| of a column, or of `group_size` rows of it, over 127 or 7. out is round(x/scale).

    That may use the scale before or after it is rounded, and a tie may go either way. For llm.int8, out is transposed.
    Otherwise it has CUTLASS's layout for `arch`, or any that the backend's own weight_dequantize or weight_only_linear
    reads. A group that is not finite is unspecified, and w4a8 and w4afp8 are refused.
    Read in Paddle 3.3.1's CPU kernel; run against it and PyTorch.
    """
    most, size = _largest(algo), x.shape[0] if group_size < 0 else group_size
    peak = np.maximum.reduceat(np.abs(x.numbers), np.arange(0, x.shape[0], size))
    rounded = format_of("float32" if algo == "llm.int8" else arithmetic().dtype).rounded(peak / most)
    # A quotient has a few roundings of float32, whose numbers are far apart where the scale is subnormal in it too.
    share = 4 * arithmetic().roundoff + arithmetic().accumulator.smallest * most / peak
    before, after = (x.numbers / _spread(each, x.shape[0], size) for each in (peak / most, rounded.astype(np.float64)))
    reach = _spread(np.where(np.isfinite(peak), 0.5 + share * most, np.inf), x.shape[0], size)
    low, high = np.fmin(before, after).clip(-most, most) - reach, np.fmax(before, after).clip(-most, most) + reach

    def right(own: np.ndarray) -> np.ndarray:
        q = unpacked(own, algo, arch)
        return ~((q < low) | (q > high))

    scale = open_at(Condition(~np.isfinite(peak)), value(peak) / most)
    out = Valid(
        packed(np.nan_to_num(np.rint(before)), algo, arch),
        Holds("unpacked, it must be x over its scale, rounded", right),
    )
    return out, scale[0] if group_size < 0 else scale


class Scales(Domain):
    """Finite, not negative, and unlike their neighbours."""

    shuffles = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        return np.abs(np.nan_to_num(drawn, nan=1, posinf=1, neginf=0)) / 64


@dataclass(frozen=True)
class _Weights(MadeBy):
    """Each group has its largest code, as real ones do. So a matrix of the codes quantises to those codes."""

    def _how(self, arguments: Any) -> dict[str, Any]:
        algo = arguments.get("algo") or f"weight_only_{arguments['weight_dtype']}"
        return {"algo": algo, "arch": arguments.get("arch", 80), "group_size": arguments["group_size"]}

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        algo, arch, _ = self._how(arguments).values()
        if drawn.ndim != 2 or drawn.shape[1] % 64 or drawn.shape[0] * 8 // _bits(algo) % 16:
            return np.zeros(drawn.shape)
        k, n, most = drawn.shape[1], drawn.shape[0] * 8 // _bits(algo), _largest(algo)
        q = rng.integers(-most, most + 1, (k // 64, 64, n), np.int8)
        places = (k // 64, 1, n)
        np.put_along_axis(q, rng.integers(64, size=places), rng.choice([-most, most], places), 1)
        return packed(q.reshape(k, n), algo, arch)

    def source(self, array: np.ndarray, arguments: Any) -> dict[str, Any] | None:
        how = self._how(arguments)
        q = unpacked(array, how["algo"], how["arch"])
        peaks = np.maximum.reduceat(
            np.abs(q), np.arange(0, len(q), len(q) if how["group_size"] < 0 else how["group_size"])
        )
        return {"x": q.astype(np.float32), **how} if (peaks == _largest(how["algo"])).all() else None

    def binding(self, given: Any) -> bool:
        return given["algo"] == "llm.int8"

    def probe(self, reader: Definition, given: Any, made: Any) -> dict[str, Any] | None:
        """Scales of 1 and, for a product, the identity."""
        shared = {"group_size": given["group_size"]}
        ones = np.ones(_scale_shape(*given["x"].shape, **shared), given["x"].dtype)
        if reader.name == "weight_dequantize":
            return {"scale": ones, "algo": given["algo"], **shared} if given["arch"] == 80 else None
        if len(given["x"]) > _WIDEST_IDENTITY:
            return None
        x = np.eye(len(given["x"]), dtype=ones.dtype)
        return {"x": x, "weight_scale": ones, "weight_dtype": given["algo"][-4:], "arch": given["arch"], **shared}

    def revealed(self, given: Any, outputs: Any) -> np.ndarray:
        q = np.nan_to_num(outputs["out"].astype(np.float32), nan=-128)
        return packed(q.clip(-_largest(given["algo"]) - 1, _largest(given["algo"])), given["algo"], given["arch"])


def _channels(weight: Any, words: str) -> tuple[int, int]:
    if weight.ndim != 2:
        raise InvalidArgument(f"the weight must be a matrix, not of shape {list(weight.shape)}")
    return weight.shape[1], weight.shape[0] * 8 // _bits(words)


def _dequantized(weight: Value, scale: Value, algo: str, arch: int, group_size: int) -> np.ndarray:
    scales = scale.numbers
    if group_size > 0 and mistake("each group had the scale of the next"):
        scales = np.roll(scales, -1, 0)
    return unpacked(weight.array, algo, arch) * _spread(scales, weight.shape[1], group_size)


_READ = ("int8", _Weights(weight_quantize, "out"))
_DEQUANTIZE = Family(
    lambda x, algo, group_size: {"scale": _scale_shape(*_channels(x, algo), group_size), "out": _channels(x, algo)},
    Form({"x": "16 64*k"}),
    Form({"x": "16*n 64*k"}, role=Role.VARIANT),
    Form({"x": "64*n 128*k"}, role=Role.VARIANT),
    cost=lambda x, algo: (None, prod(_channels(x, algo))),
    work=_work,
    chosen=lambda: _of_a_model("algo", "weight_only_", x="320 4096"),
)


@kernel(_DEQUANTIZE, HALF, x=_READ, scale=Scales(), group_size=_MODES["group_size"])
def weight_dequantize(
    x: Value,
    scale: Value,
    algo: Literal["weight_only_int8", "weight_only_int4"] = "weight_only_int8",
    group_size: int = -1,
) -> Value:
    """The [k, n] matrix of x's whole numbers, each times its scale. x is weight_quantize's out for arch 80.

    Read in Paddle 3.3.1's GPU kernel; run against PyTorch.
    """
    return value(_dequantized(x, scale, algo, 80, group_size))


def _product_shape(x: Any, k: int, n: int) -> Shape:
    if x.ndim < 2 or x.shape[-1] != k:
        raise InvalidArgument(f"x of {list(x.shape)} cannot be multiplied by a weight of [{k}, {n}]")
    return *x.shape[:-1], n


def _linear_shapes(x: Any, weight: Any, weight_dtype: str, arch: int, group_size: int) -> dict[str, Shape]:
    k, n = _channels(weight, weight_dtype)
    return {"bias": (n,), "weight_scale": _scale_shape(k, n, group_size, arch), "out": _product_shape(x, k, n)}


def _linear_forms(depth: int) -> list[Form]:
    """PHI has a kernel of its own for up to 3 rows."""
    rows = {"m": Role.VARIANT, "b m": Role.VARIANT, "1": Role.VARIANT, "4": Role.CORNER}
    others = (Form({"x": f"{m} {depth}*k", "weight": f"16*n {depth}*k"}, role=role) for m, role in rows.items())
    return [Form({"x": f"m {3 * depth}", "weight": f"16 {3 * depth}"}), *others]


def _scaled_product(x: Value, weight: np.ndarray) -> Value:
    """The weight may be rounded to x's dtype, or its scale may be applied to the sums, which may overflow before."""
    exact = matrix_product(x, value(weight))
    both = either(exact, lambda: matrix_product(x, value(format_of(arithmetic().dtype).rounded(weight))))
    unscaled = 128 * np.abs(np.nan_to_num(x.numbers, posinf=0, neginf=0)).sum(1, keepdims=True)
    return about(both.numbers, both.radius, both.wild | (unscaled > arithmetic().accumulator.largest))


def _chosen_products() -> Iterator[Form]:
    """Kernels change their method with the rows, and split many terms among blocks where the rows are few."""
    yield from _of_a_model("weight_dtype", "", x="2 4096", weight="160 4096")
    for m, k, n, kind, group, absent in in_pairs(
        (1, 3, 5, 8, 16, 33, 64, 130), (1152, 4096, 11008), (64, 192), ("int8", "int4"), (-1, 64, 128), ((), ("bias",))
    ):
        shapes = {"x": f"{m} {k}", "weight": f"{n // 2 if kind == 'int4' else n} {k}", "bias": f"{n}"}
        yield Form(shapes, {"weight_dtype": kind, "group_size": group}, absent=absent)


_LINEAR = Family(
    _linear_shapes,
    *_linear_forms(64),
    cost=lambda x, weight, weight_dtype: (None, 2 * x.size * _channels(weight, weight_dtype)[1]),
    work=lambda x, weight: x.size + 4 * weight.size,
    chosen=_chosen_products,
)


@kernel(_LINEAR, HALF, weight=_READ, weight_scale=Scales(), **_MODES)
def weight_only_linear(
    x: Value,
    weight: Value,
    bias: Value | None,
    weight_scale: Value,
    weight_dtype: Literal["int8", "int4"] = "int8",
    arch: int = 80,
    group_size: int = -1,
) -> Value:
    """x @ w + bias, where weight is weight_quantize's out for `arch`, and w its whole numbers times their scales.

    w may be rounded, and so may the product. Read in Paddle 3.0's GPU kernel; run against PyTorch.
    """
    w = _dequantized(weight, weight_scale, weight_dtype, arch, group_size)
    out = _scaled_product(x.reshape((prod(x.shape[:-1]), len(w))), w)
    return (out if bias is None else stored(out) + bias).reshape((*x.shape[:-1], w.shape[1]))


def _int8_shapes(x: Any, weight: Any) -> dict[str, Shape]:
    k, n = _channels(weight, "int8")
    if k % 16 or n % 16 or not k * n:
        raise InvalidArgument(f"weight of {list(weight.shape)} is not whole tiles of [16, 16]")
    return {"bias": (n,), "weight_scale": (n,), "out": _product_shape(x, k, n)}


@kernel(
    Family(
        _int8_shapes,
        *_linear_forms(16),
        cost=lambda x, weight: (None, 2 * x.size * len(weight)),
        work=lambda x, weight: 4 * x.size + weight.size,
        chosen=lambda: [Form({"x": "5 4096", "weight": "160 4096"}, {"threshold": 3.0})],
    ),
    HALF,
    weight=("int8", Integers(-127, 127)),
    weight_scale=(DtypeRule.ACCUMULATOR, Scales()),
    threshold=tries(0.0, 1.5, 3.0),
)
def llm_int8_linear(x: Value, weight: Value, bias: Value | None, weight_scale: Value, threshold: float = 6.0) -> Claim:
    """x @ (weight·weight_scale)ᵀ + bias, where x is rounded to int8 but for the columns that have an |x| > threshold.

    A row's step is its largest |x| up to the threshold over 127, among all columns or only the rounded ones. A tie may
    go either way, and each part may be rounded. Read in Paddle 3.3.1's GPU kernel; run against PyTorch.
    """
    rows = x.numbers.reshape(prod(x.shape[:-1]), x.shape[-1])
    w, large = weight.numbers.T * weight_scale.numbers, np.abs(rows) > threshold
    outliers = large.any(0)
    apart = stored(_scaled_product(value(rows[:, outliers]), w[outliers]))

    def with_step(among: np.ndarray) -> Value:
        step = np.where(among, np.abs(rows), 0).max(1, keepdims=True) / 127
        quotient = rows[:, ~outliers] / np.where(step > 0, step, 1)
        # The reciprocal of a step this small overflows.
        share = np.where((step > 0) & (step < 1 / arithmetic().accumulator.largest), 256, 4 * arithmetic().roundoff)
        nearest, low, high = epilogues.whole_between(about(quotient, share * np.abs(quotient)), -127, 127)
        rounded = about(nearest * step, np.maximum(high - nearest, nearest - low) * step / 2)
        out = stored(in_any_order(matrix_product(rounded, value(w[~outliers])), [value(step * 127**3), weight_scale]))
        out = open_at(Condition(np.any(np.isnan(rows), 1, keepdims=True)), out + apart)
        return (out if bias is None else stored(out) + bias).reshape((*x.shape[:-1], w.shape[1]))

    differ = outliers.any() and not outliers.all()
    return OneOf(with_step(~large), *([with_step(~large & ~outliers)] if differ else []))
