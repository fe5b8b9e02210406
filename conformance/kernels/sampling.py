"""Kernels whose inputs give each draw a law of its own. Each call draws anew, and a law that is invalid is open."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..language import *
from . import softmax


@dataclass(frozen=True)
class _Mapped(Domain):
    """A function of draws that are finite."""

    function: Callable[[np.ndarray], np.ndarray]

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        return self.function(np.nan_to_num(drawn).clip(-2e4, 2e4))


# A few chances are exactly 0 or 1. Rates and counts fall on both sides of where samplers change their method.
_CHANCE = _Mapped(lambda drawn: np.where(np.abs(drawn) < 0.1, np.abs(drawn), 0.5 + drawn / 4).clip(0, 1))
_RATE = _Mapped(lambda drawn: np.minimum(np.abs(drawn) + drawn**4, 2e4))
_COUNT = _Mapped(lambda drawn: np.rint(np.minimum(4 * np.abs(drawn) + 10 * drawn**4, 2e4)))
# Far below this, whole rows of gamma draws underflow in float32.
_CONCENTRATION = _Mapped(lambda drawn: 0.1 + np.minimum(np.abs(drawn), 1e4))


def _sampled(rule: Any = lambda: {}, cost: int = 1, **attrs: Any) -> Family:
    """With a large sample, which shows a small bias. A quantile costs as much as `cost` elements."""

    def work(**arguments: Any) -> int:
        return cost * max(getattr(each, "size", 0) for each in arguments.values())

    return Family(rule, *of_any_rank(FIRST), Form({FIRST: "384 387"}, attrs, Role.CORNER), work=work)


def _valid(numbers: np.ndarray, holds: Any) -> tuple[np.ndarray, Any]:
    """With 1 for each that is invalid, and where those are."""
    return np.where(holds, numbers, 1), ~np.asarray(holds)


@kernel(_sampled(), REAL, x=_CHANCE)
def bernoulli_(x: Value) -> Drawn:
    """1 with the chance x, and otherwise 0."""
    p, invalid = _valid(x.numbers, (x.numbers >= 0) & (x.numbers <= 1))
    law: dict[str, Any] = {"ends": (0, 1), "counts": True, "unless": invalid}
    return each_drawn(lambda _: 1 - p, lambda rng: rng.random(p.shape) < p, p, np.sqrt(p * (1 - p)), **law)


@kernel(_sampled(cost=8), REAL, count=_COUNT, prob=_CHANCE, out="int64")
def binomial(count: Value, prob: Value) -> Drawn:
    """How many of `count` trials succeed, each with the chance prob."""
    from scipy.special import betainc

    n, p = count.numbers, prob.numbers
    (n, p), invalid = _valid(np.array([n, p]), (n >= 0) & (n % 1 == 0) & (n < 2**53) & (p >= 0) & (p <= 1))
    law: dict[str, Any] = {"ends": (0, n), "counts": True, "unless": invalid, "dtype": "int64"}

    def cdf(values: np.ndarray) -> np.ndarray:
        return betainc(n - values, values + 1, 1 - p)

    return each_drawn(cdf, lambda rng: rng.binomial(n.astype(np.int64), p), n * p, np.sqrt(n * p * (1 - p)), **law)


def _rates(x: Value) -> tuple[np.ndarray, Any]:
    """A draw may overflow from half of the dtype's range on."""
    return _valid(x.numbers, (x.numbers >= 0) & (x.numbers < min(format_of(arithmetic().dtype).largest / 2, 2**53)))


@kernel(_sampled(cost=4), REAL, x=_RATE)
def poisson(x: Value) -> Drawn:
    """Poisson draws with the means x."""
    from scipy.special import pdtr

    rate, invalid = _rates(x)
    return each_drawn(
        lambda k: pdtr(k, rate), lambda rng: rng.poisson(rate), rate, rate**0.5, counts=True, unless=invalid
    )


