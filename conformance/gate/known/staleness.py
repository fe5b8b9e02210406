"""Which entries a run tested wholly, and which of those are stale."""

import glob
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from ...claims.findings import Cause
from ...judge.records import KnownFailure, Result, Run, Selected, Verdict
from .matching import Known, among, listed
from .ranges import within


def stale(run: Run) -> list[KnownFailure]:
    """The entries that the run tested wholly, and that excused nothing."""
    return [entry for entry, gap in unneeded(run).items() if not gap]


def stale_reasons(run: Run) -> Iterator[str]:
    for entry in stale(run):
        yield f"{entry.where}: this known failure is stale, since it excused nothing; remove it or mark it flaky"


def unneeded(run: Run) -> dict[KnownFailure, str]:
    """The entries that met calls and excused nothing, each with what the run left out of it, if anything."""
    entries = run.environment.known_failures
    known, rows, needed = Known(entries), defaultdict(list), set()
    for row in run.results if entries else ():
        needed.update(entry for *_, excusing in known.excuses(row) for entry in excusing)
        for entry in known.naming(row):
            rows[entry].append(row)
    found = {}
    for entry in (entry for entry in entries if not (entry.flaky or entry.skip or entry in needed)):
        met = [row for row in rows[entry] if _meets(entry, row)]
        if met and not any(row.verdict.breaks for row in met):
            found[entry] = next(chain(left_out(run, entry), _unfinished(run, entry, rows[entry])), "")
    return found


def _meets(entry: KnownFailure, row: Result) -> bool:
    if row.verdict in (Verdict.SKIP, Verdict.ERROR) or row.cause is Cause.REFUSED:
        return False
    # One model's calls say nothing of an entry that was written for a whole suite.
    if row.count and not set(listed(entry.case)) & {row.case, glob.escape(row.case)}:
        return False
    return (not entry.when or entry.when in row.met) and (not entry.inputs or within(row, entry.inputs))


def is_literal(pattern: str) -> bool:
    """Whether a glob can match only one name, as one from `glob.escape` does."""
    return not glob.has_magic(pattern.replace("[[]", "").replace("[*]", "").replace("[?]", ""))


def _selected(run: Run, entry: KnownFailure) -> list[Selected]:
    return [each for each in run.environment.selected if among(each.backend, entry.backend)]


def _registered(selected: Sequence[Selected]) -> set[tuple[str, str, str]]:
    return {pair for each in selected for pair in (*pairs(each, each.ran), *pairs(each, each.left))}


def left_out(run: Run, entry: KnownFailure) -> Iterator[str]:
    """What the entry names, and the run did not select. With no backend named, it is for those that the list names."""
    environment, mine = run.environment, _selected(run, entry)
    if environment.shard or run.shortfall:
        yield "the rest of the run"
    if entry.backend == "*" and mine:
        named = sorted({each.backend for each in environment.known_failures if is_literal(each.backend)})
        yield from (f"the backend {name}" for name in named if not any(among(each.backend, name) for each in mine))
    elif entry.backend != "*" and not is_literal(entry.backend):
        yield f"other backends that match {entry.backend}"
    ran = {pair for each in mine if _has_cases(each, listed(entry.case)) for pair in pairs(each, each.ran)}
    for _, kernel, dtype in sorted(_registered(mine) - ran):
        if among(kernel, entry.kernel) and among(dtype, entry.dtype):
            yield f"cases of {kernel} in {dtype}"


def _unfinished(run: Run, entry: KnownFailure, rows: Sequence[Result]) -> Iterator[str]:
    """What the entry names, and has no verdict. `rows` are those that its globs match."""
    cases, mine = listed(entry.case), _selected(run, entry)
    yield from (f"the case {case}" for case in cases if not any(among(row.case, case) for row in rows))
    # A trace, and the results of an earlier release, do not say what was selected.
    if not mine and not all(map(is_literal, (*cases, *listed(entry.dtype) * (not rows[0].count)))):
        yield "any record of what it selected"
    registered = _registered(mine)
    for row in (row for row in rows if not mine or (row.backend, row.kernel, row.dtype) in registered):
        unseen = row.verdict is Verdict.ERROR or (row.cause is Cause.LISTED and not row.met)
        if unseen or ((row.verdict is Verdict.SKIP or row.calls_left) and entry.when in ("", *row.met)):
            yield f"calls of {row.kernel} {row.case} in {row.dtype}"


def pairs(selected: Selected, dtypes: Mapping[str, str]) -> Iterator[tuple[str, str, str]]:
    return ((selected.backend, kernel, dtype) for kernel, names in dtypes.items() for dtype in names.split())


def _has_cases(selected: Selected, cases: Sequence[str]) -> bool:
    """Whether its filters left in all that these globs match. A name that has a row was left in."""
    named = (is_literal(case) or (not selected.tags and case in selected.cases) for case in cases)
    return selected.unfiltered or all(named)
