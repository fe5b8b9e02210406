"""Finds the likely cause of wrong values in the values themselves. It never changes a verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...backends.dtypes import DTYPES, is_floating
from ...backends.tensors import Shape
from ..numerics.arithmetic import Origin, accumulator_of, format_of
from ..numerics.bound import Bound, SumBound
from .findings import Clue, Sign

# Sums are replayed for this many elements, and only up to this length.
_REPLAYED = 12
_LONGEST = 1 << 21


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


def diagnose(samples: Sequence[Sample], bound: Bound, arguments: Mapping[str, Any], suffix: str) -> Clue | None:
    if bound.dtype.kind == "b" and samples[0].got > 1:
        return Clue(Sign.BOOL)
    if not is_floating(bound.dtype):
        info = None if bound.dtype.kind == "b" else np.iinfo(bound.dtype)
        if info and len(samples) > 1 and all(sample.got in (info.min, info.max) for sample in samples):
            return Clue(Sign.SATURATES)
        return _through_float(samples) if bound.dtype.itemsize >= 4 else None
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
        tiny = (np.abs(expected) < format_of(bound.dtype).smallest_normal).all()
        # Only in a product can a subnormal input account for a large result.
        lost = isinstance(bound, SumBound) and bound.terms.depth and bound.has_subnormals
        return Clue(Sign.FLUSHED if (tiny or lost) and not bound.rules.flushes else Sign.ZERO)
    scaled = _scaled(got, expected, allowed, arguments, suffix)
    if not isinstance(bound, SumBound):
        return scaled or _rounded(got, expected, bound.dtype)
    replayed = samples[:_REPLAYED] if bound.terms.longest <= _LONGEST else ()
    sums = [(sample, bound.terms.terms_at(sample.index)) for sample in replayed]
    return scaled or _miscounted(sums) or _flushed(samples, bound) or _imprecise(sums, bound)


def _flushed(samples: Sequence[Sample], bound: SumBound) -> Clue | None:
    reach = 8 * bound.terms.longest * format_of(bound.dtype).smallest_normal
    flushed = bound.dtype != np.float16 and all(abs(sample.got - sample.expected) <= reach for sample in samples)
    return Clue(Sign.FLUSHED) if flushed else None


def _rounded(got: np.ndarray, expected: np.ndarray, dtype: np.dtype) -> Clue | None:
    """Whether the result went through a narrower dtype, which then holds it."""
    for narrow in (DTYPES[name] for name in ("bfloat16", "float16", "float32")):
        near = np.abs(got - expected) <= 64 * format_of(narrow).ulp(np.abs(expected))
        if (
            format_of(narrow).bits < format_of(dtype).bits
            and len(got) > 3
            and near.all()
            and (got.astype(narrow) == got).all()
        ):
            return Clue(Sign.COMPUTED_IN, narrow.name)
    return None


def _through_float(samples: Sequence[Sample]) -> Clue | None:
    for name, bits in (("float64", 53), ("float32", 24)):
        if all(abs(s.got - s.expected) << bits - 3 <= abs(s.expected) for s in samples):
            return Clue(Sign.THROUGH_FLOAT, name)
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


def _imprecise(sums: Sequence[tuple[Sample, np.ndarray]], bound: SumBound) -> Clue | None:
    if not sums:
        return None
    output = format_of(bound.dtype)
    got, expected, magnitude = (
        np.array([getattr(s, key) for s, _ in sums]) for key in ("got", "expected", "magnitude")
    )
    error = np.abs(got - expected)
    if output.bits < 24 and (error <= output.ulp(np.abs(expected))).all() and (np.abs(got) < np.abs(expected)).all():
        return Clue(Sign.TRUNCATED) if len(sums) > 3 else None
    if output.bits < 24 and all(abs(s.got - terms.sum()) == abs(s.expected - terms.sum()) for s, terms in sums):
        return Clue(Sign.TIE)
    narrower = [
        DTYPES[name]
        for name in ("float32", "float16", "bfloat16")
        if format_of(DTYPES[name]).bits < accumulator_of(bound.dtype).bits
        and (output.bits >= 24 or name == bound.dtype.name)
    ]
    lengths = np.array([len(terms) for _, terms in sums])
    sign = Sign.ACCUMULATED_IN if lengths.max() > bound.terms.depth + 2 else Sign.COMPUTED_IN
    for narrow in reversed(narrower):
        # A narrow accumulator leaves a result that the narrow dtype holds, and errs about as a replay does.
        held = np.array_equal(got.astype(narrow).astype(np.float64), got)
        replays = [[how(terms, narrow) for _, terms in sums] for how in (sequential_sum, pairwise_sum)]
        reach = np.maximum(np.abs(replays - expected).max(), format_of(narrow).roundoff * magnitude)
        if held and (error <= 4 * reach).all() and (np.isfinite(got).all() or np.array_equal(got, replays[0])):
            return Clue(sign, narrow.name)
    relative = np.max(error / magnitude) / (bound.terms.depth + 1)
    rounds = bound.terms.depth and bound.origin is not Origin.EXACT
    if output.bits == 24 and rounds and 2.0**-19 < relative <= 2.0**-10:
        return Clue(Sign.TF32)
    if output.bits > 24 and 2.0**-36 < relative <= 2.0**-22:
        return Clue(Sign.THROUGH_FLOAT32)
    return None
