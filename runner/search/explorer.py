"""The search of one kernel: from calls that reach a comparison, to calls that make it come out otherwise."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import count
from math import ceil, prod
from typing import Any

import numpy as np

from ...backends.prototype import Kind
from ...backends.scouting.sights import EQUAL, GREATER, LESS, Compared, Line, Sight, Site
from ...backends.tensors import Layout
from ...conformance.files.case import Case, Series
from ...conformance.inputs.design.calls import NNZ, Call, in_form, levels_of
from ...conformance.inputs.design.factors import MEMORY, VALUES, Factor, Reach, factors_of
from ...conformance.inputs.design.found import found_case
from ...conformance.spec.forms import SMALL_EXTENTS, Role
from ...conformance.spec.signature import Signature
from ..workers.glimpses import Glimpse
from .solving import FAR, Scan, is_decided

#: For one kernel: the calls that a search makes, and all their elements.
CALLS, ELEMENTS = 800, 1 << 25
#: The elements of one call, and of one that only looks for a comparison's far side.
LARGEST, _LARGEST_FAR = 1 << 23, 1 << 20
# The same for calls that are judged although they reach nothing new.
_CROSSED, _CROSSED_ELEMENTS = 120, 1 << 21
_JUDGED_WITH = ("values=mixed", "values=special", "again", "threads")
_MOST_COSTLY, _FORMS, _EARNED = 3, 12, 3
# In so many forms a comparison is pursued, and in so many as far as any threshold.
_TRIES, _FAR_TRIES = 4, 3
_LARGEST_REAL = 1e30
_REALS = (Kind.FLOAT, Kind.DOUBLE, Kind.SCALAR)

#: Makes a case's calls in a dtype, unless it is invalid or has more than so many elements.
Look = Callable[[Case, str, int], Glimpse | None]


class Spent(Exception):
    """The search may make no more calls."""


@dataclass(frozen=True, eq=False)
class Seen:
    call: Call
    dtype: str
    case: Case
    glimpse: Glimpse


@dataclass
class Explorer:
    signature: Signature
    dtypes: Sequence[str]
    look: Look
    calls: int = CALLS
    elements: int = ELEMENTS
    #: The calls to judge, by name and dtype.
    found: dict[tuple[str, str], Seen] = field(default_factory=dict)
    #: Of those, the ones that were the first to run some line.
    reaching: list[Seen] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._lines: set[Line] = set()
        self._outcomes: dict[Site, int] = defaultdict(int)
        self._seen: dict[tuple[str, str], Seen | None] = {}
        #: The forms in which each comparison has been pursued.
        self._tried: dict[Site, set[int]] = defaultdict(set)
        self._moduli: dict[Site, int] = {}
        #: By form and variable, the values that reached something new.
        self._marks: dict[tuple[int, str], list[int]] = defaultdict(list)
        self._queue: list[tuple[int, int, int, Seen]] = []
        self._crossed: list[int] = []
        # So that a few large calls cannot use up the elements, each waits until the small ones are done.
        self._largest = _LARGEST_FAR
        self._put_off: dict[tuple[str, str], Seen] = {}
        self._turns, self._costly = count(), 0

    @cached_property
    def _factors(self) -> tuple[Factor, ...]:
        return factors_of(self.signature)

    @cached_property
    def _forms(self) -> list[int]:
        forms = sorted(enumerate(self.signature.forms), key=lambda each: list(Role).index(each[1].role))
        return [at for at, form in forms[:_FORMS] if form.role in (Role.MAIN, Role.VARIANT)]

    def replay(self, case: Case, dtype: str, most: int) -> Glimpse | None:
        """Takes note of a case that is judged anyway."""
        glimpse = self.look(case, dtype, most) if self._costly < _MOST_COSTLY else None
        if glimpse:
            self._costly += glimpse.costly
            # An empty call meets `n % 1728 == 0`, and shows nothing of what follows.
            self._note(glimpse.sight if glimpse.elements else Sight())
        return glimpse

    def explore(self, starts: Iterable[tuple[Call, str, Glimpse]]) -> None:
        """From the plainest calls, and then from those of `starts` that reach other comparisons."""
        self._costly = 0
        with suppress(Spent):
            for call, dtype in ((Call(form), dtype) for dtype in self.dtypes for form in self._forms):
                self._start(self._see(call, dtype))
            for call, dtype, glimpse in sorted(starts, key=lambda each: (self._hides(each[0]), each[2].elements)):
                if self._untried(call, glimpse):
                    self._start(self._see(call, dtype))
            self._largest = LARGEST
            for base in sorted(self._put_off.values(), key=lambda each: each.glimpse.elements):
                self._vary(base)
                self._follow()

    def consider(self, call: Call, dtype: str) -> None:
        """Goes on from one more call, if it reaches anything new. Each such call earns the search a few of its own."""
        self.calls, self.elements, self._costly = self.calls + _EARNED, self.elements + _LARGEST_FAR // 4, 0
        with suppress(Spent):
            self._start(self._see(call, dtype))

    def _start(self, seen: Seen | None) -> None:
        if seen and not self._offer(seen) and self._untried(seen.call, seen.glimpse):
            self._vary(self._least(seen))
        self._follow()

    def _follow(self) -> None:
        """Goes on from each call that has reached something new."""
        while self._queue:
            rank, *_, seen = heapq.heappop(self._queue)
            self._keep(self._exact(seen))
            if stuck := self._is_stuck(seen):
                self._vary(seen)
            if rank == 0 or (stuck and self._is_stuck(seen)):
                self._cross(seen, judged=rank == 0)

    def _exact(self, seen: Seen) -> Seen | None:
        """The call on values that show one term too few among any number."""
        levels = (each for factor in self._factors if factor.name == VALUES for each in enumerate(factor.levels))
        for at in (at for at, level in levels if level.word == "values=exact"):
            if self._has_room(seen.case, seen.glimpse.elements):
                return self._see(replace(seen.call, levels={**seen.call.levels, VALUES: at}), seen.dtype)
        return None

    def _hides(self, call: Call) -> bool:
        return 0 in call.sizes.values() or any(each.hides for each in levels_of(call, self._factors).values())

    def _wanted(self, sight: Sight) -> list[Site]:
        return [
            site
            for site, each in sight.compared.items()
            if is_decided(each) and self._outcomes[site] != LESS | EQUAL | GREATER
        ]

    def _untried(self, call: Call, glimpse: Glimpse, most: int = _TRIES) -> list[Site]:
        wanted = self._wanted(glimpse.sight) if glimpse.elements and all(call.sizes.values()) else []
        return [site for site in wanted if call.form not in self._tried[site] and len(self._tried[site]) < most]

    def _see(self, call: Call, dtype: str, most: int = LARGEST) -> Seen | None:
        symbols = self.signature.forms[call.form].symbols
        small = {symbol: SMALL_EXTENTS[at % len(SMALL_EXTENTS)] for at, symbol in enumerate(symbols)}
        call = replace(call, sizes=small | dict(call.sizes), tuned=False)
        case = found_case(self.signature, self._factors, call)
        if (case.name, dtype) not in self._seen and dtype in (case.dtypes or [dtype]):
            if self.calls <= 0 or self.elements <= 0 or self._costly >= _MOST_COSTLY:
                raise Spent
            glimpse = self.look(case, dtype, most)
            self.calls -= 1
            # An attribute that no probe has may be outside what the kernel has to take.
            valid = glimpse and not (glimpse.refused and call.attrs)
            self._seen[case.name, dtype] = Seen(call, dtype, case, glimpse) if glimpse and valid else None
            if glimpse:
                self.elements -= glimpse.elements
                self._costly += glimpse.costly
                self.found |= {(case.name, dtype): Seen(call, dtype, case, glimpse)} if glimpse.costly else {}
        return self._seen.get((case.name, dtype))

    def _note(self, sight: Sight) -> int | None:
        """0 for a new line, 1 for a new comparison, 2 for a new outcome."""
        ranks = [] if sight.lines <= self._lines else [0]
        self._lines |= sight.lines
        for site, each in sight.compared.items():
            # That two real numbers happen to be equal is no news.
            outcomes = each.outcomes if each.a.is_integer() or each.outcomes == EQUAL else each.outcomes & ~EQUAL
            ranks += [2 if self._outcomes[site] else 1] if outcomes & ~self._outcomes[site] else []
            self._outcomes[site] |= each.outcomes
        return min(ranks, default=None)

    def _offer(self, seen: Seen) -> bool:
        """Keeps a call that reaches anything new."""
        if (
            not (seen.glimpse.elements and all(seen.call.sizes.values()))
            or (rank := self._note(seen.glimpse.sight)) is None
        ):
            return False
        self.found[seen.case.name, seen.dtype] = seen
        self.reaching += [seen] * (rank == 0)
        heapq.heappush(self._queue, (rank, seen.glimpse.elements, next(self._turns), seen))
        return True

    def _keep(self, seen: Seen | None) -> None:
        """For a call that may meet a fault although it takes no new path, as when a fast path forgets an attribute."""
        if seen and (seen.case.name, seen.dtype) not in self.found and self._has_room(seen.case, seen.glimpse.elements):
            self.found[seen.case.name, seen.dtype] = seen
            self._crossed.append(_cost(seen.case, seen.glimpse.elements))

    def _has_room(self, case: Case, elements: int) -> bool:
        return len(self._crossed) < _CROSSED and sum(self._crossed) + _cost(case, elements) <= _CROSSED_ELEMENTS

    def _cross(self, seen: Seen, judged: bool) -> None:
        call, levels = seen.call, []
        for factor in self._factors:
            for at in factor.allowed[call.form]:
                level = factor.levels[at]
                if factor.name in (VALUES, MEMORY):
                    crossed = level.word == "skewed" or (judged and level.word in _JUDGED_WITH)
                else:
                    crossed = level.reach in (Reach.PATH, Reach.CASE)
                levels += [(level.reach.value, replace(call, levels={**call.levels, factor.name: at}))] * crossed
        wider = replace(call, sizes={name: 3 if size == 1 else size for name, size in call.sizes.items()})
        others = [(wider, seen.dtype), *((call, dtype) for dtype in self.dtypes)]
        others += [(each, seen.dtype) for _, each in sorted(levels, key=lambda each: each[0])]
        others += [(in_form(self.signature, self._factors, call, at), seen.dtype) for at in self._forms]
        for other, dtype in others:
            judging = other.form == call.form and self._has_room(seen.case, seen.glimpse.elements)
            if not (judging or dtype != seen.dtype or self._is_stuck(seen)):
                continue
            found = self._see(other, dtype, max(2 * seen.glimpse.elements, _LARGEST_FAR // 4))
            if not found or self._offer(found):
                continue
            if other.form == call.form:
                self._keep(found if judged or other is wider else None)
            elif (
                len(found.call.sizes) > len(call.sizes)
                and other.form in self._forms[:_FAR_TRIES]
                and self._is_stuck(found)
            ):
                self._vary(found)

    def _is_stuck(self, seen: Seen) -> bool:
        """Whether it has a comparison that is not known to turn on a size, and that has only ever come out one way."""
        wanted = self._wanted(seen.glimpse.sight)
        fixed = (site for site in wanted if self._outcomes[site] == seen.glimpse.sight.compared[site].outcomes)
        return bool(self._untried(seen.call, seen.glimpse)) or any(site not in self._moduli for site in fixed)

    def _least(self, seen: Seen) -> Seen:
        """With 1 for each size that no wanted comparison needs. Such calls cost least, and a product is then a size."""
        wanted = set(self._wanted(seen.glimpse.sight))
        for symbol in [name for name, size in seen.call.sizes.items() if size > 1 and name != NNZ]:
            less = self._see(replace(seen.call, sizes={**seen.call.sizes, symbol: 1}), seen.dtype)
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

    def _vary(self, base: Seen) -> None:
        if not (wanted := self._wanted(base.glimpse.sight)):
            return
        # One such as `n / 1728 > 0` shows nothing until the size is large.
        unseen = set(self._untried(base.call, base.glimpse, _FAR_TRIES)) - self._moduli.keys()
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
                if (slopes := scan.slopes()) not in alike or unseen:
                    room = max(_LARGEST_FAR, self._largest // 2) // max(others, 1)
                    scan.run(min(FAR, room), bool(unseen), marks[-3:])
                    alike.append(slopes)
                    if room < FAR <= LARGEST // 2 // max(others, 1) and slopes.keys() - self._moduli.keys():
                        self._put_off[base.case.name, base.dtype] = base
            finally:
                marks += self._offered(tried)
        for name, value in self._attrs(base, *_REALS).items():
            for other in self._reals(base, name, float(value), wanted):
                if seen := self._see(_with_attr(base.call, name)(other), base.dtype):
                    self._offer(seen)

    def _at(
        self, changed: Callable[[int], Call], base: Seen, tried: dict[int, Seen | None], value: int
    ) -> dict[Site, Compared] | None:
        if (elements := prod((call := changed(value)).sizes.values())) > self._largest and NNZ not in call.sizes:
            self._put_off |= {(base.case.name, base.dtype): base} if elements <= LARGEST else {}
            return None
        seen = tried[value] = self._see(call, base.dtype)
        return seen and seen.glimpse.sight.compared

    def _is_ahead(self, one: Seen, other: Seen) -> bool:
        return bool(one.glimpse.sight.lines - self._lines - other.glimpse.sight.lines)

    def _offered(self, tried: Mapping[int, Seen | None]) -> list[int]:
        """The values that reach something new. The smallest is the one to keep, with those beside it."""
        values: list[int] = []
        for value in sorted(tried, key=abs):
            # Of two neighbours, the search goes on from the one that runs a new line.
            after = tried.get(value + 1)
            if (seen := tried[value]) and not (after and self._is_ahead(after, seen)):
                values += [value] * self._offer(seen)
        for near in (value + step for value in values for step in (-1, 1)):
            self._keep(tried.get(near))
        return values

    def _reals(self, base: Seen, name: str, value: float, wanted: Sequence[Site]) -> Iterator[float]:
        """On and beside each constant that the attribute itself is compared with."""
        attr, moved = self.signature.attrs[name], value * 0.9375 or 0.0625
        # One that no probe makes negative, such as an epsilon, may mean nothing there.
        low = 0 if attr.probes and min(*attr.probes, value) >= 0 else -_LARGEST_REAL
        if not any(_opposite(base.glimpse.sight.compared[site], value) is not None for site in wanted):
            return
        seen = self._see(_with_attr(base.call, name)(moved), base.dtype)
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


def _cost(case: Case, elements: int) -> int:
    """Any other series makes several calls."""
    return elements * (1 if case.series is Series.SIZES else 4)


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
