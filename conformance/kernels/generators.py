"""Kernels that fill a tensor with draws from one law, and a random permutation."""

from math import inf
from typing import Any

import numpy as np

from ..language import *
from . import creation

_SEEDS = tries(42, 2**31 - 1)
_IN_PLACE: dict[str, Any] = {"x": UNREAD, "out": updates("x")}


def _filled(rule: Any, name: str, *samples: dict[str, Any]) -> Family:
    """A large sample with other attributes than the defaults shows a small bias in them."""
    return Family(rule, *of_any_rank(name), *(Form({name: "512 515"}, attrs, Role.CORNER) for attrs in samples))


def _constant(forward: Definition, dtypes: Any = None) -> Definition:
    def reference(out_grad: Value, **attrs: Any) -> Value:
        """Zeros, since nothing is left of x."""
        return zeros(out_grad.shape)

    inert: dict[str, Any] = dict.fromkeys(forward.prototype.attrs, INERT)
    return gradient(forward, "x_grad", name=f"{forward.name}_grad", dtypes=dtypes, out_grad=UNREAD, **inert)(reference)


def _like(x: Any, min: float = 0, max: float = 1, std: float = 0, diag_num: int = 0) -> Shape:
    if diag_num:
        raise InvalidArgument(f"diag_num is {diag_num}; only 0 is specified")
    if not (-inf < min < max < inf and 0 <= std < inf):
        raise InvalidArgument(
            f"std is {std}; it must be finite and not negative" if std else f"{min} to {max} is no range"
        )
    return x.shape


@kernel(
    _filled(_like, "x", {"min": 3, "max": 3.5, "seed": 7}),
    REAL,
    min=tries(0, -100),
    max=tries(0.02, 1000),
    seed=_SEEDS,
    **_IN_PLACE,
    diag_num=INERT,
    diag_step=INERT,
    diag_val=(INERT, tries(1.0)),
)
def uniform_inplace(
    x: Value,
    min: float = -1.0,
    max: float = 1.0,
    seed: int = 0,
    diag_num: int = 0,
    diag_step: int = 0,
    diag_val: float = 1.0,
) -> Random:
    """`uniform` in x's place. A `diag_num` other than 0 is refused."""
    return uniform(min, max, bool(seed), "seed")


@kernel(
    _filled(_like, "x", {"mean": -2, "std": 0.5, "seed": 7}),
    REAL + COMPLEX,
    **{"mean": tries(3), "std": tries(0.02, 10, 0), "seed": _SEEDS, **_IN_PLACE},
)
def gaussian_inplace(x: Value, mean: float = 0.0, std: float = 1.0, seed: int = 0) -> Random:
    """`gaussian` in x's place."""
    return creation.gaussian.reference(x.shape, mean, std, seed)


def _rated(x: Any, lambda_: float) -> Shape:
    if not 0 < lambda_ < inf:
        raise InvalidArgument(f"lambda_ is {lambda_}; it must be positive and finite")
    return x.shape


@kernel(_filled(_rated, "x", {"lambda_": 0.3}), REAL, lambda_=tries(0.01, 2.5, 100), **_IN_PLACE)
def exponential(x: Value, lambda_: float = 1.0) -> Random:
    """Independent exponential draws with the mean 1/lambda_, in x's place. Each call draws new ones."""
    return Random(
        lambda values: -np.expm1(-lambda_ * np.maximum(values, 0)),
        np.isfinite,
        lambda shares: -np.log1p(-shares) / lambda_,
        repeats=False,
        continuous=True,
    )


def _shape(shape: Ints) -> Shape:
    if any(extent < 0 for extent in shape) or len(shape) > MAX_RANK:
        raise InvalidArgument(f"shape is {list(shape)}; it takes up to {MAX_RANK} extents, none negative")
    return tuple(shape)


def _truncated(shape: Ints, std: float, a: float, b: float) -> Shape:
    if not (std > 0 and a < b):
        raise InvalidArgument(f"a normal law with the deviation {std} cannot be cut to the range from {a} to {b}")
    return _shape(shape)


@kernel(
    _filled(_truncated, "shape", {"mean": 3, "std": 0.5, "a": 2.75, "b": 5, "seed": 7}, {"std": 0.02}),
    (*REAL, "bfloat16"),
    mean=tries(0.5),
    std=tries(0.5, 10),
    a=tries(0, -100),
    b=tries(0.75, 100),
    seed=_SEEDS,
    dtype=CHOOSES,
)
def truncated_gaussian_random(
    shape: Ints,
    mean: float = 0.0,
    std: float = 1.0,
    seed: int = 0,
    a: float = -2.0,
    b: float = 2.0,
    dtype: Dtype = None,
) -> Random:
    """`gaussian`, given that each draw is from a to b. Those are values, and not counts of deviations."""
    from scipy.special import ndtr, ndtri

    low, high = ndtr((a - mean) / std), ndtr((b - mean) / std)

    def cdf(values: np.ndarray) -> np.ndarray:
        return np.clip((ndtr((values - mean) / std) - low) / (high - low), 0, 1)

    def quantile(shares: np.ndarray) -> np.ndarray:
        inside = np.clip(mean + std * ndtri(low + shares * (high - low)), a, b)
        return np.select([shares == 0, shares == 1], [a, b], inside)

    return Random(cdf, np.isfinite, quantile, bool(seed), "seed", continuous=True)


