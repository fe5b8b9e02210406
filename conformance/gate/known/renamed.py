"""Entries that name cases which an earlier release generated, and the failures that inherit their reasons."""

import re
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from functools import cache

from ...inputs.when import when
from ...judge.records import Failure, KnownFailure
from .matching import listed
from .staleness import is_literal

#: How the names of generated cases began, each with what held of their calls, where that is a fact.
_PREFIXES = {
    "special|infinite|edges|masked|one-(infinite|masked|nan)": "any.has_nan or any.has_inf",
    "empty-(first|middle|last)": "any.has_empty_row or any.has_empty_first or any.has_empty_last",
    "empty": "any.size == 0",
    "nnz-0": "any.nnz == 0",
    "subnormal|half-subnormal": "any.has_subnormal",
    "signed-zero": "any.has_minus_zero",
    "shuffled": "any.has_unsorted",
    "repeated": "any.has_repeats",
    "vast": "any.size > 2**30",
    "million": "any.size > 10**6",
    "offset": "call.offset",
    "same-tensor": "call.shared",
    "all-equal|banded|changed|concurrent|corners|diagonal|dominant|entries|equal|every|full|half|int32|launch|long": "",
    "mode|nnz|one-a-row|ones|plus|positive|power-law|race|scalars|shape|tail|thin|thousandths|threads|ties|tile": "",
    "times|uniform|wide|zeros": "",
}
# A whole name has sizes, or the symbols of a series.
_SIZES = re.compile(r"-[a-z]*\d|-[a-z]x[a-z]|-n$|=|^(every|launch|offset|threads|changed|same)")
_SETTING = re.compile(r"(\w+)=([^,]+)")


@cache
def _prefix(case: str) -> str | None:
    return next((each for each in _PREFIXES if re.match(rf"({each})[-*]", case)), None)


def was_generated(case: str) -> bool:
    """Whether a glob was written for generated cases. Any other may be for a case file that this run did not read."""
    if is_literal(case):
        return bool(_prefix(case) and _SIZES.search(case))
    return bool(_prefix(case) or "=" in case or re.match(r"\*.*(subnormal|special|\dx|x\d)", case))


def may_have_shifted(case: str) -> bool:
    """Whether a glob may now match other calls than it was written for. Two families of cases kept their names."""
    return was_generated(case) and not is_literal(case) and not case.startswith(("tail-", "shape-"))


def gone(entry: KnownFailure, names: Collection[str]) -> list[str]:
    """Its globs for generated cases that match none of these names."""
    generated = (case for case in listed(entry.case) if was_generated(case))
    return [case for case in generated if case not in names and not any(fnmatchcase(name, case) for name in names)]


def likeliest(lenders: Sequence[KnownFailure], failures: Sequence[Failure]) -> tuple[tuple[KnownFailure, ...], bool]:
    """Those whose names describe these calls best, and whether they fit every one."""
    scores = []
    for entry in lenders:
        each = [max(_likeness(case, failure) for case in listed(entry.case)) for failure in failures]
        scores.append((min(each) >= 0, sum(each)))
    best = max(scores, default=(True, 0))
    return tuple(entry for entry, score in zip(lenders, scores, strict=True) if score == best), best[0]


def _likeness(case: str, failure: Failure) -> int:
    facts, condition = failure.facts, _PREFIXES.get(_prefix(case) or "")
    agrees = [when(condition).holds(facts)] if condition else []
    for key, value in _SETTING.findall(case):
        if key == "no":
            agrees += [
                any(fnmatchcase(name, each) for name in facts if facts[name] is None) for each in value.split("+")
            ]
        elif key in facts:
            text = "x".join(map(str, facts[key])) if isinstance(facts[key], list) else str(facts[key])
            agrees.append(fnmatchcase(text, value) or fnmatchcase(text.removesuffix(".0"), value))
    return sum(agrees) if all(agrees) else -1
