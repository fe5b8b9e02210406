"""How far an output is from the reference, element by element, and how far honest orders of summation are."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...backends.dtypes import DTYPES, format_of, is_floating
from ..claims.diagnosis import ORDERS
from ..claims.parts import Part
from .judge import Judge, unlisted

# Honest orders are replayed on evenly spread elements, up to these many elements and terms in all.
_REPLAYED_ELEMENTS, _REPLAYED_TERMS = 256, 1 << 24


@dataclass(frozen=True, eq=False)
class Errors:
    """Arrays in the shape of an output's values; for a complex output, of one part."""

    got: np.ndarray
    reference: np.ndarray
    error: np.ndarray
    bound: np.ndarray
    right: np.ndarray

    @property
    def ulp(self) -> np.ndarray:
        if not is_floating(self.got.dtype):
            return np.ones(self.got.shape)
        return format_of(self.got.dtype).ulp(np.fmin(np.abs(self.reference), np.inf))

    @cached_property
    def worst(self) -> "Worst":
        with np.errstate(all="ignore"):
            error = np.nan_to_num(self.error, nan=np.inf, posinf=np.inf)
            ratios = (error, error / self.ulp, error / self.bound)
            largest = (float(np.max(np.where(error > 0, np.fmin(each, np.inf), 0), initial=0)) for each in ratios)
            return Worst(*largest, off=int(self.right.size - np.count_nonzero(self.right)))


@dataclass(frozen=True)
class Worst:
    """The largest error: absolute, in ulps of the reference, and as a share of the bound."""

    absolute: float
    ulps: float
    share: float
    off: int


@dataclass(frozen=True)
class Accuracy:
    """One output of a dump. `typical` is the root mean square error on sampled elements, by whose sum it is."""

    output: str
    worst: Worst
    bound: float
    typical: Mapping[str, float]
    sampled: int


def measure(judge: Judge, outputs: Mapping[str, Any]) -> dict[str, tuple[Part, Errors]]:
    """The errors of each well-formed output, as "dy" or "dy.real"."""
    found, tensors = {}, unlisted(outputs)
    with np.errstate(all="ignore"):
        for name in (name for name in judge.arguments.leaves if not judge.malformed(name, tensors[name])):
            for part in judge.parts(name):
                found[name + part.suffix] = part, _errors(part, judge.values(name, tensors[name]))
    return found


def _errors(part: Part, values: np.ndarray) -> Errors:
    got = part.of(values)
    kinds = (np.float64 if is_floating(got.dtype) else got.dtype, np.float64, np.float64, bool)
    reference, error, bound, right = (np.empty(got.shape, kind) for kind in kinds)
    for block, window in part.windows():
        reference[block], bound[block] = window.value, window.bound
        right[block], error[block] = part.compare(got, block, window)
    return Errors(*(array.reshape(values.shape) for array in (got, reference, error, bound, right)))


def _typical(part: Part, got: np.ndarray) -> tuple[dict[str, float], int]:
    """The errors of the dump and of honest orders on some of the sums, and how many those are."""
    terms, misses = part.bound.terms, {}
    if terms is None or terms.copied is not None or not is_floating(got.dtype):
        return {}, 0
    count = min(got.size, _REPLAYED_ELEMENTS, max(1, _REPLAYED_TERMS // max(terms.longest, 1)))
    accumulator = DTYPES["float64" if got.dtype == np.float64 else "float32"]
    for at in range(count):
        index = tuple(map(int, np.unravel_index(at * got.size // count, terms.shape)))
        window, each = part.window(tuple(slice(i, i + 1) for i in index)), terms.terms_at(index)
        sums = {order: np.float64(add(each, accumulator)).astype(got.dtype) for order, add in ORDERS.items()}
        for whose, total in {"dump": got[index], **sums}.items() if np.isfinite(window.value).all() else ():
            misses.setdefault(whose, []).append(np.abs((total.astype(np.float64) - window.value) - window.rest).item())
    typical = {whose: float(np.sqrt(np.mean(np.square(values)))) for whose, values in misses.items()}
    return typical, len(misses.get("dump", ()))


class Survey:
    """The accuracy of each output, as "dy" or "dy.real", gathered a block at a time from the judges of its pieces."""

    def __init__(self) -> None:
        self.found: dict[str, Accuracy] = {}

    def add(self, judge: Judge, outputs: Mapping[str, Any]) -> None:
        for name, part in ((each, part) for each in outputs for part in judge.parts(each)):
            got, label = part.of(judge.values(name, outputs[name])), name + part.suffix
            so_far = self.found.get(label) or Accuracy(label, Worst(0, 0, 0, 0), 0.0, *_typical(part, got))
            for block, window in part.windows():
                right, error = part.compare(got, block, window)
                worst, bound = Errors(got[block], window.value, error, window.bound, right).worst, np.max(window.bound)
                *largest, _ = map(max, astuple(worst), astuple(so_far.worst))
                worst = Worst(*largest, off=worst.off + so_far.worst.off)
                so_far = replace(so_far, worst=worst, bound=max(so_far.bound, float(bound)))
            self.found[label] = so_far
