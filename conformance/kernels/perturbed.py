"""The error of a long chain of matrix products, as perturbed copies of the computation show it.

A Value's radius takes every sign at its worst, so each product multiplies it by a row's sum of magnitudes, and after
twenty steps of an LSTM it admits anything. Real errors have either sign. So the chain is run several times over, with
noise as large as each step's worst rounding, and the radius is a multiple of how far those runs end up apart.
"""

from functools import cache
from typing import Any

import numpy as np

from ..language import *

_COPIES = 8
# The bound is twice the radius. An error as large as the noise passes 8 of its deviations, estimated from 8 copies,
# once in 20,000 times; a real rounding is at most 0.6 of it, and as a rule a tenth.
_DEVIATIONS = 4
# float64 would round away noise of its own size, so that is magnified to this, and scaled back at the end.
_LEAST_NOISE = 2.0**-36
# The noise comes from a pool, at offsets that a congruential generator of this period gives.
_PERIOD = 7875


@cache
def _noise() -> np.ndarray:
    return np.random.default_rng(0).standard_normal((1 + _COPIES, 2 * _PERIOD)) * (np.arange(1 + _COPIES) > 0)[:, None]


class Runs:
    """Arrays have a first axis of copies, which may be 1 long. The first copy is never perturbed."""

    def __init__(self) -> None:
        self._rules, self._at = arithmetic(), 0
        self.copies, self._gain = 1 if self._rules.bare else 1 + _COPIES, max(1, _LEAST_NOISE / self._rules.roundoff)
        #: Of an operation, and of a result that a kernel may keep in its own dtype.
        self.roundoff = max(self._rules.roundoff, self._rules.working.roundoff)
        #: A kernel may take tanh as 2/(1 + e^−2x) − 1, so that its error does not shrink with x.
        self.of_tanh = max(2.0**-11 * self._rules.fast, 2 * tanh.ulps * self._rules.roundoff, self.roundoff)
        self._stored = format_of(self._rules.dtype)

    def off_by(self, x: np.ndarray, radius: Any) -> np.ndarray:
        if self.copies == 1:
            return x
        size, self._at = x[0].size, (self._at * 421 + 1663) % _PERIOD
        pool = _noise() if size <= _PERIOD else np.tile(_noise()[:, :_PERIOD], size // _PERIOD + 2)
        return x + pool[:, self._at : self._at + size].reshape(self.copies, *x.shape[1:]) * (radius * self._gain)

    def kept(self, x: np.ndarray, radius: Any = 0.0) -> np.ndarray:
        """Off by `radius` and a rounding, and then stored in the kernel's dtype."""
        least = max(self._stored.smallest, self._rules.accumulator.smallest_normal)
        return self.off_by(x, radius + least + np.abs(x[0]) * (self.roundoff + self._stored.roundoff))

    def of_sum(self, count: int) -> float:
        """The share of its terms' magnitudes by which a sum of `count` products may err."""
        rules = self._rules
        share = (min(count, 4 * count**0.5) + 2) * max(rules.roundoff, rules.running.roundoff)
        return share + 2 * rules.factor_error + (rules.half.roundoff if rules.half else 0)

    def product(self, a: np.ndarray, b: np.ndarray, bias: Any = 0.0) -> np.ndarray:
        """a @ b + bias, as it is kept. An operand of rank 2 has no copies."""
        first, second = (np.abs(each if each.ndim == 2 else each[0]) for each in (a, b))
        lost = a.shape[-1] * self._rules.accumulator.smallest_normal
        return self.kept(a @ b + bias, (first @ second + abs(bias)) * self.of_sum(a.shape[-1]) + lost)

    def squashed(self, x: np.ndarray) -> np.ndarray:
        return self.kept(np.tanh(x), self.of_tanh)

    def radius(self, x: np.ndarray) -> np.ndarray:
        """It is infinite where a copy is not finite."""
        # For normal errors, the deviation is √(π/2) of their mean size, and that cannot underflow as squares would.
        apart = np.abs(x[1:] - x[0]).sum(0) * (_DEVIATIONS * (np.pi / 2) ** 0.5 / _COPIES / self._gain)
        return np.where(np.isfinite(apart), apart, np.inf)

    def value(self, x: np.ndarray, opened: Any = False) -> Value:
        return about(x[0], np.where(opened, np.inf, self.radius(x)))