@gradient(poisson, "x_grad", out_grad=UNREAD)
def poisson_grad(out_grad: Value) -> Value:
    """Zeros."""
    return zeros(out_grad.shape)


@kernel(_sampled(cost=4), REAL, alpha=_Mapped(lambda drawn: np.maximum(np.abs(drawn), 2.0**-12)))
def standard_gamma(alpha: Value) -> Drawn:
    """Gamma draws of the shapes alpha and the scale 1. One that underflows may be 0 or the least normal number."""
    from scipy.special import gammainc

    a, invalid = _rates(alpha)
    return each_drawn(lambda v: gammainc(a, v), lambda rng: rng.standard_gamma(a), a, a**0.5, unless=invalid | (a == 0))


def _rows(alpha: Any) -> Shape:
    if not alpha.ndim:
        raise InvalidArgument("alpha must have an axis")
    return alpha.shape


def _simplex(rows: np.ndarray) -> np.ndarray:
    """Which elements are in a row of shares that sum to 1."""
    own = format_of(arithmetic().dtype)
    slack = step_error(rows.shape[-1]) + 2 * own.roundoff + rows.shape[-1] * own.smallest
    return (rows >= 0) & (np.abs(rows.sum(-1, keepdims=True) - 1) <= slack)


_ROWS = {"m n": Role.MAIN, "n": Role.VARIANT, "a b n": Role.VARIANT, "a b c d n": Role.CORNER, "20000 3": Role.CORNER}
_DIRICHLET = Family(
    _rows, *(Form({FIRST: x}, role=role) for x, role in _ROWS.items()), work=lambda alpha: 16 * alpha.size
)


@kernel(_DIRICHLET, REAL, alpha=_CONCENTRATION)
def dirichlet(alpha: Value) -> Drawn:
    """Along the last axis, shares that sum to 1, from the Dirichlet law with these concentrations."""
    a, invalid = _valid(alpha.numbers, ((alpha.numbers > 0) & (alpha.numbers < np.inf)).all(-1, keepdims=True))

    def sample(rng: np.random.Generator) -> np.ndarray:
        return (drawn := rng.standard_gamma(a)) / drawn.sum(-1, keepdims=True)

    def quantiles(values: np.ndarray, _: Any) -> list[Quantiles]:
        return [proportions(*rounded_from(np.where(invalid, np.nan, values)), a)]

    return Drawn(a.shape, sample, quantiles, lambda values: _simplex(values) | invalid)


def _samples(x: Any, num_samples: int, replacement: bool) -> Shape:
    most = np.inf if replacement else x.shape[-1] if x.ndim else 0
    if x.ndim not in (1, 2) or not x.shape[-1] or num_samples % 1 or not 1 <= num_samples <= most:
        raise InvalidArgument(f"{num_samples} samples cannot be drawn from each row of {list(x.shape)}")
    return (*x.shape[:-1], int(num_samples))


class _Weights(Domain):
    """Some are 0, but never so many that a row runs out. Some rows are tiny, like the tail of a softmax."""

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        sizes = np.abs(np.nan_to_num(drawn)).clip(2.0**-10, 100)
        if drawn.ndim and arguments["x"].dtype != np.float16:
            sizes = sizes * np.where(rng.random((*drawn.shape[:-1], 1)) < 0.3, 2.0**-40, 1)
        needed = 1 if arguments["replacement"] else arguments["num_samples"]
        spare = np.argsort(rng.random(drawn.shape)) >= needed if drawn.ndim else False
        return np.where(spare & (rng.random(drawn.shape) < 0.2), 0, sizes)


