"""Whether a run passes."""

from dataclasses import dataclass
from enum import IntEnum

from ..execute.findings import Cause
from .idle import idle, nothing_ran
from .known import stale
from .records import Result, Run, Verdict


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


def breaks_strictly(row: Result) -> bool:
    return row.verdict is Verdict.SKIP and row.cause is not Cause.LISTED


def decide(run: Run) -> Decision:
    environment, rows = run.environment, run.results
    if environment.interrupted:
        return Decision(Exit.INTERRUPTED, ("the run was interrupted, so these results are incomplete",))
    bad = tuple(dict.fromkeys(row.message for row in rows if row.cause is Cause.BAD_CASE))
    if bad:
        return Decision(Exit.WRONG_REQUEST, bad)
    if why := nothing_ran(run):
        return Decision(Exit.WRONG_REQUEST, (why,))
    reasons = [
        f"{entry.where}: this known failure is stale, since all its rows pass; remove it or mark it flaky"
        for entry in stale(run)
    ]
    if environment.strict and (skips := sum(map(breaks_strictly, rows))):
        reasons.append(f"--strict allows no skips, and there are {skips}")
    if reasons or any(row.verdict.breaks for row in rows):
        return Decision(Exit.BREAKS, tuple(reasons))
    unchecked = tuple(idle(run))
    return Decision(Exit.WRONG_REQUEST if unchecked else Exit.HOLDS, unchecked)
