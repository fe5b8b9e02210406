"""Along one size or attribute, the values at which a kernel's comparisons change their outcome.

The difference of a comparison's operands is taken to be linear in the value, linear under a modulus, or monotonic.
A guess that is wrong costs one call.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from math import gcd, isqrt

from ...backends.scouting.sights import Compared, Site

# Past any threshold or modulus that is looked for. They are primes, so that their remainders tell a modulus.
FAR = (131_101, 108_301)
_MOST_ROOTS, _MOST_BISECTED = 12, 3


@dataclass
class Scan:
    #: The comparisons of the call with this value, or None if there is no such call.
    at: Callable[[int], Mapping[Site, Compared] | None]
    start: int
    least: int
    #: The comparisons that have yet to give some outcome.
    wanted: Collection[Site]
    points: dict[int, Mapping[Site, Compared]] = field(default_factory=dict)

    def run(self, far: Collection[int], earlier: Collection[int]) -> list[int]:
        """The values that were tried, in order. `earlier` ones mattered in other calls."""
        self._try(self.start, self.start + 1)
        step = 1 if self.points[self.start + 1] else -1
        self._try(self.start + step, *earlier)
        slopes = {}
        for site in sorted(self.points[self.start], key=lambda site: site not in self.wanted):
            here, there = (self._gap(site, value) for value in (self.start, self.start + step))
            slopes |= {site: (there - here) * step} if here is not None and there not in (None, here) else {}
        self._settle({site: list(self._linear(site, slope)) for site, slope in slopes.items()})
        self._try(*far)
        self._settle({site: list(self._modular(site, slope)) for site, slope in slopes.items()})
        steps = [(site, pair) for site in self.wanted if (pair := self._crossing(site))]
        for site, pair in steps[:_MOST_BISECTED]:
            self._bisect(site, *pair)
        return sorted(value for value, compared in self.points.items() if compared)

    def _try(self, *values: int) -> None:
        for value in (each for each in values if each not in self.points):
            self.points[value] = (value >= self.least and self.at(value)) or {}

    def _gap(self, site: Site, value: int) -> int | None:
        found = self.points[value].get(site)
        return int(found.a - found.b) if found and found.a.is_integer() and found.b.is_integer() else None

    def _gaps(self, site: Site) -> dict[int, int]:
        return {value: gap for value in sorted(self.points) if (gap := self._gap(site, value)) is not None}

    def _settle(self, roots: Mapping[Site, list[int]]) -> None:
        pairs = [(site, root) for site in roots for root in roots[site] if root >= self.least]
        for site, root in pairs[:_MOST_ROOTS]:
            self._try(root)
            before, now = self._gap(site, self.start), self._gap(site, root)
            # A guess that was right is closer than the start was.
            if before is not None and now is not None and abs(now) <= abs(before):
                self._try(root + 1, root - 1)

    def _linear(self, site: Site, slope: int) -> Iterator[int]:
        if gap := self._gaps(site)[self.start]:
            yield self.start - gap // slope

    def _modular(self, site: Site, slope: int) -> Iterator[int]:
        gaps = self._gaps(site)
        modulus = gcd(*(gaps[self.start] + slope * (value - self.start) - gap for value, gap in gaps.items()))
        shared = gcd(slope, modulus)
        if modulus > max(map(abs, gaps.values())) and not gaps[self.start] % shared:
            period = modulus // shared
            root = self.start - gaps[self.start] // shared * pow(slope // shared, -1, period)
            # Another condition may ask for a value past one of those that were tried.
            for low in dict.fromkeys([self.start + 1, self.least, max(gaps.keys() - set(FAR))]):
                yield low + (root - low) % period
            yield max(self.points.keys() - set(FAR)) // period * period + root % period + period

    def _crossing(self, site: Site) -> tuple[int, int] | None:
        """Two values between which it changes its outcome, unless the place of a change is known."""
        pairs = [(a, b) for (a, x), (b, y) in pairwise(self._gaps(site).items()) if _sign(x) != _sign(y)]
        return pairs[0] if pairs and all(b - a > 1 for a, b in pairs) else None

    def _bisect(self, site: Site, low: int, high: int) -> None:
        side = _sign(self._gaps(site)[low])
        while high - low > 1:
            # Small calls cost less, so the order of magnitude comes first.
            self._try(middle := isqrt(low * high) if high > 4 * low > 0 else (low + high) // 2)
            if (gap := self._gap(site, middle)) is None:
                return
            low, high = (middle, high) if _sign(gap) == side else (low, middle)


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
