"""The known ways in which a fast kernel departs on purpose from float32 arithmetic that is rounded once."""

import itertools
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from typing import TypeAlias

import numpy as np

from ...backends.dtypes import HALF, format_of
from ...backends.errors import UsageError, unknown


class Allowance(StrEnum):
    """From the narrowest. arithmetic.py has the model of each."""

    FLUSH_SUBNORMALS = "flush-subnormals"
    SPLIT_TF32 = "split-tf32"
    FAST_MATH = "fast-math"
    TF32 = "tf32"
    TRANSFORMS = "transforms"
    HALF_INTERMEDIATES = "half-intermediates"
    HALF_ACCUMULATION = "half-accumulation"


Allowed: TypeAlias = frozenset[Allowance]

_INCLUDES = {
    Allowance.FAST_MATH: Allowance.FLUSH_SUBNORMALS,
    Allowance.TF32: Allowance.SPLIT_TF32,
    Allowance.HALF_ACCUMULATION: Allowance.HALF_INTERMEDIATES,
}


def allowances(names: Iterable[str]) -> Allowed:
    known = {each.value: each for each in Allowance}
    for name in (names := list(names)):
        if str(name).lower() not in known:
            raise UsageError(unknown("allowance", name, known))
    return frozenset(known[name.lower()] for name in names)


def implied(allow: Allowed) -> Allowed:
    return allow | {_INCLUDES[each] for each in allow if each in _INCLUDES}


def flag_text(allow: Allowed) -> str:
    """What follows --allow."""
    return ",".join(each for each in Allowance if each in allow and each not in map(_INCLUDES.get, allow))


def _width(allow: Allowed) -> int:
    return sum(1 << at for at, each in enumerate(Allowance) if each in allow)


def wider_than(allow: Allowed, dtype: np.dtype) -> list[Allowed]:
    """Each set that could be added to `allow` and that matters to a kernel of this dtype, from the narrowest."""
    own, kinds = format_of(dtype), [Allowance.FAST_MATH, Allowance.TRANSFORMS]
    kinds += [Allowance.TF32] * (own.bits == 24) + [Allowance.HALF_ACCUMULATION] * (own.name in HALF)
    picks = itertools.product(*({None, each, _INCLUDES.get(each)} for each in kinds))
    found = {implied(frozenset(filter(None, each))) - implied(allow) for each in picks}
    return sorted(filter(None, found), key=_width) if own.floating else []


def enough_for(options: Collection[Sequence[Allowed]]) -> Allowed:
    """The narrowest set that holds an option of each of these, whose own narrowest comes first."""
    united = implied(frozenset().union(*(each[0] for each in options)))
    offered = {united, *(implied(option) for each in options for option in each)}
    enough = (wide for wide in offered if all(any(option <= wide for option in each) for each in options))
    return min(enough, key=lambda each: (flag_text(each).count(","), _width(each)))
