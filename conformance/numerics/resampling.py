"""Samples of a tensor at coordinates that a kernel computes, and so rounds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from math import prod
from typing import Any, NamedTuple

import numpy as np

from .arithmetic import Summands, arithmetic
from .balls import Ball, departure, stretched
from .values import Value

# A coordinate that is uncertain by more cells than this says nothing of its sample.
_LOST = 2


class Profile(NamedTuple):
    """A tap's weight, as a function of its place less the coordinate."""

    weight: Callable[[np.ndarray], np.ndarray]
    #: It is 0 beyond this distance.
    support: float
    #: The largest term of its formula, of which a kernel loses a rounding however small the weight is.
    terms: float = 0


@dataclass(frozen=True, eq=False)
class Weights:
    """A linear map from one axis of a tensor to samples. The arrays are [*sample, tap].

    A right kernel's weights are within `radius` of `numbers`. A tap at which both are 0 is never read.
    """

    places: np.ndarray
    numbers: np.ndarray
    radius: np.ndarray
    extent: int

    @staticmethod
    def at(places: Any, extent: int, numbers: Any = 1.0, radius: Any = 0.0) -> "Weights":
        """One tap for each sample. With an extent of 1, it is a factor."""
        places, numbers, radius = (each[..., None] for each in np.broadcast_arrays(places, numbers, radius))
        return Weights(places, numbers, radius, extent)

    @staticmethod
    def around(coordinates: Value, extent: int, profile: Profile, clamped: bool = False) -> "Weights":
        """Taps outside are left out, or if `clamped` read the nearest end. A sample at NaN or ∞ is unspecified."""
        centre, support = coordinates.numbers, profile.support
        spread = np.broadcast_to(coordinates.radius, centre.shape)
        far = (centre - spread > extent + support) | (centre + spread < -1 - support)
        lost = ~(np.isfinite(centre) & (far | (spread <= _LOST))) | coordinates.wild
        centre = np.where(lost, 0, centre.clip(-2 - support, extent + support + 1))[..., None]
        spread = np.where(lost | far, 0, spread)[..., None]
        first, count = np.ceil(centre - support - spread), int(2 * (support + spread.max(initial=0))) + 1
        places = first + np.arange(count) if clamped else np.maximum(first, 0) + np.arange(min(count, extent))
        distance = places - centre
        read = (np.abs(distance) <= support + spread) & (clamped | (places < extent))
        numbers, radius = profile.weight(distance) * read, np.zeros(distance.shape)
        if not arithmetic().bare:
            low, high = distance - spread, distance + spread
            moves = (np.abs(profile.weight(each) - numbers) for each in (low, high, np.clip(0, low, high)))
            radius = (reduce(np.maximum, moves) + profile.terms * arithmetic().roundoff) * read
        radius[lost] = np.inf
        return Weights(places.clip(0, extent - 1).astype(np.int64), numbers, radius, extent)

    def moved(self, move: Callable[[np.ndarray], np.ndarray]) -> "Weights":
        """Rearranged by a NumPy function. Taps that it puts in one sample add up."""
        return Weights(move(self.places), move(self.numbers), move(self.radius), self.extent)

    def normalised(self) -> "Weights":
        """Each sample's weights divided by their sum."""
        total = self.numbers.sum(-1, keepdims=True)
        error = (
            self.radius.sum(-1, keepdims=True)
            + arithmetic().roundings(self.places.shape[-1]) * arithmetic().roundoff * total
        )
        return replace(
            self, numbers=self.numbers / total, radius=(self.radius + np.abs(self.numbers) * error / total) / total
        )

    def __mul__(self, other: "Weights") -> "Weights":
        """Over two axes flattened into one, each tap of this with each of the other. The samples broadcast."""
        a, b = self.moved(lambda array: array[..., None]), other.moved(lambda array: array[..., None, :])
        radius = np.abs(a.numbers) * b.radius + a.radius * (np.abs(b.numbers) + b.radius)
        radius[np.isnan(radius)] = np.inf
        both = Weights(a.places * b.extent + b.places, a.numbers * b.numbers, radius, a.extent * b.extent)
        return both.moved(lambda array: array.reshape(*array.shape[:-2], prod(array.shape[-2:])))

    @cached_property
    def _entries(self) -> tuple[np.ndarray, ...]:
        """Of the taps that may be read: the weights, their radii, their places, and where each sample's start."""
        read = (self.numbers != 0) | (self.radius != 0)
        return self.numbers[read], self.radius[read], self.places[read], np.append(0, read.sum(-1).cumsum())

    def of(self, x: Value, axis: int = 0, gathered: int = 1) -> Value:
        """The samples, flattened, in place of this axis. Each element of x is already a sum of `gathered` terms."""
        return self._applied(x, axis, gathered, False)

    def back(self, samples: Value, axis: int = 0, gathered: int = 1) -> Value:
        """The transpose of `of`. If a sample is unspecified, so is all of this."""
        return self._applied(samples, axis, gathered, True)

    def counts(self, back: bool = False) -> np.ndarray:
        """The terms of each sum."""
        return np.bincount(self._entries[2], minlength=self.extent) if back else np.diff(self._entries[3])

    def _applied(self, x: Value, axis: int, gathered: int, back: bool) -> Value:
        # It takes a tenth of a second to import.
        from scipy.sparse import csc_array, csr_array

        rules, (numbers, radius, places, starts) = arithmetic(), self._entries
        ball = Ball(x.numbers.astype(np.float64)).given(rules.roundoff) if x.integral else x.operand
        rest, shape = x.shape[:axis] + x.shape[axis + 1 :], (len(starts) - 1, self.extent)
        matrix: Any = (csc_array if back else csr_array)((numbers, places, starts), shape[::-1] if back else shape)

        def columns(array: Any) -> np.ndarray:
            return np.moveaxis(stretched(array, x.shape), axis, 0).reshape(x.shape[axis], prod(rest))

        def times(weights: np.ndarray, array: np.ndarray) -> np.ndarray:
            matrix.data = weights
            return matrix @ array

        def result(*channels: Any) -> Value:
            placed = Ball(*channels).moved(lambda array: np.moveaxis(array.reshape(len(array), *rest), 0, axis))
            return Value.of_ball(placed)

        given = columns(ball.centre)
        if rules.bare:
            return result(times(numbers, given))
        lost, every, tame = np.isinf(radius), np.ones(len(numbers)), ball.tame
        radius, size, error = np.where(lost, 0, radius), np.abs(numbers), columns(ball.radius)
        finite = given if tame else np.where(np.isfinite(given), given, 0)
        centre, magnitude, count = times(numbers, finite), times(size, np.abs(finite)), self.counts(back)[:, None]
        spread = times(radius, np.abs(finite)) + times(size + radius, error if tame else np.nan_to_num(error, posinf=0))
        spread += rules.roundings(count * gathered + 1) * rules.roundoff * magnitude
        spread += departure(Summands(count, np.abs(centre), magnitude, lambda: times(size**2, finite**2), 2))
        spread += count * rules.accumulator.smallest_normal
        spill: Any = False if magnitude.max(initial=0) < rules.working.largest else magnitude >= rules.working.largest
        if not tame:
            # A tap whose weight may be 0 may be skipped, or be multiplied and give NaN.
            wild = ~np.isfinite(given)
            centre = np.where(times(1.0 * (size > radius), 1.0 * wild) > 0, times(numbers, given), centre)
            spill = spill | (times(every, 1.0 * (wild | columns(ball.vast))) > 0)
            spread = np.where(times(every, 1.0 * np.isinf(error)) > 0, np.inf, np.where(np.isfinite(centre), spread, 0))
        if lost.any():
            spread = np.where(back or np.isinf(self.radius).any(-1).reshape(-1, 1), np.inf, spread)
        return result(centre, spread, spill)


