"""Finds a few conditions that hold of the calls that failed, and of none that passed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import prod
from typing import Any

import numpy as np

from ...inputs.facts import CALL, KINDS, WAYS, Facts
from ...inputs.when import ANY, when

_MOST_PARTS = 3
#: Some condition separates any one or two rows from the rest, by chance. Each further part needs two more.
_LEAST_ROWS = 3
_DIVISORS = (2, 4, 8, 16, 32, 64)
_CUTS = 24


@dataclass(frozen=True, eq=False)
class _Part:
    """One comparison, and the calls of which it holds. With `numbers`, its text is only what is compared."""

    text: str
    holds: np.ndarray
    numbers: np.ndarray | None = None


def separating(
    failed: Sequence[Facts], rows: Sequence[str], passed: Sequence[Facts]
) -> Iterator[tuple[str, list[int]]]:
    """Each condition, with the places in `failed` that it is the first to select. `rows` has the case of each.

    A range ends at the least and the greatest value that failed. Calls that no condition separates are left out.
    """
    parts = list(_parts([dict(_features(facts)) for facts in (*failed, *passed)]))
    wrong = np.arange(len(failed) + len(passed)) < len(failed)
    left = wrong.copy()
    while left.any():
        chosen, selected = [], np.ones_like(wrong)
        while (selected & ~wrong).any() and len(chosen) < _MOST_PARTS:
            chosen.append(max(parts, key=lambda part: _gain(selected & left, selected & ~wrong, part)))
            selected = selected & chosen[-1].holds
        text = " and ".join(dict.fromkeys(_text(part, selected & wrong) for part in chosen if (selected & wrong).any()))
        places = [at for at in np.flatnonzero(selected & left).tolist() if not text or when(text).holds(failed[at])]
        few = len({rows[at] for at in places}) < _LEAST_ROWS + 2 * max(len(chosen) - 1, 0)
        if few or any(not text or when(text).holds(facts) for facts in passed):
            return
        yield text, places
        left[places] = False


def _gain(failed: np.ndarray, passed: np.ndarray, part: _Part) -> float:
    """The information that a part gives about the failed calls that it keeps, as in Quinlan's FOIL."""
    kept, before = np.count_nonzero(failed & part.holds), np.count_nonzero(failed)
    if not kept:
        return -np.inf
    share = kept / (kept + np.count_nonzero(passed & part.holds))
    # A remainder splits any sizes about evenly, so it fits by chance more often than the rest.
    weight = 0.5 if "%" in part.text else 1.0
    return weight * kept * np.log(share * (before + np.count_nonzero(passed)) / before)


def _text(part: _Part, selected: np.ndarray) -> str:
    if part.numbers is None:
        return part.text
    low, high = min(part.numbers[selected]), max(part.numbers[selected])
    return f"{part.text} == {low}" if low == high else f"{low} <= {part.text} <= {high}"


def _parts(calls: Sequence[Mapping[str, Any]]) -> Iterator[_Part]:
    """Of two that tell as much, the earlier is chosen."""
    for name in dict.fromkeys(name for call in calls for name in call):
        column = [call.get(name) for call in calls]
        values = list({repr(value): value for value in column if value is not None}.values())
        if all(type(value) in (int, float) for value in values):
            numbers = np.array([np.nan if value is None else value for value in column], float)
            exact, cuts = np.array(column, object), np.unique(np.array(values, float))
            for cut in cuts:
                yield from (_Part(name, holds, exact) for holds in (numbers >= cut, numbers <= cut))
            if len(cuts) <= _CUTS or "shape[" in name:
                yield from (_Part(name, numbers == cut, exact) for cut in cuts)
            for divisor in _DIVISORS if "shape[" in name or name.endswith(".size") else ():
                yield _Part(f"{name} % {divisor} != 0", numbers % divisor > 0)
                yield _Part(f"{name} % {divisor} == 0", numbers % divisor == 0)
            continue
        for value in values[:_CUTS]:
            text = (name if value else f"not {name}") if isinstance(value, bool) else f"{name} == {value!r}"
            yield _Part(text, np.array([each == value for each in column]))


def _features(facts: Facts) -> Iterator[tuple[str, Any]]:
    """Expressions of `when`, each with its value in this call."""
    tensors = {name: each for name, each in facts.items() if isinstance(each, Mapping) and name != CALL}
    inputs = {name: each for name, each in tensors.items() if "wanted" not in each}
    for name, value in facts.items():
        if isinstance(value, list) and value and isinstance(value[0], Mapping):
            yield f"len({name})", len(value)
            inputs |= {f"{name}[{at}]": each for at, each in enumerate(value[:2])}
        elif value is None or name in inputs:
            yield f"{name}.absent", value is None
        elif name in tensors:
            yield f"{name}.wanted", tensors[name]["wanted"]
        elif name != CALL:
            yield name, value
    yield from ((f"{CALL}.{way}", way in facts[CALL]["has"]) for way in WAYS)
    yield f"{CALL}.threads", facts[CALL]["threads"]
    for name, each in inputs.items():
        shape = each["shape"]
        yield from ((f"{name}.has_{kind}", kind in each["has"]) for kind in KINDS)
        yield f"{name}.rank", len(shape)
        yield from ((f"{name}.shape[{at}]", shape[at]) for at in (0, -1, 1, -2) if -len(shape) <= at < len(shape))
        yield f"{name}.size", prod(shape)
        yield from ((f"{name}.{key}", each[key]) for key in ("nnz", "index_dtype", "dense_dims") if key in each)
    for kind in KINDS if len(inputs) > 1 else ():
        yield f"{ANY}.has_{kind}", any(kind in each["has"] for each in inputs.values())
    for one, other in combinations(inputs, 2):
        yield f"{one}.shape == {other}.shape", inputs[one]["shape"] == inputs[other]["shape"]
