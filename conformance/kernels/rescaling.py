"""Division by the response of neighbouring channels, or by a spectral norm, and the gradients."""

from collections.abc import Mapping
from math import prod
from typing import Any, Literal

import numpy as np

from ..language import *
from .perturbed import Runs


def _response_shape(x: Any, n: int, k: float, alpha: float, beta: float) -> Shape:
    if x.ndim != 4 or n < 1 or n % 2 == 0 or min(k, alpha, beta) < 0:
        raise InvalidArgument(f"x of {list(x.shape)} needs 4 axes, n must be odd, and no attribute may be negative")
    return x.shape


_RESPONSE = Family(
    _response_shape,
    *(Form({"x": "b c 2 w"}, {"data_format": "NCHW"}), Form({"x": "b h w c"}, {"data_format": "NHWC"}, Role.VARIANT)),
    Form({"x": "b c h w"}, {"data_format": "AnyLayout"}, Role.CORNER),
    Form({"x": "2 c 3 2"}, {"n": 33}, Role.CORNER),
    chosen=lambda: [Form({"x": "1 300 1 2"}, {"n": 259, "data_format": "NCHW"})],
    work=lambda x, n: x.size * n // 2,
)


def _near(terms: Value, n: int, data_format: str) -> Value:
    """Each channel's sum with the n − 1 around it. A kernel may slide it along, and so keep earlier errors."""
    axis, rules = 3 if data_format == "NHWC" else 1, arithmetic()
    around = np.arange(terms.shape[axis])[:, None] + np.arange(n) - n // 2
    inside = ((around >= 0) & (around < len(around))).reshape(-1, n, *[1] * (3 - axis))
    sums = where(inside, terms.moved(lambda array: array.take(around, axis, mode="clip")), 0).sum(axis + 1)
    return _slid(sums, axis) if rules.widens else sums


def _slid(sums: Value, axis: int) -> Value:
    peaks = np.maximum.accumulate(np.nan_to_num(abs(sums.numbers), nan=np.inf, posinf=np.inf) + sums.radius, axis)
    count, wild = 2 * np.arange(sums.shape[axis]).reshape(-1, *[1] * (3 - axis)), peaks > arithmetic().working.largest
    drift = arithmetic().roundings(count) * arithmetic().roundoff * np.where(wild, 0, peaks)
    return about(sums.numbers, sums.radius + drift, sums.wild | wild)


_RESPONSE_TRAITS: dict[str, Any] = {
    "n": tries(1, 3),
    "k": tries(1.0),
    "alpha": tries(1.0, usual=0.25),
    "beta": tries(0.5),
}


@kernel(_RESPONSE, ["float32"], "out mid_out", mid_out=PRIVATE, **_RESPONSE_TRAITS)
def lrn(
    x: Value,
    n: int = 5,
    k: float = 2.0,
    alpha: float = 1e-4,
    beta: float = 0.75,
    data_format: Literal["AnyLayout", "NCHW", "NHWC"] = "AnyLayout",
) -> tuple[Value, Value]:
    """x·mid_out^−beta, where mid_out = k + alpha·Σ x² over the n channels around each. alpha is not divided by n."""
    mid = k + alpha * _near(either(x * x), n, data_format)
    mid = _slid(mid, 3 if data_format == "NHWC" else 1) if arithmetic().widens else mid
    return x * open_at((mid <= 0) | Condition(mid.may_overflow()), power(stored(mid), -beta)), mid


@gradient(lrn, "x_grad", k=INERT)
def lrn_grad(x: Value, out: Value, mid_out: Value, out_grad: Value, **attrs: Any) -> Value:
    """out_grad·mid_out^−beta − 2·alpha·beta·x·Σ out_grad·out/mid_out, over the n channels around each."""
    through = _near(out_grad * out / mid_out, attrs["n"], attrs["data_format"])
    x_grad = out_grad * power(mid_out, -attrs["beta"]) - 2 * value(attrs["alpha"]) * attrs["beta"] * x * through
    return in_any_order(x_grad, [x, out_grad, value(np.abs(out_grad.numbers).max(initial=0))])


