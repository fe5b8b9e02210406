"""Along one size or attribute, the values at which a kernel's comparisons change their outcome.

The difference of a comparison's operands, its gap, is taken to be linear in the value, linear under a modulus, or
monotonic. A guess that is wrong costs one call.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from math import gcd, isqrt

from ...backends.scouting.sights import EQUAL, GREATER, LESS, Compared, Site

#: Past any threshold or modulus that is looked for.
FAR = 131_101
_MOST_ROOTS, _MOST_NARROWED, _STEPS = 12, 3, 20
# If so many guesses on a straight line have not ended it, every other one halves what is left.
_STRAIGHT = 3


@dataclass
class Scan:
    #: The comparisons of the call with this value, or None if there is no such call.
    at: Callable[[int], Mapping[Site, Compared] | None]
    start: int
    least: int
    #: The comparisons that have yet to give some outcome.
    wanted: Collection[Site]
    #: What all scans have learnt: a multiple of a comparison's modulus, or 0 if it has none.
    moduli: dict[Site, int]
    points: dict[int, Mapping[Site, Compared]] = field(default_factory=dict)

    def slopes(self) -> dict[Site, int]:
        """Of the comparisons that come out one way, as a loop's do not. The wanted ones are first."""
        self._try(self.start, self.start + 1)
        step, found = 1 if self.points[self.start + 1] else -1, {}
        self._try(self.start + step)
        for site in sorted(self.points[self.start], key=lambda site: site not in self.wanted):
            here, there = (self._gap(site, value) for value in (self.start, self.start + step))
            if here is not None and there not in (None, here):
                found[site] = (there - here) * step
        return {site: each for site, each in found.items() if is_decided(self.points[self.start][site])}

    def run(self, far: int, blind: bool, earlier: Iterable[int]) -> None:
        """It goes as `far` if it is `blind`, or to learn a modulus. `earlier` values mattered in other calls."""
        slopes = self.slopes()
        self._try(*earlier)
        self._settle((site, root) for site, slope in slopes.items() for root in self._linear(site, slope))
        near = set(self.points)
        if far > self.start and (blind or slopes.keys() - self.moduli.keys()):
            self._try(far)
            if any(self._modulus(site, slope) for site, slope in slopes.items() if site not in self.moduli):
                self._try(far * 5 // 8, far * 2 // 7)
        for site, slope in slopes.items():
            reached = max(self._gaps(site)) - self.start >= FAR // max(abs(slope), 1) * 0.8
            if (modulus := self._modulus(site, slope)) or reached:
                self.moduli[site] = modulus
        self._settle((site, root) for site, slope in slopes.items() for root in self._modular(site, slope, near))
        # One that has come out every way elsewhere may be half of a condition that has not.
        decided = (site for site, each in self.points[self.start].items() if blind and is_decided(each))
        for site in [site for site in dict.fromkeys((*self.wanted, *decided)) if self._crossing(site)][:_MOST_NARROWED]:
            self._narrow(site)

    def approached(self) -> set[Site]:
        """The wanted comparisons whose operands were closest, but not equal, at the largest value that was tried."""
        gaps = {site: [abs(gap) for gap in self._gaps(site).values()] for site in self.wanted}
        return {site for site, each in gaps.items() if each and 0 < each[-1] == min(each) < max(each)}

    def _try(self, *values: int) -> None:
        for value in (each for each in values if each not in self.points):
            self.points[value] = (value >= self.least and self.at(value)) or {}

    def _gap(self, site: Site, value: int) -> int | None:
        found = self.points[value].get(site)
        return int(found.a - found.b) if found and found.a.is_integer() and found.b.is_integer() else None

    def _gaps(self, site: Site) -> dict[int, int]:
        return {value: gap for value in sorted(self.points) if (gap := self._gap(site, value)) is not None}

    def _settle(self, roots: Iterable[tuple[Site, int]]) -> None:
        for site, root in [each for each in roots if each[1] >= self.least][:_MOST_ROOTS]:
            self._try(root)
            before, now = self._gap(site, self.start), self._gap(site, root)
            # A guess that was right is closer than the start was.
            if before is not None and now is not None and abs(now) <= abs(before):
                self._try(root + 1, root - 1)

    def _linear(self, site: Site, slope: int) -> Iterator[int]:
        if gap := self._gaps(site)[self.start]:
            yield self.start - gap // slope

    def _modulus(self, site: Site, slope: int) -> int:
        gaps = self._gaps(site)
        errors = (gaps[self.start] + slope * (value - self.start) - gap for value, gap in gaps.items())
        modulus = gcd(self.moduli.get(site, 0), *errors)
        return modulus if modulus > max(map(abs, gaps.values())) else 0

    def _modular(self, site: Site, slope: int, near: Collection[int]) -> Iterator[int]:
        modulus, gap = self.moduli.get(site), self._gaps(site)[self.start]
        if modulus and not gap % (shared := gcd(slope, modulus)):
            period = modulus // shared
            root = self.start - gap // shared * pow(slope // shared, -1, period)
            # Another condition may ask for a value past one of those that were tried.
            for low in dict.fromkeys([self.start + (gap == 0), max(self.least, 1), max(near)]):
                yield low + (root - low) % period

    def _crossing(self, site: Site) -> tuple[int, int] | None:
        """Two values between which it changes its outcome, unless the place of a change is known."""
        pairs = [(a, b) for (a, x), (b, y) in pairwise(self._gaps(site).items()) if _sign(x) != _sign(y)]
        return pairs[0] if pairs and all(b - a > 1 for a, b in pairs) else None

    def _narrow(self, site: Site) -> None:
        for turn in range(_STEPS):
            if not (pair := self._crossing(site)):
                return
            (low, high), gaps = pair, self._gaps(site)
            # On the line between the two, where the gap has just left the lower one's side.
            aim = 0.5 * _sign(gaps[high]) if gaps[low] == 0 else 0.5 * _sign(gaps[low]) * (gaps[high] == 0)
            guess = low + round((aim - gaps[low]) / (gaps[high] - gaps[low]) * (high - low))
            if turn >= _STRAIGHT and turn % 2:
                guess = isqrt(low * high) if low > 0 else (low + high) // 2
            self._try(min(max(guess, low + 1), high - 1))


def is_decided(compared: Compared) -> bool:
    return compared.outcomes in (LESS, EQUAL, GREATER)


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
