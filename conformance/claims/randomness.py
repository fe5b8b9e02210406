"""Random outputs, judged by what must hold. Each test is a concentration bound, so none assumes a large sample."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import log
from typing import Any, cast

import numpy as np

from ...backends.dtypes import Format, format_of
from .claim import Slot
from .findings import Cause, Clue, Finding, Sign

# Each test fails a right kernel less than once in e^37, or 10^16, so that a million of them do less than once in 10^9.
_SURPRISE = 37.0
# The statistics take this many values at a time, and look at three times this many of their ranks.
_TESTED, _RANKS = 1 << 21, 200


@dataclass(frozen=True, eq=False)
class Law:
    """The distribution of independent draws."""

    #: The share of draws that are at most each value. It is 0 and 1 outside the range.
    cdf: Callable[[np.ndarray], np.ndarray]
    #: Which values may occur at all.
    allows: Callable[[np.ndarray], np.ndarray]
    #: The inverse of `cdf`.
    quantile: Callable[[np.ndarray], np.ndarray]
    #: Whether a second call must give the same values, or must give new ones. None leaves it open.
    repeats: bool | None = None
    #: The attribute whose every other value must give other draws.
    seed: str | None = None
    #: Real numbers, which a kernel rounds. The parts of a complex one are two draws.
    continuous: bool = False


def _finding(name: str, sign: Sign, *facts: Any) -> Finding:
    return Finding(Cause.VALUES, (Clue(sign, name, *facts),), name)


def improbable(name: str, got: np.ndarray, law: Law) -> Finding | None:
    flat = got.reshape(-1).view(np.real(got).dtype)
    for start in range(0, flat.size, _TESTED):
        values = flat[start : start + _TESTED].astype(np.float64)
        if not (allowed := law.allows(values) & _in_range(values, law, flat.dtype)).all():
            at = int(np.argmin(allowed))
            index = np.unravel_index((start + at) * got.size // flat.size, got.shape)
            return _finding(name, Sign.FORBIDDEN, [int(each) for each in index] or "", values[at])
    if not flat.size:
        return None
    runs = np.array_split(flat, -(-flat.size // _TESTED))
    for run in runs:
        values = run.astype(np.float64)
        found = _tails(name, values, law, format_of(flat.dtype)) if law.continuous else _distribution(name, values, law)
        if found:
            return found
    return _correlation(name, runs, law)


def _in_range(values: np.ndarray, law: Law, dtype: np.dtype) -> Any:
    """Each end may have been rounded either way, as an attribute, and again as a result."""
    if not law.continuous:
        return True
    low, high = ends = law.quantile(np.array([0.0, 1.0]))
    held = ends.astype(np.float32).astype(dtype).astype(np.float64) == ends
    slack = np.where(held, 0.0, np.maximum(format_of(dtype).ulp(np.abs(ends)), 2.0**-24 * np.abs(ends)))
    return (values >= low - slack[0]) & (values <= high + slack[1])


def _tails(name: str, values: np.ndarray, law: Law, limits: Format) -> Finding | None:
    """Chernoff's bound at each rank, which is sharp in the tails too.

    A value may be two ulps from the real number that was drawn, and a generator may have no more bits than the dtype.
    """
    values, count, ranks = np.sort(values), values.size, _ranks(values.size)
    marks, grain = values[ranks - 1], grain_of(limits)
    reach = reach_of(marks, limits)
    if not (worst := _misranked(law.cdf(marks - reach) - grain, law.cdf(marks + reach) + grain, ranks, count)):
        return None
    side, at = worst
    share = np.searchsorted(values, marks[at], "left" if side else "right") / count
    return _finding(name, Sign.DISTRIBUTION, share, marks[at], float(law.cdf(marks)[at]))


def grain_of(limits: Format) -> float:
    """The step between the uniform numbers that a kernel may draw."""
    return 2 * max(limits.roundoff, 2.0**-24)


def reach_of(values: np.ndarray, limits: Format) -> np.ndarray:
    """How far each may be from the real number that was drawn."""
    return 2 * np.maximum(limits.ulp(np.abs(values)), grain_of(limits) * np.abs(values) / 2)


def _ranks(count: int) -> np.ndarray:
    ranks = np.unique(np.rint(np.geomspace(1, count, _RANKS)).astype(int))
    return np.unique([*ranks, *(count + 1 - ranks), *np.linspace(1, count, _RANKS).astype(int)])


def _misranked(low: np.ndarray, high: np.ndarray, ranks: np.ndarray, count: int) -> tuple[int, int] | None:
    """If uniform draws of these ranks cannot lie between low and high: whether they are too large, and the worst."""
    from scipy.special import rel_entr

    seen = np.array([ranks, ranks - 1]) / count
    nearest = np.minimum(high, seen[0]), np.maximum(low, seen[1])
    surprise = count * (rel_entr(seen, nearest) + rel_entr(1 - seen, 1 - np.array(nearest)))
    side, at = np.unravel_index(surprise.argmax(), surprise.shape)
    return None if surprise.max() <= _SURPRISE + np.log(surprise.size) else (int(side), int(at))


def not_uniform(name: str, low: np.ndarray, high: np.ndarray, rng: np.random.Generator) -> Finding | None:
    """Whether no independent, uniform draws from 0 to 1 can lie between these bounds."""
    if not (count := low.size):
        return None
    ranks = _ranks(count)
    least, most = (np.sort(each)[ranks - 1] for each in (low, high))
    if worst := _misranked(least, most, ranks, count):
        side, at = worst
        mark = float((least if side else most)[at])
        return _finding(name, Sign.DISTRIBUTION, (ranks[at] - side) / count, mark, mark)
    # A coin stands in for each that may be on either side of the middle. That is right but for those themselves.
    unsure = (low <= 0.5) & (high > 0.5)
    sides = np.where(unsure, rng.random(count) < 0.5, low > 0.5)
    coin = Law(lambda values: np.where(values < 1, 0.5, 1.0), np.isfinite, lambda shares: shares > 0.5)
    return _correlation(name, np.array_split(sides, -(-count // _TESTED)), coin, int(unsure.sum()))


def _distribution(name: str, values: np.ndarray, law: Law) -> Finding | None:
    """The Dvoretzky–Kiefer–Wolfowitz inequality, at each value that was drawn and just below it."""
    distinct, counts = np.unique(values, return_counts=True)
    marks = np.concatenate([distinct, np.nextafter(distinct, -np.inf)])
    seen = np.concatenate([counts.cumsum(), counts.cumsum() - counts]) / values.size
    gaps = np.abs(seen - law.cdf(marks))
    if gaps.max() <= np.sqrt(_SURPRISE / (2 * values.size)):
        return None
    at = int(gaps.argmax())
    return _finding(name, Sign.DISTRIBUTION, seen[at], marks[at], float(law.cdf(marks)[at]))


def _split(law: Law, values: np.ndarray) -> tuple[float, float]:
    """A value near the middle that draws fall on both sides of, and the share of them that are at most it."""
    marks = law.quantile(np.array([0.5, 0.0])).astype(np.float64)
    if law.continuous:
        # Rounding moves the share, by much in a narrow range of a narrow dtype.
        return marks[0], float(np.mean(np.real(values).astype(np.float64) <= marks[0])) if values.size else 0.0
    return max(zip(marks.tolist(), law.cdf(marks).tolist(), strict=True), key=lambda mark: mark[1] * (1 - mark[1]))


def _correlation(name: str, runs: Sequence[np.ndarray], law: Law, unsure: int = 0) -> Finding | None:
    """Within each run, which covers neighbours and rows, and with the first, which covers a generator that restarts.

    So many values may be `unsure`, and each of those is in two products.
    """
    from scipy import fft

    width, start, first = len(runs[0]), 0, None
    length = cast(int, fft.next_fast_len(2 * width, real=True))
    for run in runs:
        mark, share = _split(law, run)
        count, variance = len(run), share * (1 - share)
        # In float32 each sum is off by less than 1, and no bound is below _SURPRISE.
        spectrum = np.asarray(fft.rfft((run.astype(np.float64) <= mark) - np.float32(share), length))
        sums = np.asarray(fft.irfft(spectrum * spectrum.conj(), length))
        found = _excess(name, sums[1:count], 1, np.arange(count - 1, 0, -1, dtype=np.float32), variance, unsure)
        if first is None:
            first = spectrum.conj(), variance
        elif not found:
            sums = np.asarray(fft.irfft(spectrum * first[0], length))
            sums = np.concatenate([sums[length - width + 1 :], sums[:count]])
            rising = np.arange(1, len(sums) + 1, dtype=np.float32)
            found = _excess(
                name, sums, start - width + 1, np.minimum(rising, rising[::-1]), max(variance, first[1]), unsure
            )
        if found:
            return found
        start += count
    return None


def _excess(
    name: str, sums: np.ndarray, nearest: int, pairs: np.ndarray, variance: float, unsure: int
) -> Finding | None:
    """Bernstein's inequality for the `sums` of `pairs` products, at each distance from the `nearest` on."""
    surprise = _SURPRISE + log(2 * len(sums) + 2)
    # Along a distance the products form a martingale, each step with a variance of at most `variance`.
    excess = (np.abs(sums) - unsure) / (np.sqrt(pairs * (2 * variance * surprise)) + surprise)
    if excess.max(initial=0) <= 1:
        return None
    at = int(excess.argmax())
    return _finding(name, Sign.CORRELATED, nearest + at, float(sums[at] / pairs[at]) / variance)


def is_telling(surprise: float) -> bool:
    """Whether what has a chance of e^−surprise never happens to a right kernel."""
    return surprise > _SURPRISE


def repeatability(slot: Slot, got: np.ndarray, law: Law, again: Callable[[Mapping[str, Any]], Any]) -> Finding | None:
    """A fixed seed gives the same values again, and another seed, or none, gives new ones."""
    if law.repeats is None:
        return None
    share = _split(law, got)[1]
    telling = is_telling(-got.size * np.log(share**2 + (1 - share) ** 2) / (1 + law.continuous))
    if law.repeats and not np.array_equal(again({}), got):
        return _finding(slot.name, Sign.UNREPEATABLE)
    if not law.repeats and telling and np.array_equal(again({}), got):
        return _finding(slot.name, Sign.REPEATED)
    if (
        law.repeats
        and law.seed
        and telling
        and np.array_equal(again({law.seed: slot.arguments[law.seed] + 1 or 1}), got)
    ):
        return _finding(slot.name, Sign.SEED_IGNORED, law.seed)
    return None