def resampled(x: Value, weights: Sequence[Weights], axes: Sequence[int], back: bool = False) -> Value:
    """Along one axis after another. A kernel may also take all the taps of a sample in one sum."""
    gathered = 1
    # Those that shrink most come first, so that no step is larger than both ends.
    for each, axis in sorted(
        zip(weights, axes, strict=True), key=lambda pair: len(pair[0].counts(back)) / x.shape[pair[1]]
    ):
        x = (each.back if back else each.of)(x, axis, gathered)
        gathered *= int(each.counts(back).max(initial=1))
    return x


class Rounding(NamedTuple):
    """What a kernel does to the result of each kind of operation."""

    quotient: Callable[[Any], Any]
    product: Callable[[Any], Any]
    total: Callable[[Any], Any]


def _to(dtype: Any) -> Callable[[Any], Any]:
    return lambda numbers: np.asarray(numbers, dtype).astype(np.longdouble)


_KEPT, _DOUBLE, _SINGLE = map(_to, (np.longdouble, np.float64, np.float32))
#: Exactly, as far as whole numbers go; in float64 and in float32, each also with a fused product; and mixed.
_ROUNDINGS = [
    Rounding(_KEPT, _DOUBLE, _DOUBLE),
    *(Rounding(own, product, own) for own in (_DOUBLE, _SINGLE) for product in (own, _KEPT)),
    Rounding(_SINGLE, _DOUBLE, _DOUBLE),
]


def each_rounding(formula: Callable[[Rounding], Sequence[Any]]) -> list[list[np.ndarray]]:
    """The whole numbers, such as the ends of bins, that a formula gives as kernels round it. The exact first."""
    ways = ([np.asarray(each).astype(np.int64) for each in formula(way)] for way in _ROUNDINGS)
    return list({b"".join(each.tobytes() for each in way): way for way in ways}.values())
