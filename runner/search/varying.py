"""From one call to others, by moving each size and numeric attribute until a comparison comes out otherwise."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import ceil, prod
from typing import Any

import numpy as np

from ...backends.prototype import Kind
from ...backends.scouting.sights import Compared, Site
from ...backends.tensors import Layout
from ...conformance.inputs.design.calls import NNZ, Call
from ..workers.glimpses import Glimpse
from .finds import LARGEST, LARGEST_FAR, Finds, Seen
from .solving import FAR, Scan, is_decided

# In so many forms a comparison is pursued, and in so many as far as any threshold.
_TRIES, _FAR_TRIES = 4, 3
_LARGEST_REAL = 1e30
_REALS = (Kind.FLOAT, Kind.DOUBLE, Kind.SCALAR)


class Varier:
    def __init__(self, finds: Finds) -> None:
        self._finds, self.signature = finds, finds.signature
        #: The forms in which each comparison has been pursued.
        self._tried: dict[Site, set[int]] = defaultdict(set)
        self._moduli: dict[Site, int] = {}
        #: By form and variable, the values that reached something new.
        self._marks: dict[tuple[int, str], list[int]] = defaultdict(list)
        # So that a few large calls cannot use up the elements, each waits until the small ones are done.
        self._largest = LARGEST_FAR
        self._put_off: dict[tuple[str, str], Seen] = {}

    def put_off(self) -> list[Seen]:
        """The calls whose scans needed more room, which they now get."""
        self._largest = LARGEST
        return sorted(self._put_off.values(), key=lambda each: each.glimpse.elements)

    def untried(self, call: Call, glimpse: Glimpse, most: int = _TRIES) -> list[Site]:
        wanted = self._finds.wanted(glimpse.sight) if glimpse.elements and all(call.sizes.values()) else []
        return [site for site in wanted if call.form not in self._tried[site] and len(self._tried[site]) < most]

    def is_stuck(self, seen: Seen) -> bool:
        """Whether it has a comparison that is not known to turn on a size, and that has only ever come out one way."""
        wanted = self._finds.wanted(seen.glimpse.sight)
        fixed = (
            site for site in wanted if self._finds.reached.outcomes[site] == seen.glimpse.sight.compared[site].outcomes
        )
        return bool(self.untried(seen.call, seen.glimpse)) or any(site not in self._moduli for site in fixed)

    def least(self, seen: Seen) -> Seen:
        """With 1 for each size that no wanted comparison needs. Such calls cost least, and a product is then a size."""
        wanted = set(self._finds.wanted(seen.glimpse.sight))
        for symbol in [name for name, size in seen.call.sizes.items() if size > 1 and name != NNZ]:
            less = self._finds.see(replace(seen.call, sizes={**seen.call.sizes, symbol: 1}), seen.dtype)
            seen = less if less and wanted <= less.glimpse.sight.compared.keys() else seen
        return seen

    def _variables(self, base: Seen) -> Iterator[tuple[str, int, Callable[[int], Call], int]]:
        """A call's whole numbers, each with its name, its value, the call at another, and its least value."""
        call, form = base.call, self.signature.forms[base.call.form]
        yield from ((symbol, call.sizes[symbol], _sized(call, symbol), 1) for symbol in reversed(form.symbols))
        if any(each.layout is not Layout.DENSE for each in self.signature.inputs):
            yield NNZ, call.sizes.get(NNZ, 1), _with_entries(call), 1
        for name, value in self._attrs(base, Kind.INT).items():
            yield name, value, _with_attr(call, name), -FAR

    def _attrs(self, base: Seen, *kinds: Kind) -> dict[str, Any]:
        shaped, values = self.signature.forms[base.call.form].shapes, self.signature.defaults | dict(base.case.attrs)
        free = (name for name, attr in self.signature.attrs.items() if attr.kind in kinds and not attr.inert)
        return {name: values[name] for name in free if name not in shaped and type(values[name]) in (int, float)}

    def vary(self, base: Seen, blind: bool = False) -> None:
        if not (wanted := self._finds.wanted(base.glimpse.sight)):
            return
        # One such as `n / 1728 > 0` shows nothing until the size is large.
        unseen = set(self.untried(base.call, base.glimpse, _FAR_TRIES)) - self._moduli.keys()
        for site in wanted:
            self._tried[site].add(base.call.form)
        alike = []
        for name, start, changed, least in self._variables(base):
            tried: dict[int, Seen | None] = {}
            scan = Scan(partial(self._at, changed, base, tried), start, least, wanted, self._moduli)
            marks = self._marks[base.call.form, name]
            others = prod(base.call.sizes.values()) // start if name in base.call.sizes and name != NNZ else 1
            try:
                # Sizes that only make up one product need one scan.
                if (slopes := scan.slopes()) not in alike or unseen or blind:
                    room = max(LARGEST_FAR, self._largest // 2) // max(others, 1)
                    scan.run(min(FAR, room), blind or bool(unseen), marks[-3:])
                    alike.append(slopes)
                    lost = unseen & scan.approached()
                    if room < FAR <= LARGEST // 2 // max(others, 1) and (slopes.keys() - self._moduli.keys() or lost):
                        self._put_off[base.case.name, base.dtype] = base
            finally:
                marks += self._offered(tried)
        decided = [site for site, each in base.glimpse.sight.compared.items() if is_decided(each)]
        for name, value in self._attrs(base, *_REALS).items():
            for other in self._reals(base, name, float(value), decided):
                if seen := self._finds.see(_with_attr(base.call, name)(other), base.dtype):
                    self._finds.offer(seen)

    def _at(
        self, changed: Callable[[int], Call], base: Seen, tried: dict[int, Seen | None], value: int
    ) -> dict[Site, Compared] | None:
        if (elements := prod((call := changed(value)).sizes.values())) > self._largest and NNZ not in call.sizes:
            self._put_off |= {(base.case.name, base.dtype): base} if elements <= LARGEST else {}
            return None
        seen = tried[value] = self._finds.see(call, base.dtype)
        return seen and seen.glimpse.sight.compared

    def _is_ahead(self, one: Seen, other: Seen) -> bool:
        return bool(one.glimpse.sight.lines - self._finds.own.lines - other.glimpse.sight.lines)

    def _offered(self, tried: Mapping[int, Seen | None]) -> list[int]:
        """The values that reach something new. The smallest is the one to keep, with those beside it."""
        values: list[int] = []
        for value in sorted(tried, key=abs):
            # Of two neighbours, the search goes on from the one that runs a new line.
            after = tried.get(value + 1)
            if (seen := tried[value]) and not (after and self._is_ahead(after, seen)):
                values += [value] * self._finds.offer(seen)
        for near in (value + step for value in values for step in (-1, 1)):
            self._finds.keep(tried.get(near))
        return values

    def _reals(self, base: Seen, name: str, value: float, wanted: Sequence[Site]) -> Iterator[float]:
        """On and beside each constant that the attribute itself is compared with."""
        attr, moved = self.signature.attrs[name], value * 0.9375 or 0.0625
        # One that no probe makes negative, such as an epsilon, may mean nothing there.
        low = 0 if attr.probes and min(*attr.probes, value) >= 0 else -_LARGEST_REAL
        if not any(_opposite(base.glimpse.sight.compared[site], value) is not None for site in wanted):
            return
        seen = self._finds.see(_with_attr(base.call, name)(moved), base.dtype)
        for site in wanted:
            again = seen and seen.glimpse.sight.compared.get(site)
            constant = _opposite(base.glimpse.sight.compared[site], value)
            if constant is None or abs(constant) > _LARGEST_REAL:
                continue
            # Where an earlier condition held the attribute fast, the comparison is not reached again.
            if _opposite(again, moved) == constant if again else not value.is_integer():
                step = abs(constant) / 64 or 1e-6
                shortest = float(str(np.float32(constant))) if np.float32(constant) == constant else constant
                sides = [float(f"{constant + side * step:.4g}") for side in (-1, 1)]
                exact = shortest if attr.kind is Kind.FLOAT else constant
                yield from (each for each in (exact, *sides) if low <= each)


def _opposite(compared: Compared, value: float) -> float | None:
    """What this value was compared with."""
    forms = value, float(np.float32(value))
    return compared.b if compared.a in forms else compared.a if compared.b in forms else None


def _sized(call: Call, symbol: str) -> Callable[[int], Call]:
    return lambda size: replace(call, sizes={**call.sizes, symbol: size})


def _with_entries(call: Call) -> Callable[[int], Call]:
    def changed(entries: int) -> Call:
        shape = {name: size for name, size in call.sizes.items() if name != NNZ}
        side = ceil((2 * entries) ** 0.5) if prod(shape.values()) < 2 * entries else 0
        return replace(call, sizes={name: max(size, side) for name, size in shape.items()} | {NNZ: entries})

    return changed


def _with_attr(call: Call, name: str) -> Callable[[float], Call]:
    return lambda value: replace(call, attrs={**call.attrs, name: value})