def _spectral_shapes(weight: Any, dim: int, power_iters: int) -> dict[str, Shape]:
    if not 2 <= weight.ndim <= 5 or not weight.size or dim not in (0, 1) or power_iters < 0:
        raise InvalidArgument(f"weight of {list(weight.shape)} needs 2 to 5 axes, dim is 0 or 1, and power_iters ≥ 0")
    return {"u": (weight.shape[dim],), "v": (prod(weight.shape) // weight.shape[dim],)}


_SPECTRAL = Family(
    _spectral_shapes,
    *(Form({"weight": "m n"}), Form({"weight": "a b c d"}, role=Role.VARIANT)),
    *(Form({"weight": shape}, {"dim": dim}, Role.CORNER) for shape in ("a b c", "a b c d e") for dim in (0, 1)),
)


def _singular(weight: Value, u: Value, v: Value, attrs: Mapping[str, Any]) -> tuple[Value, ...]:
    """The largest singular value, and its two vectors in shapes that broadcast to weight's."""
    runs, moved = Runs(), np.moveaxis(weight.numbers, attrs["dim"], 0)
    matrix, left, right = moved.reshape(len(moved), -1), u.numbers[None, None], v.numbers[None, None]
    limits, sizes = arithmetic().working, [np.abs(each.numbers).max() for each in (weight, u, v)]

    def unit(vector: np.ndarray) -> np.ndarray:
        sizes.append(np.abs(vector[0]).max())
        norm = runs.off_by(square := vector @ vector.mT, square[0] * runs.of_sum(vector.shape[-1])) ** 0.5
        return runs.kept(vector / runs.kept(norm + attrs["eps"], 2 * sqrt.ulps * runs.roundoff * norm[0]))

    for _ in range(attrs["power_iters"]):
        right = unit(runs.product(left, matrix))
        left = unit(runs.product(right, matrix.T))
    sigma = runs.product(runs.product(right, matrix.T), left.mT)
    room = (limits.largest / weight.size) ** 0.5
    wild = not all(not each or (limits.smallest_normal**0.5 < each * limits.roundoff and each < room) for each in sizes)
    left, right = runs.value(left, wild), runs.value(right, wild).reshape((1, *moved.shape[1:]))
    vectors = left.reshape((-1, *[1] * (weight.ndim - 1))), right
    return runs.value(sigma, wild).reshape(()), *(
        each.moved(lambda a: np.moveaxis(a, 0, attrs["dim"])) for each in vectors
    )


@kernel(_SPECTRAL, REAL, dim=tries(1), power_iters=tries(0, 5), eps=tries(0.25))
def spectral_norm(weight: Value, u: Value, v: Value, dim: int = 0, power_iters: int = 1, eps: float = 1e-12) -> Value:
    """weight/σ, for σ = uᵀ·W·v, where the matrix W has a row for each place along `dim`.

    First, `power_iters` times, v becomes Wᵀ·u and then u becomes W·v, each over its norm plus eps. It is unspecified
    where their squares leave the range.
    """
    return weight / _singular(weight, u, v, {"dim": dim, "power_iters": power_iters, "eps": eps})[0]


def _given_vectors(weight: Value, u: Value, v: Value, dim: int = 0, power_iters: int = 0, eps: float = 1e-12) -> Value:
    """Only without iterations, which it takes for constants, is spectral_norm_grad the gradient."""
    return spectral_norm.reference(weight, u, v, dim, power_iters, eps)


@gradient(
    kernel(_SPECTRAL, REAL, name="spectral_norm", dim=tries(1), eps=tries(0.25))(_given_vectors),
    "weight_grad",
    power_iters=tries(0, 5),
)
def spectral_norm_grad(
    weight: Value, u: Value, v: Value, out_grad: Value, dim: int, power_iters: int = 1, *, eps: float
) -> Value:
    """(out_grad − u·vᵀ·Σ out_grad·weight/σ)/σ, for u and v after their iterations, which count as constants."""
    sigma, left, right = _singular(weight, u, v, {"dim": dim, "power_iters": power_iters, "eps": eps})
    return (
        out_grad - left * right * either((out_grad * (weight / sigma)).sum(), lambda: (out_grad * weight).sum() / sigma)
    ) / sigma
