"""The search of one kernel: from calls that reach a comparison, to calls that make it come out otherwise."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from math import ceil, prod

import numpy as np

from ...backends.prototype import Kind
from ...backends.scouting.sights import EQUAL, GREATER, LESS, Compared, Line, Sight, Site
from ...backends.tensors import Layout
from ...conformance.files.case import Case
from ...conformance.inputs.design.calls import NNZ, Call, in_form, levels_of
from ...conformance.inputs.design.factors import VALUES, Factor, Reach, factors_of
from ...conformance.inputs.design.found import found_case
from ...conformance.spec.forms import SMALL_EXTENTS, Role
from ...conformance.spec.signature import Signature
from ..workers.glimpses import Glimpse
from .solving import FAR, Scan

#: For one kernel: the calls that a search makes, and all their elements.
CALLS, ELEMENTS = 800, 1 << 25
#: The elements of one call, and of one that only looks for a comparison's far side.
LARGEST, _LARGEST_FAR = 1 << 23, 1 << 20
# The same for calls that are judged although they reach nothing new.
_CROSSED, _CROSSED_ELEMENTS = 120, 1 << 23
_MOST_COSTLY, _FORMS, _TRIES = 3, 12, 2
_REALS = (Kind.FLOAT, Kind.DOUBLE, Kind.SCALAR)

#: Makes a case's calls in a dtype, unless it is invalid or has more than so many elements.
Look = Callable[[Case, str, int], Glimpse | None]


class Spent(Exception):
    """The search may make no more calls."""


@dataclass(frozen=True)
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
        self._tried: Counter[Site] = Counter()
        self._gone_far: Counter[tuple[Line, str]] = Counter()
        #: By form and variable, the values that reached something new.
        self._marks: dict[tuple[int, str], list[int]] = defaultdict(list)
        self._queue: list[tuple[int, int, int, Seen]] = []
        self._turns, self._costly, self._crossed = count(), 0, [0, 0]

    @cached_property
    def _factors(self) -> tuple[Factor, ...]:
        return factors_of(self.signature)

    @cached_property
    def _forms(self) -> list[int]:
        forms = sorted(enumerate(self.signature.forms), key=lambda each: list(Role).index(each[1].role))
        return [at for at, _ in forms[:_FORMS]]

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
                if self._untried(glimpse.sight):
                    self._start(self._see(call, dtype))

    def consider(self, call: Call, dtype: str) -> None:
        """Goes on from one more call, if it reaches anything new."""
        with suppress(Spent):
            self._start(self._see(call, dtype))

    def _start(self, seen: Seen | None) -> None:
        if seen and not self._offer(seen) and self._untried(seen.glimpse.sight):
            self._vary(seen)
        while self._queue:
            rank, *_, seen = heapq.heappop(self._queue)
            self._vary(seen)
            self._cross(seen, judged=rank == 0)

    def _hides(self, call: Call) -> bool:
        return 0 in call.sizes.values() or any(each.hides for each in levels_of(call, self._factors).values())

    def _wanted(self, sight: Sight) -> list[Site]:
        return [
            site
            for site, each in sight.compared.items()
            if each.outcomes in (LESS, EQUAL, GREATER) and self._outcomes[site] != LESS | EQUAL | GREATER
        ]

    def _untried(self, sight: Sight) -> bool:
        return any(self._tried[site] < _TRIES for site in self._wanted(sight))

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
        if not seen.glimpse.elements or (rank := self._note(seen.glimpse.sight)) is None:
            return False
        self.found[seen.case.name, seen.dtype] = seen
        self.reaching += [seen] * (rank == 0)
        heapq.heappush(self._queue, (rank, seen.glimpse.elements, next(self._turns), seen))
        return True

    def _keep(self, seen: Seen | None) -> None:
        """For a call that may meet a fault although it takes no new path, as when a fast path forgets an attribute."""
        rows, elements = self._crossed
        if seen and rows < _CROSSED and elements < _CROSSED_ELEMENTS and (seen.case.name, seen.dtype) not in self.found:
            self.found[seen.case.name, seen.dtype] = seen
            self._crossed = [rows + 1, elements + seen.glimpse.elements]

    def _cross(self, seen: Seen, judged: bool) -> None:
        call, changed = seen.call, []
        for factor in self._factors:
            for at in factor.allowed[call.form]:
                level = factor.levels[at]
                usual = level.reach is Reach.PATH or (level.reach is Reach.CASE and factor.name != VALUES)
                if (usual and (judged or factor.name != VALUES)) or (judged and level.word == "values=special"):
                    changed.append((level.reach.value, replace(call, levels={**call.levels, factor.name: at})))
        others = [(call, dtype, judged) for dtype in self.dtypes]
        others += [(each, seen.dtype, judged) for _, each in sorted(changed, key=lambda each: each[0])]
        others += [(in_form(self.signature, self._factors, call, at), seen.dtype, False) for at in self._forms]
        for other, dtype, wanted in others:
            if (found := self._see(other, dtype, 2 * seen.glimpse.elements)) and not self._offer(found) and wanted:
                self._keep(found)

    def _vary(self, base: Seen) -> None:
        if not (wanted := self._wanted(base.glimpse.sight)):
            return
        fresh = [site for site in wanted if self._tried[site] < _TRIES]
        self._tried.update(wanted)
        for symbol in reversed(self.signature.forms[base.call.form].symbols):
            others = prod(size for name, size in base.call.sizes.items() if name not in (symbol, NNZ))
            self._scan(base, symbol, base.call.sizes[symbol], _sized(base.call, symbol), wanted, fresh, others)
        if any(each.layout is not Layout.DENSE for each in self.signature.inputs):
            self._scan(base, NNZ, base.call.sizes.get(NNZ, 5), _with_entries(base.call), wanted, fresh, 1)
        form, values = self.signature.forms[base.call.form], self.signature.defaults | dict(base.case.attrs)
        for name, attr in self.signature.attrs.items():
            if attr.inert or name in form.shapes or type(value := values[name]) not in (int, float):
                continue
            if attr.kind is Kind.INT:
                self._scan(base, name, value, _with_attr(base.call, name), wanted, fresh, None)
            elif attr.kind in _REALS:
                for other in self._reals(base, name, value, wanted):
                    if seen := self._see(_with_attr(base.call, name)(other), base.dtype):
                        self._offer(seen)

    def _scan(
        self,
        base: Seen,
        name: str,
        start: int,
        changed: Callable[[int], Call],
        wanted: Sequence[Site],
        fresh: Sequence[Site],
        others: int | None,
    ) -> None:
        """`others` is the product of the other sizes, and None for an attribute."""

        def at(value: int) -> dict[Site, Compared] | None:
            seen = tried[value] = self._see(changed(value), base.dtype)
            return seen and seen.glimpse.sight.compared

        tried: dict[int, Seen | None] = {}
        lines = {(site[0], name) for site in fresh if not self._gone_far[site[0], name]}
        self._gone_far.update(lines)
        room = _LARGEST_FAR // max(others or 1, 1)
        far = [min(each, room - 2 * at) for at, each in enumerate(FAR)] if lines else []
        marks = self._marks[base.call.form, name]
        try:
            Scan(at, start, -FAR[0] if others is None else 1, wanted).run([v for v in far if v > start], marks[-4:])
        finally:
            # The smallest call that reaches something is the one to keep.
            for value in sorted(tried, key=abs):
                if (seen := tried[value]) and self._offer(seen):
                    marks.append(value)
                    for near in (value - 1, value + 1):
                        self._keep(tried.get(near))

    def _reals(self, base: Seen, name: str, value: float, wanted: Sequence[Site]) -> Iterator[float]:
        """On and beside each constant that the attribute itself is compared with."""
        attr, moved = self.signature.attrs[name], value * 0.9375 or 0.0625
        low, high = (min(known := [*attr.probes, value]), max(known)) if attr.probes else (-1e30, 1e30)
        if not any(_opposite(base.glimpse.sight.compared[site], value) is not None for site in wanted):
            return
        seen = self._see(_with_attr(base.call, name)(moved), base.dtype)
        for site in wanted:
            again = seen and seen.glimpse.sight.compared.get(site)
            constant = _opposite(base.glimpse.sight.compared[site], value)
            # Where an earlier condition held the attribute fast, the comparison is not reached again.
            if constant is not None and (_opposite(again, moved) == constant if again else not value.is_integer()):
                step = abs(constant) / 64 or 1e-6
                shortest = float(str(np.float32(constant))) if np.float32(constant) == constant else constant
                sides = [float(f"{constant + side * step:.4g}") for side in (-1, 1)]
                exact = shortest if attr.kind is Kind.FLOAT else constant
                yield from (each for each in (exact, *sides) if low <= each <= high)


def _opposite(compared: Compared, value: float) -> float | None:
    """What this value was compared with."""
    forms = value, float(np.float32(value))
    return compared.b if compared.a in forms else compared.a if compared.b in forms else None


def _sized(call: Call, symbol: str) -> Callable[[int], Call]:
    def changed(size: int) -> Call:
        sizes = {**call.sizes, symbol: size}
        # Sizes that no condition has asked for make room.
        if prod(sizes.values()) > LARGEST // 4:
            sizes = {name: min(each, 2) if each <= max(SMALL_EXTENTS) else each for name, each in sizes.items()}
        return replace(call, sizes=sizes)

    return changed


def _with_entries(call: Call) -> Callable[[int], Call]:
    def changed(entries: int) -> Call:
        shape = {name: size for name, size in call.sizes.items() if name != NNZ}
        side = ceil((2 * entries) ** 0.5) if prod(shape.values()) < 2 * entries else 0
        return replace(call, sizes={name: max(size, side) for name, size in shape.items()} | {NNZ: entries})

    return changed


def _with_attr(call: Call, name: str) -> Callable[[float], Call]:
    return lambda value: replace(call, attrs={**call.attrs, name: value})
