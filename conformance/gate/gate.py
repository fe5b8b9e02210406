"""Whether a run passes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from ..claims.findings import Cause
from ..judge.records import Result, Run, Verdict
from .coverage import too_little
from .idle import hollow_reasons, idle, missing, nothing_ran
from .known.staleness import stale_reasons
from .progress import Kind, Progress, compare


class Exit(IntEnum):
    HOLDS = 0
    BREAKS = 1
    WRONG_REQUEST = 2
    INTERRUPTED = 130


@dataclass(frozen=True)
class Decision:
    exit: Exit
    #: Why the run did not pass, beyond the failed rows themselves.
    reasons: tuple[str, ...]
    #: Given an earlier run, what changed since. The exit code is then about that.
    progress: Progress | None = None


def breaks_strictly(row: Result) -> bool:
    return row.verdict is Verdict.SKIP and row.cause is not Cause.LISTED


def _unjudged(run: Run) -> tuple[str, ...]:
    """The results of release 0.1 hold a launch that was not judged as a skip."""
    skips = (row for row in run.results if row.launch and breaks_strictly(row))
    return (*run.environment.unjudged, *(f"launch {r.launch}, {r.kernel}, was not judged: {r.message}" for r in skips))


def decide(run: Run) -> Decision:
    environment, rows = run.environment, run.results
    if environment.interrupted:
        return Decision(Exit.INTERRUPTED, ("the run was interrupted, so these results are incomplete",))
    if unjudged := (*_our_errors(rows), *dict.fromkeys(row.message for row in rows if row.cause is Cause.BAD_CASE)):
        return Decision(Exit.WRONG_REQUEST, unjudged)
    failed = any(row.verdict.breaks for row in rows)
    if run.shortfall:
        return Decision(Exit.BREAKS if failed else Exit.WRONG_REQUEST, (_how_far(run),))
    if why := nothing_ran(run):
        return Decision(Exit.WRONG_REQUEST, _unjudged(run) or (why,))
    reasons = list(stale_reasons(run))
    reasons += [*hollow_reasons(run), *too_little(environment)]
    if environment.strict and (skips := sum(map(breaks_strictly, rows))):
        reasons.append(f"--strict allows no skips, and there are {skips}")
    unchecked = list(idle(run))
    if any(missing(run)):
        unchecked.append("what you name must run: select less, or list it as a known failure with `skip: true`")
    unchecked += _too_large(rows)
    if reasons or failed:
        return Decision(Exit.BREAKS, (*reasons, *unchecked))
    unchecked += _unjudged(run)
    return Decision(Exit.WRONG_REQUEST if unchecked else Exit.HOLDS, tuple(unchecked))


def decide_against(run: Run, old: Run, strict: bool = False) -> Decision:
    """Only what got worse fails. What was wrong or missing before does not."""
    progress = compare(old, run)
    rows, failures = progress.unjudged, []
    if run.environment.interrupted:
        return Decision(Exit.INTERRUPTED, decide(run).reasons, progress)
    doubts = [*_our_errors(rows), *dict.fromkeys(row.message for row in rows if row.cause is Cause.BAD_CASE)]
    doubts += [*_too_large(rows), *_unjudged(run), *[_how_far(run)] * run.shortfall]
    unmatched = sum(row.verdict.breaks for row in progress.only_new)
    if unmatched and old.shortfall:
        doubts.append(f"the earlier run stopped before {unmatched:,} of the results that fail, so they may be new")
    if not (progress.changes or progress.still_failing or progress.still_passing):
        doubts.append("nothing was compared: no case ran in both runs")
    added = sum(each.kind is Kind.ADDED and each.row.verdict.breaks for each in progress.changes)
    if strict and added + unmatched:
        failures.append(f"--strict allows no new result to fail, and {added + unmatched:,} did")
    if strict and progress.only_old and not run.shortfall:
        failures.append(f"--strict allows no earlier result to be left out, and {len(progress.only_old):,} were")
    code = Exit.BREAKS if progress.regressions or failures else Exit.WRONG_REQUEST if doubts else Exit.HOLDS
    return Decision(code, (*failures, *doubts), progress)


def _too_large(rows: Sequence[Result]) -> Iterator[str]:
    if left := [row for row in rows if row.cause is Cause.NO_ROOM]:
        first, others = left[0], f" and {len(left) - 1:,} more" * (len(left) > 1)
        yield (
            f"{first.kernel} {first.case} ({first.dtype}){others} did not fit in memory: it {first.message}; "
            "select less, or list it as a known failure with `skip: true`"
        )


def _our_errors(rows: Sequence[Result]) -> Iterator[str]:
    alike: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for row in rows:
        if row.verdict is Verdict.ERROR:
            alike[row.kernel, row.message].append(row)
    for first, *more in alike.values():
        others = f" and {len(more):,} more" * bool(more)
        yield f"{first.kernel} was not judged on {first.case} ({first.dtype}){others}: {first.message}"


def _how_far(run: Run) -> str:
    how = "was killed, or is still running," if run.environment.unfinished else "stopped early,"
    return f"the run {how} with {len(run.results):,} of {run.environment.planned:,} results, so it is incomplete"
