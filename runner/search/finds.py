"""The calls that the search of one kernel has made: their limits, what each reached, and which are to be judged."""

import heapq
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

from ...backends.scouting.sights import EQUAL, GREATER, LESS, Line, Sight, Site
from ...conformance.files.case import Case, Series
from ...conformance.inputs.design.calls import Call
from ...conformance.inputs.design.factors import Factor, factors_of
from ...conformance.inputs.design.found import found_case
from ...conformance.spec.forms import SMALL_EXTENTS
from ...conformance.spec.signature import Signature
from ..workers.glimpses import Glimpse
from .solving import is_decided

#: For one kernel: the calls that a search makes, and all their elements.
CALLS, ELEMENTS = 800, 1 << 25
#: The elements of one call, and of one that only looks for a comparison's far side.
LARGEST, LARGEST_FAR = 1 << 23, 1 << 20
#: What a call reached first, from the most telling. The last is new only to the search, since a fixed case met it too.
LINE, COMPARISON, OUTCOME, AGAIN = range(4)
# The limits on calls that are judged although they reach nothing new.
_KEPT, _KEPT_ELEMENTS = 120, 1 << 21
_MOST_COSTLY = 3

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
class Reached:
    lines: set[Line] = field(default_factory=set)
    outcomes: dict[Site, int] = field(default_factory=lambda: defaultdict(int))

    def note(self, sight: Sight) -> int | None:
        """LINE, COMPARISON or OUTCOME, if it has a new one."""
        ranks = [] if sight.lines <= self.lines else [LINE]
        self.lines |= sight.lines
        for site, each in sight.compared.items():
            # That two real numbers happen to be equal is no news.
            outcomes = each.outcomes if each.a.is_integer() or each.outcomes == EQUAL else each.outcomes & ~EQUAL
            ranks += [OUTCOME if self.outcomes[site] else COMPARISON] if outcomes & ~self.outcomes[site] else []
            self.outcomes[site] |= each.outcomes
        return min(ranks, default=None)


@dataclass
class Finds:
    signature: Signature
    look: Look
    calls: int = CALLS
    elements: int = ELEMENTS
    #: The calls that have cost the scout its process.
    costly: int = 0
    #: The calls to judge, by name and dtype.
    found: dict[tuple[str, str], Seen] = field(default_factory=dict)
    #: Of those, the ones that were the first to run some line.
    reaching: list[Seen] = field(default_factory=list)
    #: By any call, and by the search's own.
    reached: Reached = field(default_factory=Reached)
    own: Reached = field(default_factory=Reached)

    def __post_init__(self) -> None:
        self._seen: dict[tuple[str, str], Seen | None] = {}
        self._queue: list[tuple[int, int, int, Seen]] = []
        self._kept: list[int] = []
        self._turns = count()

    @cached_property
    def factors(self) -> tuple[Factor, ...]:
        return factors_of(self.signature)

    def replay(self, case: Case, dtype: str, most: int) -> Glimpse | None:
        """Takes note of a case that is judged anyway."""
        glimpse = self.look(case, dtype, most) if self.costly < _MOST_COSTLY else None
        if glimpse:
            self.costly += glimpse.costly
            # An empty call meets `n % 1728 == 0`, and shows nothing of what follows.
            self.reached.note(glimpse.sight if glimpse.elements else Sight())
        return glimpse

    def see(self, call: Call, dtype: str, most: int = LARGEST) -> Seen | None:
        symbols = self.signature.forms[call.form].symbols
        small = {symbol: SMALL_EXTENTS[at % len(SMALL_EXTENTS)] for at, symbol in enumerate(symbols)}
        call = replace(call, sizes=small | dict(call.sizes), tuned=False)
        case = found_case(self.signature, self.factors, call)
        if (case.name, dtype) not in self._seen and dtype in (case.dtypes or [dtype]):
            if self.calls <= 0 or self.elements <= 0 or self.costly >= _MOST_COSTLY:
                raise Spent
            glimpse = self.look(case, dtype, most)
            self.calls -= 1
            # An attribute that no probe has may be outside what the kernel has to take.
            valid = glimpse and not (glimpse.refused and call.attrs)
            self._seen[case.name, dtype] = Seen(call, dtype, case, glimpse) if glimpse and valid else None
            if glimpse:
                self.elements -= glimpse.elements
                self.costly += glimpse.costly
                self.found |= {(case.name, dtype): Seen(call, dtype, case, glimpse)} if glimpse.costly else {}
        return self._seen.get((case.name, dtype))

    def offer(self, seen: Seen) -> bool:
        """Queues a call that reaches anything new, and has it judged unless a fixed case reached that too."""
        if not (seen.glimpse.elements and all(seen.call.sizes.values())):
            return False
        rank, mine = self.reached.note(seen.glimpse.sight), self.own.note(seen.glimpse.sight)
        if rank is not None:
            self.found[seen.case.name, seen.dtype] = seen
            self.reaching += [seen] * (rank == LINE)
        if mine is not None:
            heapq.heappush(
                self._queue, (AGAIN if rank is None else rank, seen.glimpse.elements, next(self._turns), seen)
            )
        return mine is not None

    def next(self, worst: int) -> tuple[int, Seen] | None:
        """The most telling of the queued calls, with its rank."""
        if not self._queue or self._queue[0][0] > worst:
            return None
        rank, *_, seen = heapq.heappop(self._queue)
        return rank, seen

    def keep(self, seen: Seen | None) -> None:
        """For a call that may meet a fault although it takes no new path, as when a fast path forgets an attribute."""
        if seen and (seen.case.name, seen.dtype) not in self.found and self.has_room(seen):
            self.found[seen.case.name, seen.dtype] = seen
            self._kept.append(_cost(seen))

    def has_room(self, seen: Seen) -> bool:
        return len(self._kept) < _KEPT and sum(self._kept) + _cost(seen) <= _KEPT_ELEMENTS

    def wanted(self, sight: Sight) -> list[Site]:
        """The comparisons that came out one way in this call, and have yet to come out every way."""
        return [
            site
            for site, each in sight.compared.items()
            if is_decided(each) and self.reached.outcomes[site] != LESS | EQUAL | GREATER
        ]


def _cost(seen: Seen) -> int:
    """Any other series makes several calls."""
    return seen.glimpse.elements * (1 if seen.case.series is Series.SIZES else 4)
