"""A quick look at a block of an output, under a bound that is nowhere wider than the real one. It only ever passes.

It leaves out what costs most and seldom decides: allowances, the half ulp's special cases, most of a product's Σ|t|.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from ...backends.dtypes import format_of
from .arithmetic import LONG_SUM, Origin, accumulator_of
from .bound import BallBound, Bound, Window, within
from .terms import Block

# Keeps ties, and the roundings of these few steps, on the side of the real bound.
_SHAVED = 1 - 2.0**-20
_EXPONENT = np.int64(0x7FF << 52)


def surely_right(got: np.ndarray, bound: Bound, block: Block) -> np.ndarray:
    """Which elements of this floating-point block are within half an ulp and a slack of their reference."""
    value, rest, slack, rounds, spill = floor_of(bound, block)
    output, error = format_of(bound.dtype), got.astype(np.float64)
    error -= value
    if isinstance(rest, np.ndarray):
        error -= rest
    np.abs(error, out=error)
    limit = (value.view(np.int64) & _EXPONENT).view(np.float64)
    if limit.max() > output.largest:
        np.minimum(limit, output.largest / 2, out=limit)
    limit *= output.roundoff * _SHAVED * rounds
    limit += slack
    right = error < limit
    if not right.all():
        right |= error == 0
    if right.all():
        return right
    at = np.nonzero(~right)
    value, rest, slack, rounds, spill = (
        np.broadcast_to(each, got.shape)[at] if isinstance(each, np.ndarray) else each
        for each in (value, rest, slack, rounds, spill)
    )
    limit = np.where(np.isfinite(value), slack + 0.5 * _SHAVED * rounds * output.ulp(np.abs(value)), 0.0)
    right[at] = within(got[at], Window(value, rest, limit, spill=spill), bound.dtype)[0]
    return right


def floor_of(bound: Bound, block: Block) -> tuple[np.ndarray, Any, Any, Any, Any]:
    """The reference as `value + rest`, at most the real slack, where it is rounded, and where it spills."""
    if isinstance(bound, BallBound):
        centre, radius, spill = bound.channels(block)
        return centre.astype(np.float64, copy=False), 0.0, radius * (2 * _SHAVED), True, spill
    terms, accumulator = bound.terms, accumulator_of(bound.dtype)
    count, total = terms.count(block), terms.evaluate(block, accumulator.bits > 24, thinned=True)
    roundings, slack = (count + terms.depth - 1) * (count > 0), 0.0
    # Whole numbers may add up exactly, and a user's long sum is held to its likely error.
    if bound.origin is not Origin.EXACT and not (bound.rules.tight and np.max(count) > LONG_SUM):
        c = replace(bound.rules, origin=bound.origin).roundings(roundings)
        magnitude = total.magnitude
        if accumulator.bits > 24:
            magnitude = np.minimum(magnitude, accumulator.largest)
        slack = magnitude * (c * (accumulator.roundoff * _SHAVED)) + roundings * accumulator.smallest
    return total.high.astype(np.float64, copy=False), total.low, slack, roundings > 0, False