def _ranged(low: int, high: int, shape: Ints) -> Shape:
    if low >= high:
        raise InvalidArgument(f"no whole number is from {low} up to {high}")
    return _shape(shape)


# The remainder of a 32-bit number favours part of the second range, and a 32-bit difference cannot hold the third.
_RANGES = [(-3, 14), (0, 3 * 2**29), (-(2**31), 2**31 - 1)]
_INTEGERS = _filled(_ranged, "shape", *({"low": low, "high": high} for low, high in _RANGES))
_BOUNDS: dict[str, Any] = {"low": tries(1, -100_000), "high": tries(10, 50_257), "dtype": CHOOSES}


@kernel(_INTEGERS, ("int32", "int64"), **_BOUNDS)
def randint(low: int = 0, high: int = 2, shape: Ints = None, dtype: Dtype = None) -> Random:  # type: ignore
    """Independent whole numbers from `low` up to `high`, which is left out. Each call draws new ones."""
    return whole_numbers(low, high, False)


@kernel(_INTEGERS, ("int32", "int64"), seed=_SEEDS, **_BOUNDS)
def randint_with_seed(low: int = 0, high: int = 2, shape: Ints = None, dtype: Dtype = None, seed: int = 0) -> Random:  # type: ignore
    """`randint`. A seed fixes the values, unless it is 0."""
    return whole_numbers(low, high, bool(seed), "seed")


def _held(x: Any, from_: int, to: int) -> Shape:
    own = format_of(x.dtype)
    if not own.lowest <= from_ <= to - 1 <= own.largest:
        raise InvalidArgument(f"from {from_} up to {to} is no range of whole numbers in {own.name}")
    return x.shape


@kernel(
    _filled(_held, "x", {"from_": -3, "to": 14}, {"to": 3 * 2**29}, {"from_": -(2**40), "to": 2**41}),
    (*REAL, *HALF, "int32", "int64"),
    **{"from_": tries(1, -100), "to": tries(200, 50_257), **_IN_PLACE},
)
def random(x: Value, from_: int = 0, to: int = 2) -> Drawn:
    """`randint` in x's place. Numbers that the dtype does not hold are rounded, either way."""
    middle, count = np.broadcast_to((from_ + to - 1) / 2, x.shape), to - from_

    def cdf(values: np.ndarray) -> np.ndarray:
        return (values - from_ + 1) / count

    return each_drawn(
        cdf, lambda rng: rng.integers(from_, to, x.shape), middle, count, ends=(from_, to - 1), counts=True
    )


GRADIENTS = [_constant(uniform_inplace), _constant(gaussian_inplace), _constant(random, REAL + HALF)]


def _counted(n: int) -> Shape:
    if n < 0:
        raise InvalidArgument(f"n is {n}; it must not be negative")
    return (n,)


class _Shuffled(Drawn):
    """One permutation cannot show a shuffle that never leaves an element in place, so a short one is drawn often."""

    def across_calls(self, got: np.ndarray, again: Any) -> Any:
        if got.size == 3:
            # A given order is missing from 240 with a chance of e^-43.
            seen = {got.tobytes()}
            if not any(seen.add(np.asarray(again({})).tobytes()) or len(seen) == 6 for _ in range(240)):
                return self.fault(f"takes only {len(seen)} of the 6 orders, in 240 calls")
        # 20 elements have more than e^42 orders.
        return super().across_calls(got, again) if got.size >= 20 else None


# A sort by random keys of too few bits shows only where many of them tie.
_SHUFFLES = Family(_counted, Form({"n": "n"}), work=lambda n: 16 * n, chosen=lambda: [Form({}, {"n": 200_000})])


@kernel(_SHUFFLES, (*REAL, "int32", "int64"), dtype=CHOOSES)
def randperm(n: int, dtype: Dtype = None) -> Drawn:
    """0 to n − 1, in an order that is as likely as any other. Each call draws a new one."""
    each = format_of(arithmetic().dtype).rounded(np.arange(n)).astype(np.float64)

    def allows(values: np.ndarray) -> np.ndarray:
        return (np.sort(values) == each)[np.argsort(np.argsort(values))]

    def quantiles(values: np.ndarray, rng: np.random.Generator) -> list[Quantiles]:
        # Sorted uniform draws in a random order are independent again, and so are their distances from their places.
        shares = np.sort(rng.random(n))[np.argsort(np.lexsort((rng.random(n), values)))]
        moved = (shares - np.arange(n) / n) % 1
        return [Quantiles(shares, shares), Quantiles(moved, moved, of=", less its place,")]

    return _Shuffled((n,), lambda rng: rng.permutation(n), quantiles, allows)