_MULTINOMIAL = Family(
    _samples,
    Form({"x": "m n", "num_samples": "k"}),
    Form({"x": "n*k", "num_samples": "k"}, role=Role.VARIANT),
    Form({"x": "m n", "num_samples": "1"}, role=Role.VARIANT),
    *(Form({"x": x, "num_samples": k}, role=Role.CORNER) for x, k in [("30000 5", "3"), ("8 50257", "1"), ("n", "n")]),
    Form({"x": "3 7", "num_samples": "50000"}, {"replacement": True}, Role.CORNER),
    work=lambda x, num_samples, replacement: x.size * (2 + (not replacement) * num_samples // 32),
)
# Each draw without replacement is set against all those before it, so only a row's first few are.
_FOLLOWED = 32


@kernel(_MULTINOMIAL, REAL, x=_Weights(), out="int64")
def multinomial(x: Value, num_samples: Scalar, replacement: bool = False) -> Drawn:
    """Indices into each row, with chances in proportion to its weights, and in the order in which they were drawn.

    Unless `replacement`, each is drawn from those that are left. A row with too few positive weights is open.
    """
    count, (*batch, n), w = int(num_samples), x.shape, x.numbers
    enough = (w > 0).sum(-1, keepdims=True) >= (1 if replacement else count)
    w, invalid = _valid(w, enough & ((w >= 0) & (w < arithmetic().working.largest / n)).all(-1, keepdims=True))

    def sample(rng: np.random.Generator) -> np.ndarray:
        rows = (rng.choice(n, count, replacement, row / row.sum()) for row in w.reshape(-1, n))
        return np.array(list(rows), np.int64)

    def allows(values: np.ndarray) -> np.ndarray:
        chosen, order = values.clip(0, n - 1).astype(np.int64), np.argsort(values)
        again = np.diff(np.take_along_axis(values, order, -1), prepend=np.nan) == 0
        fresh = replacement | ~np.take_along_axis(again, np.argsort(order), -1)
        return (values == chosen) & (np.take_along_axis(w, chosen, -1) > 0) & fresh | invalid

    def quantiles(values: np.ndarray, _: Any) -> list[Quantiles]:
        # A running sum of the weights may round the same way at each step.
        slack, chosen = (n + count * (not replacement)) * arithmetic().running.roundoff, values.clip(0, n - 1)
        return categories(np.where(invalid, np.nan, w), chosen.astype(np.int64), slack, _FOLLOWED * (not replacement))

    return Drawn((*batch, count), sample, quantiles, allows)


class _Tempered(Rowwise):
    def __init__(self, only: float | None = None) -> None:
        super().__init__()
        self._only, self.work = only, lambda x: 4 * x.size

    def shapes(self, root: Any, arguments: Any) -> dict[str, Any]:
        if not 0 < (temperature := arguments["temperature"]) < np.inf or self._only not in (None, temperature):
            raise InvalidArgument(f"temperature is {temperature}; it must be {self._only or 'positive and finite'}")
        return super().shapes(root, arguments)


@kernel(_Tempered(), REAL, temperature=tries(0.3, 2.5))
def gumbel_softmax(x: Value, temperature: float = 1.0, hard: bool = False, axis: int = -1) -> Drawn:
    """softmax((x + g)/temperature) along `axis`, for independent Gumbel draws g. If `hard`, 1 at its peak and else 0.

    A row is open if its peak is not finite, or if it may overflow.
    """
    logits, rules = np.moveaxis(x.numbers, axis, -1), arithmetic()
    sizes = np.abs(np.where(logits == -np.inf, 0, logits))
    held = (sizes < rules.working.largest / 4 * min(temperature, 1)).all(-1, keepdims=True)
    logits, invalid = _valid(logits, held & (logits > -np.inf).any(-1, keepdims=True))
    peak = logits.max(-1, keepdims=True, initial=-np.inf)
    # x + g, its quotient and its distance from the peak are each rounded. A float32 g is less than 17.
    blur = step_error(0) * (sizes + np.abs(peak) + 17) + temperature * step_error(0)

    def sample(rng: np.random.Generator) -> np.ndarray:
        noisy = (logits - peak + rng.gumbel(size=logits.shape)) / temperature
        powers = np.exp(noisy - noisy.max(-1, keepdims=True, initial=-np.inf))
        return np.moveaxis(powers == 1 if hard else powers / powers.sum(-1, keepdims=True), -1, axis).astype(float)

    def allows(values: np.ndarray) -> np.ndarray:
        rows = np.moveaxis(values, axis, -1)
        right = (rows * (1 - rows) == 0) & (rows.sum(-1, keepdims=True) == 1) if hard else _simplex(rows)
        return np.moveaxis(right & ((logits > -np.inf) | (rows <= _least() * (not hard))) | invalid, -1, axis)

    def quantiles(values: np.ndarray, _: Any) -> list[Quantiles]:
        rows, weights = np.moveaxis(values, axis, -1), np.where(invalid, np.nan, np.exp(logits - peak))
        if hard:
            # A kernel may look for the peak among the rounded shares.
            tied = 2 * temperature * format_of(rules.dtype).roundoff + np.max(
                blur, -1, keepdims=True, initial=0, where=logits >= peak - 40
            )
            return categories(weights, rows.argmax(-1)[..., None], np.minimum(np.expm1(2 * tied), 1))
        return [_races(logits - peak, *rounded_from(np.where(invalid, np.nan, rows)), temperature, blur)]

    return Drawn(x.shape, sample, quantiles, allows)


def _least() -> float:
    return float(rounded_from(np.zeros(()))[1])


def _races(logits: np.ndarray, least: np.ndarray, most: np.ndarray, temperature: float, blur: np.ndarray) -> Quantiles:
    """exp(−g) is exponential, and in proportion to exp(x)/outᵗ. So its shares of its row's sum are uniform.

    Only the largest logits of a row are looked at, since the shares of the others may underflow.
    """
    kept = logits > temperature * np.log(_least()) / 4
    ends = (np.exp(logits - temperature * np.log(out) + sign * blur) for out, sign in ((most, -1), (least, 1)))
    low, high = (np.where(kept, each, 0) for each in ends)
    return proportions(low, high, kept * 1.0)


@gradient(gumbel_softmax.restricted(_Tempered(only=1)), "dx")
def gumbel_softmax_grad(out: Value, dout: Value, axis: int) -> Value:
    """`softmax_grad`. It is not given the temperature, so it is the gradient of (x + g)/temperature."""
    return softmax.softmax_grad.reference(out, dout, axis)


def _sloped(x: Any, lower: float, upper: float) -> Shape:
    if not 0 <= lower <= upper <= 1:
        raise InvalidArgument(f"lower and upper are {lower} and {upper}; they must ascend, from 0 to 1")
    return x.shape


@kernel(_sampled(_sloped), (*REAL, "float16"), "out noise", lower=tries(0, 0.3), upper=tries(0.9))
def rrelu(
    x: Value, lower: float = 0.125, upper: float = 1 / 3, is_test: bool = False, *, noise: Returned
) -> tuple[Value, Drawn | Value]:
    """x·noise. Where x < 0, noise is uniform from `lower` to `upper`, or with `is_test` their mean. Else it is 1."""
    negative = x.numbers < 0
    if is_test:
        slope = stored(value(lower) + upper, "float32") / 2
        return where(negative, stored(slope) * x, x), where(negative, slope, 1)

    def sample(rng: np.random.Generator) -> np.ndarray:
        return np.where(negative, rng.uniform(lower, upper, x.shape), 1)

    mean, ends = (
        np.where(negative, (lower + upper) / 2, 1),
        (np.where(negative, lower, 1), np.where(negative, upper, 1)),
    )
    law = each_drawn(lambda v: (v - lower) / (upper - lower), sample, mean, 1, ends=ends, unless=~negative)
    ones = replace(law, allows=lambda values: np.where(negative, law.allows(values), values == 1))
    return where(negative, stored(value(noise.numbers.astype(float))) * x, x), ones


@gradient(rrelu, "x_grad", dtypes=REAL)
def rrelu_grad(x: Value, noise: Value, out_grad: Value) -> Value:
    """out_grad where x > 0, and elsewhere out_grad·noise."""
    return where(x.numbers > 0, out_grad, noise * out_grad)
