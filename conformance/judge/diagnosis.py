"""Names the likely cause of wrong values, in a kernel author's words. It never changes a verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...backends.dtypes import DTYPES, is_floating
from ...backends.tensors import Shape
from ..spec.precision import accumulator_of, format_of
from .bound import Bound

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


def diagnose(samples: Sequence[Sample], bound: Bound, arguments: Mapping[str, Any], suffix: str) -> str | None:
    if bound.dtype.kind == "b" and samples[0].got > 1:
        return "a bool must be stored as 0 or 1"
    if not is_floating(bound.dtype):
        info = None if bound.dtype.kind == "b" else np.iinfo(bound.dtype)
        if info and len(samples) > 1 and all(sample.got in (info.min, info.max) for sample in samples):
            return "it saturates, where integers must wrap"
        return _through_float(samples) if bound.dtype.itemsize >= 4 else None
    got, expected, allowed = (
        np.array([getattr(s, key) for s in samples], float) for key in ("got", "expected", "bound")
    )
    if not np.isfinite(expected[0]):
        return "NaN and infinity must appear where IEEE 754 puts them"
    if np.isnan(got[0]):
        return "no term of this element makes a NaN"
    if (got == 0).all():
        tiny = (np.abs(expected) < format_of(bound.dtype).smallest_normal).all() or bound.has_subnormals
        return _FLUSHED if tiny else "every wrong element is 0"
    replayed = samples[:_REPLAYED] if bound.terms.longest <= _LONGEST else ()
    sums = [(sample, bound.terms.terms_at(sample.index)) for sample in replayed]
    return (
        _scaled(got, expected, allowed, arguments, suffix)
        or _miscounted(sums)
        or (_FLUSHED if _flushed(samples, bound) else None)
        or _imprecise(sums, bound)
    )


_FLUSHED = "subnormals were flushed to zero; if the device does so by design, pass --allow flush-subnormals"


def _flushed(samples: Sequence[Sample], bound: Bound) -> bool:
    reach = 8 * bound.terms.longest * format_of(bound.dtype).smallest_normal
    return bound.dtype != np.float16 and all(abs(sample.got - sample.expected) <= reach for sample in samples)


def _through_float(samples: Sequence[Sample]) -> str | None:
    for name, bits in (("float64", 53), ("float32", 24)):
        if all(abs(s.got - s.expected) << bits - 3 <= abs(s.expected) for s in samples):
            return f"the error is what passing integers through {name} would give"
    return None


def _scaled(
    got: np.ndarray, expected: np.ndarray, allowed: np.ndarray, arguments: Mapping[str, Any], suffix: str
) -> str | None:
    ratio = got[0] / expected[0]
    if not np.isfinite(ratio) or abs(ratio - 1) < 0.05:
        return None
    slack = 2 * max(1.0, abs(ratio)) * (allowed + np.abs(expected * allowed[0] / expected[0])) + 1e-12 * np.abs(got)
    if len(set(expected)) < 2 or not (np.abs(got - ratio * expected) <= slack).all():
        return None
    if suffix == ".imag" and abs(ratio + 1) < 0.01:
        return "the result is conjugated"
    for name, value in arguments.items():
        if isinstance(value, float) and value:
            for factor, words in ((value, "applied once too often"), (1 / value, "not applied")):
                if abs(ratio / factor - 1) < 0.01:
                    return f"the wrong elements are {ratio:.4g} times the expected, as if {name} was {words}"
    return f"the wrong elements are {ratio:.4g} times the expected"


def _miscounted(sums: Sequence[tuple[Sample, np.ndarray]]) -> str | None:
    """Whether one run of terms, left out or added twice, explains every element, and no other does."""
    sums = [(sample, terms) for sample, terms in sums if len(terms) > 1]
    if not sums or abs(sums[0][0].got - sums[0][0].expected) < 8 * sums[0][0].bound:
        return None
    count, fitting = len(sums[0][1]), set()
    for sign, verb in ((-1, "left out"), (1, "added twice")):
        for end in ("last", "first", None):
            fits = []
            for sample, terms in sums:
                runs = terms if end is None else np.cumsum(terms[::-1] if end == "last" else terms)
                fits.append(set(np.flatnonzero(np.abs(sample.expected + sign * runs - sample.got) <= 2 * sample.bound)))
            for at in set.intersection(*fits):
                if end is not None or 0 < at < count - 1:
                    run = f"term {at}" if end is None else f"the {end} {at + 1} terms" if at else f"the {end} term"
                    fitting.add(f"the error is what {run} of {count} being {verb} would give")
    # One element of a long sum matches some run by chance, above all with exact values.
    convincing = len(sums) > 3 or (sums[0][0].bound * count * 100 < abs(sums[0][1]).mean() and sums[0][0].got % 0.25)
    return fitting.pop() if len(fitting) == 1 and convincing else None


def _imprecise(sums: Sequence[tuple[Sample, np.ndarray]], bound: Bound) -> str | None:
    if not sums:
        return None
    output = format_of(bound.dtype)
    got, expected, magnitude = (
        np.array([getattr(s, key) for s, _ in sums]) for key in ("got", "expected", "magnitude")
    )
    error = np.abs(got - expected)
    if output.bits < 24 and (error < output.ulp(np.abs(expected))).all() and (np.abs(got) < np.abs(expected)).all():
        return "the error is what rounding toward zero, not to nearest, would give" if len(sums) > 3 else None
    narrower = [
        DTYPES[name]
        for name in ("float32", "float16", "bfloat16")
        if format_of(DTYPES[name]).bits < accumulator_of(bound.dtype).bits
        and (output.bits >= 24 or name == bound.dtype.name)
    ]
    lengths = np.array([len(terms) for _, terms in sums])
    verb = "accumulating" if lengths.max() > bound.terms.depth + 2 else "computing"
    for narrow in reversed(narrower):
        # A narrow accumulator leaves a result that the narrow dtype holds, and errs about as a replay does.
        held = np.array_equal(got.astype(narrow).astype(np.float64), got)
        replays = [[how(terms, narrow) for _, terms in sums] for how in (sequential_sum, pairwise_sum)]
        reach = np.maximum(np.abs(replays - expected).max(), format_of(narrow).roundoff * magnitude)
        if held and (error <= 4 * reach).all() and (np.isfinite(got).all() or np.array_equal(got, replays[0])):
            return f"the error is what {verb} in {narrow.name} would give"
    relative = np.max(error / magnitude) / (bound.terms.depth + 1)
    if output.bits == 24 and bound.terms.depth and 2.0**-19 < relative <= 2.0**-10:
        return "the error is what rounding the products' inputs to TF32 would give; if that is meant, pass --allow tf32"
    if output.bits > 24 and 2.0**-36 < relative <= 2.0**-22:
        return "the error is what passing through float32 would give"
    return None
