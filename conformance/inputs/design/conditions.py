"""The conditions by which a kernel may choose its path, in groups, and the calls of a pool that each holds of."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ....backends.prototype import Kind
from ...files.case import Draw, Pattern
from ...spec.forms import Role, slot
from ...spec.signature import Signature
from .calls import LONG
from .extents import FAR, LAUNCH, LIMITS, Sized
from .factors import MEMORY, OUTPUTS, REGULAR, VALUES, Factor, Reach

#: The condition that always holds, which fills a combination of fewer than three.
ALWAYS = 0
#: In a mask of what hides other faults, the bit of a call with no elements. Each factor has one above it.
EMPTY = 1
# The axes of a tensor that have conditions of their own, from its last.
_AXES = 5
# Enough elements for each edge of a dtype.
_AMPLE = 600
_LONG_PATTERNS = {Pattern.LONG_ROW, Pattern.LONG_COLUMN, Pattern.REPEATED, Pattern.EMPTY_FIRST, Pattern.EMPTY_LAST}
_REACHES = {Reach.PATH: "path", Reach.CASE: "case", Reach.KIND: "kind", Reach.LONE: "lone", Reach.FORM: "rare"}

#: By group, what may hold of an extent.
_OF_AN_EXTENT: dict[str, tuple[Callable[[np.ndarray], np.ndarray], ...]] = {
    "past": (lambda n: n > 2, lambda n: n > 32, lambda n: n > 512),
    "divisible": (lambda n: (n > 1) & (n % 2 == 1), lambda n: (n > 0) & (n % 8 == 0)),
    "aligned": (lambda n: (n > 0) & (n % 8 == 0), lambda n: (n > 0) & (n % 64 == 0)),
    "tile": (lambda n: (n > 0) & (n % 64 == 0),),
    "short": (lambda n: n == 1, lambda n: (n > 1) & (n < 32)),
    "edge": (lambda n: (n > 64) & (n % 64 == 1), lambda n: (n > 0) & (n % 64 == 63)),
    "long": (lambda n: n >= LONG,),
    "zero": (lambda n: n == 0,),
}
#: What holds of the extents of real models. With a tensor's rank and an axis, each is in the group `placed`.
_OF_MODELS = (*_OF_AN_EXTENT["past"], *_OF_AN_EXTENT["aligned"])
#: By group, what may hold of all the sizes of a form, which are the columns.
_OF_ALL_SIZES: dict[str, Callable[[np.ndarray], Any]] = {
    "equal": lambda sizes: (sizes == sizes[:, :1]).all(axis=1) & (sizes[:, 1:] > 2).any(axis=1),
    "tiles": lambda sizes: (sizes >= 64).all(axis=1),
    "several": lambda sizes: (sizes > 512).any(axis=1),
    "all-several": lambda sizes: (sizes > 512).all(axis=1),
}


class Conditions:
    """`holds` has a row for each condition and a column for each call. Of a level, it says that it is allowed."""

    def __init__(self, signature: Signature, factors: Sequence[Factor], pool: Sequence[Sized]) -> None:
        self._signature, self._pool = signature, pool
        counts = [len(each.sizes) for each in pool]
        #: For each call, its place in `pool`.
        self.places = np.repeat(np.arange(len(pool)), counts)
        self.starts = np.cumsum([0, *counts])
        self.elements = np.concatenate([each.elements for each in pool])
        #: The place in LIMITS of each call's class.
        self.costs = np.searchsorted(LIMITS, self.elements)
        self.empty = np.concatenate([(each.sizes == 0).any(axis=1) for each in pool])
        self._rows = [np.ones(len(self.places), bool)]
        self._seen = {self._rows[0].tobytes(): ALWAYS}
        self._groups: dict[str, set[int]] = defaultdict(set, all={ALWAYS})
        #: For each condition that is a level: its factor's place, and its own in that.
        self.levels: dict[int, tuple[int, int]] = {}
        self._of_tensors()
        self._of_calls()
        self._of_forms()
        self._of_levels(factors)
        self.holds = np.array(self._rows)
        self.factor = np.array([self.levels.get(at, (-1,))[0] for at in range(len(self._rows))])
        self.hides = np.zeros(len(self._rows), np.int64)
        self.hides[self.group("zero")] = EMPTY
        for condition, (at, level) in self.levels.items():
            self.hides[condition] = factors[at].levels[level].hides << (at % 62 + 1)

    def group(self, names: str) -> np.ndarray:
        return np.array(sorted(set().union(*(self._groups[name] for name in names.split()))), np.int64)

    def _add(self, group: str, row: np.ndarray) -> None:
        """Conditions that hold of the same calls are one."""
        if row.any():
            at = self._seen.setdefault(row.tobytes(), len(self._rows))
            self._rows += [row] * (at == len(self._rows))
            self._groups[group].add(at)

    def _where(self, test: Callable[[Sized], object]) -> np.ndarray:
        return np.concatenate([np.full(len(each.sizes), test(each), bool) for each in self._pool])

    def _of_tensors(self) -> None:
        extents: dict[object, np.ndarray] = defaultdict(lambda: np.full(len(self.places), -1, np.int64))
        kinds: dict[tuple[object, ...], np.ndarray] = defaultdict(lambda: np.zeros(len(self.places), bool))
        for at, sized in enumerate(self._pool):
            form, calls = sized.form, slice(self.starts[at], self.starts[at + 1])
            for name in (name for name in form.shapes if slot(name)[1] in ("", "[0]", "[1]")):
                axes = form.extents(name)
                for back, extent in enumerate(axes[::-1][:_AXES]):
                    extents[name, back][calls] = sized.product(extent).clip(-1, 2**62)
                for back, (at, test) in itertools.product(range(len(axes) * sized.common), enumerate(_OF_MODELS)):
                    kinds["placed", name, len(axes), back, at][calls] = test(sized.product(axes[back]))
                fixed = tuple("?" if any(map(str.isidentifier, extent)) else "*".join(extent) for extent in axes)
                kinds["deep" if len(axes) > 4 and not sized.common else "rank", name, len(axes)][calls] = True
                kinds["pattern", name, fixed, form.dense_dims(name)][calls] = sized.common
                kinds["many", name][calls] = (sized.entries if name in sized.sparse else sized.size(name)) >= LAUNCH
            if sized.sparse:
                entries, cells = sized.entries, sized.cells(sized.sparse[0])
                extents["entries"][calls] = entries
                kinds["filled", "wholly"][calls] = entries == cells
                kinds["filled", "thinly"][calls] = (entries < 8) & (cells > 500)
                kinds["filled", "one a row"][calls] = entries == sized.size(sized.sparse[0], slice(-1))
        for values in {each.tobytes(): each for each in extents.values()}.values():
            for group, tests in _OF_AN_EXTENT.items():
                for test in tests:
                    self._add(group, test(values))
        for (group, *_), row in kinds.items():
            self._add(str(group), row)

    def _of_calls(self) -> None:
        for group, test in _OF_ALL_SIZES.items():
            self._add(group, self._where(lambda each, test=test: test(each.extents)))
        self._add("common", self._where(lambda each: each.common))
        self._add("models", self._where(lambda each: each.models))
        self._add("usual-models", self._where(lambda each: each.models & each.usual))
        self._add("small", (self.elements > 5) & (self.elements < 100))
        filled = self._where(lambda each: each.entries >= _AMPLE // 4 if each.sparse else True)
        ample = filled & self._where(lambda each: (each.extents > 1).all(axis=1)) & (self.elements >= _AMPLE)
        self._add("ample", ample if ample.any() else self._rows[ALWAYS])

    def _of_forms(self) -> None:
        main = [each for each in self._pool if each.form.role is Role.MAIN]
        for at, sized in enumerate(self._pool):
            for group, values in _of_a_form(sized, main, self._signature):
                row = np.zeros(len(self.places), bool)
                row[self.starts[at] : self.starts[at + 1]] = values
                self._add(group, row)

    def _of_levels(self, factors: Sequence[Factor]) -> None:
        for at, factor in enumerate(factors):
            allowed = [factor.allowed[each.at] for each in self._pool]
            for place in range(len(factor.levels)):
                self.levels[len(self._rows)] = at, place
                for group in _groups_of(factor, place, self._signature):
                    self._groups[group].add(len(self._rows))
                self._rows.append(np.array([place in each for each in allowed])[self.places])
        self._groups["revealing"] = self._groups["revealing"] or {ALWAYS}


def _of_a_form(sized: Sized, main: Sequence[Sized], signature: Signature) -> Iterator[tuple[str, np.ndarray | bool]]:
    form, sizes = sized.form, sized.extents
    # Distinct extents, so that a wrong axis shows.
    distinct = 1 + (np.diff(np.sort(sizes, axis=1), axis=1) > 0).sum(axis=1) >= min(sizes.shape[1], 3)
    yield "form", (sizes > 1).all(axis=1) & distinct
    given = {
        factor for name in form.shapes if name in signature.attrs for each in form.extents(name) for factor in each
    }
    yield from (
        ("grown", sizes[:, at] > 256) for at, symbol in enumerate(form.symbols) if symbol in given and not sized.deep
    )
    place = next((at for at, each in enumerate(main) if each is sized), None)
    if place is None:
        return
    yield from ((group, True) for group, count in (("main", len(main)), ("leading", 2), ("first", 1)) if place < count)
    for at, values in enumerate(np.vstack([sizes.T, sized.entries]) if sized.sparse else sizes.T):
        rows = (sizes.prod(axis=1) > values) | (sizes.shape[1] < 2)
        yield "long-axis", (values >= LONG) & rows & (place < 2)
        yield "launch" if place < 2 else "launch-too", (values >= LAUNCH) & rows
        # A million elements cost as much as a hundred calls. So only the first form's last axis gets a second row of
        # them, and a second form gets them only along its first axis, if its attributes may make that the kernel's own.
        if place == 0:
            yield "launch", (values >= FAR) & (rows | (at != sizes.shape[1] - 1 or bool(sized.sparse)))
        elif place == 1 and at == 0 and form.attrs != main[0].form.attrs:
            yield "launch-too", values >= FAR
        yield from (("mark", values == mark) for mark in (17, LONG) if place == 0)


def _groups_of(factor: Factor, place: int, signature: Signature) -> list[str]:
    level = factor.levels[place]
    if factor.name in (OUTPUTS, MEMORY):
        return [factor.name] * bool(place)
    draws = {fields.get("draw") for fields in level.sources.values()} if factor.name == VALUES else set()
    patterns = {fields["pattern"] for fields in level.sources.values() if "pattern" in fields}
    whole, attr = level.reach is not Reach.LONE, signature.attrs.get(factor.attr)
    revealing = Draw.EXACT in draws and level.reach is Reach.PATH if signature.polynomial else place == 0
    groups = {
        _REACHES[level.reach]: True,
        "argument": level.reach is Reach.PATH and factor.name != VALUES,
        # It changes the formula, and so which values are hard.
        "modal": attr and attr.kind in (Kind.BOOL, Kind.STRING, Kind.DTYPE) and place < factor.free and not attr.inert,
        "vanishing": attr and level.hides,
        "non-finite": whole and draws == {Draw.SPECIAL},
        "summed": whole and (draws & {Draw.POSITIVE, Draw.EXACT, Draw.DOMINANT} or patterns & _LONG_PATTERNS),
        "regular": patterns & {Pattern.UNIFORM, Pattern.REPEATED, *REGULAR},
        "revealing": factor.name == VALUES and revealing,
    }
    return [name for name, member in groups.items() if member]
