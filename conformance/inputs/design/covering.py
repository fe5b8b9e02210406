"""Chooses calls, greedily, until every combination of conditions that must meet has met."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ...spec.definition import Definition
from ..draws import seeded
from .calls import Bulk, Call, bulk_of, case_of
from .combinations import required
from .conditions import EMPTY, Conditions
from .extents import LIMITS, pool
from .factors import Reach, factors_of

# What a call costs before it has any elements, in elements.
_A_CALL = 20_000
# A choice weighs so many calls against so many open combinations. More give hardly fewer calls.
_CALLS_WEIGHED, _COMBINATIONS_WEIGHED = 400, 1000
# A call up to this class takes on any level that it can.
_CHEAP = 1
_ATTEMPTS = 3
# The columns of a combination, after its three conditions.
_COST, _TIER = 3, 4
# Whole numbers, whose sums are exact, so that every machine makes the same choices.
_WEIGHTS = np.array([1, 2, 4, 16, 64, 64, 64], np.float32)


def design(spec: Definition) -> tuple[Call, ...]:
    """The same for every dtype and every `--seed`, so that a case keeps its name. Small calls come first."""
    return tuple(call for _, call in sorted(Covering(spec).calls(), key=lambda each: each[0]))


def _weights(combinations: np.ndarray) -> np.ndarray:
    """Those that few calls can meet, and that every dtype needs, count most."""
    return _WEIGHTS[combinations[:, _COST]] * np.where(combinations[:, _TIER], np.float32(1), np.float32(64))


def _votes(combinations: np.ndarray, conditions: int) -> np.ndarray:
    return np.bincount(combinations[:, :3].ravel(), np.repeat(_weights(combinations), 3), conditions)


class Covering:
    def __init__(self, spec: Definition) -> None:
        self._spec, self._signature = spec, spec.signature
        self._factors = factors_of(self._signature)
        self._rng = seeded("design", spec.name)
        self._pool = list(pool(self._signature, self._rng, self._bulk))
        self._conditions = conditions = Conditions(self._signature, self._factors, self._pool)
        self._holds, self._costs = conditions.holds, conditions.costs.copy()
        self._columns = {place: column for column, place in conditions.levels.items()}
        #: The calls whose sizes the specification is known to take, and their elements.
        self._vetted: dict[int, int] = {}
        rows = required(conditions)
        hides = np.bitwise_or.reduce(conditions.hides[rows[:, :3]], axis=1)
        # The dearest first, since a large call meets the conditions of small ones too.
        order = np.lexsort((self._rng.random(len(rows)), -rows[:, _COST], rows[:, _TIER]))
        self._open, self._hides = rows[order], hides[order]

    def _bulk(self, call: Call) -> Bulk | None:
        return bulk_of(self._spec, case_of(self._signature, self._factors, call))

    def calls(self) -> Iterator[tuple[int, Call]]:
        """With the elements of each. A call meets only combinations that have whatever hides faults in it."""
        for hides in np.unique(self._hides):
            left, attempts = self._open[self._hides == hides], 0
            while len(left):
                row = self._best_sizes(left, bool(hides & EMPTY))
                levels = None if row is None else self._valid_levels(row, left)
                if row is None or levels is None:
                    attempts += 1
                    if row is None or attempts > _ATTEMPTS:
                        left, attempts = left[1:], 0
                    continue
                met = self._holds[:, row] & (self._conditions.factor < 0)
                met[[self._columns[each] for each in levels.items()]] = True
                yield self._vetted[row], replace(self._call(row, levels), tuned=bool(left[0, _TIER]))
                left, attempts = left[~(met[left[:, 0]] & met[left[:, 1]] & met[left[:, 2]])], 0

    def _call(self, row: int, levels: Mapping[int, int]) -> Call:
        at = self._conditions.places[row]
        form = self._pool[at].at
        named = {
            self._factors[f].name: level for f, level in levels.items() if level != self._factors[f].allowed[form][0]
        }
        return replace(self._pool[at].call(row - self._conditions.starts[at]), levels=named)

    def _best_sizes(self, left: np.ndarray, empty: bool) -> int | None:
        """The valid call that meets the first open combination, and the most others for its cost."""
        *first, cost, _ = left[0]
        able = self._holds[first].all(axis=0) & (self._conditions.empty == empty)
        while len(rows := np.flatnonzero(able & (self._costs <= cost))):
            rows = self._rng.permutation(rows)[:_CALLS_WEIGHED]
            weighed = left[: _COMBINATIONS_WEIGHED // 2]
            weighed = np.concatenate([weighed, left[len(weighed) :: len(left) // len(weighed)]])
            holds = self._holds[:, rows]
            met = holds[weighed[:, 0]] & holds[weighed[:, 1]] & holds[weighed[:, 2]]
            gains = _weights(weighed) @ met.astype(np.float32) / (_A_CALL + self._conditions.elements[rows])
            for row in rows[np.argsort(-gains, kind="stable")].tolist():
                if row not in self._vetted:
                    bulk = self._bulk(self._call(row, {}))
                    self._vetted[row] = max(bulk.elements, int(self._conditions.elements[row])) if bulk else 1 << 62
                    self._costs[row] = max(self._costs[row], np.searchsorted(LIMITS, self._vetted[row]))
                if self._costs[row] <= cost:
                    return row
        # An estimate may have been too low. Then the next class serves, short of those that only a rule may ask for.
        if cost < 3 and (able & (self._costs == cost + 1)).any():
            left[0, _COST] += 1
            return self._best_sizes(left, empty)
        return None

    def _valid_levels(self, row: int, left: np.ndarray) -> dict[int, int] | None:
        """A level for each factor, by their places. None if those of the first combination are invalid in this call."""
        needed = dict(self._conditions.levels[each] for each in left[0, :3] if each in self._conditions.levels)
        form = self._pool[self._conditions.places[row]].at
        plain = {at: allowed[0] for at, factor in enumerate(self._factors) if (allowed := factor.allowed[form])}
        wished = self._wished(row, left, needed, plain)
        if self._fits(row, wished):
            return wished
        if not self._fits(row, levels := plain | needed):
            for at, level in (each for each in needed.items() if not self._fits(row, plain | dict([each]))):
                self._forbid(row, at, level)
            return None
        for at, level in (each for each in wished.items() if levels[each[0]] != each[1]):
            if self._fits(row, levels | {at: level}):
                levels[at] = level
        return levels

    def _fits(self, row: int, levels: Mapping[int, int]) -> bool:
        bulk = self._bulk(self._call(row, levels))
        return bool(bulk and bulk.elements <= 1.5 * LIMITS[self._costs[row]])

    def _forbid(self, row: int, at: int, level: int) -> None:
        """In this call, and in all of its form if the level is invalid at the form's small sizes too."""
        rows = np.flatnonzero(self._conditions.places == self._conditions.places[row])
        whole = self._bulk(self._call(rows[0], {})) and not self._bulk(self._call(rows[0], {at: level}))
        self._holds[self._columns[at, level], rows if whole else row] = False

    def _wished(
        self, row: int, left: np.ndarray, needed: Mapping[int, int], plain: Mapping[int, int]
    ) -> dict[int, int]:
        """Each factor in turn takes the level that most open combinations ask for."""
        possible, factor_of, levels = self._holds[:, row], self._conditions.factor, dict(needed)
        left = left[possible[left[:, 0]] & possible[left[:, 1]] & possible[left[:, 2]] & (factor_of[left[:, 2]] >= 0)]
        others = [at for at in self._rng.permutation(len(self._factors)).tolist() if at in plain and at not in needed]
        for at in [*needed, *others]:
            factor = self._factors[at]
            if at not in needed:
                # A large call is too dear to repeat, or to risk on an odd value, for what a small one can show.
                dear = left[left[:, _COST] >= self._costs[row]] if self._costs[row] > _CHEAP else left
                votes = {True: _votes(left, len(possible))}
                votes[False] = votes[True] if dear is left else _votes(dear, len(possible))
                best = 0.0
                levels[at] = plain[at]
                for place, level in enumerate(factor.levels):
                    column, path = self._columns[at, place], level.reach is Reach.PATH
                    vote = votes[path or place == plain[at]][column] + path * self._rng.random()
                    if possible[column] and not level.hides and vote > best:
                        best, levels[at] = vote, place
            clash = (factor_of == at) & (np.arange(len(possible)) != self._columns[at, levels[at]])
            left = left[~(clash[left[:, 0]] | clash[left[:, 1]] | clash[left[:, 2]])]
        return levels
