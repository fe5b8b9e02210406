"""Finds the cause of wrong values in the values themselves. It names one only if that reproduces them."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...backends.dtypes import DTYPES, Format, Numbers, format_of, is_floating
from ...backends.tensors import Shape
from ..numerics.bound import Bound, SumBound
from .findings import Clue, Sign

# Sums are replayed for this many elements, and only up to this length.
_REPLAYED = 12
_LONGEST = 1 << 21
_LANES = 32


@dataclass(frozen=True)
class Sample:
    """One wrong element."""

    index: Shape
    got: Any
    expected: Any
    bound: float
    magnitude: float
    share: float


def number_text(value: Any, dtype: np.dtype) -> str:
    """With enough digits to tell neighbours in the dtype apart."""
    if not is_floating(dtype):
        return str(int(value))
    return f"{value:.{int(format_of(dtype).bits * 0.30103) + 2}g}"


def sequential_sum(terms: np.ndarray, dtype: np.dtype) -> float:
    return float(np.add.accumulate(terms.astype(dtype))[-1]) if len(terms) else 0.0


def pairwise_sum(terms: np.ndarray, dtype: np.dtype) -> float:
    level = terms.astype(dtype)
    while len(level) > 1:
        level = np.concatenate([level[:-1:2] + level[1::2], level[len(level) // 2 * 2 :]])
    return float(level[0]) if len(level) else 0.0


def _in_lanes(terms: np.ndarray, dtype: np.dtype) -> float:
    return pairwise_sum(np.array([sequential_sum(terms[lane::_LANES], dtype) for lane in range(_LANES)]), dtype)


ORDERS = {"sequential": sequential_sum, f"{_LANES} lanes": _in_lanes, "pairwise": pairwise_sum}


def diagnose(samples: Sequence[Sample], bound: Bound, arguments: Mapping[str, Any], suffix: str) -> Clue | None:
    own = format_of(bound.dtype)
    if own.numbers is Numbers.BOOL and samples[0].got > 1:
        return Clue(Sign.BOOL)
    if not is_floating(bound.dtype):
        if own.bits > 1 and len(samples) > 1 and all(sample.got in (own.lowest, own.largest) for sample in samples):
            return Clue(Sign.SATURATES)
        return _held_by(samples, own, ("float32", "float64"))
    got, expected, allowed = (
        np.array([getattr(s, key) for s in samples], float) for key in ("got", "expected", "bound")
    )
    if not np.isfinite(expected[0]):
        return Clue(Sign.NOT_IEEE)
    if np.isnan(got[0]):
        return Clue(Sign.MAKES_NAN)
    if got[0] == expected[0]:
        return Clue(Sign.SIGN_OF_ZERO)
    if (got == 0).all():
        return Clue(Sign.ZERO)
    cause = _scaled(got, expected, allowed, arguments, suffix)
    if isinstance(bound, SumBound) and bound.terms.longest <= _LONGEST:
        sums = [(sample, bound.terms.terms_at(sample.index)) for sample in samples[:_REPLAYED]]
        cause = cause or _miscounted(sums) or _imprecise(sums, own, bound.terms.depth)
    return cause or _held_by(samples, own, ("bfloat16", "float16", "float32"))


def _held_by(samples: Sequence[Sample], own: Format, names: Sequence[str]) -> Clue | None:
    """A narrower dtype that has every wrong value, each near the right one. Few values might be so by chance."""
    for narrow in (format_of(name) for name in names if format_of(name).bits < own.bits):
        near = all(abs(s.got - s.expected) <= 64 * narrow.ulp(np.float64(abs(s.expected))) for s in samples)
        if near and len(samples) > 3 and all(float(narrow.rounded(np.array(float(s.got)))) == s.got for s in samples):
            return Clue(Sign.HELD_BY, narrow.name)
    return None


def _scaled(
    got: np.ndarray, expected: np.ndarray, allowed: np.ndarray, arguments: Mapping[str, Any], suffix: str
) -> Clue | None:
    ratio = got[0] / expected[0]
    if not np.isfinite(ratio) or abs(ratio - 1) < 0.05:
        return None
    slack = 2 * max(1.0, abs(ratio)) * (allowed + np.abs(expected * allowed[0] / expected[0])) + 1e-12 * np.abs(got)
    if len(set(expected)) < 2 or not (np.abs(got - ratio * expected) <= slack).all():
        return None
    if suffix == ".imag" and abs(ratio + 1) < 0.01:
        return Clue(Sign.CONJUGATED)
    for name, value in arguments.items():
        if isinstance(value, float) and value:
            for factor, sign in ((value, Sign.APPLIED_TWICE), (1 / value, Sign.NOT_APPLIED)):
                if abs(ratio / factor - 1) < 0.01:
                    return Clue(sign, ratio, name)
    return Clue(Sign.SCALED, ratio)


def _miscounted(sums: Sequence[tuple[Sample, np.ndarray]]) -> Clue | None:
    """Whether one run of terms, left out or added twice, explains every element, and no other does."""
    sums = [(sample, terms) for sample, terms in sums if len(terms) > 1]
    if not sums or abs(sums[0][0].got - sums[0][0].expected) < 8 * sums[0][0].bound:
        return None
    count, fitting = len(sums[0][1]), set()
    for sign, kind in ((-1, Sign.LEFT_OUT), (1, Sign.ADDED_TWICE)):
        for end in ("last", "first", None):
            fits = []
            for sample, terms in sums:
                runs = terms if end is None else np.cumsum(terms[::-1] if end == "last" else terms)
                fits.append(set(np.flatnonzero(np.abs(sample.expected + sign * runs - sample.got) <= 2 * sample.bound)))
            for at in set.intersection(*fits):
                if end is not None or 0 < at < count - 1:
                    fitting.add((kind, *{"last": (count - 1 - at, count - 1), "first": (0, at), None: (at, at)}[end]))
    # One element of a long sum matches some run by chance, above all with exact values.
    convincing = len(sums) > 3 or (sums[0][0].bound * count * 100 < abs(sums[0][1]).mean() and sums[0][0].got % 0.25)
    return Clue(*fitting.pop(), count) if len(fitting) == 1 and convincing else None


def _imprecise(sums: Sequence[tuple[Sample, np.ndarray]], own: Format, depth: int) -> Clue | None:
    got, exact = np.array([s.got for s, _ in sums]), np.array([terms.sum() for _, terms in sums])
    if own.bits < 24:
        step = own.ulp(np.abs(exact))
        if len(sums) > 3 and np.array_equal(got, np.trunc(exact / step) * step):
            return Clue(Sign.TRUNCATED)
        if all(abs(s.got - total) == abs(s.expected - total) for (s, _), total in zip(sums, exact, strict=True)):
            return Clue(Sign.TIE)
    sign = Sign.ACCUMULATED_IN if max(len(terms) for _, terms in sums) > depth + 2 else Sign.COMPUTED_IN
    narrower = [own.name] if own.bits < 24 else ["float32"] * (own.bits > 24) + ["float16", "bfloat16"]
    for name, add in itertools.product(narrower, ORDERS.values()):
        if np.array_equal(got, [add(terms, DTYPES[name]) for _, terms in sums]):
            return Clue(sign, name)
    return None
