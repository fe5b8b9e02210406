"""Random outputs whose elements have laws of their own, or depend on one another.

A draw's quantile under its own law, given the draws before it, is uniform and independent of theirs. So every such
output becomes one sample of one law. Rounding leaves each quantile in an interval, and the tests allow for all of it.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...backends.dtypes import Format, format_of
from ...backends.tensors import Shape
from ..numerics.arithmetic import arithmetic
from .claim import Claim, Outputs
from .findings import Cause, Clue, Finding, Sign
from .randomness import grain_of, is_telling, not_uniform, reach_of

# Past 12 deviations and 64 more, a Poisson, a binomial and a gamma law each have less than e^-64 (Bernstein).
_DEVIATIONS, _MARGIN = 12, 64
_FLOAT = format_of("float32")


@dataclass(frozen=True, eq=False)
class Quantiles:
    """For each draw, the share of its law that is below it, and the share that is at most it. NaN leaves one out."""

    below: np.ndarray
    upto: np.ndarray
    #: Where the draw is one value of a discrete law. Elsewhere rounding hides the place of its quantile between them.
    whole: Any = False
    #: By how much both may be off.
    slack: Any = 0.0
    #: What they are of, after the output's name.
    of: str = ""


@dataclass(eq=False)
class Drawn(Claim):
    """`sample` gives a right output. `quantiles` and `allows` take the kernel's, as float64 in the shape `taken`.

    `allows` says which elements may occur at all. A second call must give new draws.
    """

    taken: Shape
    sample: Callable[[np.random.Generator], Any]
    quantiles: Callable[[np.ndarray, np.random.Generator], Iterable[Quantiles]]
    allows: Callable[[np.ndarray], Any]

    leaves_a_choice = indivisible = True
    miss = "distribution"

    def example(self, rng: np.random.Generator) -> np.ndarray:
        with np.errstate(all="ignore"):
            return np.asarray(self.sample(rng)).reshape(self.shape)

    @property
    def _grain(self) -> float:
        own = format_of(self.slot.rules.dtype)
        return grain_of(own if own.floating else _FLOAT)

    def _values(self, got: np.ndarray) -> np.ndarray:
        return got.astype(np.float64).reshape(self.taken)

    def check(self, got: np.ndarray, outputs: Outputs) -> Finding | None:
        with self.slot.rules.in_force():
            return self._fault(got) if got.size else None

    def _fault(self, got: np.ndarray) -> Finding | None:
        name, values = self.slot.name, self._values(got)
        if not (allowed := np.broadcast_to(self.allows(values), self.taken)).all():
            at = int(np.argmin(allowed))
            index = [int(each) for each in np.unravel_index(at, got.shape)]
            return Finding(Cause.VALUES, (Clue(Sign.FORBIDDEN, name, index or "", values.flat[at]),), name)
        # Any seed will do that the kernel does not use too. A fixed one gives an output the same verdict again.
        rng = np.random.default_rng([0x5EED, got.size])
        return next(filter(None, (self._tested(each, rng) for each in self.quantiles(values, rng))), None)

    def _tested(self, found: Quantiles, rng: np.random.Generator) -> Finding | None:
        inside = found.below + rng.random(found.below.shape) * (found.upto - found.below)
        slack = found.slack + self._grain
        low, high = (
            np.where(found.whole, inside, found.below) - slack,
            np.where(found.whole, inside, found.upto) + slack,
        )
        known = ~np.isnan(low + high)
        name = f"the quantile of {self.slot.name}{found.of}"
        finding = not_uniform(name, low[known].clip(0, 1), high[known].clip(0, 1), rng)
        return finding and Finding(finding.cause, finding.clues, self.slot.name)

    def across_calls(self, got: np.ndarray, again: Callable[[Mapping[str, Any]], Any]) -> Finding | None:
        if not got.size:
            return None
        with self.slot.rules.in_force():
            if not np.all(self.allows(values := self._values(got))):
                return None
            first = next(iter(self.quantiles(values, np.random.default_rng(0))))
            chances = np.minimum(first.upto - first.below + 2 * (first.slack + self._grain), 1)
        if is_telling(-np.nansum(np.log(chances))) and np.array_equal(again({}), got):
            return Finding(Cause.VALUES, (Clue(Sign.REPEATED, self.slot.name),), self.slot.name)
        return None


def each_drawn(
    cdf: Callable[[np.ndarray], np.ndarray],
    sample: Callable[[np.random.Generator], Any],
    mean: np.ndarray,
    deviation: Any,
    *,
    ends: tuple[Any, Any] = (0, np.inf),
    counts: bool = False,
    unless: Any = False,
    dtype: str | None = None,
) -> Drawn:
    """Independent draws, each from a law of its own between the `ends`, whose tails fall as fast as a gamma law's.

    `counts` are whole numbers. The output has this `dtype`, or the kernel's, and is open `unless`.
    """
    own: Format = format_of(dtype or arithmetic().dtype)

    def reach(values: np.ndarray) -> Any:
        if not own.floating:
            return 0
        # A kernel may raise what underflows to the least normal number.
        rounded = reach_of(values, own) + max(own.smallest, _FLOAT.smallest_normal)
        return np.where(np.abs(values) < 2.0**own.bits, 0, rounded) if counts else rounded

    def quantiles(values: np.ndarray, _: np.random.Generator) -> list[Quantiles]:
        moved = reach(values)
        least, most = (
            (np.ceil(values - moved) - 1, np.floor(values + moved)) if counts else (values - moved, values + moved)
        )
        below = np.where(least < ends[0], 0, cdf(np.clip(least, *ends)))
        upto = np.where(most >= ends[1], 1, cdf(np.clip(most, *ends)))
        return [Quantiles(np.where(unless, np.nan, below), upto, counts & (moved == 0))]

    def allows(values: np.ndarray) -> Any:
        moved = reach(values)
        near = np.abs(values - mean) <= moved + _DEVIATIONS * deviation + _MARGIN * (deviation > 0)
        inside = (values >= ends[0] - moved * (ends[0] != 0)) & (values <= ends[1] + moved)
        return near & inside & (not counts or values % 1 == 0) | unless

    return Drawn(mean.shape, sample, quantiles, allows)


def categories(weights: np.ndarray, chosen: np.ndarray, slack: Any = 0.0, without: int = 0) -> list[Quantiles]:
    """Of the indices `chosen` from rows of weights, which `slack` may misjudge by that share of their sum.

    The first `without` of each row are taken as drawn without replacement, and any others are then left out. The
    categories are taken in their own order, and by weight, since each order hides another bias.
    """
    chosen = chosen[..., : without or None]
    own, total, found = np.take_along_axis(weights, chosen, -1), weights.sum(-1, keepdims=True), []
    orders = {"": np.broadcast_to(np.arange(weights.shape[-1]), weights.shape), ", by weight,": np.argsort(weights)}
    for words, order in orders.items():
        places = np.take_along_axis(np.argsort(order), chosen, -1)
        upto, left = np.take_along_axis(np.take_along_axis(weights, order, -1).cumsum(-1), places, -1), total
        if without:
            left = total - (own.cumsum(-1) - own)
            for at in range(chosen.shape[-1] - 1):
                upto[..., at + 1 :] -= own[..., at, None] * (places[..., at + 1 :] > places[..., at, None])
        share = slack + 2.0**-52 * weights.shape[-1]
        found.append(
            Quantiles((upto - own) / left, upto / left, True, np.where(left > 0, share * total / left, 1), words)
        )
    return found


def proportions(least: np.ndarray, most: np.ndarray, concentrations: np.ndarray) -> Quantiles:
    """Of rows between these bounds that follow a Dirichlet law, once they are divided by their sums.

    An element's share of itself and those after it has a beta law. One whose concentration is 0 is left out.
    """
    from scipy.special import betainc

    def after(rows: np.ndarray) -> np.ndarray:
        return rows[..., :0:-1].cumsum(-1)[..., ::-1]

    a, b = concentrations[..., :-1], after(concentrations)

    def cdf(own: np.ndarray, rest: np.ndarray) -> np.ndarray:
        if (a * (1 - a) == 0).all():
            return -np.expm1(-b * np.log1p(own / rest))
        # From the nearer end, since 1 less a share may be far below a roundoff.
        small = own < rest
        tail = betainc(np.where(small, a, b), np.where(small, b, a), np.minimum(own, rest) / (own + rest))
        return np.where(small, tail, 1 - tail)

    below, upto = cdf(least[..., :-1], after(most)), cdf(most[..., :-1], after(least))
    return Quantiles(np.where(a * b > 0, np.nan_to_num(below, nan=0), np.nan), np.nan_to_num(upto, nan=1))


def rounded_from(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The least and the most that these outputs may have been, where none is negative and they may underflow."""
    own = format_of(arithmetic().dtype)
    reach = reach_of(values, own) + max(own.smallest, _FLOAT.smallest_normal)
    return np.maximum(values - reach, 0), values + reach
