"""The list that `--write-known-failures` writes: which entries go, which come, and whose reasons they inherit."""

import glob
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from ...files.case import EVERY_CASE
from ...inputs.suite import THRESHOLDS, Selection, built_in_signatures
from ...judge.records import KnownFailure, Result, Run
from ..idle import hollow, missing
from ..knownfile import read_known_failures
from .describing import Unexcused, describe, merged
from .editing import Change, dumped, edited
from .matching import Known, among, listed
from .renamed import gone, may_have_shifted, was_generated
from .staleness import is_literal, left_out, pairs, stale, unneeded

_Key = tuple[str, str, str]


def known_failures_text(run: Run, replaced: Path | None = None, read: bool = True) -> str:
    """A list under which this run passes. `replaced` is the list that it will replace, whose comments are kept.

    Unless the run `read` that list, every entry of it is kept.
    """
    own = [replace(entry, where="") for entry in read_known_failures(replaced)] if replaced else []
    entries = list(dict.fromkeys([*own, *(replace(each, where="") for each in run.environment.known_failures)]))
    fixed = {replace(entry, where="") for entry in stale(run) if _may_go(run, entry)}
    rows: dict[_Key, list[Result]] = defaultdict(list)
    for row in run.results:
        rows[row.backend, row.kernel, row.dtype].append(row)
    whole, new = _wholly_run(run), []
    for key, mine in rows.items():
        new += describe(list(_unexcused(entries, fixed, mine, key in whole)), mine if key in whole else ())
    changes, added = dict.fromkeys(fixed, Change()), []
    heirs: dict[KnownFailure, list[KnownFailure]] = defaultdict(list)
    for entry, first in (new := merged(new)):
        (heirs[first.lenders[0]] if first.lenders else added).append(entry)
    lent = dict.fromkeys(lender for _, first in new for lender in first.lenders)
    # One defect often had an entry for each of its cases.
    same = {(each.kernel, each.dtype, each.reason) for each in lent}
    twins = [each for each in entries if (each.kernel, each.dtype, each.reason) in same and _gone_cases(run, each)]
    for lender in (*lent, *twins):
        rest = [] if lender in fixed else _remains(run, lender)
        carried = rest or not lender.reason or any(lender.reason in entry.reason for entry, _ in new)
        changes[lender] = Change([*rest, *heirs[lender]], "" if carried else f"Listed before: {lender.reason}")
    for entry in own if not read else ():
        changes.pop(entry, None)
        added += heirs[entry]
    added += [entry for entry in _skips(run) if entry not in entries]
    others = [each for entry in entries if entry not in own for each in changes.get(entry, Change([entry])).entries]
    return edited(replaced, changes, others + added) if replaced else dumped(others + added)


def _skips(run: Run) -> Iterator[KnownFailure]:
    """For what the run had to check and could not."""
    lacking = {(row.backend, row.kernel, row.dtype) for row in run.results if row.case == EVERY_CASE}
    absent = {key[:2] for key in lacking} - {(row.backend, row.kernel) for row in run.results if row.case != EVERY_CASE}
    for gap in (*hollow(run), *missing(run)):
        keys = {(gap.backend, gap.kernel, dtype) for dtype in gap.dtypes}
        # An entry for the one row of a kernel that is not registered lets it be checked as soon as it is.
        one_row = keys <= lacking if keys else (gap.backend, gap.kernel) in absent
        case = glob.escape(EVERY_CASE) if one_row else "*"
        dtype = gap.dtypes if gap.dtypes[1:] else next(iter(gap.dtypes), "*")
        yield KnownFailure(glob.escape(gap.kernel), case, dtype, glob.escape(gap.backend), skip=True, reason=gap.why)


def _may_go(run: Run, entry: KnownFailure) -> bool:
    """A run on case files has not tested what a pattern matches among the shipped cases."""
    return all(map(is_literal, listed(entry.case))) or not all(each.files for each in run.environment.selected)


def _wholly_run(run: Run) -> set[_Key]:
    selected = () if run.environment.shard or run.shortfall else run.environment.selected
    return {key for each in selected if each.unfiltered and not each.files for key in pairs(each, each.ran)}


def _unexcused(
    entries: Sequence[KnownFailure], fixed: set[KnownFailure], rows: Sequence[Result], whole: bool
) -> Iterator[Unexcused]:
    """Of the rows of one backend, kernel and dtype. A glob that now matches only passing cases lends its reason too."""
    if not (failing := [row for row in rows if row.verdict.breaks]):
        return
    row, known = rows[0], Known(entries)
    named = [
        entry
        for entry in entries
        if whole
        and not entry.when
        and all(among(getattr(row, key), getattr(entry, key)) for key in ("kernel", "dtype", "backend"))
    ]
    names = {each.case for each in rows} | _shipped_names(row.kernel) if named else set()
    shifted = {entry for entry in fixed if any(map(may_have_shifted, listed(entry.case)))}
    lenders = [entry for entry in named if gone(entry, names) or entry in shifted]
    for row in sorted(failing, key=lambda row: row.case_bytes):
        for _, aspect, excusing in known.excuses(row):
            if not excusing:
                fitting = [entry for entry in lenders if not entry.cause or aspect.cause in listed(entry.cause)]
                yield Unexcused(row, aspect, tuple(fitting))


@cache
def _shipped_names(kernel: str) -> frozenset[str]:
    """Those too that run only if asked for."""
    signatures = built_in_signatures()
    cases = Selection(tags=[THRESHOLDS]).candidates([kernel], signatures) if kernel in signatures else ()
    return frozenset(case.name for case in cases)


def _gone_cases(run: Run, entry: KnownFailure) -> list[str]:
    """The entry's globs that no longer match a case, if the run had all its kernels, dtypes and backends."""
    if not any(map(was_generated, listed(entry.case))):
        return []
    kernels = {
        kernel
        for backend, kernel, _ in _wholly_run(run)
        if among(kernel, entry.kernel) and among(backend, entry.backend)
    }
    names = {row.case for row in run.results if row.kernel in kernels}
    if not kernels or not gone(entry, names) or any(left_out(run, replace(entry, case="*"))):
        return []
    return gone(entry, names.union(*map(_shipped_names, kernels)))


def _remains(run: Run, entry: KnownFailure) -> list[KnownFailure]:
    dead = _gone_cases(run, entry)
    cases = tuple(case for case in listed(entry.case) if case not in dead)
    return [replace(entry, case=cases if cases[1:] else cases[0])] if cases else []


def notes_on_lists(run: Run) -> Iterator[str]:
    """What a run saw of its known failures that does not fail it."""
    if renamed := [entry for entry in run.environment.known_failures if _gone_cases(run, entry)]:
        more = f" and {len(renamed) - 1} more" * (len(renamed) > 1)
        yield (
            f"the known failure at {renamed[0].where}{more}: some of the cases are no longer generated; "
            "give the list to --write-known-failures too, and what fails now takes over the reason"
        )
    if partly := [(entry, gap) for entry, gap in unneeded(run).items() if gap]:
        more = f" (likewise {len(partly) - 1} more)" * (len(partly) > 1)
        yield f"{partly[0][0].where} excused nothing, but may still be needed: the run left out {partly[0][1]}{more}"
