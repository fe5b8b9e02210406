"""The search of one kernel: which calls it starts from, goes on from, and crosses with the design's other factors."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from ...conformance.inputs.design.calls import Call, in_form, levels_of
from ...conformance.inputs.design.factors import MEMORY, VALUES, Reach
from ...conformance.spec.forms import Role
from ..workers.glimpses import Glimpse
from .finds import AGAIN, LARGEST_FAR, LINE, OUTCOME, Finds, Seen, Spent
from .varying import Varier

_JUDGED_WITH = ("values=mixed", "values=special", "again", "threads")
_FORMS, _FORMS_WIDENED, _EARNED = 12, 3, 3


class Explorer:
    def __init__(self, finds: Finds, dtypes: Sequence[str]) -> None:
        self.finds, self.dtypes, self._varier = finds, dtypes, Varier(finds)
        forms = sorted(enumerate(finds.signature.forms), key=lambda each: list(Role).index(each[1].role))
        self._forms = [at for at, form in forms[:_FORMS] if form.role in (Role.MAIN, Role.VARIANT)]

    def explore(self, starts: Iterable[tuple[Call, str, Glimpse]]) -> None:
        """From the plainest calls, and then from those of `starts` that reach other comparisons."""
        self.finds.costly = 0
        with suppress(Spent):
            for call, dtype in ((Call(form), dtype) for dtype in self.dtypes for form in self._forms):
                self._start(self.finds.see(call, dtype))
            self._follow(AGAIN)
            for call, dtype, glimpse in sorted(starts, key=lambda each: (self._hides(each[0]), each[2].elements)):
                if self._varier.untried(call, glimpse):
                    self._start(self.finds.see(call, dtype))
            self._follow(AGAIN)
            for base in self._varier.put_off():
                self._varier.vary(base, blind=True)
                self._follow(AGAIN)

    def consider(self, call: Call, dtype: str) -> None:
        """Goes on from one more call, if it reaches anything new. Each such call earns the search a few of its own."""
        finds = self.finds
        finds.calls, finds.elements, finds.costly = finds.calls + _EARNED, finds.elements + LARGEST_FAR // 4, 0
        with suppress(Spent):
            self._start(finds.see(call, dtype))

    def _start(self, seen: Seen | None) -> None:
        if seen:
            self.finds.offer(seen)
            if self._varier.untried(seen.call, seen.glimpse):
                self._varier.vary(self._varier.least(seen))
        self._follow(OUTCOME)

    def _follow(self, worst: int) -> None:
        """Goes on from each call that has reached something new."""
        while queued := self.finds.next(worst):
            rank, seen = queued
            self.finds.keep(self._exact(seen) if rank != AGAIN else None)
            if stuck := self._varier.is_stuck(seen):
                self._varier.vary(seen)
            if rank == LINE or (stuck and self._varier.is_stuck(seen)):
                self._cross(seen, judged=rank == LINE)

    def _exact(self, seen: Seen) -> Seen | None:
        """The call on values that show one term too few among any number."""
        levels = (each for factor in self.finds.factors if factor.name == VALUES for each in enumerate(factor.levels))
        for at in (at for at, level in levels if level.word == "values=exact"):
            if self.finds.has_room(seen):
                return self.finds.see(replace(seen.call, levels={**seen.call.levels, VALUES: at}), seen.dtype)
        return None

    def _hides(self, call: Call) -> bool:
        return 0 in call.sizes.values() or any(each.hides for each in levels_of(call, self.finds.factors).values())

    def _cross(self, seen: Seen, judged: bool) -> None:
        call, levels = seen.call, []
        for factor in self.finds.factors:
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
        others += [(in_form(self.finds.signature, self.finds.factors, call, at), seen.dtype) for at in self._forms]
        for other, dtype in others:
            judging = other.form == call.form and self.finds.has_room(seen)
            if not (judging or dtype != seen.dtype or self._varier.is_stuck(seen)):
                continue
            found = self.finds.see(other, dtype, max(2 * seen.glimpse.elements, LARGEST_FAR // 4))
            if not found or self.finds.offer(found):
                continue
            if other.form == call.form:
                self.finds.keep(found if judged or other is wider else None)
            elif (
                len(found.call.sizes) > len(call.sizes)
                and other.form in self._forms[:_FORMS_WIDENED]
                and self._varier.is_stuck(found)
            ):
                self._varier.vary(found)
