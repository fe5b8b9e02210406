"""Which rows a known failure excuses, and which entries are stale."""

import glob
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..execute.findings import Cause
from ..inputs.scope import matches
from .ranges import within
from .records import KnownFailure, Result, Run, Verdict

GLOBS = ("kernel", "case", "dtype", "backend")
_FAILED_AS = {Cause.CRASH: Verdict.CRASH, Cause.TIMEOUT: Verdict.TIMEOUT, Cause.UNDECIDED: Verdict.UNDECIDED}


def listed(globs: str | tuple[str, ...]) -> tuple[str, ...]:
    return (globs,) if isinstance(globs, str) else globs


def among(name: str, globs: str | tuple[str, ...]) -> bool:
    return any(matches(name, each) for each in listed(globs))


def _reaches(entry: KnownFailure, row: Result) -> bool:
    """Whether what narrows the entry leaves the row in it. A row that passed has no cause, and may make it stale."""
    if among(row.case, entry.unless) or (entry.cause and row.cause and row.cause != entry.cause):
        return False
    return not entry.inputs or within(row, entry.inputs)


class Known:
    """Entries indexed by case name, so that a long written list costs no more for each row than a short one."""

    def __init__(self, entries: Sequence[KnownFailure]) -> None:
        self.entries = entries
        self._by_case: dict[str, list[KnownFailure]] = defaultdict(list)
        self.skips = any(entry.skip for entry in entries)
        self._globs: list[KnownFailure] = []
        for entry in entries:
            literal = isinstance(entry.case, str) and not glob.has_magic(entry.case)
            (self._by_case[str(entry.case)] if literal else self._globs).append(entry)

    def covering(self, row: Result) -> list[KnownFailure]:
        candidates = (*self._by_case.get(row.case, ()), *self._globs)
        named = (entry for entry in candidates if all(among(getattr(row, key), getattr(entry, key)) for key in GLOBS))
        return [entry for entry in named if _reaches(entry, row)]

    def skipped(self, row: Result) -> Result | None:
        """The row as a listed skip, if it must not be run."""
        entry = next((entry for entry in self.covering(row) if entry.skip), None) if self.skips else None
        if entry is None:
            return None
        return Result(
            row.kernel,
            row.case,
            row.backend,
            row.dtype,
            Verdict.SKIP,
            entry.reason or f"listed at {entry.where}",
            Cause.LISTED,
            file=row.file,
            simulated=row.simulated,
        )

    def applied(self, row: Result) -> Result:
        """The row with the verdict that these entries give it, whatever entries it met before."""
        if row.verdict is Verdict.XFAIL:
            row = replace(row, verdict=_FAILED_AS.get(row.cause or Cause.ERROR, Verdict.FAIL), reason="")
        if skipped := self.skipped(row):
            return skipped
        entries = self.covering(row) if row.verdict.breaks and row.cause is not Cause.BAD_CASE else ()
        return replace(row, verdict=Verdict.XFAIL, reason=entries[0].reason) if entries else row


def stale(run: Run) -> list[KnownFailure]:
    """The entries whose rows all pass. One shard cannot tell."""
    entries = () if run.environment.shard else run.environment.known_failures
    known, passed, failed = Known(entries), set(), set()
    for row in run.results if entries else ():
        if row.verdict is not Verdict.SKIP and row.cause is not Cause.REFUSED:
            covering = known.covering(row)
            if row.verdict is Verdict.XFAIL:
                failed.update(covering)
            else:
                # One model's calls say nothing of an entry that was written for a whole suite.
                passed.update(each for each in covering if not row.count or each.case == glob.escape(row.case))
    return [entry for entry in entries if entry in passed and entry not in failed and not entry.flaky]
