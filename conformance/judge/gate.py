"""Known failures, and whether a run holds."""

import glob
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path

import yaml

from ...backends.discovery import canonical
from ...backends.dtypes import DTYPES, dtype_name
from ...backends.errors import UsageError
from ..execute.findings import Cause
from ..files.yamlfile import Fields, read_documents
from ..inputs.suite import matches
from .records import KnownFailure, Result, Run, Verdict

_GLOBS = ("kernel", "case", "dtype", "backend")
_FAILED_AS = {Cause.CRASH: Verdict.CRASH, Cause.TIMEOUT: Verdict.TIMEOUT}


class Exit(IntEnum):
    HOLDS = 0
    BREAKS = 1
    WRONG_REQUEST = 2
    INTERRUPTED = 130


def read_known_failures(path: Path) -> tuple[KnownFailure, ...]:
    entries = []
    for document in read_documents(path):
        if not isinstance(document, list) or not all(isinstance(fields, Fields) for fields in document):
            line = getattr(document, "line", 1)
            raise UsageError(
                f"{path}:{line}: known failures are a list of mappings, such as `- {{kernel: mv, reason: why}}`"
            )
        for fields in document:
            fields.only([*_GLOBS, "flaky", "skip", "reason"])
            kernel, case, dtype, backend = (fields.text(key, "*") for key in _GLOBS)
            try:
                dtype = dtype if any(matches(name, dtype) for name in DTYPES) else dtype_name(dtype)
            except UsageError as error:
                fields.refuse("dtype", str(error))
            switches = fields.switch("flaky"), fields.switch("skip")
            entries.append(
                KnownFailure(
                    kernel, case, dtype, canonical(backend), *switches, fields.text("reason"), f"{path}:{fields.line}"
                )
            )
    return tuple(entries)


class Known:
    """Entries indexed by case name, so that a long written list costs no more for each row than a short one."""

    def __init__(self, entries: Sequence[KnownFailure]) -> None:
        self._by_case: dict[str, list[KnownFailure]] = defaultdict(list)
        self.skips = any(entry.skip for entry in entries)
        self._globs = [entry for entry in entries if glob.has_magic(entry.case)]
        for entry in (entry for entry in entries if not glob.has_magic(entry.case)):
            self._by_case[entry.case].append(entry)

    def covering(self, row: Result) -> list[KnownFailure]:
        candidates = (*self._by_case.get(row.case, ()), *self._globs)
        return [entry for entry in candidates if all(matches(getattr(row, key), getattr(entry, key)) for key in _GLOBS)]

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


@dataclass(frozen=True)
class Decision:
    exit: Exit
    #: Why the gate does not hold, beyond the failed rows themselves.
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
    if _nothing_ran(rows) and (rows or not environment.shard):
        return Decision(Exit.WRONG_REQUEST, ("nothing ran: every case that would call a kernel was skipped",))
    reasons = [] if environment.shard else list(_stale(rows, environment.known_failures))
    if environment.strict and (skips := sum(map(breaks_strictly, rows))):
        reasons.append(f"--strict allows no skips, and there are {skips}")
    return Decision(Exit.BREAKS if reasons or any(row.verdict.breaks for row in rows) else Exit.HOLDS, tuple(reasons))


def _nothing_ran(rows: Sequence[Result]) -> bool:
    """Refusals by the shared shape check call no kernel, so they count only where they are all that was asked for."""
    refused = {(row.kernel, row.file, row.case) for row in rows if row.cause is Cause.REFUSED}
    rest = [row for row in rows if (row.kernel, row.file, row.case) not in refused or row.verdict is not Verdict.SKIP]
    rest = [row for row in rest if row.cause is not Cause.REFUSED]
    return all(row.verdict is Verdict.SKIP for row in rest) and bool(rest or not refused)


def _stale(rows: Iterable[Result], entries: Sequence[KnownFailure]) -> Iterable[str]:
    known, passed, failed = Known(entries), set(), set()
    for row in rows if entries else ():
        if row.verdict is not Verdict.SKIP and row.cause is not Cause.REFUSED:
            (failed if row.verdict is Verdict.XFAIL else passed).update(known.covering(row))
    for entry in entries:
        if entry in passed and entry not in failed and not entry.flaky:
            yield f"{entry.where}: this known failure is stale, since all its rows pass; remove it or mark it flaky"


def known_failures_text(run: Run) -> str:
    """A file under which this run holds: its entries that still apply, and one for each case that failed."""
    stale = {reason.partition(": this known")[0] for reason in _stale(run.results, run.environment.known_failures)}
    entries = [entry for entry in run.environment.known_failures if entry.where not in stale or run.environment.shard]
    for row in run.results:
        if row.verdict.breaks and row.cause is not Cause.BAD_CASE:
            kernel, case, backend = map(glob.escape, (row.kernel, row.case, row.backend))
            entries.append(KnownFailure(kernel, case, row.dtype, backend, row.flaky, reason=row.message))
    plain = KnownFailure()
    fields = [{k: v for k, v in vars(entry).items() if v != getattr(plain, k) and k != "where"} for entry in entries]
    return yaml.safe_dump(fields, sort_keys=False, default_flow_style=None, width=10_000, allow_unicode=True)
