"""Random outputs, judged by what must hold. Each test is a concentration bound, so none assumes a large sample."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..execute.findings import Cause, Clue, Finding, Sign
from ..inputs.arguments import Arguments
from ..spec.laws import Random

if TYPE_CHECKING:
    from .judge import Judge

# Each test fails a right kernel less than once in e^37, or 10^16, so that a million of them do less than once in 10^9.
_SURPRISE = 37.0


def _finding(name: str, sign: Sign, *facts: Any) -> Finding:
    return Finding(Cause.VALUES, (Clue(sign, name, *facts),), name)


def improbable(name: str, got: np.ndarray, law: Random) -> Finding | None:
    values = got.astype(np.float64).ravel()
    if not (allowed := law.allows(values)).all():
        at = int(np.argmin(allowed))
        return _finding(name, Sign.FORBIDDEN, [int(each) for each in np.unravel_index(at, got.shape)] or "", values[at])
    return _distribution(name, values, law) or _correlation(name, values, law) if values.size else None


def _distribution(name: str, values: np.ndarray, law: Random) -> Finding | None:
    """The Dvoretzky–Kiefer–Wolfowitz inequality, at each value that was drawn and just below it."""
    distinct, counts = np.unique(values, return_counts=True)
    marks = np.concatenate([distinct, np.nextafter(distinct, -np.inf)])
    seen = np.concatenate([counts.cumsum(), counts.cumsum() - counts]) / values.size
    gaps = np.abs(seen - law.cdf(marks))
    if gaps.max() <= np.sqrt(_SURPRISE / (2 * values.size)):
        return None
    at = int(gaps.argmax())
    return _finding(name, Sign.DISTRIBUTION, seen[at], marks[at], float(law.cdf(marks)[at]))


def _split(law: Random) -> tuple[float, float]:
    """A value near the middle that draws fall on both sides of, and the share of them that are at most it."""
    marks = law.quantile(np.array([0.5, 0.0])).astype(np.float64)
    return max(zip(marks.tolist(), law.cdf(marks).tolist(), strict=True), key=lambda mark: mark[1] * (1 - mark[1]))


def _correlation(name: str, values: np.ndarray, law: Random) -> Finding | None:
    """Bernstein's inequality at every distance, which covers neighbours, rows and repeated blocks."""
    mark, share = _split(law)
    count, variance = values.size, share * (1 - share)
    spectrum = np.fft.rfft((values <= mark) - share, 2 << count.bit_length())
    sums = np.fft.irfft(np.abs(spectrum) ** 2)[1:count]
    pairs, surprise = np.arange(count - 1, 0, -1), _SURPRISE + np.log(2 * count)
    # Along a distance the products form a martingale, each step with a variance of at most `variance`.
    excess = np.abs(sums) / (np.sqrt(2 * pairs * variance * surprise) + surprise)
    if count < 2 or excess.max() <= 1:
        return None
    at = int(excess.argmax())
    return _finding(name, Sign.CORRELATED, at + 1, sums[at] / pairs[at] / variance)


def repeatability(
    judge: "Judge", outputs: Mapping[str, Any], call: Callable[[Arguments], Mapping[str, Any] | None]
) -> Finding | None:
    """A fixed seed gives the same values again, and another seed, or none, gives new ones."""
    arguments = judge.arguments
    for name, law in judge.expected.items():
        if not isinstance(law, Random) or law.repeats is None or name not in outputs:
            continue

        def same(other: Arguments, name: str = name) -> bool:
            return np.array_equal((call(other) or {}).get(name, ()), outputs[name])

        share = _split(law)[1]
        telling = -outputs[name].size * np.log(share**2 + (1 - share) ** 2) > _SURPRISE
        if law.repeats and not same(arguments):
            return _finding(name, Sign.UNREPEATABLE)
        if not law.repeats and telling and same(arguments):
            return _finding(name, Sign.REPEATED)
        if law.repeats and law.seed and telling:
            seed = arguments.values[law.seed]
            if same(replace(arguments, values={**arguments.values, law.seed: seed + 1 or 1})):
                return _finding(name, Sign.SEED_IGNORED, law.seed)
    return None
