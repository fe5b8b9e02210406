"""Which conditions must meet in one call. `conditions` has the groups that the rules name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .conditions import ALWAYS, EMPTY, Conditions
from .extents import LIMITS

_FEW, _MANY, _LARGE, _MODELS, _ANY = LIMITS[1:]


@dataclass(frozen=True)
class Rule:
    """Each condition of a group meets each of the others, wherever a call of at most `limit` elements has them all."""

    #: Names that are joined by spaces make one group.
    groups: Sequence[str]
    limit: int = _MANY
    #: The group of the calls that show a combination to be possible.
    among: str = "common"


#: With the dtype, these make every three conditions.
IN_EVERY_DTYPE = (
    Rule(["past divisible rank pattern path"] * 2, _FEW),
    Rule(["past", "past"], _LARGE, among="main"),
    Rule(["many", "rank path"]),
    Rule(["tile short long equal filled case", "main path"], _FEW),
    Rule(["edge"]),
    Rule(["leading", "tiles"], _LARGE),
    Rule(["outputs", "leading path"], _FEW),
    # Extents of 1 are the cheapest way to meet any other condition, and hide most faults.
    Rule(["outputs memory case", "leading", "ample"]),
    Rule(["memory", "first many"]),
    Rule(["zero", "main outputs"], _FEW),
    Rule(["zero", "several"], _FEW),
    Rule(["form grown"], _LARGE, among="all"),
    Rule(["kind", "first", "ample"]),
    Rule(["kind", "modal", "ample"]),
    Rule(["lone", "first vanishing", "ample"]),
    Rule(["non-finite", "leading", "small"]),
    Rule(["summed", "long-axis"]),
    Rule(["regular", "first", "equal filled"]),
    Rule(["mark"]),
    Rule(["launch", "revealing"], _ANY),
)
#: In the dtypes that models train in, and that kernels have most paths for, every three conditions meet.
IN_TUNED_DTYPES = (
    Rule(["past divisible rank pattern path"] * 3, _FEW),
    Rule(["placed"] * 3, _MODELS, among="models"),
    Rule(["argument", "placed", "placed"], _LARGE, among="usual-models"),
    Rule(["pattern path", "past aligned"], _LARGE, among="models"),
    Rule(["path", "past tile", "past tile"], _LARGE, among="first"),
    Rule(["past tile divisible rank path"] * 2),
    Rule(["tile", "tile", "pattern path"], _FEW),
    Rule(["main", "tiles all-several"], _LARGE),
    Rule(["many", "pattern case outputs non-finite"]),
    Rule(["short long edge equal filled case", "rank pattern path case"], _FEW),
    Rule(["short long case", "past short"], _FEW),
    Rule(["outputs memory", "main path long"], _FEW),
    Rule(["outputs", "past divisible rank"], _FEW),
    Rule(["outputs", "first", "tiles"], _LARGE),
    Rule(["path", "rank path", "ample"]),
    Rule(["zero", "path"], _FEW),
    Rule(["main", "past short"], _FEW),
    Rule(["deep", "path"], _FEW, among="all"),
    Rule(["kind", "main path case", "ample"]),
    Rule(["launch-too", "revealing"], _ANY),
)


def required(conditions: Conditions) -> np.ndarray:
    """A row for each combination: three conditions, the cheapest class of call that has them, and 1 if only the tuned
    dtypes need it."""
    tiers = [
        np.column_stack([found, np.full(len(found), tier)])
        for tier, rules in enumerate((IN_EVERY_DTYPE, IN_TUNED_DTYPES))
        for rule in rules
        for found in _possible(conditions, rule)
    ]
    rows = np.concatenate(tiers)
    rows[:, :3].sort(axis=1)
    factors = conditions.factor[rows[:, :3]]
    clashes = [
        (factors[:, a] == factors[:, b]) & (factors[:, a] >= 0) & (rows[:, a] != rows[:, b])
        for a, b in ((0, 1), (1, 2))
    ]
    rows = rows[~np.any(clashes, axis=0)]
    rows = rows[np.argsort(rows[:, 4], kind="stable")]
    return rows[np.unique(rows[:, :3] @ len(conditions.holds) ** np.arange(3), return_index=True)[1]]


def _possible(conditions: Conditions, rule: Rule) -> Iterator[np.ndarray]:
    first, second, third = [np.array([ALWAYS]), np.array([ALWAYS]), *map(conditions.group, rule.groups)][-3:]
    usable = (conditions.elements <= rule.limit) & conditions.holds[conditions.group(rule.among)].any(axis=0)
    # The weight of a call falls so fast with its class that a sum of weights tells the cheapest class in it.
    weights = np.exp2(-16.0 * conditions.costs).astype(np.float32)
    for one in first:
        rest = [
            each[each > one] if list(rule.groups) == list(rule.groups[:1]) * 3 else each for each in (second, third)
        ]
        wants_empty = (conditions.hides[rest[0]][:, None] | conditions.hides[rest[1]] | conditions.hides[one]) & EMPTY
        for empty in np.unique(wants_empty):
            rows = np.flatnonzero(usable & conditions.holds[one] & (conditions.empty == empty))
            left, right = (conditions.holds[np.ix_(each, rows)].astype(np.float32) for each in rest)
            sums = (left * weights[rows]) @ right.T
            a, b = np.nonzero((sums > 0) & (wants_empty == empty))
            costs = np.ceil(-np.log2(sums[a, b]) / 16 - 1e-3).clip(0).astype(np.int64)
            yield np.column_stack([np.full(len(a), one), rest[0][a], rest[1][b], costs])
