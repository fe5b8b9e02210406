"""New entries for failures that no entry excuses: few, and no broader than what was seen."""

import glob
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, Context

from ...claims.findings import Cause
from ...judge.misses import KINDS
from ...judge.records import Failure, KnownFailure, Result
from .matching import aspects, failures_of, listed
from .ranges import Ranges, wrong_ranges
from .renamed import likeliest
from .rules import separating

# Room for another machine's order of summation.
_MARGIN = 1.25
# From here on an error is no matter of rounding, so it gets an entry apart from those that are.
_GROSS = 0.5
_REASONS = 3


@dataclass(frozen=True)
class Unexcused:
    row: Result
    aspect: Failure
    #: The entries whose reason it may inherit.
    lenders: tuple[KnownFailure, ...] = ()


#: An entry, and the first of its failures.
Described = tuple[KnownFailure, Unexcused]


def describe(found: Sequence[Unexcused], rows: Sequence[Result]) -> Iterator[Described]:
    """Entries for the failures of one backend, kernel and dtype.

    `rows` are all of theirs, or none if the run was too narrow to generalise from.
    """
    groups: dict[tuple[object, ...], list[Unexcused]] = defaultdict(list)
    for each in found:
        groups[_sort(each.aspect), each.row.flaky].append(each)
    calls = {text: json.loads(text) for row in rows for text in row.calls}
    seen = [each for row in rows for failure in failures_of(row) for each in aspects(failure)]
    for (sort, _), group in groups.items():
        # A NaN or a crash hides whether the call has a rounding error too.
        sized = group[0].aspect.error is not None
        failed = {json.dumps(each.facts) for each in seen if _sort(each) == sort or (sized and each.error is None)}
        general = [
            each for each in group if calls and each.aspect.facts and not (each.row.bands or each.row.calls_left)
        ]
        passed, done = [facts for text, facts in calls.items() if text not in failed], set()
        facts, cases = [each.aspect.facts for each in general], [each.row.case for each in general]
        for condition, places in separating(facts, cases, passed) if general else ():
            done.update(id(general[at]) for at in places)
            selected = _inheriting([general[at] for at in places])
            yield replace(_entry(selected), when=condition), selected[0]
        named: dict[tuple[Ranges, object], list[Unexcused]] = defaultdict(list)
        for each in _inheriting([each for each in group if id(each) not in done], apart=True):
            named[wrong_ranges(each.row) if each.aspect.cause is Cause.VALUES else (), each.lenders].append(each)
        for (ranges, _), rest in named.items():
            names = _united(glob.escape(each.row.case) for each in rest)
            yield replace(_entry(rest), case=names, inputs=ranges), rest[0]


def _inheriting(group: Sequence[Unexcused], apart: bool = False) -> list[Unexcused]:
    """With the lenders whose names describe them all best. If none does, they may be told `apart`."""
    lenders, fits = likeliest(group[0].lenders, [each.aspect for each in group]) if group else ((), True)
    if apart and not fits:
        return [replace(each, lenders=likeliest(each.lenders, [each.aspect])[0]) for each in group]
    return [replace(each, lenders=lenders) for each in group]


def _sort(aspect: Failure) -> tuple[object, ...]:
    """What the failures of one entry have in common."""
    return (
        aspect.cause,
        aspect.output,
        aspect.kinds,
        aspect.error is not None and aspect.error >= _GROSS,
        _words(aspect),
    )


def _words(aspect: Failure) -> str:
    """What tells one exception from another, and a write past an output from one into an input."""
    pattern = {Cause.ERROR: r"^raised \w+", Cause.MEMORY: r"\b[a-z]+(?: [a-z]+)+\b"}.get(aspect.cause)
    return max(re.findall(pattern, aspect.message.partition(";")[0]), key=len, default="") if pattern else ""


def _entry(group: Sequence[Unexcused]) -> KnownFailure:
    row, aspect, lenders = group[0].row, group[0].aspect, group[0].lenders
    reasons = list(dict.fromkeys(each.reason for each in lenders if each.reason))
    entry = KnownFailure(glob.escape(row.kernel), "*", row.dtype, glob.escape(row.backend), row.flaky)
    entry = replace(entry, reason="; or ".join(reasons[:_REASONS]) or aspect.message)
    if lenders and not reasons[1:]:
        entry = replace(entry, flaky=row.flaky or lenders[0].flaky, script=lenders[0].script, reach=lenders[0].reach)
    if lenders and all(each.skip for each in lenders):
        return replace(entry, skip=True)
    if lenders and all(each.isolate for each in lenders):
        return replace(entry, isolate=True)
    error = max((each.aspect.error for each in group if each.aspect.error is not None), default=None)
    if error:
        roomy = float(Context(2, ROUND_CEILING).create_decimal(f"{error * _MARGIN:.6g}"))
        # An element that is left at zero has an error of 1.
        error = min(roomy, max(error, 0.99)) if error < 1 else roomy
    what = {"cause": aspect.cause.value, "output": glob.escape(aspect.output), "message": _words(aspect)}
    return replace(entry, error=error, kinds=aspect.kinds, **what)


def _united(names: Iterable[str]) -> str | tuple[str, ...]:
    distinct = tuple(dict.fromkeys(names))
    return distinct if distinct[1:] else distinct[0]


def merged(entries: Iterable[Described]) -> list[Described]:
    """Entries that differ only in their error, only in their output, or only in their dtype, become one."""
    for blank in ({"error": None, "kinds": ()}, {"output": ""}, {"dtype": ""}):
        alike: dict[object, list[Described]] = defaultdict(list)
        for entry, first in entries:
            # An entry with no output or no error allows any, so it stays apart.
            allows = bool(entry.output), entry.error is None and not entry.kinds
            alike[replace(entry, reason="", **blank), allows, first.lenders].append((entry, first))
        entries = [(_joined([entry for entry, _ in same]), same[0][1]) for same in alike.values()]
    return list(entries)


def _joined(entries: Sequence[KnownFailure]) -> KnownFailure:
    return replace(
        entries[0],
        error=max((each.error for each in entries if each.error is not None), default=None),
        kinds=tuple(kind for kind in KINDS if any(kind in each.kinds for each in entries)),
        output=_united(name for each in entries for name in listed(each.output)),
        dtype=_united(name for each in entries for name in listed(each.dtype)),
    )
